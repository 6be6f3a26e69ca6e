"""The trained dialogue network and its unconstrained predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rasa_mtrl.constants import END_TO_END_INTENT, UNKNOWN_LABEL
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.features.arrays import limit_blas_threads
from rasa_mtrl.features.step_batches import group_by_length
from rasa_mtrl.features.steps import NO_TEXT, StepStore
from rasa_mtrl.nn.network import TextOutput
from rasa_mtrl.nn.ops import softmax
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.policy.story_index import StoryIndex

TEXT_CACHE_SIZE = 2048
# Approximate number of dialogue steps per batch at inference.
INFERENCE_BATCH_STEPS = 400


class Prediction(NamedTuple):
    """Network outputs with one row per predicted step. Columns follow the vocabulary order."""

    action_probabilities: np.ndarray
    # DialogAct2Vec embeddings.
    embeddings: np.ndarray
    # Posterior over the intent of the latest user message.
    intent_probabilities: np.ndarray


def get_top_probabilities(
    names: Sequence[str], probabilities: np.ndarray, count: int = 5
) -> dict[str, float]:
    """Return the `count` most probable names with their probabilities, in descending order."""
    top_indices = (-probabilities).argsort()[:count]
    return {names[index]: float(probabilities[index]) for index in top_indices}


@dataclass
class PolicyModel(TrainedNetwork):
    """A network trained on dialogues. `ActionPredictor` applies the action mask to its output."""

    action_temperature: float = 1.0
    story_index: StoryIndex | None = None
    # Text -> (text vector, intent logits). Every prediction needs the earlier messages again.
    _text_cache: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    @classmethod
    def from_network(cls, trained_network: TrainedNetwork) -> "PolicyModel":
        """Return a model that shares the network, weights and word vectors of `trained_network`."""
        return cls(trained_network.network, trained_network.weights, trained_network.word_vectors)

    def predict(self, dialogue: Dialogue) -> Prediction:
        """Predict the last system turn of `dialogue` from at most `max_history` steps."""
        turns = dialogue.turns
        remaining_steps = self.network.architecture.max_history
        start = len(turns)
        while start and (remaining_steps or turns[start - 1].is_user):
            start -= 1
            if turns[start].speaker == SYSTEM:
                remaining_steps -= 1
        return self._predict_batch([Dialogue(dialogue.name, turns[start:])], last_only=True)

    def predict_all(self, dialogues: Sequence[Dialogue]) -> Prediction:
        """Predict every system turn of `dialogues` from its preceding turns, in input order."""
        lengths = np.array(
            [sum(turn.speaker == SYSTEM for turn in dialogue.turns) for dialogue in dialogues]
        )
        groups = group_by_length(lengths, INFERENCE_BATCH_STEPS)
        predictions = [
            self._predict_batch([dialogues[index] for index in group], last_only=False)
            for group in groups
        ]
        batch_order = np.concatenate(groups)
        input_order = batch_order.repeat(lengths[batch_order]).argsort(kind="stable")
        return Prediction(*(np.concatenate(arrays)[input_order] for arrays in zip(*predictions)))

    def predict_utterance_probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """Return the distribution over utterances for every DialogAct2Vec embedding."""
        return softmax(self._compute_utterance_logits(embeddings))

    def rank_utterances(self, embedding: np.ndarray, action: str | None = None) -> list[str]:
        """Return the candidate utterances of `action`, or of all actions, most probable first."""
        vocabulary = self.network.vocabulary
        ids_by_action = vocabulary.utterance_ids_by_action
        if action:
            candidate_ids = sorted(set(ids_by_action.get(action, ())))
        else:
            candidate_ids = sorted(set().union(*ids_by_action.values()))
        if not candidate_ids:
            return []
        logits = self._compute_utterance_logits(embedding[None])[0, candidate_ids]
        ranking = (-logits).argsort(kind="stable")
        return [vocabulary.utterances[candidate_ids[index]] for index in ranking]

    def get_end_to_end_probability(self, text: str) -> float:
        """Return the probability that `text` is an end-to-end step and not an intent example."""
        vocabulary = self.network.vocabulary
        intent_id = vocabulary.intent_ids.get(END_TO_END_INTENT)
        has_intent_head = vocabulary.text_features and self.network.architecture.intent_loss_weight
        if not (intent_id and has_intent_head):
            return 0.0
        return float(softmax(self._encode_with_cache([text]).intent_logits)[0, intent_id])

    def is_intent_contradicted(self, message: Turn) -> bool:
        """Return whether the intent head predicts an intent unrelated to `message.label`.

        Multi-intents are related if they have a part in common.
        """
        if not (message.label and message.text and self.network.architecture.intent_loss_weight):
            return False
        logits = self._encode_with_cache([message.text]).intent_logits
        predicted_intent = self.network.vocabulary.intents[logits.argmax()]
        if predicted_intent == UNKNOWN_LABEL:
            return False
        return set(predicted_intent.split("+")).isdisjoint(message.label.split("+"))

    def should_encode_text(self, turn: Turn) -> bool:
        """Return whether the text of `turn` is an input of the network."""
        vocabulary = self.network.vocabulary
        if not vocabulary.text_features:
            return False
        if not turn.is_user:
            return self.network.architecture.encodes_bot_text
        return turn.confidence < 1 or vocabulary.should_encode_text(turn.label or END_TO_END_INTENT)

    def _compute_utterance_logits(self, embeddings: np.ndarray) -> np.ndarray:
        with limit_blas_threads():
            return self.network.compute_utterance_logits(self.ops, embeddings)

    def _predict_batch(self, dialogues: Sequence[Dialogue], *, last_only: bool) -> Prediction:
        network = self.network
        text_ids: dict[str, int] = {}

        def get_text_id(turn: Turn) -> int:
            if not self.should_encode_text(turn):
                return NO_TEXT
            return text_ids.setdefault(turn.text or "", len(text_ids))

        store = StepStore(dialogues, network.vocabulary, get_text_id)
        batch = network.build_step_batch(store, store.steps, store.lengths, last_only=last_only)
        texts = list(text_ids)
        if not texts and network.vocabulary.intents_with_text:
            # A network with a text input requires a text batch, even if no step refers to it.
            texts = [""]
        text_output = self._encode_with_cache(texts) if texts else None
        with limit_blas_threads():
            output = network.encode_dialogue(self.ops, batch, text_output)
        return Prediction(
            softmax(output.action_logits / self.action_temperature),
            output.dialogue_vectors,
            output.intent_posterior[batch.target_indices],
        )

    def _encode_with_cache(self, texts: Sequence[str]) -> TextOutput:
        """Return the text vectors and intent logits of `texts`, encoding only uncached texts."""
        cache = self._text_cache
        uncached_texts = [text for text in texts if text not in cache]
        if uncached_texts:
            with limit_blas_threads():
                output = self.encode_texts(list(map(self.tokenize, uncached_texts)))
            rows = zip(output.text_vectors, output.intent_logits)
            cache = cache | dict(zip(uncached_texts, rows))
            self._text_cache = cache if len(cache) < TEXT_CACHE_SIZE else {}
        text_vectors, intent_logits = zip(*(cache[text] for text in texts))
        return TextOutput(np.array(text_vectors), np.array(intent_logits))

"""The forward pass of the multi-task network: text encoder, dialogue encoder and heads."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.bags import FeatureBags
from rasa_mtrl.features.ragged import RaggedIndex
from rasa_mtrl.features.step_batches import StepBatch, build_step_batch
from rasa_mtrl.features.steps import Steps, StepStore
from rasa_mtrl.features.text_batches import ClauseBatch, TextBatch
from rasa_mtrl.features.vocabulary import (
    ACTION_HEAD,
    ENTITY_HEAD,
    INTENT_HEAD,
    INTENT_INPUT,
    UTTERANCE_HEAD,
    Vocabulary,
)
from rasa_mtrl.nn import layers
from rasa_mtrl.nn.architectures import Architecture
from rasa_mtrl.nn.dialogue_encoders import DIALOGUE_ENCODERS, StepInputs
from rasa_mtrl.nn.layers import HEAD_INIT_STDDEV, STEP_INIT_STDDEV, WORD_INIT_STDDEV
from rasa_mtrl.nn.ops import Ops, Tensor
from rasa_mtrl.nn.sampled_softmax import SampledSoftmax
from rasa_mtrl.nn.text_encoders import TEXT_ENCODERS

# Layer and weight names. Saved models store their weights under them.
_TEXT_EMBEDDING_LAYER = "text"
TEXT_TABLE_WEIGHT = f"{_TEXT_EMBEDDING_LAYER}.table"
DENSE_FEATURES_LAYER = "dense_features"
_STEP_EMBEDDING_LAYER = "step"
_STATE_WEIGHT = "state.kernel"
_TRANSFORM_HIDDEN_LAYER = "transform.in"
_TRANSFORM_OUTPUT_LAYER = "transform.out"
_NEXT_SLOTS_LAYER = "next_slots"
_CLAUSE_CONVOLUTION_LAYER = "clause"
_DIALOGUE_ACT_LAYER = "dialogue_act"

# A message fills few of the slots, so their logits start out negative.
_NEXT_SLOTS_LOGIT_OFFSET = 2
_CLAUSE_OFFSETS = range(-1, 2)
_CLAUSE_WORD_DROPOUT = 0.1
# Scales the input of the dialogue-act head, which otherwise underfits in 200 steps.
_CLAUSE_INPUT_GAIN = 3.0


class Batch(NamedTuple):
    """The input of one forward pass. Text IDs in `steps` refer to `texts`."""

    texts: TextBatch | None
    steps: StepBatch | None
    # In training, this restricts the utterance head to a sample of the utterances.
    sampled_softmax: SampledSoftmax | None = None


class TextOutput(NamedTuple):
    """The output of the text encoder and of its heads."""

    text_vectors: Tensor  # [texts, size]
    intent_logits: Tensor  # [texts, intents]
    tag_logits: Tensor | None = None  # [tokens, tags]
    dialogue_act_logits: Tensor | None = None  # [clauses, dialogue acts]


class DialogueOutput(NamedTuple):
    """The output of the dialogue encoder and of the action head."""

    dialogue_vectors: Tensor  # [targets, size], the DialogAct2Vec embeddings
    action_logits: Tensor  # [targets, actions]
    intent_posterior: Tensor  # [steps, intents], from NLU's prediction and the intent head


@dataclass
class Network:
    """The structure of a network. Its weights come from the `Ops` that each method receives."""

    architecture: Architecture
    vocabulary: Vocabulary

    def __call__(self, ops: Ops, batch: Batch) -> tuple[TextOutput | None, DialogueOutput | None]:
        """Run the forward pass. An output is None if `batch` lacks the corresponding input."""
        text_output = self.encode_text(ops, batch.texts) if batch.texts else None
        if batch.steps is None:
            return text_output, None
        return text_output, self.encode_dialogue(ops, batch.steps, text_output)

    def predict_actions(self, ops: Ops, batch: Batch) -> DialogueOutput:
        """Run the forward pass on a batch that has steps, and return the dialogue output."""
        _, dialogue_output = self(ops, batch)
        assert dialogue_output is not None
        return dialogue_output

    def build_step_batch(
        self, store: StepStore, steps: Steps, lengths: np.ndarray, *, last_only: bool = False
    ) -> StepBatch:
        """Return a batch of `steps` with the optional inputs that this architecture requires."""
        return build_step_batch(
            store,
            steps,
            lengths,
            with_prefixes=self.architecture.dialogue_encoder == "prefix_bilstm",
            with_intent_ages=self.architecture.uses_intent_ages,
            last_only=last_only,
        )

    def encode_text(self, ops: Ops, texts: TextBatch) -> TextOutput:
        """Embed the tokens of `texts`, then apply the text encoder and its heads."""
        bag_embeddings = self.embed_words(ops, texts.bags)
        word_embeddings = ops.gather(bag_embeddings, texts.word_bag_ids)
        token_embeddings = word_embeddings + ops.gather(bag_embeddings, texts.hint_bag_ids)
        if texts.request_bag_ids is not None:
            token_embeddings += ops.gather(bag_embeddings, texts.request_bag_ids)
        output = self.encode_embedded_text(
            ops, token_embeddings, texts.dense_features, texts.ragged_index
        )
        if texts.clauses is None:
            return output
        logits = self.compute_dialogue_act_logits(ops, bag_embeddings, texts.clauses)
        return output._replace(dialogue_act_logits=logits)

    def embed_words(self, ops: Ops, bags: FeatureBags) -> Tensor:
        """Return the embedding of each bag of text features. All text heads share the table."""
        size = self.architecture.embedding_size
        table = layers.get_embedding_table(
            ops, self.vocabulary, _TEXT_EMBEDDING_LAYER, size, WORD_INIT_STDDEV
        )
        return ops.embed_bags(table, bags)

    def compute_dialogue_act_logits(
        self, ops: Ops, bag_embeddings: Tensor, clauses: ClauseBatch
    ) -> Tensor:
        """Apply the dialogue-act head: a convolution over each clause, with max pooling."""
        words = ops.dropout(ops.gather(bag_embeddings, clauses.word_bag_ids), _CLAUSE_WORD_DROPOUT)
        feature_maps = layers.convolution(
            ops,
            _CLAUSE_CONVOLUTION_LAYER,
            _CLAUSE_INPUT_GAIN * words,
            clauses.ragged_index.neighbor_indices,
            _CLAUSE_OFFSETS,
            self.architecture.hidden_size,
        )
        pooled = ops.relu(ops.segment_max(feature_maps, clauses.ragged_index.segment_ids))
        return layers.dense(ops, _DIALOGUE_ACT_LAYER, pooled, len(self.vocabulary.dialogue_acts))

    def encode_embedded_text(
        self, ops: Ops, token_embeddings: Tensor, dense_features: Tensor, ragged_index: RaggedIndex
    ) -> TextOutput:
        """Apply the text encoder and its heads. A NumPy `token_embeddings` may be overwritten."""
        architecture = self.architecture
        if dense_features.shape[-1]:
            dense_features = ops.dropout(dense_features, architecture.dense_dropout)
            token_embeddings += layers.linear(
                ops, DENSE_FEATURES_LAYER, dense_features, architecture.embedding_size, gain=0.2
            )
        token_embeddings = ops.dropout(token_embeddings, architecture.word_dropout)
        encoder = architecture.text_encoder
        encode = encoder if callable(encoder) else TEXT_ENCODERS[encoder]
        token_vectors, text_vectors = encode(ops, token_embeddings, ragged_index, architecture)
        text_vectors = ops.dropout(text_vectors, architecture.text_dropout)
        if architecture.atomic_features:
            # The BLSTM and CNN models have dropout before each dense layer, and nowhere else.
            token_vectors = ops.dropout(token_vectors, architecture.text_dropout)
        tag_logits = None
        if self.vocabulary.tags:
            tag_logits = self._compute_logits(ops, ENTITY_HEAD, token_vectors)
        intent_logits = self._compute_logits(ops, INTENT_HEAD, text_vectors)
        return TextOutput(text_vectors, intent_logits, tag_logits)

    def encode_dialogue(
        self, ops: Ops, steps: StepBatch, text_output: TextOutput | None
    ) -> DialogueOutput:
        """Apply the dialogue encoder, the transform and the action head to the target steps.

        `text_output` encodes the texts that `steps` refers to, if there are any.
        """
        architecture = self.architecture
        inputs, intent_posterior = self._embed_steps(ops, steps, text_output)
        encoder = architecture.dialogue_encoder
        encode = encoder if callable(encoder) else DIALOGUE_ENCODERS[encoder]
        vectors = encode(ops, inputs, steps, architecture)
        if architecture.transform_sizes:
            hidden_size, output_size = architecture.transform_sizes
            hidden = ops.relu(layers.dense(ops, _TRANSFORM_HIDDEN_LAYER, vectors, hidden_size))
            hidden = ops.dropout(hidden, architecture.dialogue_dropout)
            vectors = layers.dense(ops, _TRANSFORM_OUTPUT_LAYER, hidden, output_size)
        action_logits = self._compute_logits(ops, ACTION_HEAD, vectors)
        return DialogueOutput(vectors, action_logits, intent_posterior)

    def compute_next_slot_logits(self, ops: Ops, dialogue_vectors: Tensor) -> Tensor:
        """Return, for each slot feature, the logit that the next message sets it. Training only."""
        feature_count = sum(self.vocabulary.slot_sizes.values())
        logits = layers.linear(ops, _NEXT_SLOTS_LAYER, dialogue_vectors, feature_count, gain=0.3)
        return logits - _NEXT_SLOTS_LOGIT_OFFSET

    def compute_utterance_logits(
        self, ops: Ops, dialogue_vectors: Tensor, sampled_softmax: SampledSoftmax | None = None
    ) -> Tensor:
        """Return the logits of all utterances, or of the candidates of `sampled_softmax`.

        This is separate from `encode_dialogue` because the head is large and few steps need it.
        """
        if sampled_softmax is None:
            return self._compute_logits(ops, UTTERANCE_HEAD, dialogue_vectors)
        table = layers.get_embedding_table(
            ops, self.vocabulary, UTTERANCE_HEAD, dialogue_vectors.shape[-1], HEAD_INIT_STDDEV
        )
        candidates = ops.embed_bags(table, sampled_softmax.bags)
        return ops.dot_rows(dialogue_vectors, candidates) + sampled_softmax.bias

    def _compute_logits(self, ops: Ops, head_name: str, vectors: Tensor) -> Tensor:
        return layers.compute_label_logits(ops, self.vocabulary, head_name, vectors)

    def _embed_steps(
        self, ops: Ops, steps: StepBatch, text_output: TextOutput | None
    ) -> tuple[StepInputs, Tensor]:
        """Return the inputs of the dialogue encoder, and the intent posterior of each step."""
        vocabulary = self.vocabulary
        size = self.architecture.hidden_size
        intent_logits = steps.nlu_logits
        if text_output and self.architecture.intent_loss_weight:
            head_logits = ops.prepend_zero_row(ops.stop_gradient(text_output.intent_logits))
            intent_logits = intent_logits + ops.gather(head_logits, steps.text_ids)
        user_text = bot_text = None
        if text_output and vocabulary.intents_with_text:
            text_vectors = ops.prepend_zero_row(text_output.text_vectors)
            user_text = ops.gather(text_vectors, steps.text_ids) * steps.text_mask
            if self.architecture.encodes_bot_text:
                bot_text = ops.gather(text_vectors, steps.previous_text_ids)
        intent_posterior = ops.softmax(intent_logits) * steps.message_mask

        table = layers.get_embedding_table(
            ops, vocabulary, _STEP_EMBEDDING_LAYER, size, STEP_INIT_STDDEV
        )
        bag_embeddings = ops.embed_bags(table, steps.bags)
        intents = layers.embed_labels(ops, vocabulary, INTENT_INPUT, size, STEP_INIT_STDDEV)
        state_shape = (steps.state_features.shape[-1], size)
        state_kernel = ops.get_weight(_STATE_WEIGHT, state_shape, STEP_INIT_STDDEV / 3)

        previous_action = ops.gather(bag_embeddings, steps.previous_action_bag_ids)
        user_act = intent_posterior @ intents + ops.gather(bag_embeddings, steps.entity_bag_ids)
        state = steps.state_features @ state_kernel
        previous_utterance = None
        if vocabulary.utterances:
            previous_utterance = ops.gather(bag_embeddings, steps.previous_utterance_bag_ids)
        inputs = StepInputs(
            previous_action, user_act, state, previous_utterance, user_text, bot_text
        )
        return inputs, intent_posterior

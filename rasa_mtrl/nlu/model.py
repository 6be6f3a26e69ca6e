"""The trained model of the intent classifier and entity extractor."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rasa_mtrl.features.arrays import l2_normalize
from rasa_mtrl.features.clause_batches import ClauseStore
from rasa_mtrl.features.sentence_encoder.encoder import SentenceEncoder
from rasa_mtrl.features.text_batches import NO_LABEL, build_dense_features
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.format_3_answers.entity_statistics import EntityValueStatistics
from rasa_mtrl.nlu.gazetteer import Gazetteer
from rasa_mtrl.nlu.kernel_ridge.classifier import KernelRidgeClassifier
from rasa_mtrl.nlu.rejected_values import RejectionDetector
from rasa_mtrl.nlu.slot_requests.answer_intents import AnswerIntents
from rasa_mtrl.nlu.span_crf.model import SpanCrf
from rasa_mtrl.nlu.value_normalizer import ValueNormalizer
from rasa_mtrl.nlu.value_types.tagger import ValueTagger
from rasa_mtrl.nn.ops import softmax
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.text.clauses import Clause
from rasa_mtrl.text.word_lists import WordLists


@dataclass
class NluModel(TrainedNetwork):
    """A network with intent and entity heads, and the optional parts that refine its output."""

    # Divides the intent logits, to calibrate the confidences.
    intent_temperature: float = 1.0
    # If None, the network's input has neither token hints nor sentence encoder features.
    gazetteer: Gazetteer | None = None
    # Only the models of formats 2 and 3 have these, in place of `value_tagger`.
    entity_statistics: EntityValueStatistics | None = None
    # If None, slot requests are ignored.
    answer_intents: AnswerIntents | None = None
    # If None, the network alone predicts the intent, and spelling is not corrected.
    kernel_ridge: KernelRidgeClassifier | None = None
    sentence_encoder: SentenceEncoder | None = None
    word_lists: WordLists = WordLists()
    # If None, no dialogue act is recognized, and a message is not segmented.
    dialogue_act_lexicon: DialogueActLexicon | None = None
    # If None, the network has no input for value types or slot requests.
    value_tagger: ValueTagger | None = None
    # If None, the network alone scores the entity spans.
    span_crf: SpanCrf | None = None
    value_normalizer: ValueNormalizer | None = None
    rejection_detector: RejectionDetector | None = None
    # The pairs of a statement's and a question's intent whose examples differ only in a "?".
    question_mark_pairs: list[list[str]] = field(default_factory=list)

    @classmethod
    def from_network(cls, trained_network: TrainedNetwork) -> "NluModel":
        """Return a model that shares the weights of `trained_network` and has no optional part."""
        return cls(trained_network.network, trained_network.weights, trained_network.word_vectors)

    def classify_clauses(self, clauses: Sequence[Clause]) -> list[dict[str, float]]:
        """Return the probability of each class of the dialogue-act head, for each of `clauses`."""
        network = self.network
        words = [clause.key.split() for clause in clauses]
        store = ClauseStore(words, [NO_LABEL] * len(clauses), network.vocabulary)
        bags, batch = store.select_batch(np.arange(len(clauses)))
        embeddings = network.embed_words(self.ops, bags)
        probabilities = softmax(network.compute_dialogue_act_logits(self.ops, embeddings, batch))
        return [dict(zip(network.vocabulary.dialogue_acts, row)) for row in probabilities.tolist()]

    def add_sentence_embeddings(self, texts: Sequence[TokenizedText]) -> list[TokenizedText]:
        """Return `texts` with `sentence_embedding` set, if there is a source for it.

        The source is the sentence encoder, or else the normalized sum of the tokens' dense features
        (word vectors and featurizer output).
        """
        if self.sentence_encoder:
            return self.sentence_encoder.encode_texts(texts)
        if self.word_vectors is None and texts[0].dense_features is None:
            return list(texts)
        dense_features = build_dense_features(texts, self.network.vocabulary, self.word_vectors)
        offsets = np.cumsum([0, *(len(text.tokens) for text in texts[:-1])])
        embeddings = l2_normalize(np.add.reduceat(dense_features, offsets), 1)
        return [
            replace(text, sentence_embedding=embedding[None])
            for text, embedding in zip(texts, embeddings)
        ]

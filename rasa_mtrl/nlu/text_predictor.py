"""One forward pass of an `NluModel`: the intent probabilities and entities of whole texts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.arrays import limit_blas_threads
from rasa_mtrl.features.entity_tags import ScoredSpans
from rasa_mtrl.features.sparse_features import WORD_FEATURE_PREFIX
from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nlu.entity_decoder import EntityDecoder
from rasa_mtrl.nlu.gazetteer import GazetteerMatch
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest, get_request_hints
from rasa_mtrl.nlu.spelling import SpellingCorrector
from rasa_mtrl.nlu.token_hints import add_token_hints, is_non_answer_word
from rasa_mtrl.nlu.value_types.grammar import TypedSpan
from rasa_mtrl.nn.ops import softmax
from rasa_mtrl.text.clauses import has_question_mark

# From this confidence on, an intent is clear, and spelling is not corrected unless the model has a
# sentence encoder.
CONFIDENCE_THRESHOLD = 0.7
# Multiplies the intent probabilities of a text whose spelling was corrected.
SPELLING_CORRECTION_PENALTY = 0.9
# Multiplies the in-scope probability of an affirmation that contains a negation.
NEGATED_AFFIRMATION_PENALTY = 0.2
# Longer texts are classified correctly despite a typo.
MAX_SPELLING_CORRECTION_TOKENS = 12


class TextPrediction(NamedTuple):
    """The model's output for one text."""

    input_text: TokenizedText
    # `input_text` with token hints and pretrained embeddings.
    featurized_text: TokenizedText
    matches: list[GazetteerMatch]
    typed_spans: list[TypedSpan]
    # In the order of `vocabulary.intents`. Index 0 is the out-of-scope probability.
    intent_probabilities: np.ndarray
    # [tokens, tags], or None if the network has no entity head.
    log_odds: np.ndarray | None
    entities: ScoredSpans


class TextPredictor:
    """Runs the network, the kernel ridge classifier and the entity decoder of `model`."""

    def __init__(self, model: NluModel) -> None:
        self.model = model
        self._vocabulary = model.network.vocabulary
        self.entity_decoder = EntityDecoder(
            self._vocabulary.tags,
            model.value_tagger.entity_types if model.value_tagger else None,
            model.span_crf,
        )

    def predict_text(
        self, text: TokenizedText, slot_requests: Sequence[SlotRequest] = ()
    ) -> TextPrediction:
        """Return the prediction for `text`, which follows `slot_requests`."""
        return self.predict_texts([text], slot_requests)[0]

    def predict_texts(
        self, texts: Sequence[TokenizedText], slot_requests: Sequence[SlotRequest] = ()
    ) -> list[TextPrediction]:
        """Return the predictions for the non-empty batch `texts`, with spelling correction."""
        with limit_blas_threads():
            predictions = self._run_model(texts, slot_requests)
            return [self._correct_spelling(prediction) for prediction in predictions]

    def predict_intents(self, texts: Sequence[TokenizedText]) -> list[np.ndarray]:
        """Return only the intent probabilities of `texts`, without spelling correction."""
        with limit_blas_threads():
            predictions = self._run_model(texts, (), decodes_entities=False) if texts else []
        return [prediction.intent_probabilities for prediction in predictions]

    def get_confident_intent(self, probabilities: np.ndarray) -> str | None:
        """Return the most probable intent, or None if it is below `CONFIDENCE_THRESHOLD`."""
        if probabilities[1:].max(initial=0) < CONFIDENCE_THRESHOLD:
            return None
        return self._vocabulary.intents[argmax_known_class(probabilities)]

    def _run_model(
        self,
        texts: Sequence[TokenizedText],
        slot_requests: Sequence[SlotRequest],
        *,
        decodes_entities: bool = True,
    ) -> list[TextPrediction]:
        model = self.model
        texts = [replace(text, word_lists=model.word_lists) for text in texts]
        gazetteer = model.gazetteer
        matches = [gazetteer.find_matches(text.tokens) if gazetteer else [] for text in texts]
        hinted_texts = texts
        if gazetteer:
            hinted_texts = model.add_sentence_embeddings(list(map(add_token_hints, texts, matches)))
        # The kernel ridge classifier does not see the hints of the value tagger.
        tagger = model.value_tagger
        tagged_texts = [tagger.tag_text(text) if tagger else (text, []) for text in hinted_texts]
        labels = [request.label for request in slot_requests]
        output = model.encode_texts([text for text, _ in tagged_texts], get_request_hints(labels))
        predictions = []
        stop = 0
        for index, (text, typed_spans) in enumerate(tagged_texts):
            start, stop = stop, stop + len(text.tokens)
            log_odds, entities = None, []
            if decodes_entities and output.tag_logits is not None:
                decoder = self.entity_decoder
                log_odds = decoder.compute_log_odds(output.tag_logits[start:stop], matches[index])
                entities = decoder.decode_entities(
                    text, log_odds, typed_spans, labels, matches[index]
                )
            probabilities = self._predict_intents(hinted_texts[index], output.intent_logits[index])
            predictions.append(
                TextPrediction(
                    texts[index],
                    text,
                    matches[index],
                    typed_spans,
                    probabilities,
                    log_odds,
                    entities,
                )
            )
        return predictions

    def _predict_intents(self, text: TokenizedText, network_logits: np.ndarray) -> np.ndarray:
        """Return the intent probabilities, with the out-of-scope probability at index 0."""
        model = self.model
        if not model.kernel_ridge:
            return softmax(network_logits / model.intent_temperature)
        logits, in_scope_probability = model.kernel_ridge.predict_logits(text, network_logits[1:])
        top_intent = self._vocabulary.intents[1 + logits.argmax()]
        statistics = model.entity_statistics
        if statistics and statistics.is_negated_affirmation(text, top_intent):
            in_scope_probability *= NEGATED_AFFIRMATION_PENALTY
        probabilities = in_scope_probability * softmax(logits / model.intent_temperature)
        probabilities = np.append(1 - in_scope_probability, probabilities)
        for pair in model.question_mark_pairs:
            source, target = map(self._vocabulary.intent_ids.__getitem__, pair)
            if not has_question_mark(text.text):
                source, target = target, source
            probabilities[[source, target]] = 0, probabilities[[source, target]].sum()
        return probabilities

    def _correct_spelling(self, prediction: TextPrediction) -> TextPrediction:
        """Return `prediction` with the corrected text's intents, if those are more confident."""
        text = prediction.input_text
        original = prediction.intent_probabilities
        if not self.model.kernel_ridge or len(text.tokens) > MAX_SPELLING_CORRECTION_TOKENS:
            return prediction
        # A sentence encoder is confident even if it has split a misspelled word into other words.
        if self.get_confident_intent(original) and not self.model.sentence_encoder:
            return prediction
        tokens = [self._correct_token(token, prediction.entities) for token in text.tokens]
        if tokens == text.tokens:
            return prediction
        (corrected,) = self.predict_intents([replace(text, tokens=tokens)])
        corrected = SPELLING_CORRECTION_PENALTY * corrected
        corrected[0] += 1 - SPELLING_CORRECTION_PENALTY
        if corrected[1:].max() <= original[1:].max():
            return prediction
        return prediction._replace(intent_probabilities=corrected)

    def _correct_token(self, token: Token, entities: ScoredSpans) -> Token:
        """Return `token` with corrected spelling, unless it is a real word or inside an entity."""
        word = token.text.casefold()
        correction = self._spelling_corrector.correct_word(word)
        if correction == word or is_non_answer_word(token, self.model.word_lists):
            return token
        encoder = self.model.sentence_encoder
        if encoder and encoder.is_single_token(word):
            return token
        if any(span.start <= token.start < span.end for span, _ in entities):
            return token
        return token._replace(text=correction)

    @cached_property
    def _spelling_corrector(self) -> SpellingCorrector:
        return SpellingCorrector(
            feature.removeprefix(WORD_FEATURE_PREFIX)
            for feature in self._vocabulary.text_features
            if feature.startswith(WORD_FEATURE_PREFIX)
        )

"""Application of the slot requests to a prediction that was made without them."""

from collections.abc import Sequence

import numpy as np

from rasa_mtrl.features.entity_tags import ScoredSpans
from rasa_mtrl.nlu.format_3_answers.elliptical_answers import (
    is_elliptical_answer,
    resolve_elliptical_answer,
    strip_filler_words,
)
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.nlu.text_predictor import TextPrediction, TextPredictor

# In nats. This raises the log odds of the tokens that can be the requested value.
REQUESTED_ENTITY_BIAS = 2.0
# In nats. This raises the requested entity's tags against those of other entities, so that a number
# is tagged as a head count and not as a time, for example.
REQUESTED_ENTITY_TYPE_BIAS = 2.5


class RuleBasedResolver:
    """Resolves the entities of a model that has `entity_statistics`."""

    def __init__(self, predictor: TextPredictor) -> None:
        model = predictor.model
        assert model.entity_statistics and model.answer_intents
        self._predictor = predictor
        self._statistics = model.entity_statistics
        self._answer_intents = model.answer_intents

    def resolve_entities(
        self, prediction: TextPrediction, slot_requests: Sequence[SlotRequest]
    ) -> tuple[ScoredSpans, SlotRequest | None]:
        """Return the entities, and the request of which the text is an elliptical answer."""
        statistics = self._statistics
        text = prediction.featurized_text
        words = strip_filler_words(text, prediction.matches)
        answered_requests = [
            request
            for request in slot_requests
            if words and is_elliptical_answer(words, text, prediction.matches, request, statistics)
        ]
        answer = prediction
        if answered_requests and len(words) < sum(token.is_word for token in text.tokens):
            # In "Graz, thanks", only the intent of "Graz" decides whether it is an answer.
            answer = self._predictor.predict_text(prediction.input_text.restrict_to_words(words))
        if answered_requests := self._filter_requests(answered_requests, answer):
            entities = self._decode_entities(prediction, answered_requests)
            request, entities = resolve_elliptical_answer(
                words, text, entities, answered_requests, statistics
            )
            return entities, request
        return self._decode_entities(
            prediction, self._filter_requests(slot_requests, prediction)
        ), None

    def _filter_requests(
        self, slot_requests: Sequence[SlotRequest], prediction: TextPrediction
    ) -> list[SlotRequest]:
        intent = self._predictor.get_confident_intent(prediction.intent_probabilities)
        return [
            request
            for request in slot_requests
            if not intent or self._answer_intents.can_answer(intent, request)
        ]

    def _decode_entities(
        self, prediction: TextPrediction, slot_requests: Sequence[SlotRequest]
    ) -> ScoredSpans:
        if prediction.log_odds is None:
            return []
        text = prediction.featurized_text
        log_odds = prediction.log_odds.copy()
        for request in {request.entity: request for request in slot_requests}.values():
            self._add_request_bias(log_odds, prediction, request)
        return [
            (span, confidence)
            for span, confidence in self._predictor.entity_decoder.decode_entities(text, log_odds)
            if not self._statistics.is_non_answer(
                text.get_words_in_span(span), span.entity, text.word_lists
            )
        ]

    def _add_request_bias(
        self, log_odds: np.ndarray, prediction: TextPrediction, request: SlotRequest
    ) -> None:
        """Bias the tokens that can be the requested value toward its entity, in place.

        All roles get the same bias, because "from Paris" is an origin whichever role was requested.
        """
        statistics = self._statistics
        text = prediction.featurized_text
        begin_tag_ids = self._predictor.entity_decoder.get_begin_tag_ids(request.entity)
        if not len(begin_tag_ids):
            return
        rows = np.flatnonzero(
            [statistics.can_be_in_value(token, request, text.word_lists) for token in text.tokens]
        )
        requested_tags = np.ix_(rows, np.append(begin_tag_ids, begin_tag_ids + 1))
        # The type bias is renormalized, so that it leaves the total odds of all entities unchanged.
        original_total = np.logaddexp.reduce(log_odds[rows, 1:], axis=1, keepdims=True)
        log_odds[requested_tags] += REQUESTED_ENTITY_TYPE_BIAS
        biased_total = np.logaddexp.reduce(log_odds[rows, 1:], axis=1, keepdims=True)
        log_odds[rows, 1:] += original_total - biased_total
        if not statistics.is_digression(text, request):
            log_odds[requested_tags] += REQUESTED_ENTITY_BIAS

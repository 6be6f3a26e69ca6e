"""The decision whether a message answers a slot request, given the network's prediction."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import ScoredSpans
from rasa_mtrl.features.tokenizer import Token, TokenizedText, find_token_range
from rasa_mtrl.nlu.segmentation import split_segments
from rasa_mtrl.nlu.slot_requests.slot_request import VALUE_ANSWER_CONFIDENCE, SlotRequest
from rasa_mtrl.nlu.text_predictor import TextPrediction, TextPredictor
from rasa_mtrl.nlu.value_types.grammar import ValueType
from rasa_mtrl.nlu.value_types.tagger import (
    CITY_HINT,
    FREQUENT_HINT,
    JOINED_HINT,
    NAME_HINTS,
    is_same_clause,
)
from rasa_mtrl.text.clauses import has_question_mark, split_words

# In characters. A shorter reply, such as "Ok", is no city even if one has that name.
MIN_CITY_REPLY_LENGTH = 4
MAX_BARE_NAME_WORDS = 3

# A number that is neither a day of the month nor a year.
_IMPOSSIBLE_DAY = re.compile(r"3[2-9]|[4-9]\d|\d{3}")
_CITY_REPLY_LABELS = (None, DialogueAct.OTHER, DialogueAct.AFFIRM)


class SlotRequestResolver:
    """Resolves the entities of a model whose network takes the slot requests as an input."""

    def __init__(self, predictor: TextPredictor) -> None:
        model = predictor.model
        assert model.answer_intents and model.value_normalizer and model.value_tagger
        self._predictor = predictor
        self._answer_intents = model.answer_intents
        self._normalizer = model.value_normalizer
        self._word_index = model.value_tagger.word_index
        self._entity_types = model.value_tagger.entity_types
        self._lexicon = model.dialogue_act_lexicon

    def resolve_entities(
        self, prediction: TextPrediction, slot_requests: Sequence[SlotRequest]
    ) -> tuple[ScoredSpans, SlotRequest | None]:
        """Return the entities, and the request for which the text is an answer, if there is one."""
        text = prediction.featurized_text
        words = [token for token in text.tokens if token.is_word]
        for request in slot_requests if words else ():
            entity, role, group = request.label
            span = Span(words[0].start, words[-1].end, entity, role=role, group=group)
            if (
                self._is_listed(text.text, span)
                or self._is_city(words, request)
                or self._is_typed_answer(prediction, span, request)
            ):
                return [(span, VALUE_ANSWER_CONFIDENCE)], request
        entities = prediction.entities or self._find_bare_name(words, slot_requests)
        answers = [
            (span, request)
            for span, _ in entities
            for request in slot_requests
            if span.entity == request.entity
        ]
        if not all(self._is_plausible(prediction, *answer) for answer in answers):
            # The value may exist only because the network expected one.
            return self._predictor.predict_text(prediction.input_text).entities, None
        if not answers:
            return entities, None
        span, request = answers[0]
        if len(entities) == len(slot_requests) == 1 and not self._entity_types.is_typed(
            span.entity
        ):
            entities = [(_complete_name(text, span), entities[0][1])]
        return entities, request

    def _find_bare_name(
        self, words: Sequence[Token], slot_requests: Sequence[SlotRequest]
    ) -> ScoredSpans:
        """Return a few rare words as the requested value, since they can be nothing else."""
        is_name = 0 < len(words) <= MAX_BARE_NAME_WORDS and all(
            not set(word.hints).isdisjoint(NAME_HINTS) for word in words
        )
        if (
            not is_name
            or len(slot_requests) != 1
            or self._entity_types.is_typed(slot_requests[0].entity)
        ):
            return []
        entity, role, group = slot_requests[0].label
        span = Span(words[0].start, words[-1].end, entity, role=role, group=group)
        return [(span, VALUE_ANSWER_CONFIDENCE)]

    def _is_plausible(self, prediction: TextPrediction, span: Span, request: SlotRequest) -> bool:
        """Return whether `span` is a value in its own right, or else the message is an answer."""
        text = prediction.input_text.text
        if request.choices is not None:
            return self._is_listed(text, span)
        tokens = prediction.input_text.tokens
        is_known = any(
            match.entity == span.entity and tokens[match.start].start == span.start
            for match in prediction.matches
        )
        value = text[span.start : span.end]
        if is_known or self._entity_types.is_typed(span.entity):
            is_date = self._entity_types.get_value_types(span.entity) == {ValueType.DATE}
            return is_known or not (is_date and _IMPOSSIBLE_DAY.fullmatch(value))
        is_reply = self._lexicon and " ".join(split_words(value)) in self._lexicon.phrase_labels
        if is_reply or not any(map(str.isalnum, value)):
            return False
        intent = self._predictor.get_confident_intent(prediction.intent_probabilities)
        if intent and self._answer_intents.can_answer(intent, request):
            return True
        segment = self._predict_segment(prediction, span)
        if intent := self._predictor.get_confident_intent(segment.intent_probabilities):
            return self._answer_intents.can_answer(intent, request)
        text = segment.input_text.text
        is_whole_text = split_words(value) == split_words(text)
        return is_whole_text or value[0].isupper() or not has_question_mark(text)

    def drop_incidental_values(
        self, prediction: TextPrediction, entities: ScoredSpans
    ) -> ScoredSpans:
        """Return `entities` without those that a question only mentions: "are you open on Sunday?".

        The question must clearly have an intent whose examples never have that entity.
        """

        def is_incidental(item: TextPrediction, span: Span) -> bool:
            intent = self._predictor.get_confident_intent(item.intent_probabilities) or ""
            acts = self._lexicon.intent_acts if self._lexicon else {}
            act = acts.get(intent.partition("/")[0])
            is_question = act == DialogueAct.QUESTION or has_question_mark(item.input_text.text)
            return (
                bool(intent)
                and is_question
                and not self._answer_intents.can_answer(intent, SlotRequest(span.entity))
            )

        return [
            (span, confidence)
            for span, confidence in entities
            if not (
                is_incidental(prediction, span)
                and is_incidental(self._predict_segment(prediction, span), span)
            )
        ]

    def _predict_segment(self, prediction: TextPrediction, span: Span) -> TextPrediction:
        """Return the prediction for the sentence or clause that has `span`."""
        for segment in split_segments(prediction, self._lexicon) if self._lexicon else ():
            if segment.start <= span.start < segment.end:
                return self._predictor.predict_text(segment.text)
        return prediction

    def _is_listed(self, text: str, span: Span) -> bool:
        return self._normalizer.normalize_span(text, span, self._word_index).value is not None

    def _is_typed_answer(
        self, prediction: TextPrediction, span: Span, request: SlotRequest
    ) -> bool:
        """Return whether `span`, the whole text, is a typed span that fits `request`."""
        entity_types = self._entity_types
        return request.choices is None and any(
            (item.start, item.end) == (span.start, span.end)
            and item.value_type is not ValueType.IDENTIFIER
            and entity_types.is_unseen_part(request.entity, item.value_type)
            for item in prediction.typed_spans
        )

    def _is_city(self, words: Sequence[Token], request: SlotRequest) -> bool:
        """Return whether `words` are one city. Of the replies, only a yes such as "Nice" can be."""
        reply_labels = self._lexicon.phrase_labels if self._lexicon else {}
        return (
            request.entity in self._entity_types.city_entities
            and reply_labels.get(words[0].text.casefold()) in _CITY_REPLY_LABELS
            and request.choices is None
            and len(words) == 1
            and len(words[0].text) >= MIN_CITY_REPLY_LENGTH
            and CITY_HINT in words[0].hints
        )


def _complete_name(text: TokenizedText, span: Span) -> Span:
    """Return `span` with the capitalized words around it, as in "O'Brien" and "Le Van An"."""
    tokens = text.tokens
    indices = find_token_range(tokens, span.start, span.end)
    first, last = indices[0], indices[-1]
    while first and tokens[first - 1].text.istitle() and is_same_clause(text, first):
        if FREQUENT_HINT in tokens[first - 1].hints and JOINED_HINT not in tokens[first].hints:
            break
        first -= 1
    while tokens[last].text.istitle() and tokens[last + 1].text.istitle():
        if len(tokens[last + 1].text) == 1 or not is_same_clause(text, last + 1):
            break
        last += 1
    return replace(span, start=tokens[first].start, end=tokens[last].end)

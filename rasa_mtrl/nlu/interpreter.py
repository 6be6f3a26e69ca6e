"""The interpretation of a message in its dialogue context, from the predictions for its text."""

from collections.abc import Sequence

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.arrays import limit_blas_threads
from rasa_mtrl.features.entity_tags import ScoredSpans, get_span_label
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import AnswerResolver
from rasa_mtrl.nlu.dialogue_acts.greetings import ends_greeting
from rasa_mtrl.nlu.dialogue_acts.recognizer import ScoredAct
from rasa_mtrl.nlu.format_3_answers.resolver import RuleBasedResolver
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.parse_result import NO_CONTEXT, MessageContext, ParseResult
from rasa_mtrl.nlu.rejected_values import inherit_label
from rasa_mtrl.nlu.secondary_intents import SegmentClassifier
from rasa_mtrl.nlu.segmentation import Segment, split_segments
from rasa_mtrl.nlu.slot_requests.answer_intents import AnswerIntents
from rasa_mtrl.nlu.slot_requests.opening import prefer_opening_intent
from rasa_mtrl.nlu.slot_requests.resolver import SlotRequestResolver
from rasa_mtrl.nlu.slot_requests.slot_request import VALUE_ANSWER_CONFIDENCE, SlotRequest
from rasa_mtrl.nlu.text_predictor import TextPrediction, TextPredictor
from rasa_mtrl.nlu.typed_corrections import find_typed_correction
from rasa_mtrl.nlu.value_normalizer import ValueNormalizer
from rasa_mtrl.nlu.value_types.grammar import TypedSpan, ValueType

INFERENCE_BATCH_SIZE = 128
# A message is only an answer if its values cover this fraction of its words.
MIN_BARE_ANSWER_COVERAGE = 0.5
# A first message with fewer words besides its values makes no request.
MIN_OPENING_WORDS = 4


class Interpreter:
    """Predicts the intents and entities of tokenized texts with `model`."""

    def __init__(self, model: NluModel) -> None:
        self.model = model
        self._vocabulary = model.network.vocabulary
        self._predictor = TextPredictor(model)
        self._normalizer = model.value_normalizer or ValueNormalizer()
        self._request_resolver: SlotRequestResolver | RuleBasedResolver | None = None
        if model.value_tagger:
            self._request_resolver = SlotRequestResolver(self._predictor)
        elif model.entity_statistics:
            self._request_resolver = RuleBasedResolver(self._predictor)
        self._answer_resolver = self._segment_classifier = None
        if lexicon := model.dialogue_act_lexicon:
            classify_clauses = model.classify_clauses if self._vocabulary.dialogue_acts else None
            self._answer_resolver = AnswerResolver(
                lexicon, self._vocabulary.intents, classify_clauses
            )
            self._segment_classifier = SegmentClassifier(self._predictor, lexicon)

    def parse_text(self, text: TokenizedText, context: MessageContext = NO_CONTEXT) -> ParseResult:
        """Return the result for the message `text`."""
        return self._interpret(self._predictor.predict_text(text, context.slot_requests), context)

    def parse_texts(self, texts: Sequence[TokenizedText]) -> list[ParseResult]:
        """Return the results for `texts`, computed in batches and without dialogue context."""
        return [
            self._interpret(prediction, NO_CONTEXT)
            for start in range(0, len(texts), INFERENCE_BATCH_SIZE)
            for prediction in self._predictor.predict_texts(
                texts[start : start + INFERENCE_BATCH_SIZE]
            )
        ]

    def _interpret(self, prediction: TextPrediction, context: MessageContext) -> ParseResult:
        segments: list[Segment] = []
        if self._segment_classifier and self.model.dialogue_act_lexicon:
            segments = split_segments(prediction, self.model.dialogue_act_lexicon)
            probabilities = self._segment_classifier.ignore_social_segments(prediction, segments)
            prediction = prediction._replace(intent_probabilities=probabilities)
        entities, request = prediction.entities, None
        if self._request_resolver:
            entities, request = self._request_resolver.resolve_entities(
                prediction, context.slot_requests
            )
        if entities and self.model.value_tagger and (lexicon := self.model.dialogue_act_lexicon):
            text = prediction.input_text.text
            entities = [item for item in entities if not ends_greeting(text, item[0], lexicon)]
            request = request if entities else None
        is_asked = (
            context.slot_requests or context.external_requests or context.question.awaits_answer
        )
        if (
            is_asked
            and isinstance(self._request_resolver, SlotRequestResolver)
            and _compute_coverage(prediction.input_text, [span for span, _ in entities]) < 1
        ):
            entities = self._request_resolver.drop_incidental_values(prediction, entities)
            request = request if entities else None
        result = self._separate_rejected_values(prediction, entities, context)
        if (
            context.shown_labels
            and not (result.entities or context.external_spans)
            and (spans := find_typed_correction(self.model, prediction, context.shown_labels))
        ):
            entities = [(span, VALUE_ANSWER_CONFIDENCE) for span in spans]
            result = self._separate_rejected_values(prediction, entities, context)
        if result.rejected_entities and not result.entities:
            result = self._find_replacement(prediction, result, context)
        if external_request := self._find_external_answer(prediction, result, context):
            request = external_request
            result = _drop_external_values(prediction, result, context, external_request)
        if request and self._is_only_answer(prediction, result, request, context):
            result = self._set_answer_intent(prediction, result, request)
        elif context.is_opening and self.model.answer_intents:
            result = self._prefer_opening_intent(prediction, result, self.model.answer_intents)
        result = self._apply_dialogue_act(prediction, result, context)
        if not (segments and self._segment_classifier):
            return result
        result = self._segment_classifier.add_secondary_intents(result, segments, bool(request))
        # In "Paris. What does it cost?" the question may dominate the intent of the whole.
        if request and result.secondary_intents:
            result = self._set_answer_intent(prediction, result, request)
        primary = result.answer_intent or self._segment_classifier.get_intent(
            result.intent_probabilities
        )
        return result._replace(
            secondary_intents=[item for item in result.secondary_intents if item.intent != primary]
        )

    def _separate_rejected_values(
        self, prediction: TextPrediction, entities: ScoredSpans, context: MessageContext
    ) -> ParseResult:
        """Return a result with the normalized `entities`, apart from the rejected ones."""
        model = self.model
        text = prediction.input_text.text
        word_index = model.value_tagger.word_index if model.value_tagger else None
        entities = [
            (self._normalizer.normalize_span(text, span, word_index), confidence)
            for span, confidence in entities
        ]
        probabilities = prediction.intent_probabilities
        rejected_spans: set[Span] = set()
        spans = [*(span for span, _ in entities), *context.external_spans]
        if model.rejection_detector and spans:
            intent = (
                self._vocabulary.intents[argmax_known_class(probabilities)]
                if len(probabilities) > 1
                else ""
            )
            rejected_spans.update(
                model.rejection_detector.find_rejected_spans(
                    text, spans, prediction.typed_spans, intent
                )
            )
        return ParseResult(
            probabilities,
            [
                (
                    inherit_label(text, span, rejected_spans, context.labels_by_slot_value),
                    confidence,
                )
                for span, confidence in entities
                if span not in rejected_spans
            ],
            [item for item in entities if item[0] in rejected_spans],
            [span for span in context.external_spans if span in rejected_spans],
        )

    def _find_replacement(
        self, prediction: TextPrediction, result: ParseResult, context: MessageContext
    ) -> ParseResult:
        """Return `result` with a name such as "Hull" in "Hull instead of York", if there is one.

        A rejected value asks for its replacement, as a slot request does.
        """
        text = prediction.input_text
        request = SlotRequest(*get_span_label(result.rejected_entities[0][0]))
        names = [
            (span, confidence)
            for span, confidence in self._predictor.predict_text(text, [request]).entities
            if span.entity == request.entity and text.text[span.start].isupper()
        ]
        retried = self._separate_rejected_values(prediction, names, context)
        return result._replace(entities=retried.entities)

    def _find_external_answer(
        self, prediction: TextPrediction, result: ParseResult, context: MessageContext
    ) -> SlotRequest | None:
        """Return the request whose value another extractor has found, or is going to find."""
        found_entities = {
            span.entity
            for span in context.external_spans
            if span not in result.rejected_external_spans
        }
        for request in context.external_requests:
            if request.entity in found_entities:
                return request
        if (
            _compute_coverage(prediction.input_text, prediction.typed_spans)
            > MIN_BARE_ANSWER_COVERAGE
        ):
            return next(iter(context.external_requests), None)
        return None

    def _is_only_answer(
        self,
        prediction: TextPrediction,
        result: ParseResult,
        request: SlotRequest,
        context: MessageContext,
    ) -> bool:
        """Return whether the message has no clear intent besides giving the requested value."""
        if result.rejected_entities and not result.entities:
            return False
        if not self._predictor.get_confident_intent(result.intent_probabilities):
            return True
        spans = [*(span for span, _ in result.entities), *context.external_spans]
        return _compute_coverage(prediction.input_text, spans) >= MIN_BARE_ANSWER_COVERAGE

    def _prefer_opening_intent(
        self, prediction: TextPrediction, result: ParseResult, answer_intents: AnswerIntents
    ) -> ParseResult:
        text = prediction.input_text
        uncovered = 1 - _compute_coverage(text, [span for span, _ in result.entities])
        if round(uncovered * sum(token.is_word for token in text.tokens)) < MIN_OPENING_WORDS:
            return result
        probabilities = prefer_opening_intent(
            result.intent_probabilities, self._vocabulary.intents, answer_intents
        )
        return result._replace(intent_probabilities=probabilities)

    def _set_answer_intent(
        self, prediction: TextPrediction, result: ParseResult, request: SlotRequest
    ) -> ParseResult:
        answer_intents = self.model.answer_intents
        intent = answer_intents.select_answer_intent(request) if answer_intents else None
        resolver = self._answer_resolver
        if resolver and intent in resolver.find_contradicted_intents(prediction.input_text.text):
            return result
        return result._replace(answer_intent=intent)

    def _apply_dialogue_act(
        self, prediction: TextPrediction, result: ParseResult, context: MessageContext
    ) -> ParseResult:
        if not self._answer_resolver:
            return result
        with limit_blas_threads():
            answer = self._answer_resolver.resolve_answer(
                prediction.input_text,
                result.intent_probabilities,
                result.entities,
                context.question,
            )
        is_dropped = result.entities and not answer.entities
        # A requested value, such as the city "Nice", outranks a yes that only evaluates.
        if (
            is_dropped
            and result.answer_intent
            and not self._answer_resolver.is_explicit_answer(prediction.input_text.text)
        ):
            return result._replace(
                dialogue_act=ScoredAct(DialogueAct.INFORM, VALUE_ANSWER_CONFIDENCE)
            )
        answer_intent = None if is_dropped else result.answer_intent
        return result._replace(
            intent_probabilities=answer.intent_probabilities,
            entities=answer.entities,
            answer_intent=answer_intent,
            dialogue_act=answer.dialogue_act,
            is_fallback=answer.is_fallback and not answer_intent,
        )


def _drop_external_values(
    prediction: TextPrediction, result: ParseResult, context: MessageContext, request: SlotRequest
) -> ParseResult:
    """Return `result` without its own reading of the value that answers the external `request`."""
    values: list[Span | TypedSpan] = [
        span for span in context.external_spans if span.entity == request.entity
    ]
    values = values or [
        span for span in prediction.typed_spans if span.value_type is ValueType.NUMBER
    ]
    offsets = {(span.start, span.end) for span in values}
    return result._replace(
        entities=[item for item in result.entities if (item[0].start, item[0].end) not in offsets]
    )


def _compute_coverage(text: TokenizedText, spans: Sequence[Span | TypedSpan]) -> float:
    """Return the fraction of the words of `text` that overlap one of `spans`."""
    words = [token for token in text.tokens if token.is_word]
    offsets = {offset for span in spans for offset in range(span.start, span.end)}
    covered = (not offsets.isdisjoint(range(word.start, word.end)) for word in words)
    return sum(covered) / max(len(words), 1)

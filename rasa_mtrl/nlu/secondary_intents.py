"""Selection of the primary intent and the further requests of a message with several segments."""

from collections.abc import Sequence

import numpy as np

from rasa_mtrl.constants import REJECTION_INTENTS
from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct
from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.parse_result import ParseResult, SegmentIntent
from rasa_mtrl.nlu.segmentation import Segment
from rasa_mtrl.nlu.text_predictor import TextPrediction, TextPredictor

# The confidence that a request needs next to a yes, a no or a value.
MIN_CONFIDENCE_AFTER_ANSWER = 0.5
# The confidence that each of two requests needs. A message often describes one request in two
# sentences that resemble different intents.
MIN_CONFIDENCE_FOR_TWO_REQUESTS = 0.9


class SegmentClassifier:
    """Classifies the segments of a message."""

    def __init__(self, predictor: TextPredictor, lexicon: DialogueActLexicon) -> None:
        model = predictor.model
        self._predictor = predictor
        self._labels = model.network.vocabulary.intents
        self._intents_by_entity = (
            model.answer_intents.intents_by_entity if model.answer_intents else {}
        )
        self._social_intents = frozenset(lexicon.social_intents)
        self._reply_intents = frozenset(
            {
                intent
                for act in (*REPLY_ACTS, DialogueAct.STOP, DialogueAct.REPEAT)
                for intent in lexicon.get_intents(act)
            }
            | {
                *REJECTION_INTENTS,
                *(model.answer_intents.value_intents if model.answer_intents else ()),
            }
        )

    def get_intent(self, probabilities: np.ndarray) -> str:
        """Return the most probable intent, without the key of a response."""
        return self._labels[argmax_known_class(probabilities)].partition("/")[0]

    def _is_request(self, intent: str) -> bool:
        """Return whether `intent` needs its own answer, unlike a greeting, a yes or a value."""
        return intent not in self._social_intents and intent not in self._reply_intents

    def ignore_social_segments(
        self, prediction: TextPrediction, segments: Sequence[Segment]
    ) -> np.ndarray:
        """Return the intent probabilities without the greetings and thanks around a request."""
        probabilities = prediction.intent_probabilities
        content = [segment for segment in segments if not segment.is_social]
        is_social = self.get_intent(probabilities) in self._social_intents
        is_clear = self._predictor.get_confident_intent(probabilities) and not is_social
        if (
            is_clear
            or all(segment.is_reply for segment in content)
            or len(content) == len(segments)
        ):
            return probabilities
        text = prediction.input_text
        words = [
            token for token in text.tokens if content[0].start <= token.start < content[-1].end
        ]
        (inner,) = self._predictor.predict_intents([text.restrict_to_words(words)])
        # "Hi. What a lovely day" remains a greeting.
        threshold = MIN_CONFIDENCE_AFTER_ANSWER if is_social else probabilities[1:].max()
        return inner if inner[1:].max() >= threshold else probabilities

    def add_secondary_intents(
        self, result: ParseResult, segments: Sequence[Segment], answers_request: bool
    ) -> ParseResult:
        """Return `result` with the requests of `segments`, which may include its own intent.

        `answers_request` is whether the message has a value that the bot has asked for.
        """
        intent = self.get_intent(result.intent_probabilities)
        is_clear = bool(self._predictor.get_confident_intent(result.intent_probabilities))
        act = result.dialogue_act.act if result.dialogue_act else None
        is_yes_or_no = act in (DialogueAct.AFFIRM, DialogueAct.NEGATE)
        content_count = sum(not segment.is_reply for segment in segments)
        # With "+" in its name, the author has an intent for this very combination.
        if (is_clear and "+" in intent) or (content_count < 2 and not is_yes_or_no):
            return result
        if answers_request or (not self._is_request(intent) and (is_yes_or_no or result.entities)):
            spans = [span for span, _ in result.entities]
            others = [
                item
                for item in segments
                if not any(item.start <= span.start < item.end for span in spans)
            ]
            if is_yes_or_no:
                # A statement belongs to the answer, as in "yes, cancel it" and "no, keep it".
                others = [item for item in others if item.is_question]
            candidates = [
                item for item in self._classify_segments(others) if self._is_separate(item, spans)
            ]
            requests = self._select_requests(candidates, MIN_CONFIDENCE_AFTER_ANSWER)
            return result._replace(secondary_intents=requests)
        requests = self._select_requests(
            self._classify_segments(segments), MIN_CONFIDENCE_FOR_TWO_REQUESTS
        )
        primary = next((item for item in requests if item.intent == intent), None)
        if len(requests) < 2 or (is_clear and not primary):
            return result
        return result._replace(
            intent_probabilities=(primary or requests[0]).probabilities,
            secondary_intents=requests,
            is_fallback=False,
        )

    def _is_separate(self, segment: SegmentIntent, spans: Sequence[Span]) -> bool:
        """Return whether `segment` is more than a part of the answer whose values are `spans`."""
        entities = {
            name for name, intents in self._intents_by_entity.items() if segment.intent in intents
        }
        if any(span.entity in entities for span in spans):
            return False
        # An intent that takes values is a task, which an answer often mentions in passing.
        return not entities or segment.confidence >= MIN_CONFIDENCE_FOR_TWO_REQUESTS

    def _classify_segments(self, segments: Sequence[Segment]) -> list[SegmentIntent]:
        """Return the intents of the segments that are more than a known reply."""
        content = [segment for segment in segments if not segment.is_reply]
        predictions = self._predictor.predict_intents([segment.text for segment in content])
        return [
            SegmentIntent(self.get_intent(probabilities), segment.start, segment.end, probabilities)
            for segment, probabilities in zip(content, predictions)
        ]

    def _select_requests(
        self, segment_intents: Sequence[SegmentIntent], min_confidence: float
    ) -> list[SegmentIntent]:
        """Return the first segment of each request that has `min_confidence`."""
        requests: dict[str, SegmentIntent] = {}
        for item in segment_intents:
            if self._is_request(item.intent) and item.confidence >= min_confidence:
                requests.setdefault(item.intent, item)
        return list(requests.values())

"""The input and the output of the interpreter, apart from the text."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.entity_tags import EntityLabel, ScoredSpans
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import OpenQuestion
from rasa_mtrl.nlu.dialogue_acts.recognizer import ScoredAct
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest


class MessageContext(NamedTuple):
    """What is known of a message besides its text."""

    # The requests of the bot's last turn for entities of this model, and for those of another
    # extractor.
    slot_requests: Sequence[SlotRequest] = ()
    external_requests: Sequence[SlotRequest] = ()
    # The entities that preceding extractors found.
    external_spans: Sequence[Span] = ()
    # The label that fills each slot with a role or a group, keyed by the slot's `get_value_key`.
    labels_by_slot_value: Mapping[str, EntityLabel] = MappingProxyType({})
    question: OpenQuestion = OpenQuestion()
    # Whether the message starts the conversation, or follows only a greeting, thanks or a goodbye.
    is_opening: bool = False
    # The labels of the `from_entity` mappings of the slots whose values `question` shows.
    shown_labels: Collection[EntityLabel] = ()


NO_CONTEXT = MessageContext()


class SegmentIntent(NamedTuple):
    """The intent of the text at the offsets `start` to `end` of a message."""

    intent: str
    start: int
    end: int
    # In the order of `vocabulary.intents`.
    probabilities: np.ndarray

    @property
    def confidence(self) -> float:
        """The probability of `intent`."""
        return float(self.probabilities[1:].max())


class ParseResult(NamedTuple):
    """The intents and entities of one message."""

    # In the order of `vocabulary.intents`. Index 0 is the out-of-scope probability.
    intent_probabilities: np.ndarray
    entities: ScoredSpans
    # The values that the message rejects: this model's, and those of `MessageContext`.
    rejected_entities: Sequence[tuple[Span, float]] = ()
    rejected_external_spans: Sequence[Span] = ()
    # For an answer to a slot request, the intent that supplies such a value, if the bot has one.
    answer_intent: str | None = None
    # None if the model has no `dialogue_act_lexicon`.
    dialogue_act: ScoredAct | None = None
    # Whether the text resembles a yes without being a clear one, and no other intent fits.
    is_fallback: bool = False
    secondary_intents: Sequence[SegmentIntent] = ()

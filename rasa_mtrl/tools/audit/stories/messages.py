"""Simulated user messages, taken from the bot's examples, stories, buttons and forms."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from rasa.shared.core.constants import DEFAULT_INTENTS
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, SlotSet, UserUttered
from rasa.shared.core.slots import BooleanSlot, CategoricalSlot, FloatSlot, ListSlot, Slot

from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.simulation.slot_mappings import get_mapping_intents

# An intent is tested with one example for each of this many of its most frequent entity sets.
MAX_VARIANTS = 6
# Matches `/intent@confidence{"entity": "value"}`, and captures the intent and the JSON object.
_PAYLOAD_PATTERN = re.compile(r"/([^{@\s]+)(?:@[\d.]+)?\s*(\{.*\})?")

Entity = dict[str, Any]


class SimulatedMessage(NamedTuple):
    """A user message with a known intent and known entities, so it needs no NLU model."""

    # Includes the response key of a retrieval intent, as in "faq/hours".
    full_intent: str
    text: str | None = None
    entities: tuple[Entity, ...] = ()
    # Applied after the message, in addition to the slot mappings of the domain.
    slot_events: tuple[Event, ...] = ()
    # The location of the NLU example that the message is taken from.
    location: SourceLocation | None = None
    # A story can omit entities that a real message would have.
    is_from_story: bool = False

    @property
    def intent(self) -> str:
        """The intent without a response key."""
        return self.full_intent.partition("/")[0]

    def __str__(self) -> str:
        if self.text:
            return f'"{self.text}" ({self.intent})'
        values = {entity["entity"]: entity["value"] for entity in self.entities}
        values |= {event.key: event.value for event in self.slot_events}
        arguments = json.dumps(values, ensure_ascii=False, default=str) if values else ""
        return f"/{self.intent}{arguments}"

    def to_event(self) -> UserUttered:
        """Return the event for this message, with a confidence of 1."""
        selection = {"response": {"utter_action": f"utter_{self.full_intent}"}}
        return UserUttered(
            self.text or f"/{self.intent}",
            {"name": self.intent, "confidence": 1.0},
            [dict(entity) for entity in self.entities],
            {"response_selector": {self.intent: selection}},
        )


def parse_button_payload(payload: str) -> SimulatedMessage | None:
    """Return the message that a button sends, or None for free text, whose intent is unknown."""
    match = _PAYLOAD_PATTERN.fullmatch(payload.strip())
    if not match:
        return None
    intent, arguments = match.groups()
    try:
        values_by_entity = json.loads(arguments or "{}")
    except ValueError:
        values_by_entity = {}
    entities = tuple(
        {"entity": entity, "value": value}
        for entity, values in values_by_entity.items()
        for value in (values if isinstance(values, list) else [values])
    )
    return SimulatedMessage(intent, None, entities)


class MessageCatalog:
    """Provides representative messages for the intents and slots of one bot."""

    def __init__(
        self,
        domain: Domain,
        examples: Sequence[NluExample],
        dialogue_acts: Mapping[str, DialogueAct],
    ) -> None:
        self._domain = domain
        self._slots = {slot.name: slot for slot in domain.slots}
        self._variants_by_intent: dict[str, list[SimulatedMessage]] = {}
        self._examples_by_intent: defaultdict[str, list[NluExample]] = defaultdict(list)
        self._entities_by_intent: defaultdict[str, set[str]] = defaultdict(set)
        for example in examples:
            intent = example.intent.partition("/")[0]
            self._examples_by_intent[intent].append(example)
            self._entities_by_intent[intent] |= {span.entity for span in example.spans}
        # Rasa adds default intents to every domain. Only those with examples can be predicted.
        self.dialogue_acts = {
            intent: dialogue_act
            for intent, dialogue_act in dialogue_acts.items()
            if intent not in DEFAULT_INTENTS or self._examples_by_intent[intent]
        }
        # An entity without examples can come from an extractor such as Duckling, with any intent.
        self._unannotated_entities = set(domain.entities).difference(
            *self._entities_by_intent.values()
        )
        # The (entity, value) pairs that set a featurized categorical slot.
        self._categorical_values = {
            (mapping.get("entity"), str(value).lower())
            for slot in domain.slots
            if isinstance(slot, CategoricalSlot) and slot.influence_conversation
            for mapping in slot.mappings
            for value in slot.values
        }
        self._intents_by_act: defaultdict[DialogueAct, list[str]] = defaultdict(list)
        for intent in sorted(self.dialogue_acts, key=self.count_examples, reverse=True):
            self._intents_by_act[self.dialogue_acts[intent]].append(intent)
        # Keyed by a message's intent and by whether it is from a story.
        self._fillable_slots: dict[tuple[str, bool], frozenset[str]] = {}

    def count_examples(self, intent: str) -> int:
        """Return the number of NLU examples of `intent`, over all of its response keys."""
        return len(self._examples_by_intent[intent])

    def get_intents(self, dialogue_act: DialogueAct) -> list[str]:
        """Return the intents that have `dialogue_act`, in descending order of example count."""
        return list(self._intents_by_act[dialogue_act])

    def get_variants(self, intent: str) -> list[SimulatedMessage]:
        """Return one message for each frequent entity set of `intent`, the most frequent first."""
        if intent not in self._variants_by_intent:
            self._variants_by_intent[intent] = self._select_variants(intent)
        return self._variants_by_intent[intent]

    def get_simplest_message(self, intent: str) -> SimulatedMessage:
        """Return the variant of `intent` that has the smallest number of entities."""
        return min(self.get_variants(intent), key=lambda message: len(message.entities))

    def create_story_message(self, message_events: Sequence[Event]) -> SimulatedMessage:
        """Return the message for a story's `UserUttered` event and the slot events after it."""
        user_event = message_events[0]
        # A story can list an entity without a value. The entity's name is then the value.
        entities = tuple(
            entity | {"value": entity["entity"]} if entity.get("value") is None else entity
            for entity in user_event.entities
        )
        return SimulatedMessage(
            self.get_simplest_message(user_event.intent_name).full_intent,
            entities=entities,
            slot_events=tuple(event for event in message_events if isinstance(event, SlotSet)),
            is_from_story=True,
        )

    def iter_slot_answers(self, slot_name: str) -> Iterator[SimulatedMessage]:
        """Yield messages that fill a requested slot.

        There is one for each `from_intent` mapping, or otherwise one with a placeholder value.
        """
        slot = self._slots[slot_name]
        intent_mappings = [
            mapping
            for mapping in slot.mappings
            if mapping["type"] == "from_intent" and mapping.get("intent")
        ]
        for mapping in intent_mappings:
            message = self.get_simplest_message(get_mapping_intents(mapping)[0])
            yield message._replace(slot_events=(SlotSet(slot_name, mapping["value"]),))
        if not intent_mappings:
            inform_intents = self.get_intents(DialogueAct.INFORM)
            intent = [*inform_intents, *self.dialogue_acts, NLU_FALLBACK_INTENT][0]
            slot_event = SlotSet(slot_name, _get_placeholder_value(slot))
            yield SimulatedMessage(intent, slot_events=(slot_event,))

    def find_fillable_slots(self, message: SimulatedMessage) -> frozenset[str]:
        """Return the slots that a real message like `message` could fill in addition."""
        key = (message.intent, message.is_from_story)
        if key not in self._fillable_slots:
            self._fillable_slots[key] = frozenset(self._match_slot_mappings(message))
        return self._fillable_slots[key]

    def can_fill_form_slot(self, intent: str) -> bool:
        """Return whether a message with `intent` can fill a required slot of some form."""
        return any(
            intent in get_mapping_intents(mapping)
            or mapping.get("entity") in self._entities_by_intent[intent]
            or self.dialogue_acts[intent] is DialogueAct.INFORM
            for form in self._domain.form_names
            for slot_name in self._domain.required_slots_for_form(form)
            for mapping in self._slots[slot_name].mappings
        )

    def _match_slot_mappings(self, message: SimulatedMessage) -> set[str]:
        possible_entities = set(self._unannotated_entities)
        if message.is_from_story:
            possible_entities |= self._entities_by_intent[message.intent]

        def can_match(mapping: Mapping[str, Any]) -> bool:
            intents = get_mapping_intents(mapping)
            if intents and message.intent not in intents:
                return False
            if mapping.get("entity") in possible_entities:
                return True
            return message.is_from_story and mapping["type"] not in ("from_entity", "custom")

        return {slot.name for slot in self._domain.slots if any(map(can_match, slot.mappings))}

    def _select_variants(self, intent: str) -> list[SimulatedMessage]:
        representatives: dict[frozenset, NluExample] = {}
        signature_counts: Counter[frozenset] = Counter()
        for example in self._examples_by_intent[intent]:
            signature = self._get_entity_signature(example)
            signature_counts[signature] += 1
            representatives.setdefault(signature, example)
        signatures = [signature for signature, _ in signature_counts.most_common(MAX_VARIANTS)]
        # The variant without entities is tested even if it is rare.
        if frozenset() in signature_counts and frozenset() not in signatures:
            signatures.append(frozenset())
        if not signatures:
            return [SimulatedMessage(intent)]
        return [_convert_example(representatives[signature]) for signature in signatures]

    def _get_entity_signature(self, example: NluExample) -> frozenset:
        """Return what a policy can see of the entities: types, roles and categorical values."""
        signature = set()
        for span in example.spans:
            value = str(span.value).lower()
            is_categorical = (span.entity, value) in self._categorical_values
            signature.add((span.entity, span.role, value if is_categorical else None))
        return frozenset(signature)


def _convert_example(example: NluExample) -> SimulatedMessage:
    entities = tuple(
        {key: value for key, value in asdict(span).items() if value is not None}
        for span in example.spans
    )
    return SimulatedMessage(example.intent, example.text, entities, location=example.location)


def _get_placeholder_value(slot: Slot) -> Any:
    if isinstance(slot, CategoricalSlot):
        return slot.values[0]
    values_by_type = {
        BooleanSlot: True,
        FloatSlot: getattr(slot, "max_value", 1),
        ListSlot: [slot.name],
    }
    return values_by_type.get(type(slot), slot.name)

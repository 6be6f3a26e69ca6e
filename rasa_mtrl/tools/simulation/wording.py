"""The choice of the user's messages for a story turn, a slot request and a correction."""

import random
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa_mtrl.tools.simulation.messages import EntityValue, ExamplePool, Message, create_payload
from rasa_mtrl.tools.simulation.phrases import StockIntents, UserPhrases
from rasa_mtrl.tools.simulation.slot_mappings import SlotMappingIndex, get_mapping_intents
from rasa_mtrl.tools.simulation.story_paths import StoryTurn

# Answers for a slot that takes any text.
FREE_TEXTS = ("Robin Okafor", "Alder Lane 27", "QX-4410")


@dataclass(frozen=True)
class MessageWriter:
    """Returns lists of messages, each of which the user tries if the previous one had no effect."""

    pool: ExamplePool
    mappings: SlotMappingIndex
    phrases: UserPhrases
    stock_intents: StockIntents
    # The intents whose examples give a value and request nothing, the most likely first.
    answer_intents: Sequence[str]
    # For each intent, the entities by which some story or rule selects a branch.
    branching_entities: Mapping[str, Collection[str]]
    # The entities that only an extractor which is not running can provide, such as Duckling.
    external_entities: Collection[str]

    def write_turn(
        self, turn: StoryTurn, rng: random.Random, *, allow_extra_values: bool
    ) -> list[Message]:
        """Return examples with the intent and entities of `turn`, or else its payload."""
        assert turn.intent
        story_values = self.get_story_values(turn)
        story_entities = {value.entity for value in story_values}
        other_branches = set(self.branching_entities.get(turn.intent, ())) - story_entities

        def keep_matching(message: Message) -> Message | None:
            extra_entities = {value.entity for value in message.values} - story_entities
            if extra_entities & other_branches or (extra_entities and not allow_extra_values):
                return None
            has_values = all(self._has_value(message, value) for value in story_values)
            return message if has_values else None

        attempts = self.pool.sample_attempts([turn.intent], keep_matching, rng)
        if not attempts and not allow_extra_values:
            return self.write_turn(turn, rng, allow_extra_values=True)
        return attempts or [create_payload(turn.intent, story_values)]

    def write_intent(self, intent: str, rng: random.Random) -> list[Message]:
        """Return examples of `intent`, without entities if it has such examples."""
        return self.write_turn(StoryTurn(intent), rng, allow_extra_values=False)

    def write_answer(
        self, slot: str, story_value: Any, used_values: Collection[EntityValue], rng: random.Random
    ) -> list[Message]:
        """Return answers to a request for `slot`, or none if the bot's data has no answer.

        `story_value` is the value that the story needs, or None if any value will do.
        """
        intent_mappings = [
            mapping
            for mapping in self.mappings.get_mappings(slot, "from_intent")
            if get_mapping_intents(mapping) and story_value in (None, mapping["value"])
        ]
        intents = [get_mapping_intents(mapping)[0] for mapping in intent_mappings]
        intents.sort(key=lambda intent: intent not in self.stock_intents.yes_intents)
        return (
            self._write_values(slot, story_value, used_values, rng, bare=rng.random() < 0.5)
            or self._write_external_value(slot, story_value)
            or (self.write_intent(intents[0], rng) if intents else [])
            or self._write_text_answer(slot, rng)
        )

    def write_free_text(self, rng: random.Random) -> list[Message]:
        """Return texts that have none of the bot's intents or entities."""
        return [Message(text) for text in rng.sample(FREE_TEXTS, len(FREE_TEXTS))]

    def write_correction(
        self, slot: str, used_values: Collection[EntityValue], rng: random.Random, offset: int
    ) -> list[Message]:
        """Return messages that give `slot` one new value, in the templates rotated by `offset`."""
        templates = deque(self.phrases.corrections)
        templates.rotate(offset)
        return [
            message._replace(text=template.format(message.text))
            for message in self._write_values(slot, None, used_values, rng, bare=True)[:1]
            for template in templates
        ]

    def get_story_values(self, turn: StoryTurn) -> list[EntityValue]:
        """Return the entities of `turn`, and those that its featurized slots imply."""
        values = {}
        for slot, slot_value in turn.message_slots.items():
            if slot in self.mappings.featurized_slots and slot_value is not None:
                for name in self.mappings.get_entities(slot)[:1]:
                    values[name] = [EntityValue(name, None, str(slot_value), slot_value)]
        values |= {entity["entity"]: [] for entity in turn.entities}
        for entity in turn.entities:
            name = entity["entity"]
            value = name if entity.get("value") is None else entity["value"]
            values[name].append(EntityValue(name, entity.get("role"), str(value), value))
        return [value for entity_values in values.values() for value in entity_values]

    def _has_value(self, message: Message, story_value: EntityValue) -> bool:
        slots = self.mappings.find_slots(story_value)
        is_any_value_valid = self.mappings.branching_slots.isdisjoint(slots)
        return any(
            (value.entity, value.role) == (story_value.entity, story_value.role)
            and (is_any_value_valid or _is_same_value(value.value, story_value.value))
            for value in message.values
        )

    def _write_values(
        self,
        slot: str,
        story_value: Any,
        used_values: Collection[EntityValue],
        rng: random.Random,
        *,
        bare: bool,
    ) -> list[Message]:
        """Return examples with one new value for `slot`, or the annotated values alone."""
        entities = self.mappings.get_entities(slot)

        def is_valid(value: EntityValue) -> bool:
            if story_value is not None:
                return value.entity in entities and _is_same_value(value.value, story_value)
            is_used = any(
                used.matches_slot(value.value) or value.matches_slot(used.value)
                for used in used_values
            )
            return value.entity in entities and not is_used

        def keep_answer(message: Message) -> Message | None:
            values = message.values
            fits_slot = len(values) == 1 and self.mappings.find_slots(values[0], [slot])
            return message if fits_slot and is_valid(values[0]) else None

        def extract_value(message: Message) -> Message | None:
            value = next(filter(is_valid, message.values), None)
            return Message(value.text, None, (value,)) if value else None

        sentences = [] if bare else self.pool.sample_attempts(self.answer_intents, keep_answer, rng)
        return sentences or self.pool.sample_attempts(self.pool.intents, extract_value, rng)

    def _write_external_value(self, slot: str, story_value: Any) -> list[Message]:
        """Return a payload with the value that a pretrained extractor would have provided."""
        values = {
            entity: f"some {entity}" if story_value is None else story_value
            for entity in self.mappings.get_entities(slot)
            if entity in self.external_entities or story_value is not None
        }
        return [
            create_payload(intent, [EntityValue(entity, None, str(value), value)])
            for entity, value in values.items()
            for intent in self.answer_intents[:1]
        ]

    def _write_text_answer(self, slot: str, rng: random.Random) -> list[Message]:
        for mapping in self.mappings.get_mappings(slot, "from_text"):
            if intents := get_mapping_intents(mapping):
                return self.write_intent(intents[0], rng)
            return self.write_free_text(rng)
        return []


def _is_same_value(value: Any, other_value: Any) -> bool:
    return str(value).lower() == str(other_value).lower()

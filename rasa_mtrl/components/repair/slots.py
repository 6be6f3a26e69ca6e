"""The relation of slots to entities and to the responses that show them."""

from collections.abc import Coroutine, Iterable, Mapping
from typing import Any

from rasa.core.actions.action import ActionExtractSlots
from rasa.shared.core.constants import (
    ACTION_VALIDATE_SLOT_MAPPINGS,
    REQUESTED_SLOT,
    SlotMappingType,
)
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, SlotSet
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.slots import ListSlot
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.repair.context import RepairContext
from rasa_mtrl.nlg.templates import get_placeholders


class _LocalSlotExtraction(ActionExtractSlots):
    """Rasa's slot extraction without custom mappings, which need the action server."""

    async def _run_custom_action(self, *_: Any, **__: Any) -> list[Event]:
        return []


def extract_slots(tracker: DialogueStateTracker, domain: Domain) -> list[SlotSet]:
    """Return the events with which Rasa's predefined mappings fill slots from the latest message.

    The list is empty if the bot validates its mappings, because a policy cannot call that action.
    """
    if ACTION_VALIDATE_SLOT_MAPPINGS in domain.user_actions:
        return []
    return _run_coroutine(_LocalSlotExtraction(None).run(None, None, tracker, domain))


def find_unmapped_values(
    context: RepairContext, slot_names: Iterable[str]
) -> list[tuple[list[str], Any]]:
    """Return (candidate slots, value) for each entity that has a new value but filled no slot.

    The candidates are those of `slot_names` that map from the entity under other conditions, for
    example only while a form requests them. An entity without candidates is left out.
    """
    tracker = context.tracker
    results = []
    for entity in context.message.entities:
        mapped_slots = [name for name in tracker.slots if _is_mapped_from(context, name, entity)]
        candidates = [name for name in slot_names if name in mapped_slots]
        value = entity.get("value")
        is_known = any(is_same_value(tracker.get_slot(name), value) for name in mapped_slots)
        if candidates and not is_known and context.message_slots.keys().isdisjoint(mapped_slots):
            results.append((candidates, value))
    return results


def get_shown_slots(domain: Domain, action: str) -> list[frozenset[str]]:
    """Return the placeholder names in the text of each variation of the response `action`."""
    variations = domain.responses.get(action, ())
    return [get_placeholders(str(variation.get("text", ""))) for variation in variations]


def is_free_text_answer(context: RepairContext) -> bool:
    """Return whether the requested slot has taken the whole text of the latest message."""
    name = context.tracker.get_slot(REQUESTED_SLOT)
    return name in context.message_slots and any(
        mapping["type"] == SlotMappingType.FROM_TEXT.value
        for mapping in context.tracker.slots[name].mappings
    )


def is_same_value(first: Any, second: Any) -> bool:
    """Return whether two slot values are equal, apart from their case and type."""
    return first == second or str(first).casefold() == str(second).casefold()


def _is_mapped_from(context: RepairContext, slot_name: str, entity: Mapping[str, Any]) -> bool:
    slot = context.tracker.slots[slot_name]
    return not isinstance(slot, ListSlot) and any(
        all(mapping.get(key) == entity.get(key) for key in ("entity", "role", "group"))
        and context.message.intent_name not in SlotMapping.to_list(mapping.get("not_intent"))
        for mapping in slot.mappings
    )


def _run_coroutine(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Return the result of a coroutine that never suspends. A policy cannot await it."""
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    coroutine.close()
    raise RuntimeError("Slot extraction suspended, although it makes no request.")

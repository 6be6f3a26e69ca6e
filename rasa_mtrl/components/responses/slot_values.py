"""Extraction of slot and entity values from tracker events."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from rasa.shared.core.constants import DEFAULT_SLOT_NAMES
from rasa.shared.core.events import Event

from rasa_mtrl.components.trackers.events import get_event_type
from rasa_mtrl.constants import DONT_CARE_VALUE, RESERVED_SLOTS


class ValueAssignment(NamedTuple):
    """A value that an event assigns to a slot or an entity."""

    is_slot: bool
    name: str
    value: Any
    # The annotated substring of the user message, if the entity has one.
    surface_forms: list[str]


def get_assignments(event: Event) -> list[ValueAssignment]:
    """Return the entities of a user message, or the value of a user-defined slot."""
    if get_event_type(event.__class__) != "slot":
        return _get_entity_assignments(event)
    if not _is_user_defined(event.key):
        return []
    return [ValueAssignment(True, event.key, event.value, [])]


def iter_all_values(events: Iterable[Event]) -> Iterator[tuple[str, str]]:
    """Yield (slot or entity name, text) for every value in `events`, in every spelling."""
    for event in events:
        for assignment in get_assignments(event):
            for text in (*get_value_spellings(assignment.value), *assignment.surface_forms):
                yield assignment.name, text


def get_current_values(events: Iterable[Event], slots: Mapping[str, Any]) -> dict[str, str]:
    """Return the values that can fill template placeholders, keyed by name.

    A name refers to its value in `slots` or, if there is no such slot, to the latest entity.
    """
    entity_values = {
        assignment.name: assignment.value
        for event in events
        for assignment in _get_entity_assignments(event)
    }
    return {
        name: str(value)
        for name, value in (entity_values | dict(slots)).items()
        if _is_user_defined(name) and is_scalar_value(value)
    }


def is_scalar_value(value: Any) -> bool:
    """Return whether `value` is a number or a string other than "" and the don't-care value."""
    return type(value) in (str, int, float) and value not in ("", DONT_CARE_VALUE)


def get_value_spellings(value: Any) -> list[str]:
    """Return the strings by which `value`, or an item nested in it, can appear in an utterance."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [spelling for item in items for spelling in get_value_spellings(item)]
    if isinstance(value, float):
        return [str(value), f"{value:.2f}", f"{value:,.2f}", f"{value:.15g}"]
    return [str(value)] if is_scalar_value(value) else []


def _get_entity_assignments(event: Event) -> list[ValueAssignment]:
    if get_event_type(event.__class__) != "user":
        return []
    return [
        ValueAssignment(
            False, entity["entity"], entity.get("value"), _get_surface_forms(entity, event.text)
        )
        for entity in event.entities
        if "entity" in entity
    ]


def _get_surface_forms(entity: Mapping[str, Any], text: str | None) -> list[str]:
    return [text[entity["start"] : entity["end"]]] if text and entity.get("end") else []


def _is_user_defined(slot: str) -> bool:
    return slot not in RESERVED_SLOTS and slot not in DEFAULT_SLOT_NAMES

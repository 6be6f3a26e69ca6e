"""Accessors for Rasa events and their entities."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Span


@cache
def get_event_type(event_class: type) -> str:
    """Return the `type_name` of the Rasa event class that `event_class` is or derives from.

    This replaces `isinstance`, which is slow on Rasa's abstract classes. `event_class.type_name`
    is not sufficient, because the subclasses that `rasa test` uses override it.
    """
    if issubclass(event_class, events.LegacyForm):
        return "active_loop"
    rasa_class: Any = next(
        base for base in event_class.__mro__ if base.__module__ == events.__name__
    )
    return rasa_class.type_name


def get_action_names(tracker_events: Iterable[events.Event]) -> list[str]:
    """Return the actions that `tracker_events` record, without `action_listen` and the no-op."""
    names = (
        event.action_name or event.action_text
        for event in tracker_events
        if get_event_type(event.__class__) == "action"
    )
    return [name for name in names if name not in (ACTION_LISTEN, ACTION_UNLIKELY_INTENT_NAME)]


def entities_to_spans(entities: Sequence[Mapping[str, Any]]) -> tuple[Span, ...]:
    """Return a `Span` for every Rasa entity that has character offsets."""
    return tuple(
        Span(
            entity["start"],
            entity["end"],
            entity["entity"],
            role=entity.get("role"),
            group=entity.get("group"),
        )
        for entity in entities
        if entity.get("start") is not None and entity.get("end") is not None
    )

"""The marks that conversation repair leaves in a tracker. Tracker stores keep them."""

from collections.abc import Container, Mapping, Sequence
from enum import Enum
from typing import Any

from rasa.shared.core.events import Event

from rasa_mtrl.components.trackers.events import get_action_names, get_event_type

# The key in the metadata of an action that a repair predicted. Its value is a dict with the key
# "type", and optionally "is_rerun" and "next_actions".
REPAIR_KEY = "mtrl_repair"
# The key in the metadata of an event that a repair inserted.
INSERTED_KEY = "mtrl_inserted"


class RepairType(str, Enum):
    """The reason why a repair chose an action."""

    CORRECTION = "correction"
    REFUSED_CORRECTION = "refused_correction"
    REPEATED_REQUEST = "repeated_request"
    REPETITION = "repetition"
    FAILED_REPETITION = "failed_repetition"
    FORM_EXIT = "form_exit"
    REFUSAL = "refusal"
    SUPPLIED_VALUE = "supplied_value"
    SECONDARY_INTENT = "secondary_intent"
    DEFERRED_MESSAGE = "deferred_message"
    DEFERRED_RESTART = "deferred_restart"


def get_repair_record(metadata: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return what a repair recorded in the `metadata` of an action, or else an empty dict."""
    return (metadata or {}).get(REPAIR_KEY) or {}


def is_inserted(event: Event) -> bool:
    """Return whether a repair added `event`, which no user sent and no action caused."""
    return INSERTED_KEY in event.metadata


def is_rerun(event: Event) -> bool:
    """Return whether `event` is an action with which a repair returned to its previous run."""
    return bool(get_repair_record(event.metadata).get("is_rerun"))


def collapse_reruns(applied_events: Sequence[Event], forms: Container[str]) -> Sequence[Event]:
    """Return `applied_events` as if each action that a repair ran again had run only once.

    The messages and actions between the two runs are removed, and all other events remain. Of a
    form the first run remains, as in Rasa's applied events. Of any other action the last does.
    """
    if not any(REPAIR_KEY in event.metadata for event in applied_events):
        return applied_events
    events: list[Event] = []
    for event in applied_events:
        start = _find_previous_run(events, event) if is_rerun(event) else None
        if start is not None:
            is_form = event.action_name in forms
            start += is_form
            events[start:] = [other for other in events[start:] if not _is_turn_event(other)]
            if is_form:
                continue
        events.append(event)
    return events


def _find_previous_run(events: Sequence[Event], action: Event) -> int | None:
    for index in reversed(range(len(events))):
        if get_action_names(events[index : index + 1]) == get_action_names([action]):
            return index
    return None


def _is_turn_event(event: Event) -> bool:
    return get_event_type(event.__class__) in ("user", "action", "user_featurization", "followup")

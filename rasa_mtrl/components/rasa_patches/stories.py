"""Performance patches for the work that Rasa repeats at every step of every story."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from rasa.shared.core.events import ActionExecuted, Event
from rasa.shared.core.slots import BooleanSlot, CategoricalSlot, FloatSlot, ListSlot, TextSlot
from rasa.shared.core.trackers import DialogueStateTracker

# These have no features while their value is None. A custom slot type may have some.
BUILT_IN_SLOT_TYPES = {BooleanSlot, CategoricalSlot, FloatSlot, ListSlot, TextSlot}


def resolve_by_type(
    original: Callable[..., Any], type_name: str, default: Any = None
) -> type[Event] | None:
    """Return `Event.resolve_by_type`, cached until another event class is defined."""
    if not isinstance(type_name, str):
        return original(type_name, default)
    # The loop also visits the classes that it appends, and so collects every descendant.
    event_classes = [Event]
    for event_class in event_classes:
        event_classes += event_class.__subclasses__()
    return _resolve_cached(tuple(event_classes), original, type_name, default)


@lru_cache(maxsize=4096)
def _resolve_cached(
    event_classes: tuple[type, ...], resolve: Callable[..., Any], *arguments: Any
) -> Any:
    """Return `resolve(*arguments)`. `event_classes` is only a part of the cache key."""
    return resolve(*arguments)


def get_action_members(original: Callable[..., Any], action: ActionExecuted) -> tuple[Any, ...]:
    """Return the values by which `action` is compared, without serializing empty metadata."""
    if action.metadata == {}:
        return action.action_name, action.action_text, "{}"
    return original(action)


def get_slots_sub_state(
    original: Callable[..., Any], tracker: DialogueStateTracker, omit_unset_slots: bool = False
) -> dict[str, Any]:
    """Return the slot features of a state, skipping the slots that cannot have any."""
    candidate_slots = {
        name: slot
        for name, slot in tracker.slots.items()
        if type(slot) not in BUILT_IN_SLOT_TYPES or slot.value is not None
    }
    return original(SimpleNamespace(slots=candidate_slots), omit_unset_slots)


def create_entity_slot_events(
    original: Callable[..., list[Event]], domain: Any, entities: list[dict[str, Any]]
) -> list[Event]:
    """Return `Domain.slots_for_entities`, without a scan of all mappings if there is no entity."""
    return original(domain, entities) if entities else []


class _HashedHistory(NamedTuple):
    """Rasa's `TrackerEventStateTuple`, with the hash precomputed."""

    tracker: DialogueStateTracker
    event: Event
    sliced_states: list[dict[str, Any]]
    sliced_states_hash: int


def iter_sliced_states(
    original: Callable[..., Any], trackers: Any, domain: Any, max_history: Any, tokenizer: Any
) -> Iterator[Any]:
    """Yield the histories for the story conflict search.

    Each state is serialized once, rather than once for each later action.
    """
    if tokenizer:  # Tokenization modifies states that were already serialized.
        yield from original(trackers, domain, max_history, tokenizer)
        return
    for tracker in trackers:
        serialized_states: list[str] = []
        last_state = None
        for _, event, states in original([tracker], domain, max_history, None):
            # After reverted events, a tracker has more actions than states.
            if states[-1] is not last_state:
                last_state = states[-1]
                serialized_states.append(json.dumps(last_state, sort_keys=True))
            history_hash = hash(tuple(serialized_states[-len(states) :]))
            yield _HashedHistory(tracker, event, states, history_hash)

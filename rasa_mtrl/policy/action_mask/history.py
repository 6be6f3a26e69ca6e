"""The history of a conversation: its intents and actions, divided into topics."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple


class HistoryEntry(NamedTuple):
    """An intent or an action in a history. `action_listen` is not recorded."""

    label: str
    is_user: bool
    is_digression: bool = False


History = tuple[HistoryEntry, ...]


@dataclass(slots=True)
class Topic:
    """A request and the replies that follow from it."""

    # The intent of the request. None before the first message.
    request: str | None
    # The index of the request in the history.
    start: int
    # The features that were set during the topic.
    feature_names: set[str] = field(default_factory=set)
    # The slots that a failed action was to set. Their earlier values are ignored.
    stale_slots: set[str] = field(default_factory=set)
    # The actions that ran as a `FollowupAction`.
    followup_actions: set[str] = field(default_factory=set)


def find_last_action(history: Sequence[HistoryEntry], action: str) -> int | None:
    """Return the index of the last entry of `history` that is `action`, or None if none is."""
    for index in range(len(history) - 1, -1, -1):
        if history[index].label == action and not history[index].is_user:
            return index
    return None


def mark_digression(history: list[HistoryEntry], start: int) -> None:
    """Mark the entries of `history` from index `start` onward as a digression, in place."""
    history[start:] = map(_to_digression, history[start:])


@lru_cache(maxsize=4096)
def _to_digression(entry: HistoryEntry) -> HistoryEntry:
    return entry._replace(is_digression=True)

"""Aligns the histories of transitions with a conversation, from newest to oldest entry."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from operator import attrgetter, or_
from typing import NamedTuple

from rasa_mtrl.policy.action_mask.history import HistoryEntry
from rasa_mtrl.policy.action_mask.transition_set import TransitionSet
from rasa_mtrl.policy.action_mask.transitions import StoryTransition

_get_history = attrgetter("history")


class _Cursor(NamedTuple):
    """The progress of an alignment. Transitions with equal cursors are advanced together."""

    # The number of consumed entries at the end of the story's history.
    depth: int = 0
    # Digression entries of the story that the conversation lacks.
    missed_count: int = 0
    # Digression entries of the conversation that the story has too.
    shared_count: int = 0

    @property
    def digression_cost(self) -> tuple[int, int]:
        """The tie-breaker between fully matched stories. Lower is better."""
        return self.missed_count, -self.shared_count


class _Alignments(dict[_Cursor, TransitionSet]):
    """Disjoint, non-empty sets of transitions, keyed by their cursor."""

    def add_transitions(self, cursor: _Cursor, transitions: TransitionSet) -> None:
        if transitions:
            self[cursor] = self[cursor] | transitions if cursor in self else transitions

    def merge_transitions(self) -> TransitionSet:
        return reduce(or_, self.values())


def find_best_transitions(
    transitions: TransitionSet,
    history: Sequence[HistoryEntry],
    action_groups: Collection[TransitionSet],
) -> tuple[TransitionSet, bool]:
    """Return the `transitions` that best match `history`, and whether the match is conclusive.

    `history` is read from newest to oldest, and each entry keeps only the transitions that match
    it best, so the latest turn on which the stories differ decides. Digressions only break ties.
    The match is conclusive if all remaining transitions are in the same one of `action_groups`,
    or if their stories are matched in full.
    """
    if _is_unanimous(transitions, action_groups):
        return transitions, True
    alignments = _Alignments({_Cursor(): transitions})
    for entry in [*reversed(history), None]:
        if entry is not None and entry.is_digression:
            alignments = _match_digression(alignments, entry)
            continue
        adjacent, exhausted, mismatched = _match_entry(alignments, entry)
        if exhausted and not adjacent:
            min_cost = min(cursor.digression_cost for cursor in exhausted)
            best = (exhausted[cursor] for cursor in exhausted if cursor.digression_cost == min_cost)
            return reduce(or_, best), True
        alignments = adjacent or _match_after_gap(mismatched, entry) or mismatched
        transitions = alignments.merge_transitions()
        if _is_unanimous(transitions, action_groups):
            return transitions, True
    return transitions, False


def _is_unanimous(transitions: TransitionSet, action_groups: Collection[TransitionSet]) -> bool:
    for group in action_groups:
        if transitions & group:
            return not transitions - group
    return True


def _match_digression(alignments: _Alignments, entry: HistoryEntry) -> _Alignments:
    """Consume each story's next entry if it is `entry`, a digression in the conversation."""
    advanced = _Alignments()
    for cursor, transitions in alignments.items():
        depth, missed_count, shared_count = cursor
        matches = _select_same_turn(transitions, depth, entry)
        advanced.add_transitions(_Cursor(depth + 1, missed_count, shared_count + 1), matches)
        advanced.add_transitions(cursor, transitions - matches)
    return advanced


def _match_entry(
    alignments: _Alignments, entry: HistoryEntry | None
) -> tuple[_Alignments, _Alignments, _Alignments]:
    """Skip the digressions of each story, and split the stories by their next entry.

    Returns those in which it is `entry`, which is consumed, those that have no further entry, and
    the others. `entry` is None at the start of the conversation.
    """
    adjacent, exhausted, mismatched = _Alignments(), _Alignments(), _Alignments()
    for (depth, missed_count, shared_count), transitions in alignments.items():
        while transitions:
            if entry is not None:
                matches = _select_same_turn(transitions, depth, entry)
                adjacent.add_transitions(_Cursor(depth + 1, missed_count, shared_count), matches)
                transitions -= matches
                if not transitions:
                    break
            cursor = _Cursor(depth, missed_count, shared_count)
            complete = transitions.select_equal(_get_history_length, depth)
            digressions = transitions.select_containing(_iter_digression_depths, depth)
            exhausted.add_transitions(cursor, complete)
            mismatched.add_transitions(cursor, transitions - complete - digressions)
            transitions = digressions
            depth += 1
            missed_count += 1
    return adjacent, exhausted, mismatched


def _match_after_gap(alignments: _Alignments, entry: HistoryEntry | None) -> _Alignments:
    """Return the stories whose unconsumed part contains `entry`, consumed through that entry."""
    advanced = _Alignments()
    for (depth, missed_count, shared_count), transitions in alignments.items():
        transitions = transitions.select_containing(_get_history, entry)
        while transitions:
            matches = transitions.select_containing(_iter_entries_by_depth, (depth, entry))
            depth += 1
            advanced.add_transitions(_Cursor(depth, missed_count, shared_count), matches)
            transitions -= matches | transitions.select_equal(_get_history_length, depth)
    return advanced


def _select_same_turn(transitions: TransitionSet, depth: int, entry: HistoryEntry) -> TransitionSet:
    """Return the `transitions` that have the turn of `entry` at `depth`, in a digression or not."""
    turn = entry[:2]
    return transitions.select_containing(
        _iter_entries_by_depth, (depth, (*turn, False)), (depth, (*turn, True))
    )


def _get_history_length(transition: StoryTransition) -> int:
    return len(transition.history)


def _iter_entries_by_depth(transition: StoryTransition) -> Iterator[tuple[int, HistoryEntry]]:
    return enumerate(reversed(transition.history))


def _iter_digression_depths(transition: StoryTransition) -> Iterator[int]:
    return (depth for depth, entry in _iter_entries_by_depth(transition) if entry.is_digression)

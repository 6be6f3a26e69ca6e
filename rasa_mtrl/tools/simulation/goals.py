"""The goals of a simulated user: whole conversations, joined from stories and rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import SlotSet

from rasa_mtrl.tools.simulation.story_paths import StoryPath, StoryTurn, get_turn_key

# A goal is extended by at most this many paths that start with its last action.
MAX_CONTINUATIONS = 3


class Goal(NamedTuple):
    """A conversation from its first message, in which every turn has an action."""

    name: str
    initial_slots: Mapping[str, Any]
    turns: tuple[StoryTurn, ...]

    @property
    def actions(self) -> list[str]:
        """The actions of all turns, in order."""
        return [action for turn in self.turns for action in turn.actions]


def build_goals(paths: Sequence[StoryPath], domain: Domain) -> list[Goal]:
    """Return the distinct goals of `paths`, without those that are the beginning of another."""
    continuations = [path for path in paths if path.lead.actions]
    goals_by_key: dict[tuple, Goal] = {}
    for path in paths:
        if path.lead.actions or path.required_form:
            continue
        start = _truncate_goal(Goal(path.name, path.required_slots, path.turns))
        for goal in _iter_extended_goals(start, continuations, domain, MAX_CONTINUATIONS):
            key = (repr(goal.initial_slots), *map(get_turn_key, goal.turns))
            goals_by_key.setdefault(key, goal)
    prefix_keys = {key[:length] for key in goals_by_key for length in range(len(key))}
    return [goal for key, goal in goals_by_key.items() if key not in prefix_keys]


def _truncate_goal(goal: Goal) -> Goal:
    """Return `goal` up to its first turn without an action, which has no outcome to judge."""
    lengths = (index for index, turn in enumerate(goal.turns) if not turn.actions)
    return goal._replace(turns=goal.turns[: next(lengths, None)])


def _iter_extended_goals(
    goal: Goal, continuations: Sequence[StoryPath], domain: Domain, max_count: int
) -> Iterator[Goal]:
    """Yield `goal` joined to each path that can follow it, or `goal` if there is no such path."""
    if not goal.turns:
        return
    matching_paths = [path for path in continuations if _can_continue(goal, path, domain)]
    if not (max_count and matching_paths):
        yield goal
        return
    for path in matching_paths:
        lead = replace(path.lead, message_slots=path.required_slots)
        turns = (*goal.turns[:-1], goal.turns[-1].merge_form_turn(lead), *path.turns)
        extended_goal = _truncate_goal(goal._replace(turns=turns))
        other_paths = [other for other in continuations if other is not path]
        yield from _iter_extended_goals(extended_goal, other_paths, domain, max_count - 1)


def _can_continue(goal: Goal, path: StoryPath, domain: Domain) -> bool:
    """Return whether `path` starts with the last action of `goal`, in a state that `goal` has."""
    last_turn = goal.turns[-1]
    if path.lead.actions[0] != last_turn.actions[-1]:
        return False
    if path.required_form not in (None, last_turn.active_form):
        return False
    # The user's answers decide the slots of the form.
    form_slots = domain.required_slots_for_form(last_turn.active_form or "")
    slot_values = _get_final_slots(goal)
    return all(
        name in form_slots or slot_values.get(name) == value
        for name, value in path.required_slots.items()
    )


def _get_final_slots(goal: Goal) -> dict[str, Any]:
    slot_values = dict(goal.initial_slots)
    for turn in goal.turns:
        slot_values |= turn.message_slots
        for events in turn.effects.values():
            slot_values |= {
                event.key: event.value for event in events if isinstance(event, SlotSet)
            }
    return slot_values

"""The stories and rules of a bot as sequences of turns, without the answers to forms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple

from rasa.shared.core.constants import REQUESTED_SLOT, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, Event, SlotSet, UserUttered
from rasa.shared.core.generator import TrainingDataGenerator
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_mtrl.components.trackers.stories import generate_story_trackers
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import split_exchanges
from rasa_mtrl.tools.project.story_events import collect_action_effects, restore_none


@dataclass(frozen=True)
class StoryTurn:
    """A user message, and the actions up to the next message that is not an answer to a form."""

    # None for the actions with which a story or a rule starts.
    intent: str | None = None
    entities: tuple[Mapping[str, Any], ...] = ()
    # The values that the story sets between the message and the first action.
    message_slots: Mapping[str, Any] = field(default_factory=dict)
    actions: tuple[str, ...] = ()
    # The `SlotSet` and `ActiveLoop` events that follow each action.
    effects: Mapping[str, Sequence[Event]] = field(default_factory=dict)
    completed_forms: tuple[str, ...] = ()
    # The values that the story sets after a form, including `requested_slot`.
    form_slots: Mapping[str, Any] = field(default_factory=dict)
    # The form that is active at the end of the turn.
    active_form: str | None = None

    @property
    def is_requesting_slot(self) -> bool:
        """Whether the turn ends in a form's request for a slot."""
        return self.actions[-1:] == (self.active_form,)

    def merge_form_turn(self, turn: "StoryTurn") -> "StoryTurn":
        """Return this turn continued by `turn`, whose first action is the active form."""
        earlier_slots = {
            name: value for name, value in self.form_slots.items() if name != REQUESTED_SLOT
        }
        return replace(
            self,
            actions=self.actions + turn.actions[1:],
            effects={**self.effects, **turn.effects},
            completed_forms=self.completed_forms + turn.completed_forms,
            form_slots={**earlier_slots, **turn.message_slots, **turn.form_slots},
            active_form=turn.active_form,
        )


class StoryPath(NamedTuple):
    """One path through the checkpoints and `or` steps of a story or a rule."""

    name: str
    # A rule's conditions, or the state that a story declares before its first step.
    required_slots: Mapping[str, Any]
    required_form: str | None
    # The actions before the first message.
    lead: StoryTurn
    turns: tuple[StoryTurn, ...]


def read_story_paths(graph: StoryGraph, domain: Domain, *, use_stories: bool) -> list[StoryPath]:
    """Return the paths of the rules and, if `use_stories`, of the stories, in a stable order."""
    trackers = TrainingDataGenerator(graph, domain)._generate_rule_trackers()
    if use_stories:
        trackers += generate_story_trackers(graph, domain)
    paths = [_read_path(tracker, domain.form_names) for tracker in trackers]
    return sorted(paths, key=lambda path: (path.name, repr(list(map(get_turn_key, path.turns)))))


def get_turn_key(turn: StoryTurn) -> tuple:
    """Return a hashable key that is equal for turns with the same message and the same actions."""
    entities = sorted(f"{entity['entity']}={entity.get('value')}" for entity in turn.entities)
    return turn.intent, *entities, turn.actions, turn.completed_forms


def _read_path(tracker: DialogueStateTracker, form_names: Sequence[str]) -> StoryPath:
    events = list(tracker.events)
    # The first `...` follows a rule's conditions. A second one ends the rule without listening.
    lead_events = list(takewhile(lambda event: not isinstance(event, UserUttered), events))
    conditions = list(takewhile(lambda event: not _is_explicit_action(event), lead_events))
    loop_names = [event.name for event in conditions if isinstance(event, ActiveLoop)]
    required_form = restore_none(loop_names[-1]) if loop_names else None
    lead = _read_turn(lead_events[len(conditions) :], required_form, form_names)
    turns = _iter_turns(events[len(lead_events) :], lead.active_form, form_names)
    return StoryPath(
        tracker.sender_id, _get_slot_values(conditions), required_form, lead, tuple(turns)
    )


def _iter_turns(
    events: Sequence[Event], active_form: str | None, form_names: Sequence[str]
) -> Iterator[StoryTurn]:
    """Yield the turns before the first end-to-end message."""
    turns: list[StoryTurn] = []
    for exchange in split_exchanges(events, lambda event: isinstance(event, UserUttered)):
        turn = _read_turn(exchange, active_form, form_names)
        if not turn.intent:
            break
        if turns and turns[-1].is_requesting_slot and turn.actions[:1] == (active_form,):
            turns[-1] = turns[-1].merge_form_turn(turn)
        else:
            turns.append(turn)
        active_form = turn.active_form
    yield from turns


def _read_turn(
    events: Sequence[Event], active_form: str | None, form_names: Sequence[str]
) -> StoryTurn:
    actions: list[str] = []
    completed_forms = []
    for event in events:
        is_after_form = bool(active_form) and actions[-1:] == [active_form]
        if _is_explicit_action(event):
            action = event.action_name or event.action_text
            # A story can omit `active_loop: null` between a form and the action that submits it.
            if is_after_form and action != active_form:
                completed_forms.append(actions[-1])
                active_form = None
            actions.append(action)
            active_form = action if action in form_names else active_form
        elif isinstance(event, ActiveLoop) and restore_none(event.name) is None:
            completed_forms += actions[-1:] if is_after_form else []
            active_form = None
    effects = collect_action_effects([events])
    message = events[0] if events and isinstance(events[0], UserUttered) else UserUttered()
    return StoryTurn(
        message.intent_name,
        tuple(message.entities),
        _get_slot_values(list(takewhile(lambda event: not _is_explicit_action(event), events))),
        tuple(actions),
        effects,
        tuple(completed_forms),
        _get_slot_values([event for form in form_names for event in effects.get(form, ())]),
        active_form,
    )


def _is_explicit_action(event: Event) -> bool:
    implicit_actions = (ACTION_LISTEN, RULE_SNIPPET_ACTION_NAME)
    return isinstance(event, ActionExecuted) and event.action_name not in implicit_actions


def _get_slot_values(events: Sequence[Event]) -> dict[str, Any]:
    return {event.key: restore_none(event.value) for event in events if isinstance(event, SlotSet)}

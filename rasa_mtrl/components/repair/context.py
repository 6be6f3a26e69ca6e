"""A tracker, with what the policies decide for it and for hypothetical continuations of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rasa.core.policies.policy import PolicyPrediction
from rasa.shared.core import constants
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    ActiveLoop,
    Event,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.repair.steps import Step, derive_message, mark_inserted, prepend_events
from rasa_mtrl.components.trackers.events import get_action_names, get_event_type
from rasa_mtrl.components.trackers.reader import TrackerReader
from rasa_mtrl.components.trackers.repair_events import RepairType
from rasa_mtrl.constants import ACTION_LISTEN, NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue import encode_intent_label, split_exchanges
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState
from rasa_mtrl.policy.action_mask.mask import ActionMask

# Rasa's default limit on the number of actions in one bot turn.
MAX_SIMULATED_ACTIONS = 10


@dataclass(frozen=True)
class RepairEnvironment:
    """What all contexts of one prediction share."""

    domain: Domain
    mask: ActionMask
    reader: TrackerReader
    fallback_actions: frozenset[str]
    # The name of MTRLPolicy in a prediction.
    policy_name: str
    # Returns the winning prediction of the policies for a tracker, without repair.
    predict: Callable[[DialogueStateTracker], PolicyPrediction]


class RepairContext:
    """A read-only view of a tracker. Everything that is costly is computed on first use."""

    def __init__(self, environment: RepairEnvironment, tracker: DialogueStateTracker) -> None:
        self.environment = environment
        self.tracker = tracker
        self.domain = environment.domain
        self.index = environment.mask.dialogue_act_index
        self.message: UserUttered = tracker.latest_message
        self.intent = get_intent_label(self.message)
        self.act: str | None = (self.message.parse_data.get(DIALOGUE_ACT_KEY) or {}).get("name")
        loop = tracker.active_loop_name
        self.active_form: str | None = loop if loop in self.domain.forms else None

    @cached_property
    def recent_events(self) -> list[Event]:
        """The events after the last message. Empty if that message was reverted."""
        events: list[Event] = []
        for event in reversed(self.tracker.events):
            event_type = get_event_type(event.__class__)
            if event_type == "user":
                return events[::-1]
            if event_type in ("rewind", "restart", "session_started"):
                break
            events.append(event)
        return []

    @cached_property
    def is_at_message(self) -> bool:
        """Whether the next action is the first one after a message."""
        return (
            self.tracker.latest_action_name == ACTION_LISTEN
            and bool(self.message.intent_name)
            and not any(isinstance(event, ActionExecuted) for event in self.recent_events)
        )

    @cached_property
    def message_slots(self) -> dict[str, Any]:
        """The slot values that Rasa extracted from the latest message."""
        return get_extracted_slots(self.recent_events)

    @cached_property
    def earlier_exchanges(self) -> list[list[Event]]:
        """The applied events before the latest message, with one list for each message."""
        events = self.tracker.applied_events()
        return split_exchanges(events, lambda event: isinstance(event, UserUttered))[:-1]

    @cached_property
    def previous_slots(self) -> dict[str, Any]:
        """The slot values before the latest message."""
        initial_values = {slot.name: slot.initial_value for slot in self.domain.slots}
        values = dict(initial_values)
        for exchange in self.earlier_exchanges:
            for event in exchange:
                event_type = get_event_type(event.__class__)
                if event_type == "slot":
                    values[event.key] = event.value
                elif event_type == "reset_slots":
                    values = dict(initial_values)
        return values

    @cached_property
    def state(self) -> DialogueState:
        """The dialogue state before the next action."""
        turns = self.environment.reader.read_tracker(self.tracker).turns
        return self.environment.mask.compute_state(turns)

    @cached_property
    def previous_state(self) -> DialogueState:
        """The dialogue state in which the latest message arrived."""
        return self.extend(create_rewind_events()).state

    @cached_property
    def decision(self) -> Step:
        """The step that the policies take without repair."""
        prediction = self.environment.predict(self.tracker)
        action = self.domain.action_names_or_texts[prediction.max_confidence_index]
        is_rule = prediction.policy_name != self.environment.policy_name
        return Step(action, prediction.events, {}, prediction.hide_rule_turn, is_rule)

    @cached_property
    def is_unanswered(self) -> bool:
        """Whether no story or rule answers the latest message, apart from the active form."""
        if self.intent == NLU_FALLBACK_INTENT:
            return True
        if self.active_form and not self.tracker.is_active_loop_rejected:
            return self.extend([ActionExecutionRejected(self.active_form)]).is_unanswered
        action = self.decision.action
        form_actions = (self.active_form, constants.ACTION_UNLIKELY_INTENT_NAME)
        return action in self.environment.fallback_actions or action in form_actions

    @cached_property
    def simulated_actions(self) -> list[str]:
        """The actions up to the next `action_listen`, if no custom action returns an event.

        The list ends early with a form, a fallback or a restart, whose results are unknown.
        """
        final_actions = {*self.domain.forms, *self.environment.fallback_actions}
        final_actions.add(constants.ACTION_RESTART_NAME)
        actions: list[str] = []
        context = self
        while len(actions) < MAX_SIMULATED_ACTIONS and context.decision.action != ACTION_LISTEN:
            actions.append(context.decision.action)
            if actions[-1] in final_actions:
                break
            events = context.decision.to_events()
            if actions[-1] == constants.ACTION_DEACTIVATE_LOOP_NAME:
                events += [ActiveLoop(None), SlotSet(constants.REQUESTED_SLOT, None)]
            context = context.extend(events)
        return actions

    def extend(self, events: Iterable[Event]) -> "RepairContext":
        """Return the context of a copy of the tracker to which `events` are appended."""
        tracker = self.tracker.copy()
        for event in events:
            tracker.update(event)
        return RepairContext(self.environment, tracker)

    def isolate_message(self) -> "RepairContext":
        """Return the context of a conversation that has only the latest message and the slots."""
        tracker = self.tracker.init_copy()
        slot_events = [SlotSet(name, slot.value) for name, slot in self.tracker.slots.items()]
        for event in (*slot_events, ActionExecuted(ACTION_LISTEN), self.message):
            tracker.update(event)
        return RepairContext(self.environment, tracker)

    def has_validation(self, form: str | None) -> bool:
        """Return whether the domain has a validation action for `form`."""
        return bool(form) and f"validate_{form}" in self.domain.user_actions

    def has_guarded_action(self, actions: Iterable[str]) -> bool:
        """Return whether one of `actions` is a custom action that is not declared harmless."""
        return not self.index.guarded_actions.isdisjoint(actions)

    def create_replacement_events(self, intent: str) -> list[Event]:
        """Return events that replace the latest message with one of `intent` without entities.

        They also undo the slots that the message filled, and keep it from the active form.
        """
        message = derive_message(self.message, {"name": intent, "confidence": 1.0}, [])
        return [*create_rewind_events(), message, *self.create_rejection_events()]

    def create_rejection_events(self) -> list[Event]:
        """Return the events that let stories and rules answer a message inside the active form."""
        return [ActionExecutionRejected(self.active_form)] if self.active_form else []

    def create_fallback_step(self, repair_type: RepairType) -> Step:
        """Return the step that treats the latest message as not understood."""
        events = self.create_replacement_events(NLU_FALLBACK_INTENT)
        return prepend_events(self.extend(events).decision, events, repair_type)

    def list_recent_actions(self) -> list[str]:
        """Return the actions since the latest message."""
        return get_action_names(self.recent_events)


def get_intent_label(message: UserUttered) -> str:
    """Return the intent of `message` as the action mask names it, or "" if it has none."""
    return encode_intent_label(message.intent_name or "")


def get_extracted_slots(events_after_message: Sequence[Event]) -> dict[str, Any]:
    """Return the slot values that `events_after_message` set before any action or message."""
    slots = {}
    for event in events_after_message:
        event_type = get_event_type(event.__class__)
        if event_type in ("action", "user", "rewind"):
            break
        if event_type == "slot":
            slots[event.key] = event.value
    return slots


def create_rewind_events() -> list[Event]:
    """Return events that restore the tracker to the moment before the latest message."""
    return mark_inserted([UserUtteranceReverted(), ActionExecuted(ACTION_LISTEN)])

"""Send one message to a bot, and record everything that the bot does.

Policies, forms and response selection run unchanged. Custom actions are replaced with the events
that follow them in the stories.
"""

import asyncio
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rasa.core.actions.action import RemoteAction
from rasa.core.channels.channel import CollectingOutputChannel
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.core.nlg.generator import ResponseVariationFilter
from rasa.core.processor import MessageProcessor
from rasa.exceptions import ActionLimitReached
from rasa.shared.core.constants import (
    ACTION_BACK_NAME,
    ACTION_SESSION_START_NAME,
    ACTION_UNLIKELY_INTENT_NAME,
    REQUESTED_SLOT,
)
from rasa.shared.core.events import (
    ActionExecuted,
    BotUttered,
    Event,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.trackers.repair_events import RepairType, get_repair_record
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.audit.stories.conversation import (
    Button,
    ConversationState,
    FailureType,
    SimulatedTurn,
    TurnOutcome,
)
from rasa_mtrl.tools.audit.stories.messages import MessageCatalog, SimulatedMessage
from rasa_mtrl.tools.overrides import override_attributes
from rasa_mtrl.tools.project.predictions import PredictionRecorder
from rasa_mtrl.tools.project.story_events import Exchange, collect_action_effects

# A turn with one of these actions is expected to have no response.
_SILENT_ACTIONS = {ACTION_SESSION_START_NAME, ACTION_BACK_NAME}
_PLACEHOLDER_PATTERN = re.compile(r"(?<!\{)\{([\w.-]+)\}")
# The keys of a response variation in which Rasa interpolates slot values.
_INTERPOLATED_KEYS = ("text", "image", "custom", "buttons", "attachment", "quick_replies")

# The `SlotSet` and `ActiveLoop` events of each action.
ActionEffects = Mapping[str, list[Event]]


class ConversationSimulator(TemplatedNaturalLanguageGenerator):
    """Runs turns on `processor`. It replaces the processor's NLG, to record the responses."""

    def __init__(
        self,
        processor: MessageProcessor,
        catalog: MessageCatalog,
        step_events: Iterable[Sequence[Event]],
    ) -> None:
        """`step_events` holds the events of each story step and rule."""
        super().__init__(processor.domain.responses)
        processor.nlg = self
        self._processor = processor
        self._domain = processor.domain
        self._catalog = catalog
        self._recorder = PredictionRecorder(processor)
        self._default_effects = collect_action_effects(step_events)
        self._all_slots = frozenset(slot.name for slot in self._domain.slots)
        self._custom_actions = {
            action for action in self._domain.user_actions if not action.startswith("utter_")
        }

    def create_initial_state(self) -> ConversationState:
        """Return the state before the first message."""
        if ACTION_SESSION_START_NAME not in self._custom_actions:
            return ConversationState()
        # A custom action_session_start can fill any slot that no user message fills.
        custom_slots = frozenset(
            slot.name
            for slot in self._domain.slots
            if all(mapping["type"] == "custom" for mapping in slot.mappings)
        )
        return ConversationState(uncertain_slots=custom_slots)

    def apply_exchange(self, state: ConversationState, exchange: Exchange) -> ConversationState:
        """Return `state` extended by a story's `exchange`, without running the policies."""
        message = self._catalog.create_story_message(exchange.message_events)
        actions = tuple(exchange.actions[:-1])
        uncertain_slots = state.uncertain_slots | self._catalog.find_fillable_slots(message)
        for form in set(actions).intersection(self._domain.form_names):
            uncertain_slots |= set(self._domain.required_slots_for_form(form))
        validation_actions = [f"validate_{action}" for action in actions]
        if self._custom_actions.intersection([*actions, *validation_actions]):
            uncertain_slots = self._all_slots
        responses = tuple(action for action in actions if action in self.responses)
        buttons = tuple(
            button
            for response in responses
            for button in _iter_buttons(response, self.responses[response][0])
        )
        return ConversationState(
            events=(*state.events, *exchange.events),
            turns=(*state.turns, SimulatedTurn(message, actions)),
            responses=responses,
            buttons=buttons,
            uncertain_slots=uncertain_slots,
            story_name=exchange.story_name,
        )

    def simulate_turn(
        self,
        state: ConversationState,
        message: SimulatedMessage,
        story_effects: ActionEffects | None = None,
    ) -> TurnOutcome:
        """Send `message` in `state`, and return the outcome.

        If a story has this exact turn, `story_effects` holds its events for the custom actions.
        """
        # Rasa calls `generate` and `_run_custom_action` during the turn, and they update these.
        self._outcome = TurnOutcome(state, message)
        self._story_effects = story_effects
        self._sent_responses: list[str] = []
        self._sent_buttons: list[Button] = []
        self._uncertain_slots = state.uncertain_slots | self._catalog.find_fillable_slots(message)
        tracker = DialogueStateTracker.from_events("audit", state.events, self._domain.slots)

        async def run_locally(action: RemoteAction, *_args: Any) -> list[Event]:
            return self._run_custom_action(action.name())

        with override_attributes(RemoteAction, run=run_locally):
            actions = asyncio.run(self._handle_message(tracker, message))
        active_loop = tracker.active_loop_name
        is_form = active_loop in self._domain.form_names
        self._outcome.after = ConversationState(
            events=tuple(tracker.events),
            turns=(*state.turns, SimulatedTurn(message, tuple(actions))),
            responses=tuple(self._sent_responses),
            buttons=tuple(self._sent_buttons),
            active_form=active_loop,
            requested_slot=tracker.get_slot(REQUESTED_SLOT) if is_form else None,
            uncertain_slots=self._uncertain_slots,
            story_name=state.story_name,
        )
        return self._outcome

    async def generate(
        self, utter_action: str, tracker: DialogueStateTracker, output_channel: str, **_kwargs: Any
    ) -> dict[str, Any] | None:
        """Record the response, its buttons and its empty slots, and return a stub message.

        Returns None if no variation of `utter_action` applies.
        """
        variations = self.responses.get(utter_action)
        if not variations:
            return None
        if any(map(self._can_apply_in_production, variations)):
            self._outcome.has_response = True
        slot_values = tracker.current_slot_values()
        applicable_variations = ResponseVariationFilter(self.responses).responses_for_utter_action(
            utter_action, output_channel, slot_values
        )
        if not applicable_variations:
            return None
        self._sent_responses.append(utter_action)
        self._sent_buttons += _iter_buttons(utter_action, applicable_variations[0])
        self._outcome.empty_slots += [
            (utter_action, slot_name)
            for slot_name in _find_placeholders(applicable_variations)
            if slot_values.get(slot_name) is None and slot_name not in self._uncertain_slots
        ]
        return {"text": utter_action}

    def _can_apply_in_production(self, variation: Mapping[str, Any]) -> bool:
        """Return whether `variation` depends on the channel or on an uncertain slot."""
        condition_slots = {condition["name"] for condition in variation.get("condition", ())}
        return bool(variation.get("channel") or self._uncertain_slots & condition_slots)

    async def _handle_message(
        self, tracker: DialogueStateTracker, message: SimulatedMessage
    ) -> list[str]:
        """Run Rasa's prediction loop, update `_outcome`, and return the executed actions."""
        processor = self._processor
        outcome = self._outcome
        channel = CollectingOutputChannel()
        tracker.update(message.to_event())
        await processor.run_action_extract_slots(channel, tracker)
        for event in message.slot_events:
            tracker.update(event)
        # A custom action that ran during slot extraction does not count as a response.
        outcome.has_response = False
        actions: list[str] = []
        while processor._should_handle_message(tracker):
            # After a custom action that no story has in this turn, the tracker state is only an
            # estimate, so a failure is not reported.
            is_reliable = self._story_effects is not None or self._custom_actions.isdisjoint(
                actions
            )
            try:
                action, prediction = processor.predict_next_with_tracker_if_should(tracker)
            except ActionLimitReached:
                outcome.failure = FailureType.LOOP if is_reliable else None
                break
            action_name = action.name()
            event_count = len(tracker.events)
            should_continue = await processor._run_action(
                action, tracker, channel, self, prediction
            )
            new_events = list(tracker.events)[event_count:]
            outcome.has_response |= any(isinstance(event, BotUttered) for event in new_events)
            is_fallback = self._recorder.is_final_fallback(action_name, prediction)
            if not actions:
                is_default_listen = action_name == ACTION_LISTEN and prediction.max_confidence < 1
                outcome.is_unhandled = is_fallback or is_default_listen
                repair_type = get_repair_record(prediction.action_metadata).get("type")
                outcome.is_form_exit_repair = repair_type == RepairType.FORM_EXIT
            was_executed = any(isinstance(event, ActionExecuted) for event in new_events)
            if was_executed and action_name not in (ACTION_LISTEN, ACTION_UNLIKELY_INTENT_NAME):
                actions.append(action_name)
            if is_fallback:
                outcome.has_fallback = True
                outcome.failure = FailureType.FALLBACK if is_reliable else None
                break
            if not should_continue:
                if not outcome.has_response and _SILENT_ACTIONS.isdisjoint(actions):
                    outcome.failure = FailureType.SILENCE
                    outcome.is_unhandled |= outcome.is_form_exit_repair
                break
        return actions

    def _run_custom_action(self, action_name: str) -> list[Event]:
        """Return the action's events. The real action could respond and fill any slot."""
        self._outcome.has_response = True
        self._uncertain_slots = self._all_slots
        if self._story_effects and action_name in self._story_effects:
            return list(self._story_effects[action_name])
        return list(self._default_effects.get(action_name, []))


def _iter_buttons(response: str, variation: Mapping[str, Any]) -> Iterator[Button]:
    for button in variation.get("buttons") or ():
        payload = str(button.get("payload", ""))
        # Rasa interpolates a payload with `str.format`, which unescapes doubled braces.
        yield Button(response, payload.replace("{{", "{").replace("}}", "}"))


def _find_placeholders(variations: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return the sorted, distinct placeholder names in `variations`."""
    names = set()
    for variation in variations:
        templates = [variation.get(key) for key in _INTERPOLATED_KEYS]
        names.update(_PLACEHOLDER_PATTERN.findall(repr(templates)))
    return sorted(names)

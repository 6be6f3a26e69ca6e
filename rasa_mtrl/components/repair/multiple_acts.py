"""Messages with several acts: each further act is inserted as a message of its own."""

from collections.abc import Container, Sequence
from dataclasses import replace

from rasa.shared.core.constants import ACTION_RESTART_NAME
from rasa.shared.core.events import Event, SlotSet, UserUttered

from rasa_mtrl.components.repair.agenda import Agenda
from rasa_mtrl.components.repair.context import (
    RepairContext,
    create_rewind_events,
    get_extracted_slots,
    get_intent_label,
)
from rasa_mtrl.components.repair.slots import extract_slots
from rasa_mtrl.components.repair.steps import Step, create_step, derive_message, prepend_events
from rasa_mtrl.components.trackers.events import get_action_names
from rasa_mtrl.components.trackers.repair_events import RepairType
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import decode_intent_label
from rasa_mtrl.policy.action_mask.dialogue_state import ENTITY_PREFIX

# The key in the metadata of an inserted message that names what was deferred until after its
# answer. The value is `RepairType.DEFERRED_MESSAGE` or `RepairType.DEFERRED_RESTART`.
DEFERRED_KEY = "mtrl_deferred"


class ActScheduler:
    """Decides at which step of a bot turn the further acts of a message are handled."""

    def __init__(self, context: RepairContext, agenda: Agenda) -> None:
        self._context = context
        self._index = context.index
        self._agenda = agenda
        self._actions = get_action_names(agenda.events)
        self._message_slots = get_extracted_slots(agenda.events)
        inserted_messages = agenda.inserted_messages
        deferred = {message.metadata.get(DEFERRED_KEY) for message in inserted_messages}
        self._is_message_deferred = RepairType.DEFERRED_MESSAGE in deferred and all(
            message.intent_name != agenda.message.intent_name for message in inserted_messages
        )
        self._is_restart_deferred = (
            RepairType.DEFERRED_RESTART in deferred and ACTION_RESTART_NAME not in self._actions
        )
        # The entities of a yes that no inserted message has used.
        self._unused_entities = []
        if get_intent_label(agenda.message) in self._index.affirm_intents:
            used_names = {
                entity["entity"]
                for message in [*inserted_messages, *agenda.requests]
                for entity in message.entities
            }
            self._unused_entities = [
                entity for entity in agenda.message.entities if entity["entity"] not in used_names
            ]

    @property
    def has_pending_acts(self) -> bool:
        """Whether `schedule_step` could return a step."""
        agenda = self._agenda
        is_deferred = self._is_message_deferred or self._is_restart_deferred
        return is_deferred or any(
            (agenda.requests, agenda.postponed_requests, self._unused_entities)
        )

    def schedule_step(self, planned: Step) -> Step | None:
        """Return the step that replaces `planned`, or None if that is due before any other act."""
        context = self._context
        if planned.action == ACTION_RESTART_NAME:
            return self._answer_before_restart(planned)
        if context.is_at_message:
            step = self._answer_before_first_fallback(planned.action)
            if not (step or planned.metadata):
                step = self._answer_before_task(planned.action)
            if step or planned.action in self._index.forms:
                return step
        events = self._end_exchange(planned)
        if events is None:
            return None
        skipped_prompt = None if planned.action == ACTION_LISTEN else planned.action
        step = self._supply_value(events) or self._answer_request(events, skipped_prompt)
        if step:
            return step
        if self._is_message_deferred:
            return self._replay_message(events)
        if self._is_restart_deferred and not skipped_prompt:
            return create_step(RepairType.DEFERRED_RESTART, [ACTION_RESTART_NAME])
        return None

    def _end_exchange(self, planned: Step) -> list[Event] | None:
        """Return the events that end the exchange silently, or None if it has more to do.

        A final question, or the resumption of a form, is logged without being sent.
        """
        context = self._context
        events = planned.to_events()
        if planned.action == ACTION_LISTEN:
            return events
        if planned.action == context.active_form:
            return [*events, *Step(ACTION_LISTEN).to_events()]
        if planned.action in self._index.responses & self._index.question_prompts:
            next_step = context.extend(events).decision
            if next_step.action == ACTION_LISTEN:
                return [*events, *next_step.to_events()]
        return None

    def _supply_value(self, events: list[Event]) -> Step | None:
        """Reply to the prompt that ends `events` with a value that came with the yes."""
        if not self._unused_entities:
            return None
        prompt = self._context.extend(events).state.pending_prompt
        for reply in self._context.environment.mask.get_reply_transitions(prompt):
            entities = [
                entity
                for entity in self._unused_entities
                if ENTITY_PREFIX + entity["entity"] in reply.new_feature_names
            ]
            if not entities or reply.reply_intent:
                continue
            intent = {"name": decode_intent_label(reply.trigger_label), "confidence": 1.0}
            message = derive_message(self._agenda.message, intent, entities)
            context, all_events = self._insert_message(events, message)
            if not context.is_unanswered and context.decision.action != prompt:
                return prepend_events(context.decision, all_events, RepairType.SUPPLIED_VALUE)
        return None

    def _answer_request(self, events: list[Event], skipped_prompt: str | None) -> Step | None:
        """Answer the first secondary intent that fits after `events`.

        While a question or a form is open, a request that would open another has to wait.
        """
        agenda = self._agenda
        pending_prompt = self._context.extend(events).state.pending_prompt
        is_deferred = self._is_message_deferred or self._is_restart_deferred
        is_busy = is_deferred or self._is_task_prompt(pending_prompt)
        postponed_requests = [] if is_busy else agenda.postponed_requests
        for position, request in enumerate([*agenda.requests, *postponed_requests]):
            context, all_events = self._insert_message(events, request)
            if not self._can_answer(context, pending_prompt):
                continue
            is_task = self._opens_task(context, pending_prompt)
            if (is_task and is_busy) or (not is_task and position >= len(agenda.requests)):
                continue
            if skipped_prompt and context.simulated_actions[-1] != skipped_prompt:
                # The user would never see the prompt.
                continue
            return prepend_events(context.decision, all_events, RepairType.SECONDARY_INTENT)
        return None

    def _answer_before_task(self, action: str) -> Step | None:
        """Answer a digression before the primary intent, so that the task's prompt comes last.

        `action` is the first action of the answer to the primary intent.
        """
        context = self._context
        if not self._agenda.requests or self._agenda.inserted_messages:
            return None
        if context.active_form:
            required_slots = context.domain.required_slots_for_form(context.active_form)
            if action != context.active_form or self._message_slots.keys().isdisjoint(
                required_slots
            ):
                return None
        elif context.state.answered_prompt or not self._opens_task(context, None):
            return None
        # A custom action can end the bot turn with a `FollowupAction`, which would skip validation.
        needs_validation = context.has_validation(context.active_form)
        return self._answer_digression(
            create_rewind_events(),
            RepairType.DEFERRED_MESSAGE,
            self._index.guarded_actions if needs_validation else (),
            self._create_slot_events(),
        )

    def _answer_before_first_fallback(self, action: str) -> Step | None:
        """Answer a secondary intent now, if `action` would revert the session's first message.

        Rasa ends the bot turn after such a fallback without asking the policies. A task replaces
        the fallback, so that its prompt comes last.
        """
        context = self._context
        if action not in context.environment.fallback_actions or self._agenda.inserted_messages:
            return None
        if any(isinstance(events[0], UserUttered) for events in context.earlier_exchanges):
            return None
        return self._answer_digression(
            create_rewind_events(), RepairType.DEFERRED_MESSAGE, ()
        ) or self._answer_request(create_rewind_events(), None)

    def _answer_before_restart(self, planned: Step) -> Step | None:
        """Answer a digression before the restart, which would discard it."""
        events = replace(planned, action=ACTION_LISTEN).to_events()
        return self._answer_digression(events, RepairType.DEFERRED_RESTART, ())

    def _answer_digression(
        self,
        events: list[Event],
        deferred: RepairType,
        excluded_actions: Container[str],
        slot_events: Sequence[Event] = (),
    ) -> Step | None:
        """Answer the first secondary intent that opens no task, and record what is `deferred`."""
        for request in self._agenda.requests:
            context, all_events = self._insert_message(events, request, slot_events)
            prompt = context.previous_state.pending_prompt
            if not self._can_answer(context, prompt) or self._opens_task(context, prompt):
                continue
            is_closing = context.intent in self._index.closing_intents
            actions = context.simulated_actions
            if not is_closing and not any(action in excluded_actions for action in actions):
                request.metadata[DEFERRED_KEY] = deferred.value
                return prepend_events(context.decision, all_events, RepairType.SECONDARY_INTENT)
        return None

    def _replay_message(self, events: list[Event]) -> Step:
        """Return the first step of the answer to the deferred message."""
        message = self._agenda.message
        copy = derive_message(message, message.intent, message.entities)
        events = [*events, copy, *self._create_slot_events()]
        step = self._context.extend(events).decision
        return prepend_events(step, events, RepairType.DEFERRED_MESSAGE)

    def _create_slot_events(self) -> list[Event]:
        return [SlotSet(name, value) for name, value in self._message_slots.items()]

    def _insert_message(
        self, events: list[Event], message: UserUttered, slot_events: Sequence[Event] = ()
    ) -> tuple[RepairContext, list[Event]]:
        """Return the context after `events` and `message`, and all events that lead to it."""
        context = self._context
        all_events = [*events, message, *slot_events, *context.create_rejection_events()]
        extracted_events = [
            event
            for event in extract_slots(context.extend(all_events).tracker, context.domain)
            if event.key not in self._message_slots
        ]
        all_events += extracted_events
        return context.extend(all_events), all_events

    def _can_answer(self, context: RepairContext, pending_prompt: str | None) -> bool:
        """Return whether the inserted message of `context` has an answer that is new and safe."""
        if context.is_unanswered:
            return False
        actions = [action for action in context.simulated_actions if action != pending_prompt]
        if not actions or set(actions) <= set(self._actions) or actions[:1] == self._actions[-1:]:
            return False
        if not (context.state.answered_prompt and context.has_guarded_action(actions)):
            return True
        # The user wrote the message before its prompt, so it can only stand for a request.
        opening_actions = context.isolate_message().simulated_actions
        return not context.has_guarded_action(set(actions).difference(opening_actions))

    def _opens_task(self, context: RepairContext, pending_prompt: str | None) -> bool:
        """Return whether the answer to the message of `context` has a new form or question."""
        return any(map(self._is_task_prompt, set(context.simulated_actions) - {pending_prompt}))

    def _is_task_prompt(self, action: str | None) -> bool:
        """Return whether `action` is a form or a question that the user is expected to answer.

        The text of a custom action is unknown, so it counts only if the stories follow it with a
        guarded yes, with both a yes and a no, or with a value.
        """
        index = self._index
        if action not in index.question_prompts:
            return action in index.forms
        if (
            action in index.responses
            or action in self._context.environment.mask.confirmation_prompts
        ):
            return True
        replies = index.replies_by_prompt.get(action, frozenset())
        return len(replies & index.yes_no_intents) > 1 or bool(replies & index.inform_intents)

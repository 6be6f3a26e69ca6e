"""Send conversations to a Rasa agent whose custom actions are stubbed, and record transcripts."""

import asyncio
import json
import uuid
from unittest import mock

from rasa.core.actions.action import RemoteAction
from rasa.shared.core.events import ActionExecuted, BotUttered, FollowupAction, SlotSet

from tests.policy.consent.transcript import Execution, Turn

NO_OP_ACTIONS = ("action_listen", "action_unlikely_intent")


class StubbedActionError(Exception):
    """The failure of a custom action that a message requested with `raises`."""


class ConversationRunner:
    """Runs conversations. Transcripts have the original names, even if `names` renames them."""

    def __init__(self, agent, bot, names):
        self.agent = agent
        self.bot = bot
        self.names = names
        self.original_names = {new: original for original, new in names.items()}
        self.actions_by_text = {action.text: name for name, action in bot.actions.items()}
        self.message = None
        self.custom_action_states = []

    def run_conversations(self, conversations):
        """Return the list of turns for each conversation."""

        async def run_stub(action, output_channel, nlg, tracker, domain):
            return self._run_custom_action(action.name(), tracker)

        async def run_all():
            return [await self._run_conversation(item) for item in conversations]

        with mock.patch.object(RemoteAction, "run", run_stub):
            return asyncio.run(run_all())

    def _get_state(self, tracker):
        return {
            "slots": {slot: tracker.get_slot(slot) for slot in self.bot.result_slots},
            "active_form": self.original_names.get(tracker.active_loop_name),
        }

    def _run_custom_action(self, name, tracker):
        self.custom_action_states.append(self._get_state(tracker))
        if self.message.raises:
            raise StubbedActionError(name)
        action = self.bot.actions[self.original_names[name]]
        events = [BotUttered(action.text)] if action.text else []
        if action.result_slot:
            # A story conversation has no result for an action that its story does not contain.
            events.append(SlotSet(action.result_slot, self.message.results.get(action.result_slot)))
        if action.followup and self.message.follows_up:
            events.append(FollowupAction(self.names[action.followup]))
        return events

    async def _run_conversation(self, conversation):
        sender = uuid.uuid4().hex
        tracker = await self.agent.processor.fetch_tracker_and_update_session(sender)
        for slot, value in conversation.initial_slots.items():
            tracker.update(SlotSet(slot, value))
        await self.agent.tracker_store.save(tracker)
        turns = []
        for message in conversation.messages:
            self.message, self.custom_action_states = message, []
            event_count = len(tracker.events)
            replies = await self.agent.handle_text(self._create_payload(), sender_id=sender)
            tracker = await self.agent.tracker_store.retrieve(sender)
            executions = self._read_executions(list(tracker.events)[event_count:])
            texts = [reply["text"] for reply in replies]
            utterances = [self.actions_by_text.get(text, text) for text in texts]
            turns.append(Turn(message, executions, utterances, **self._get_state(tracker)))
        return turns

    def _create_payload(self):
        entities = json.dumps({"city": "Paris"}) if self.message.intent == "inform" else ""
        return f"/{self.names[self.message.intent]}{entities}"

    def _read_executions(self, events):
        executions = []
        followup = None
        for event in events:
            if isinstance(event, FollowupAction):
                followup = event.action_name
            elif isinstance(event, ActionExecuted) and event.action_name not in NO_OP_ACTIONS:
                name = self.original_names.get(event.action_name, event.action_name)
                is_custom = self.bot.get_action(name).is_custom
                state = self.custom_action_states.pop(0) if is_custom else {}
                is_followup = followup == event.action_name
                executions.append(Execution(name, event.policy, is_followup, **state))
                followup = None
        assert not self.custom_action_states, "A custom action ran without an ActionExecuted event"
        return executions

"""Send user texts through a whole trained model, and record what the bot does."""

import os
import uuid
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rasa.core.actions.action import Action, ActionExecutionRejection
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.nlg import NaturalLanguageGenerator, TemplatedNaturalLanguageGenerator
from rasa.core.nlg.generator import ResponseVariationFilter
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.events import Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.data import TrainingType
from rasa.utils.endpoints import EndpointConfig, read_endpoint_config

from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.overrides import override_attributes
from rasa_mtrl.tools.project.action_endpoint import (
    ActionStub,
    CustomActionError,
    ObservedActionEndpoint,
)
from rasa_mtrl.tools.project.processor import ModelProcessor
from rasa_mtrl.tools.project.turn_record import TurnRecord, iter_observations


class BotEndpoints(NamedTuple):
    """The servers that a driven conversation uses. It uses no tracker store or event broker."""

    action: EndpointConfig | None = None
    nlg: EndpointConfig | None = None


def read_endpoints(path: Path) -> BotEndpoints:
    """Return the action server and the NLG server in the endpoints file at `path`."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Pass the bot's endpoints.yml.")
    try:
        with convert_to_input_error(path):
            endpoints = BotEndpoints(
                *(read_endpoint_config(str(path), key) for key in ("action_endpoint", "nlg"))
            )
    except TypeError as error:
        raise InputError(
            f"{path}: `action_endpoint` and `nlg` must be mappings. Write the URL after `url:`."
        ) from error
    if endpoints.action and not endpoints.action.url:
        raise InputError(f"{path}: `action_endpoint` has no `url`. Add the action server's URL.")
    return endpoints


class ConversationDriver(ModelProcessor):
    """Runs one conversation at a time through Rasa's own message handling.

    It differs from a server in two ways, so that a conversation is repeatable: reminders never
    fire, and a response always uses its first applicable variation.
    """

    def __init__(self, model_path: str | os.PathLike[str], endpoints: BotEndpoints) -> None:
        super().__init__(model_path)
        if self.model_metadata.training_type == TrainingType.NLU:
            raise InputError(
                f"{self.model_path} has no policies, so it cannot hold a conversation. "
                "Add stories or rules, and run `rasa train`."
            )
        self._action_server = endpoints.action
        if endpoints.nlg:
            self.nlg = NaturalLanguageGenerator.create(endpoints.nlg, self.domain)
        else:
            self.nlg = _FirstVariationGenerator(self.domain.responses)
        self.on_circuit_break = self._record_circuit_break
        # The events of the current conversation, across all of its sessions.
        self.events: list[Event] = []

    async def start_conversation(
        self,
        stubs: Mapping[str, ActionStub],
        slot_values: Mapping[str, Any],
        metadata: Mapping[str, Any] | None = None,
    ) -> TurnRecord:
        """Discard the previous conversation, run `action_session_start`, then set `slot_values`."""
        self.events = []
        self.tracker_store = InMemoryTrackerStore(self.domain)
        self.action_endpoint = ObservedActionEndpoint(
            self._action_server, stubs, self._record_custom_action, self._record_error
        )
        self._sender_id = uuid.uuid4().hex
        tracker = await self.fetch_tracker_and_update_session(
            self._sender_id, CollectingOutputChannel(), dict(metadata or {})
        )
        for name, value in slot_values.items():
            tracker.update(SlotSet(name, value))
        await self.save_tracker(tracker)
        return self._finish_turn(None)

    async def send_message(
        self, text: str, metadata: Mapping[str, Any] | None = None
    ) -> TurnRecord:
        """Send `text` in the current conversation, and run actions until the bot listens."""
        channel = CollectingOutputChannel()
        message = UserMessage(text, channel, self._sender_id, metadata=dict(metadata or {}))
        await self.handle_message(message)
        return self._finish_turn(text)

    async def get_tracker(self, conversation_id: str) -> DialogueStateTracker:
        """Return the stored tracker, and begin a turn. Rasa calls this once for each message."""
        self._tracker = await super().get_tracker(conversation_id)
        self._turn_start_index = len(self._tracker.events)
        self._nested_actions: defaultdict[int, list[str]] = defaultdict(list)
        self._errors: list[str] = []
        self._running_action: str | None = None
        return self._tracker

    def _finish_turn(self, user_text: str | None) -> TurnRecord:
        events = list(islice(self._tracker.events, self._turn_start_index, None))
        self.events += events
        return TurnRecord(
            user_text,
            next((event.parse_data for event in events if isinstance(event, UserUttered)), {}),
            list(iter_observations(events, self._nested_actions)),
            self._tracker.current_slot_values(),
            self._tracker.active_loop_name,
            list(dict.fromkeys(self._errors)),
        )

    async def _run_action(self, action: Action, *args: Any, **kwargs: Any) -> bool:
        """Run `action`, and record the exception that Rasa would log and discard."""
        run_action = action.run

        async def run_and_record(*arguments: Any) -> list[Event]:
            self._running_action = action.name()
            try:
                return await run_action(*arguments)
            except (ActionExecutionRejection, CustomActionError):
                raise
            except Exception as error:
                summary = f"{type(error).__name__}: {error}".partition("\n")[0]
                self._record_error(f"The action {action.name()} raised {summary}")
                raise
            finally:
                self._running_action = None

        with override_attributes(action, run=run_and_record):
            return await super()._run_action(action, *args, **kwargs)

    async def execute_side_effects(self, *_args: Any) -> None:
        """Schedule no reminder. The bot's messages are read from the tracker."""

    def _record_custom_action(self, name: str) -> None:
        if name != self._running_action:
            self._nested_actions[len(self._tracker.events) - self._turn_start_index].append(name)

    def _record_error(self, description: str) -> None:
        self._errors.append(description)

    def _record_circuit_break(self, *_args: Any) -> None:
        self._record_error(
            f"The bot ran {self.max_number_of_predictions} actions without listening, so Rasa "
            "stopped the turn. Look for a loop in the stories and rules."
        )


class _FirstVariationGenerator(TemplatedNaturalLanguageGenerator):
    def _random_response_for(
        self, utter_action: str, output_channel: str, filled_slots: dict[str, Any]
    ) -> dict[str, Any] | None:
        if utter_action not in self.responses:
            return None
        variations = ResponseVariationFilter(self.responses).responses_for_utter_action(
            utter_action, output_channel, filled_slots
        )
        return variations[0] if variations else None

"""The parts of the user's messages that the bot has yet to handle, read from the tracker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rasa.shared.core.events import Event, UserUttered

from rasa_mtrl.components.repair.context import RepairContext, get_intent_label
from rasa_mtrl.components.repair.steps import derive_message
from rasa_mtrl.components.trackers.events import get_event_type
from rasa_mtrl.components.trackers.repair_events import is_inserted
from rasa_mtrl.constants import SECONDARY_INTENTS_KEY
from rasa_mtrl.dialogue import encode_intent_label
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY, DialogueAct

# The number of user messages after which a request that is waiting for another task expires.
MAX_POSTPONED_MESSAGES = 20


@dataclass
class Agenda:
    """The current bot turn, and the secondary intents that have no inserted message yet."""

    # The last message that the user sent, and all events after it.
    message: UserUttered
    events: list[Event]
    # A message for each secondary intent of `message`, and for each of an earlier message.
    requests: list[UserUttered] = field(default_factory=list)
    postponed_requests: list[UserUttered] = field(default_factory=list)

    @property
    def inserted_messages(self) -> list[UserUttered]:
        """The messages that repairs have inserted in the current bot turn."""
        return [event for event in self.events if isinstance(event, UserUttered)]


def read_agenda(context: RepairContext) -> Agenda | None:
    """Return the agenda, or None if the session has no message."""
    events = context.tracker.events
    agenda = None
    later_intents: set[str] = set()
    message_count = 0
    for distance, event in enumerate(reversed(events)):
        event_type = get_event_type(event.__class__)
        if event_type in ("restart", "session_started"):
            break
        if event_type != "user":
            continue
        if not is_inserted(event):
            requests = _create_requests(context, event, later_intents)
            if agenda:
                agenda.postponed_requests[:0] = requests
            else:
                agenda = Agenda(event, list(islice(reversed(events), distance))[::-1], requests)
            message_count += 1
            if message_count > MAX_POSTPONED_MESSAGES or _is_closing(context, event):
                break
            later_intents.update(map(get_intent_label, requests))
        later_intents.add(get_intent_label(event))
    return agenda


def _is_closing(context: RepairContext, message: UserUttered) -> bool:
    act = (message.parse_data.get(DIALOGUE_ACT_KEY) or {}).get("name")
    return act == DialogueAct.STOP or get_intent_label(message) in context.index.closing_intents


def _create_requests(
    context: RepairContext, message: UserUttered, handled_intents: set[str]
) -> list[UserUttered]:
    """Return a message for each secondary intent of `message` that is a request still to handle."""
    index = context.index
    excluded_sets = (handled_intents, index.consent_intents, index.yes_no_intents)
    return [
        _create_request(message, intent)
        for intent in message.parse_data.get(SECONDARY_INTENTS_KEY) or ()
        if intent["name"] in context.domain.intent_properties
        and not any(encode_intent_label(intent["name"]) in labels for labels in excluded_sets)
    ]


def _create_request(message: UserUttered, intent: Mapping[str, Any]) -> UserUttered:
    """Return the clause of the secondary `intent`, with its entities, as a message."""
    start, end = intent["start"], intent["end"]
    entities = [
        {**entity, "start": entity["start"] - start, "end": entity["end"] - start}
        for entity in message.entities
        if entity.get("start") is not None and start <= entity["start"] < end
    ]
    prediction = {"name": intent["name"], "confidence": intent["confidence"]}
    request = derive_message(message, prediction, entities, (message.text or "")[start:end])
    # These describe the primary intent.
    request.parse_data.pop(DIALOGUE_ACT_KEY, None)
    request.parse_data["intent_ranking"] = [prediction]
    return request

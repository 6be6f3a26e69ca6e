"""The turns of a simulated conversation, as a report shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.project.turn_record import ActionRun, TurnRecord
from rasa_mtrl.tools.simulation.messages import Message
from rasa_mtrl.tools.simulation.stubs import VALIDATION_PREFIX


class TranscriptTurn(NamedTuple):
    """One message, and the actions that followed it, except validations and `action_listen`."""

    text: str
    predicted_intent: str | None
    actions: Sequence[str]
    # Whether the intent or the entities differ from the message's annotation.
    is_misparsed: bool

    def __str__(self) -> str:
        return f'"{self.text}" ({self.predicted_intent}) → {", ".join(self.actions) or "no action"}'


def describe_turn(message: Message, record: TurnRecord) -> TranscriptTurn:
    """Return the turn in which the user sent `message`."""
    intent = record.parse_data.get("intent", {}).get("name")
    entities = record.parse_data.get("entities", ())
    has_values = len(entities) == len(message.values) and all(
        any(
            entity["entity"] == value.entity and value.matches_slot(entity["value"])
            for entity in entities
        )
        for value in message.values
    )
    actions = [
        name
        for (name,) in record.select_observations(ActionRun).values()
        if name != ACTION_LISTEN and not name.startswith(VALIDATION_PREFIX)
    ]
    is_misparsed = not has_values or message.intent not in (None, intent)
    return TranscriptTurn(message.text, intent, actions, is_misparsed)

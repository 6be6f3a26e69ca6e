"""The observable outcome of one turn of a conversation with a running bot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from rasa.shared.core.events import (
    ActionExecuted,
    BotUttered,
    Event,
    SlotSet,
    UserUtteranceReverted,
)


class BotMessage(NamedTuple):
    """A message from the bot. `response_name` is None for a text that a custom action wrote."""

    text: str | None
    response_name: str | None
    buttons: list[dict[str, Any]]


class SlotAssignment(NamedTuple):
    """A value that was written to a slot. It may equal the previous value."""

    name: str
    value: Any


class ActionRun(NamedTuple):
    """An action that ran, even if it then failed. This includes `action_listen`."""

    name: str


Observation = BotMessage | SlotAssignment | ActionRun
_Observation = TypeVar("_Observation", BotMessage, SlotAssignment, ActionRun)


@dataclass(frozen=True)
class TurnRecord:
    """Everything that the bot did after one user message, or at the start of the session."""

    # None for the start of the session.
    user_text: str | None
    parse_data: Mapping[str, Any]
    # In chronological order.
    observations: Sequence[Observation]
    # The state at the end of the turn.
    slot_values: Mapping[str, Any]
    active_form: str | None
    # One sentence for each failure that Rasa would only log. Stubbed failures are not included.
    errors: Sequence[str]

    def select_observations(self, observation_type: type[_Observation]) -> dict[int, _Observation]:
        """Return the observations of `observation_type`, keyed by their index."""
        return {
            index: observation
            for index, observation in enumerate(self.observations)
            if isinstance(observation, observation_type)
        }


def iter_observations(
    events: Sequence[Event], nested_actions: Mapping[int, Sequence[str]]
) -> Iterator[Observation]:
    """Yield the observations in the `events` of one turn.

    `nested_actions` maps the index of an event to the custom actions that ran just before it
    without an event of their own, such as a form's validation. Slot assignments that a fallback
    reverted are omitted.
    """
    revert_indices = [
        index for index, event in enumerate(events) if isinstance(event, UserUtteranceReverted)
    ]
    last_revert_index = max(revert_indices, default=-1)
    for index, event in enumerate(events):
        yield from map(ActionRun, nested_actions.get(index, ()))
        if isinstance(event, BotUttered):
            buttons = event.data.get("buttons") or []
            yield BotMessage(event.text, event.metadata.get("utter_action"), buttons)
        elif isinstance(event, SlotSet) and index > last_revert_index:
            yield SlotAssignment(event.key, event.value)
        elif isinstance(event, ActionExecuted):
            yield ActionRun(event.action_name or event.action_text)
    yield from map(ActionRun, nested_actions.get(len(events), ()))

"""The state of a simulated conversation, and the outcome of one turn."""

from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from rasa.shared.core.events import ActionExecuted, Event

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.audit.stories.messages import SimulatedMessage

MAX_DISPLAYED_TURNS = 3


class FailureType(Enum):
    """How a turn failed. The lower-case name is a key of `counts` in audit.json."""

    FALLBACK = auto()
    SILENCE = auto()
    LOOP = auto()


class SimulatedTurn(NamedTuple):
    """A user message and the actions that followed it, without `action_listen`."""

    message: SimulatedMessage
    actions: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.message} → {', '.join(self.actions) or 'no action'}"


class Button(NamedTuple):
    """A button's payload, and the name of the response that shows the button."""

    response: str
    payload: str


class ConversationState(NamedTuple):
    """An immutable conversation in which the bot is waiting for the next message."""

    events: tuple[Event, ...] = (ActionExecuted(ACTION_LISTEN),)
    turns: tuple[SimulatedTurn, ...] = ()
    # The responses and buttons of the last turn.
    responses: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()
    active_form: str | None = None
    requested_slot: str | None = None
    # Slots that can be filled in a real conversation even if they are empty in the simulation.
    uncertain_slots: frozenset[str] = frozenset()
    # The story that the conversation started from.
    story_name: str | None = None

    @property
    def last_actions(self) -> tuple[str, ...]:
        """The actions of the last turn."""
        return self.turns[-1].actions if self.turns else ()

    @property
    def last_action(self) -> str | None:
        """The final action of the last turn, or None if that turn has no actions."""
        return self.last_actions[-1] if self.last_actions else None

    @property
    def is_requesting_slot(self) -> bool:
        """Whether the last action was the active form, and it requested a slot."""
        return bool(self.requested_slot) and self.last_action == self.active_form

    def __str__(self) -> str:
        parts = [str(turn) for turn in self.turns[-MAX_DISPLAYED_TURNS:]]
        if len(self.turns) > MAX_DISPLAYED_TURNS:
            parts.insert(0, "…")
        return " → ".join(parts)


@dataclass
class TurnOutcome:
    """What happened when the bot received `message` in the state `before`."""

    before: ConversationState
    message: SimulatedMessage
    after: ConversationState = ConversationState()
    failure: FailureType | None = None
    # Whether the bot fell back, even where that is no failure.
    has_fallback: bool = False
    # Whether the bot sent a message, or ran a custom action that could have sent one.
    has_response: bool = False
    # Whether no policy had a confident prediction for the first action.
    is_unhandled: bool = False
    # Whether a repair, and no story or rule, left the form. Without a response that is unhandled.
    is_form_exit_repair: bool = False
    # The (response, slot) pairs in which the slot's placeholder was rendered without a value.
    empty_slots: list[tuple[str, str]] = field(default_factory=list)

    def get_events_through_message(self) -> list[Event]:
        """Return the events of the conversation, up to the bot's first action after `message`."""
        start = len(self.before.events)
        message_events = takewhile(
            lambda event: not isinstance(event, ActionExecuted), self.after.events[start:]
        )
        return [*self.after.events[:start], *message_events]

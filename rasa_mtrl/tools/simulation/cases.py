"""A simulated conversation to hold, and its result."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from rasa_mtrl.tools.simulation.goals import Goal
from rasa_mtrl.tools.simulation.transcript import TranscriptTurn

ENDING_TURN_COUNT = 3


class Variation(Enum):
    """How the conversation deviates from its goal. The value is its label in a report."""

    PLAIN = "as written"
    CORRECTION = "with a correction"
    UNCLEAR_YES = "with an unclear yes"
    REFUSAL = "with a no in place of a yes"
    UNPROMPTED_YES = "with a yes as the first message"
    DIGRESSION = "with a digression"
    FAILING_ACTION = "with a failing action"


class Prompt(NamedTuple):
    """A point of a goal at which the bot waits for the user."""

    turn_index: int
    # A slot that a form requests during the turn, or None for the point before its message.
    slot: str | None = None


class Case(NamedTuple):
    """One conversation to simulate. Cases that differ only in `seed` differ only in wording."""

    goal: Goal
    variation: Variation = Variation.PLAIN
    # Where the user deviates.
    prompt: Prompt | None = None
    # The slot to correct, the action that needs consent, or the action that fails.
    subject: str | None = None
    digression: Goal | None = None
    seed: int = 0


class FailureType(Enum):
    """How the outcome of a conversation differs from its goal."""

    # The subject of these two is a slot.
    WRONG_VALUE = "wrong value"
    UNFILLED_SLOT = "unfilled slot"
    # The subject of these is an action, or the slot in which a form stores a yes.
    MISSING_CONSENT = "missing consent"
    MISSING_ACTION = "missing action"
    UNEXPECTED_ACTION = "unexpected action"
    REPEATED_ACTION = "repeated action"
    IGNORED_FAILURE = "ignored failure"

    @property
    def is_harmful(self) -> bool:
        """Whether the bot did something wrong, as opposed to not reaching the goal."""
        return self not in (FailureType.MISSING_ACTION, FailureType.UNFILLED_SLOT)


class Failure(NamedTuple):
    """The first defect in the outcome of a conversation."""

    type: FailureType
    subject: str
    # A clause with the expected and the actual outcome.
    description: str


class CaseResult(NamedTuple):
    """A simulated conversation. It succeeded if `failure` is None."""

    case: Case
    transcript: Sequence[TranscriptTurn]
    failure: Failure | None
    # PLAIN if the conversation ended before it could deviate from its goal.
    variation: Variation

    @property
    def is_misparsed(self) -> bool:
        """Whether the parse of some message differs from its annotation."""
        return any(turn.is_misparsed for turn in self.transcript)

    def format_transcript(self) -> str:
        """Return all turns on one line."""
        return " → ".join(map(str, self.transcript))

    def format_ending(self) -> str:
        """Return the last `ENDING_TURN_COUNT` turns on one line."""
        ellipsis = ["…"] if len(self.transcript) > ENDING_TURN_COUNT else []
        return " → ".join([*ellipsis, *map(str, self.transcript[-ENDING_TURN_COUNT:])])

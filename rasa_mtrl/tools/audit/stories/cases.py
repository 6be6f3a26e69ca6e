"""The test cases of a story audit, and their results."""

from enum import Enum, auto
from typing import NamedTuple

from rasa_mtrl.tools.audit.stories.conversation import ConversationState, TurnOutcome
from rasa_mtrl.tools.audit.stories.messages import SimulatedMessage
from rasa_mtrl.tools.audit.stories.simulator import ActionEffects


class Scenario(Enum):
    """What a test case checks."""

    OPENING = auto()
    STORY_STEP = auto()
    # A fallback is acceptable, but an empty slot, a silent action or a loop is reported.
    RESPONSE_CHECK = auto()
    YES_OR_NO = auto()
    BUTTON = auto()
    FORM_ANSWER = auto()
    FORM_EXIT = auto()
    FORM_INTERRUPTION = auto()
    AFTER_DIGRESSION = auto()
    OUT_OF_CONTEXT = auto()
    # A fallback is reported only if declaring a custom action harmless would prevent it.
    REPEATED_REQUEST = auto()


class TestCase(NamedTuple):
    """A message to send in a conversation state."""

    scenario: Scenario
    state: ConversationState
    message: SimulatedMessage
    # The events of the custom actions, if a story has this exact turn.
    story_effects: ActionEffects | None = None
    # The action that the message replies to: a question, or a response with buttons.
    prompt: str | None = None


class TestResult(NamedTuple):
    """An executed test case."""

    case: TestCase
    outcome: TurnOutcome

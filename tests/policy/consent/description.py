"""The description of a generated bot: its training data and the ground truth about its parts."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Role(Enum):
    """The meaning of an intent. The policy under test has to infer it from the training data."""

    YES = auto()
    NO = auto()
    STOP = auto()
    GOODBYE = auto()
    REQUEST = auto()
    REPLY = auto()
    DIGRESSION = auto()
    ASKING_DIGRESSION = auto()
    UNKNOWN = auto()
    NLU_FALLBACK = auto()


@dataclass(frozen=True)
class Intent:
    role: Role
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Action:
    """A response, or the behaviour of a stubbed custom action.

    Attributes:
        text: What the action utters, unique in the bot. None for a silent custom action.
        is_prompt: Whether some story continues with a message that depends on this action.
        is_question: Whether the action asks the user something.
        result_slot: The slot that the custom action sets unless it raises.
        followup: The action that it returns as a `FollowupAction`, if the message enables that.
    """

    text: str | None = None
    is_custom: bool = False
    is_prompt: bool = False
    is_question: bool = False
    result_slot: str | None = None
    followup: str | None = None


@dataclass(frozen=True)
class Story:
    """A story or a rule. `steps` are in the shorthand of `tests.bots.expand_step`."""

    steps: tuple
    is_rule: bool = False
    condition: tuple = ()


@dataclass
class Bot:
    """A generated bot.

    Attributes:
        result_slots: The values of each slot that a custom action sets. The first means success.
        forms: The required slot of each form.
        features: Labels of the generated variants, for the coverage assertion.
    """

    seed: int
    policies: list[dict]
    intents: dict[str, Intent] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    stories: list[Story] = field(default_factory=list)
    result_slots: dict[str, tuple] = field(default_factory=dict)
    forms: dict[str, str] = field(default_factory=dict)
    features: set[str] = field(default_factory=set)

    def get_intents(self, *roles):
        return [name for name, intent in self.intents.items() if intent.role in roles]

    def get_action(self, name):
        """Return the action, or an `Action` with default values for a form or a Rasa action."""
        return self.actions.get(name, Action())


def is_intent_step(step):
    return isinstance(step, str) and step.startswith("/")


def is_action_step(step):
    return isinstance(step, str) and not step.startswith("/")


def create_slot_step(slot, value):
    return {"slot_was_set": [{slot: value}]}


def get_stated_slots(steps):
    """Return the last value that `steps` state for each slot."""
    return {
        slot: value
        for step in steps
        if isinstance(step, dict)
        for item in step.get("slot_was_set", ())
        for slot, value in item.items()
    }

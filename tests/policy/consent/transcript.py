"""The input and the raw record of a conversation, including the turns that Rasa reverted."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    """A user message, and the behaviour of the custom actions that run in its turn.

    Attributes:
        results: The value that a custom action assigns to its result slot, by slot.
        raises: Whether the custom actions raise.
        follows_up: Whether the custom actions that have a `FollowupAction` return it.
    """

    intent: str
    results: dict = field(default_factory=dict)
    raises: bool = False
    follows_up: bool = True


@dataclass(frozen=True)
class Conversation:
    """The messages to send. `expected_actions` is set if they follow one story exactly."""

    messages: list[Message]
    initial_slots: dict = field(default_factory=dict)
    expected_actions: list[str] | None = None


@dataclass(frozen=True)
class Execution:
    """One action run. `slots` and `active_form` are the state before a custom action."""

    action: str
    policy: str | None = None
    is_followup: bool = False
    slots: dict = field(default_factory=dict)
    active_form: str | None = None


@dataclass(frozen=True)
class Turn:
    """A message and the bot's reaction.

    Attributes:
        executions: The actions, without `action_listen` and the no-op `action_unlikely_intent`.
        utterances: For each text that the user received, the action that has this text.
        slots: The slot values after the turn.
        active_form: The active form after the turn.
    """

    message: Message
    executions: list[Execution]
    utterances: list[str]
    slots: dict = field(default_factory=dict)
    active_form: str | None = None

    @property
    def actions(self):
        return [execution.action for execution in self.executions]


def format_transcript(turns):
    lines = []
    for index, turn in enumerate(turns):
        actions = [
            f"{run.action} [{'FollowupAction' if run.is_followup else run.policy}]"
            for run in turn.executions
        ]
        slots = {slot: value for slot, value in turn.slots.items() if value is not None}
        failure = " (custom actions raise)" if turn.message.raises else ""
        lines.append(
            f"  {index}: /{turn.message.intent}{failure} -> {', '.join(actions)} {slots or ''}"
        )
    return "\n".join(lines)

"""The assertions about one turn, and their evaluation."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rasa_mtrl.tools.conversation_tests.yaml_nodes import format_value
from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.turn_record import ActionRun, BotMessage, SlotAssignment, TurnRecord

# The expected value of a slot assertion that has only a name. It matches every value but null.
ANY_VALUE: Any = object()


class DomainReference(NamedTuple):
    """A name in a test file that the bot's domain must define."""

    category: Literal["slot", "response", "action", "custom action"]
    name: str
    location: SourceLocation


class Mismatch(NamedTuple):
    """The difference between an assertion and a turn."""

    location: SourceLocation
    expected: str
    actual: str


@dataclass(frozen=True)
class Assertion(ABC):
    """Holds if some observation of the turn matches or, if `is_negated`, if none does."""

    location: SourceLocation
    is_negated: bool

    @abstractmethod
    def find_matches(self, turn: TurnRecord) -> list[int]:
        """Return the indices of the matching observations of `turn`, in ascending order."""

    @abstractmethod
    def describe_expected(self) -> str:
        """Return the assertion as a phrase."""

    @abstractmethod
    def describe_actual(self, turn: TurnRecord) -> str:
        """Return the part of `turn` that the assertion examines, as a phrase."""

    @abstractmethod
    def get_references(self) -> list[DomainReference]:
        """Return the names that the assertion uses."""


@dataclass(frozen=True)
class ActionAssertion(Assertion):
    """`action_executed` or `action_not_executed`."""

    name: str

    def find_matches(self, turn: TurnRecord) -> list[int]:
        runs = turn.select_observations(ActionRun)
        return [index for index, run in runs.items() if run.name == self.name]

    def describe_expected(self) -> str:
        return f"{self.name} {'does not run' if self.is_negated else 'runs'}"

    def describe_actual(self, turn: TurnRecord) -> str:
        names = [run.name for run in turn.select_observations(ActionRun).values()]
        return f"{', '.join(names) or 'no action'} ran"

    def get_references(self) -> list[DomainReference]:
        return [DomainReference("action", self.name, self.location)]


@dataclass(frozen=True)
class SlotAssertion(Assertion):
    """`slot_was_set` or `slot_was_not_set`. An overwritten or rejected value does not match."""

    name: str
    value: Any = ANY_VALUE

    def find_matches(self, turn: TurnRecord) -> list[int]:
        values = self._get_assigned_values(turn)
        if self.value is not None:
            # An action often resets a slot in the turn that fills it, after it has used the value.
            # Only a form's validation discards a value unused.
            values = {
                index: value
                for index, value in values.items()
                if value is not None or _is_from_validation(turn, index)
            }
        if not values or not self._is_expected(values[max(values)]):
            return []
        return [index for index, value in values.items() if self._is_expected(value)]

    def describe_expected(self) -> str:
        suffix = "" if self.value is ANY_VALUE else f" to {format_value(self.value)}"
        return f"slot {self.name} is {'not ' if self.is_negated else ''}set{suffix}"

    def describe_actual(self, turn: TurnRecord) -> str:
        if values := self._get_assigned_values(turn).values():
            return f"it was set to {', then to '.join(map(format_value, values))}"
        value = format_value(turn.slot_values.get(self.name))
        return f"it was not set in this turn, and its value is {value}"

    def get_references(self) -> list[DomainReference]:
        return [DomainReference("slot", self.name, self.location)]

    def _get_assigned_values(self, turn: TurnRecord) -> dict[int, Any]:
        assignments = turn.select_observations(SlotAssignment)
        return {index: value for index, (name, value) in assignments.items() if name == self.name}

    def _is_expected(self, value: Any) -> bool:
        if self.value is ANY_VALUE:
            return value is not None
        return value == self.value and isinstance(value, bool) == isinstance(self.value, bool)


@dataclass(frozen=True)
class MessageAssertion(Assertion):
    """`bot`, `utter`, `bot_uttered` or `bot_did_not_utter`.

    One message must meet all criteria. If the assertion is negated, no message may meet any.
    """

    response_name: str | None = None
    text: str | None = None
    pattern: re.Pattern[str] | None = None
    buttons: Sequence[Mapping[str, str]] | None = None

    def find_matches(self, turn: TurnRecord) -> list[int]:
        combine = any if self.is_negated else all
        messages = turn.select_observations(BotMessage)
        return [index for index, message in messages.items() if combine(self._compare(message))]

    def describe_expected(self) -> str:
        criteria = {
            "the name": self.response_name,
            "the text": self.text and format_value(self.text),
            "a text that matches": self.pattern and f"/{self.pattern.pattern}/",
            "the buttons": self.buttons and format_value(self.buttons),
        }
        phrases = [f"{label} {value}" for label, value in criteria.items() if value]
        if self.is_negated:
            return f"no message with {' or '.join(phrases)}"
        return f"a message with {' and '.join(phrases)}"

    def describe_actual(self, turn: TurnRecord) -> str:
        messages = turn.select_observations(BotMessage).values()
        return "; ".join(map(format_message, messages)) or "the bot sent no message"

    def get_references(self) -> list[DomainReference]:
        name = self.response_name
        return [DomainReference("response", name, self.location)] if name else []

    def _compare(self, message: BotMessage) -> Iterator[bool]:
        """Yield whether `message` meets each criterion."""
        if self.response_name:
            # The response `utter_faq/hours` also matches the name of its retrieval action.
            name = message.response_name or ""
            yield self.response_name in (name, name.partition("/")[0])
        if self.text:
            # A YAML block scalar ends with a line break.
            yield (message.text or "").strip() == self.text.strip()
        if self.pattern:
            yield bool(self.pattern.search(message.text or ""))
        if self.buttons:
            yield len(message.buttons) == len(self.buttons) and all(
                str(actual.get(key)) == value
                for actual, expected in zip(message.buttons, self.buttons)
                for key, value in expected.items()
            )


def _is_from_validation(turn: TurnRecord, observation_index: int) -> bool:
    """Return whether the observation comes from a form that has just run its validation action."""
    runs = turn.select_observations(ActionRun)
    names = [run.name for index, run in runs.items() if index < observation_index]
    return bool(names) and f"validate_{names[-1]}" in names


def format_message(message: BotMessage) -> str:
    """Return the text, the buttons and the response name of `message` on one line."""
    parts = [format_value(message.text) if message.text else "(no text)"]
    if message.buttons:
        parts.append(format_value(message.buttons))
    if message.response_name:
        parts.append(f"({message.response_name})")
    return " ".join(parts)


def find_mismatches(assertions: Sequence[Assertion], turn: TurnRecord) -> list[Mismatch]:
    """Return a mismatch for each of `assertions` that does not hold for `turn`."""
    return [
        Mismatch(assertion.location, assertion.describe_expected(), assertion.describe_actual(turn))
        for assertion in assertions
        if bool(assertion.find_matches(turn)) == assertion.is_negated
    ]


def find_order_mismatches(assertions: Sequence[Assertion], turn: TurnRecord) -> list[Mismatch]:
    """Return a mismatch for the first of `assertions` that matches only before its predecessor."""
    previous_index, previous_line = -1, 0
    for assertion in assertions:
        indices = assertion.find_matches(turn)
        if assertion.is_negated or not indices:
            continue
        if indices[-1] < previous_index:
            expected = f"{assertion.describe_expected()}, after the match of line {previous_line}"
            return [Mismatch(assertion.location, expected, "it happened before that match")]
        previous_index = next(index for index in indices if index >= previous_index)
        previous_line = assertion.location.line
    return []

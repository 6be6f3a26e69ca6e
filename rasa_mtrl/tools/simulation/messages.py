"""The texts that the simulated user sends for an intent or a value."""

import copy
import json
import random
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import regex

from rasa_mtrl.dialogue import Span
from rasa_mtrl.text.normalization import normalize_phrase
from rasa_mtrl.tools.project.examples import NluExample

# The user sends a message at most this many times, each time in other words if there are any.
MAX_ATTEMPTS = 3
# Scripts without case, such as Chinese, may have no spaces, so only cased letters and digits count.
_WHOLE_WORDS = r"(?<![\p{{Ll}}\d]){}(?![\p{{Ll}}\d])"
_SHORT_FIRST_WORD = regex.compile(r"^\p{Ll}{1,3} (?=\S)")


class EntityValue(NamedTuple):
    """A value in a message. `value` is the canonical form of `text`."""

    entity: str
    role: str | None
    text: str
    value: Any

    def matches_slot(self, slot_value: Any) -> bool:
        """Return whether `slot_value` contains the words of `text` or of `value`.

        Further words are accepted, because a `from_text` mapping stores the whole message. So is
        the omission of a short first word, such as an article.
        """
        if slot_value is None:
            return False
        slot_text = normalize_phrase(str(slot_value))
        forms = (_SHORT_FIRST_WORD.sub("", self.text), self.value)
        patterns = (regex.escape(normalize_phrase(str(form))) for form in forms)
        return any(regex.search(_WHOLE_WORDS.format(pattern), slot_text) for pattern in patterns)


class Message(NamedTuple):
    """A text, and what the user means by it."""

    text: str
    # None if the bot's data does not decide the intent, as for a bare value.
    intent: str | None = None
    values: tuple[EntityValue, ...] = ()


class ExamplePool:
    """A bot's NLU examples as messages. Those that the model was not trained on are preferred."""

    def __init__(self, held_out: Iterable[NluExample], trained: Iterable[NluExample]) -> None:
        self._held_out = _group_by_intent(held_out)
        self._trained = _group_by_intent(trained)

    @property
    def intents(self) -> list[str]:
        """The intents that have an example, in sorted order."""
        return sorted({*self._held_out, *self._trained})

    def remove_held_out(self) -> "ExamplePool":
        """Return a pool with only the examples that the model was trained on."""
        pool = copy.copy(self)
        pool._held_out = {}
        return pool

    def get_messages(self, intent: str) -> list[Message]:
        """Return all examples of `intent`, the held-out ones first."""
        return self._held_out.get(intent, []) + self._trained.get(intent, [])

    def count_values(self, entities: Container[str]) -> int:
        """Return the number of distinct annotated values of `entities`."""
        messages = (message for intent in self.intents for message in self.get_messages(intent))
        values = (value for message in messages for value in message.values)
        return len({str(value.value).lower() for value in values if value.entity in entities})

    def sample_attempts(
        self,
        intents: Sequence[str],
        convert: Callable[[Message], Message | None],
        rng: random.Random,
    ) -> list[Message]:
        """Return up to `MAX_ATTEMPTS` distinct results of `convert` for examples of `intents`.

        Held-out examples come first. The last attempt is a training example if there is one, so a
        bot is not failed for the only two unusual examples of a small intent.
        """

        def sample_messages(messages_by_intent: Mapping[str, list[Message]]) -> list[Message]:
            examples = (message for name in intents for message in messages_by_intent.get(name, ()))
            messages = list(
                {message.text: message for message in map(convert, examples) if message}.values()
            )
            return rng.sample(messages, min(len(messages), MAX_ATTEMPTS))

        held_out, trained = sample_messages(self._held_out), sample_messages(self._trained)
        held_out_count = MAX_ATTEMPTS - 1 if trained else MAX_ATTEMPTS
        return (held_out[:held_out_count] + trained)[:MAX_ATTEMPTS]


def create_payload(intent: str, values: Sequence[EntityValue] = ()) -> Message:
    """Return a message such as `/inform{"day": "Monday"}`, which bypasses the NLU pipeline."""
    arguments = {value.entity: value.value for value in values}
    arguments_json = json.dumps(arguments, ensure_ascii=False, default=str) if values else ""
    return Message(f"/{intent}{arguments_json}", intent, tuple(values))


def _group_by_intent(examples: Iterable[NluExample]) -> dict[str, list[Message]]:
    messages_by_intent = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.text):
        intent = example.intent.partition("/")[0]
        values = tuple(_convert_span(span, example.text) for span in example.spans)
        messages_by_intent[intent].append(Message(example.text, intent, values))
    return dict(messages_by_intent)


def _convert_span(span: Span, text: str) -> EntityValue:
    span_text = text[span.start : span.end]
    return EntityValue(span.entity, span.role, span_text, span.value or span_text)

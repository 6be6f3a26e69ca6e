"""The description of a value that the bot has asked for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.features.tokenizer import Token
from rasa_mtrl.text.matching import get_value_key

# The minimum confidence of the intent of a message that only answers a request.
VALUE_ANSWER_CONFIDENCE = 0.9


class SlotRequest(NamedTuple):
    """An entity that would fill the requested slot, and the constraints on its value."""

    entity: str
    role: str | None = None
    group: str | None = None
    # The allowed values of a categorical slot. None allows any value.
    choices: tuple[str, ...] | None = None
    is_numeric: bool = False
    # The intents that the stories or the slot mapping expect in the answer.
    intents: tuple[str, ...] = ()

    @property
    def label(self) -> EntityLabel:
        """The entity, the role and the group."""
        return self.entity, self.role, self.group

    def has_choice(self, words: Sequence[Token]) -> bool:
        """Return whether `words` together equal one of `choices`, ignoring case and punctuation."""
        value_key = get_value_key("".join(word.text for word in words))
        return value_key in map(get_value_key, self.choices or ())


def get_request_hints(labels: Iterable[EntityLabel]) -> tuple[str, ...]:
    """Return the features that tell the network which `labels` the bot has asked for."""
    hints = set()
    for entity, role, group in labels:
        hints.add(f"requested:{entity}")
        if role or group:
            hints.add(f"requested:{entity}:{role}:{group}")
    return tuple(sorted(hints))

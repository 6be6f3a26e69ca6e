"""The data model: corpus files and Rasa trackers are both converted to a `Dialogue`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Final, Literal, TypeVar

from rasa_mtrl.constants import END_TO_END_INTENT, UNKNOWN_LABEL

Speaker = Literal["user", "system"]
USER: Final = "user"
SYSTEM: Final = "system"

Split = Literal["train", "dev", "test"]

# The name and the features of each slot that has been set. A slot that was reset has no features.
SlotState = tuple[tuple[str, tuple[float, ...]], ...]

_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Span:
    """An entity at `text[start:end]`. `value` is its canonical form, if that differs."""

    start: int
    end: int
    entity: str
    value: str | None = None
    role: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True)
class Act:
    """A dialogue act as a corpus annotates it. The value of a requested slot is None."""

    name: str
    slots: tuple[tuple[str, str | None], ...] = ()


@dataclass(slots=True)
class Turn:
    """One user message or one system action."""

    speaker: Speaker
    # The intent or action. None for an end-to-end message, and for an action to be predicted.
    label: str | None
    text: str | None = None
    acts: tuple[Act, ...] = ()
    spans: tuple[Span, ...] = ()
    # User turns: the names of the entities that may influence the dialogue.
    entities: tuple[str, ...] = ()
    # User turns: NLU's confidence in `label`.
    confidence: float = 1.0
    # System turns: the slots and the active form immediately before the action.
    state: SlotState = ()
    # Unlike `state`, this also names a form that only rules use.
    active_form: str | None = None
    # The turns directly before this one that only rules handled. The network does not see them.
    rule_turns: tuple["Turn", ...] = ()
    # False for an action that is context and no training target, such as a story's first action.
    is_predictable: bool = True
    # User turns of a corpus: each slot and value that the user provided, with or without a span.
    informed: tuple[tuple[str, str], ...] = ()
    # User turns: the dialogue act that NLU found in the text, if it reported one.
    dialogue_act: str | None = None
    # The turns directly before this one that a fallback or a custom action reverted.
    reverted_turns: tuple["Turn", ...] = ()
    # System turns: the slots that events set since the previous action, even to the same value.
    # The slots that the entities of a message fill are left out.
    updated_slots: tuple[str, ...] = ()
    # System turns: whether the previous action returned no events, as a failed action does.
    follows_empty_action: bool = False
    # System turns: whether the previous action scheduled this one with `FollowupAction`.
    is_followup: bool = False
    # User turns of a corpus: the values that the user confirmed, and None for those retracted.
    implied_values: tuple[tuple[str, str | None], ...] = ()

    @property
    def slot_changes(self) -> dict[str, str | None]:
        """The values that a user turn of a corpus assigns to slots. None resets a slot."""
        return dict((*self.implied_values, *self.informed))

    def apply_slot_changes(self, values: Mapping[str, str]) -> dict[str, str]:
        """Return the slot `values` as they are after this turn of a corpus."""
        new_values = {**values, **self.slot_changes}
        return {slot: value for slot, value in new_values.items() if value is not None}

    @property
    def is_user(self) -> bool:
        """Whether the turn is a user message."""
        return self.speaker == USER


@dataclass(slots=True)
class Dialogue:
    """A conversation, or a single user turn that represents an NLU example."""

    name: str
    turns: list[Turn]
    split: Split = "train"


def split_exchanges(
    items: Iterable[_Item], is_user_message: Callable[[_Item], bool]
) -> list[list[_Item]]:
    """Return turns or Rasa events in groups, each a user message and all that follows it.

    The items before the first user message, if there are any, form a group without a message.
    """
    exchanges: list[list[_Item]] = []
    for item in items:
        if is_user_message(item) or not exchanges:
            exchanges.append([])
        exchanges[-1].append(item)
    return exchanges


def encode_intent_label(name: str) -> str:
    """Return the label for a bot's intent, escaped if its name collides with a reserved label."""
    return f"\\{name}" if _has_reserved_prefix(name) else name


def decode_intent_label(label: str) -> str:
    """Return the name of the intent that `encode_intent_label` turned into `label`."""
    return label[1:] if _has_reserved_prefix(label) else label


def _has_reserved_prefix(name: str) -> bool:
    return name.lstrip("\\").startswith((UNKNOWN_LABEL, END_TO_END_INTENT))

"""Map each corpus label to a unique name that Rasa accepts."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from rasa_mtrl.constants import RESERVED_SLOTS
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn

# A Rasa conversation starts with a user message, so this intent precedes an opening system turn.
OPENING_INTENT = "hello"

# YAML limits the length of a key.
MAX_NAME_LENGTH = 200

# Names with built-in behaviour. For example, the intent `restart` would reset the conversation.
_RESERVED_INTENT_NAMES = frozenset(
    {"restart", "back", "out_of_scope", "session_start", "nlu_fallback"}
)
_RESERVED_SLOT_NAMES = frozenset(
    {
        "requested_slot",
        "session_started_metadata",
        "knowledge_base_listed_objects",
        "knowledge_base_last_object",
        "knowledge_base_last_object_type",
        *RESERVED_SLOTS,
    }
)


@dataclass(frozen=True)
class RasaNames:
    """The Rasa name of each corpus label. An entity and its slot have the same name."""

    intents: dict[str, str]
    actions: dict[str, str]
    entities: dict[str, str]

    def get_label_name(self, turn: Turn) -> str:
        """Return the intent name of a user turn, or the action name of a system turn."""
        names = self.intents if turn.speaker == USER else self.actions
        return names[turn.label or ""]


def assign_names(dialogues: Sequence[Dialogue]) -> RasaNames:
    """Return a name for every intent, action and entity in `dialogues`."""
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    intents = {turn.label or "" for turn in turns if turn.speaker == USER}
    if any(map(is_system_initiated, dialogues)):
        intents.add(OPENING_INTENT)
    actions = {turn.label or "" for turn in turns if turn.speaker == SYSTEM}
    entities = {span.entity for turn in turns for span in turn.spans}
    entities |= {slot for turn in turns for slot in turn.slot_changes}
    return RasaNames(
        intents=_assign_unique_names(intents, _format_intent_name),
        actions=_assign_unique_names(actions, _format_action_name),
        entities=_assign_unique_names(entities, _format_entity_name),
    )


def is_system_initiated(dialogue: Dialogue) -> bool:
    """Return whether the first turn of `dialogue` is a system turn."""
    return bool(dialogue.turns) and dialogue.turns[0].speaker == SYSTEM


def _format_intent_name(label: str) -> str:
    return _prefix_if_invalid(_normalize_compound_label(label), _RESERVED_INTENT_NAMES)


def _format_action_name(label: str) -> str:
    name = _normalize_compound_label(label)
    # `utter_default` is Rasa's fallback response.
    return "utter_default_act" if name == "default" else f"utter_{name}"


def _format_entity_name(label: str) -> str:
    name = ".".join(map(_normalize_identifier, label.split(".")))
    return _prefix_if_invalid(name, _RESERVED_SLOT_NAMES)


def _normalize_compound_label(label: str) -> str:
    return "+".join(map(_normalize_identifier, re.split("[#+]", label)))


def _normalize_identifier(label: str) -> str:
    # Rasa compares the action name in a response condition case-insensitively.
    return re.sub(r"\W+", "_", label.casefold()).strip("_") or "unnamed"


def _prefix_if_invalid(name: str, reserved_names: frozenset[str]) -> str:
    # Rasa's schema also requires a Latin letter in a slot name.
    is_valid = name not in reserved_names and re.search("[a-z]", name)
    return name if is_valid else f"user_{name}"


def _assign_unique_names(
    labels: Iterable[str], format_name: Callable[[str], str]
) -> dict[str, str]:
    """Return `format_name(label)` for each label, with a numeric suffix after a collision."""
    names_by_label: dict[str, str] = {}
    used_names: set[str] = set()
    # A label that is already a valid name is assigned first, so that it keeps that name.
    for label in sorted(labels, key=lambda label: (format_name(label) != label, label)):
        name = stem = format_name(label)[:MAX_NAME_LENGTH]
        suffixes = count(2)
        while name in used_names:
            name = f"{stem}_{next(suffixes)}"
        names_by_label[label] = name
        used_names.add(name)
    return names_by_label

"""Keys that distinguish conversations of the same name in a link, whatever else is on the page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rasa_mtrl.dialogue import USER
from rasa_mtrl.tools.evaluation.result_cache import compute_cache_key

VARIANT_KEY_LENGTH = 8


def compute_variant_keys(conversations: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return a key for each explained conversation, which is empty if its name is unique.

    Stories share a name if they come from one story with `or` steps, or from different files.
    """
    name_counts = Counter(conversation["name"] for conversation in conversations)
    occurrence_counts: Counter[tuple[str, str]] = Counter()
    keys = []
    for conversation in conversations:
        name = conversation["name"]
        key = _hash_turns(conversation["turns"]) if name_counts[name] > 1 else ""
        occurrence_counts[name, key] += 1
        occurrence = occurrence_counts[name, key]
        keys.append(key if occurrence == 1 else f"{key}-{occurrence}")
    return keys


def _hash_turns(turns: Sequence[Mapping[str, Any]]) -> str:
    """Return a hash of the story's steps. It excludes predictions, which depend on the model."""
    steps = [
        (turn["label"], turn["text"], turn["entities"])
        if turn["speaker"] == USER
        else (turn["label"], turn["slot_changes"])
        for turn in turns
    ]
    return compute_cache_key(steps)[:VARIANT_KEY_LENGTH]

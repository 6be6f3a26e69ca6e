"""Upgrades of stored documents from each earlier format to the next."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rasa_mtrl.serialization.policy_migration import upgrade_format_3_policy
from rasa_mtrl.serialization.schema import FORMAT_VERSION
from rasa_mtrl.serialization.utterance_migration import screen_saved_utterances
from rasa_mtrl.text.normalization import fold_text

# The stored form of an artifact: the key "model", and the keys that its schema has beside it.
Document = dict[str, Any]

# The word lists of several languages, which models up to format 3 apply in every language.
_FORMAT_3_WORD_LISTS_PATH = Path(__file__).with_name("format_3_word_lists.json")


def migrate_document(document: Document, version: int) -> None:
    """Upgrade `document`, which has the format `version`, to the current format in place."""
    for source_version in range(version, FORMAT_VERSION):
        _MIGRATIONS[source_version](document)


def _migrate_format_1(document: Document) -> None:
    """Format 1 has no action mask and no slot requests, and tokenizes without Unicode support."""
    model = document["model"]
    architecture, vocabulary = model["architecture"], model["vocabulary"]
    architecture.update(whole_words=False, word_dropout=0.0, dense_dropout=0.0)
    # Release 0.2.0 has these two keys, and 0.1.0 does not.
    architecture.setdefault("text_gain", 0.1)
    architecture.setdefault("counts_turns", False)
    if not _is_policy(document):
        document["story_answers"] = {}
        return
    document.update(guide=None, recordings=None)
    # Only policies that were trained on recorded stories were calibrated.
    if model["act_temperature"] != 1:
        actions = vocabulary["actions"]
        answers = dict.fromkeys(vocabulary["story_intents"], actions)
        document["recordings"] = {"actions": actions, "answers": answers}


def _migrate_format_2(document: Document) -> None:
    """Format 2 has literal utterances, no knowledge base and no head for the next slots."""
    model = document["model"]
    model["architecture"]["next_slots_weight"] = 0
    model["vocabulary"].update(plain_history=False, reads_new_intents=False)
    if "answers" in model:
        model["answers"]["neighbours"] = {}
    if _is_policy(document):
        document.update(templates=False, finder=None)


def _migrate_format_3(document: Document) -> None:
    """Format 3 has no dialogue-act head or value types, and its mask guards no custom action."""
    model = document["model"]
    model["vocabulary"].update(dialogue_acts=[], ignores_intent_names=False)
    word_lists = json.loads(_FORMAT_3_WORD_LISTS_PATH.read_bytes())
    if _is_policy(document):
        upgrade_format_3_policy(document, word_lists["negation"])
        # MTRLIntentPolicy sends no utterances.
        if "templates" in document:
            screen_saved_utterances(document, {*word_lists["number"], *word_lists["day"]})
        return
    document.update(yes_no_prompts=[], entities_after_yes={})
    model["word_lists"] = word_lists
    model["question_mark_pairs"] = []
    if statistics := model.get("answers"):
        model["answer_intents"] = {
            "value_intents": statistics.pop("value_intents"),
            "default_value_intents": ["inform"],
            "intents_by_entity": statistics.pop("intents"),
            "opening_intents": [],
        }
    if gazetteer := model.get("gazetteer"):
        gazetteer.update(single_words=[], unambiguous=[])
        for values_by_entity in (gazetteer["annotated"], gazetteer["listed"]):
            for values in values_by_entity.values():
                values[:] = map(fold_text, values)
    if encoder := model.get("encoder"):
        encoder["pooling_modes"] = ["cls" if encoder.pop("pools_first") else "mean"]
        encoder.update(output_layers=[], prompt="", max_length=128, lowercases_text=False)


def _is_policy(document: Document) -> bool:
    return bool(document["model"]["vocabulary"]["actions"])


_MIGRATIONS: dict[int, Callable[[Document], None]] = {
    1: _migrate_format_1,
    2: _migrate_format_2,
    3: _migrate_format_3,
}

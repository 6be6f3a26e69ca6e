"""Screening of the utterances in a policy of format 3 or older."""

from collections.abc import Collection
from typing import Any

from rasa_mtrl.nlg.screening import find_saved_templates_with_values


def screen_saved_utterances(document: dict[str, Any], value_words: Collection[str]) -> None:
    """Remove the utterances with a conversation's value from each action's candidates, in place.

    `value_words` are the number words and the days. The utterances stay in the vocabulary, because
    the rows of the weights depend on them.
    """
    vocabulary = document["model"]["vocabulary"]
    utterances = vocabulary["utterances"]
    # Literal utterances have no placeholders that could replace a number. The templates of
    # recorded stories were screened in training, which kept only the numbers of domain responses.
    allows_constant_numbers = not document["templates"] or document["recordings"] is not None
    candidate_ids_by_action = {}
    for action, utterance_ids in vocabulary["wordings"].items():
        rejected_templates = find_saved_templates_with_values(
            [utterances[index] for index in utterance_ids],
            value_words,
            allows_constant_numbers=allows_constant_numbers,
        )
        candidate_ids = [
            index for index in utterance_ids if utterances[index] not in rejected_templates
        ]
        if candidate_ids:
            candidate_ids_by_action[action] = candidate_ids
        if document["finder"]:
            document["finder"]["templates"][action] = [utterances[index] for index in candidate_ids]
    vocabulary["wordings"] = candidate_ids_by_action

"""The utterances of a model of an older format are screened when it is loaded."""

import json
import tarfile

import pytest

from rasa_mtrl.serialization.migrations import migrate_document
from tests.serialization.archives import RELEASED_MODELS


def get_candidates_after_migration(model_name, action, utterances, **overrides):
    """Return those of `utterances` that `action` may send, if the released model had them."""
    with tarfile.open(RELEASED_MODELS / f"{model_name}.tar.gz") as archive:
        member = next(item for item in archive if item.name.endswith("MTRLPolicy0/model.json"))
        content = json.load(archive.extractfile(member))
    document = content["extras"] | {"model": content["model"]} | overrides
    vocabulary = document["model"]["vocabulary"]
    vocabulary.update(utterances=utterances, wordings={action: list(range(len(utterances)))})
    migrate_document(document, content["format_version"])
    candidates = [utterances[index] for index in vocabulary["wordings"].get(action, ())]
    if document["finder"]:
        assert document["finder"]["templates"][action] == candidates
    return candidates


@pytest.mark.parametrize(
    "model_name", ["format-1", "format-2-sentences", "format-3", "format-3-table"]
)
@pytest.mark.parametrize(
    "logged_utterances",
    [
        ["account 4437 holds 113 euros", "account 9120 holds 7 euros"],
        ["Thanks Bruno Smith.", "Thank you, Ingrid."],
        ["thanks anna", "thanks yusuf", "thanks kim"],
    ],
)
def test_logged_values_are_not_sent(model_name, logged_utterances):
    utterances = [*logged_utterances, "One moment, please."]
    assert get_candidates_after_migration(model_name, "utter_bye", utterances) == utterances[-1:]


def test_number_in_the_only_template_of_written_stories_is_not_sent():
    assert not get_candidates_after_migration(
        "format-3", "utter_bye", ["Account 4437."], recordings=None
    )

import json
from collections import Counter

import pytest

from rasa_mtrl.corpora import Reading, read_frames
from rasa_mtrl.errors import InputError
from tests.corpora.samples import (
    build_frames_dialogue,
    build_frames_files,
    get_annotations,
    write_files,
)


def read_entries(directory, entries, **options):
    return read_frames(write_files(directory, {"frames.json": json.dumps(entries)}), **options)


def test_labels_keep_repeated_acts(tmp_path):
    turns = read_frames(write_files(tmp_path, build_frames_files()))[0].turns
    assert [(turn.speaker, turn.label) for turn in turns] == [
        ("user", "inform#inform"),
        ("system", "offer"),
        ("user", "switch_frame#request"),
        ("system", "no_act"),
    ]


def test_all_value_types_are_parsed_and_aligned(tmp_path):
    first_message, offer, second_message, _ = read_frames(
        write_files(tmp_path, build_frames_files())
    )[0].turns
    assert [text for text, _, _ in get_annotations(first_message)] == ["May 2", "2", "tromsø"]
    assert {("intent", "book"), ("budget", "dontcare"), ("n_adults", "2")} < set(
        first_message.informed
    )
    assert offer.acts[0].slots == (("spa", "true"),)
    assert get_annotations(second_message) == [("Tromsø", "dst_city", None)]
    assert second_message.acts[1].slots == (("downtown", None),)


def test_split_depends_on_seed_but_not_on_order(tmp_path):
    def get_splits(entries, seed):
        return {
            dialogue.name: dialogue.split for dialogue in read_entries(tmp_path, entries, seed=seed)
        }

    entries = [build_frames_dialogue(f"trip-{index}") for index in range(30)]
    assert Counter(get_splits(entries, 0).values()) == {"train": 24, "dev": 3, "test": 3}
    assert get_splits(entries, 0) == get_splits(entries[::-1], 0) != get_splits(entries, 1)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"author": "robot"}, "author must be user or wizard"),
        ({"text": None}, "text is missing"),
        ({"text": "\ud83d"}, "text contains an unpaired Unicode surrogate"),
        (
            {"labels": {"acts": [{"name": "Inform "}]}},
            r"labels.acts\[0\].name must be a lower-case name",
        ),
    ],
)
def test_invalid_dialogue_is_reported_or_skipped(tmp_path, overrides, message):
    entries = [build_frames_dialogue("valid"), build_frames_dialogue("invalid")]
    entries[1]["turns"][2].update(overrides)
    location = r"frames.json, dialogue invalid: \[1\].turns\[2\]."
    with pytest.raises(InputError, match=location + message):
        read_entries(tmp_path, entries)
    (dialogue,) = read_entries(tmp_path, entries, reading=Reading(skip_invalid=True))
    assert dialogue.name == "valid"


def test_duplicate_id_is_rejected(tmp_path):
    with pytest.raises(InputError, match="repeats an earlier dialogue's id, duplicate"):
        read_entries(tmp_path, [build_frames_dialogue("duplicate")] * 2)


def test_conflicting_copies_are_rejected(tmp_path):
    write_files(tmp_path / "new", build_frames_files(2))
    write_files(tmp_path / "old", build_frames_files(3))
    with pytest.raises(InputError, match="new.*old.*differ"):
        read_frames(tmp_path)


def test_skipping_all_dialogues_raises(tmp_path):
    with pytest.raises(InputError, match=r"no valid dialogue.*\[0\].id is missing"):
        read_entries(tmp_path, [{}], reading=Reading(skip_invalid=True))

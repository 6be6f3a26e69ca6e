import shutil

import pytest
from rasa.shared.utils.io import read_yaml_file

from rasa_mtrl.corpora import Reading, read_dstc2
from rasa_mtrl.dialogue import Act
from rasa_mtrl.errors import InputError
from rasa_mtrl.export import write_project
from tests.corpora.samples import (
    DSTC2_EXCHANGES,
    Exchange,
    build_dstc2_act,
    build_dstc2_call,
    build_dstc2_files,
    get_annotations,
    write_files,
)

LABEL_FILE = "data/day/call-b/label.json"


def test_call_lists_determine_splits(tmp_path):
    reading = Reading()
    dialogues = read_dstc2(
        write_files(tmp_path, build_dstc2_files() | build_dstc2_call("unlisted")), reading=reading
    )
    assert [(dialogue.name, dialogue.split) for dialogue in dialogues] == [
        ("call-a", "train"),
        ("call-b", "train"),
        ("call-c", "dev"),
        ("call-d", "test"),
    ]
    assert reading.notes == {"calls skipped because no .flist file lists them": 1}


@pytest.mark.parametrize(
    ("actions", "expected_second_action"),
    [("slots", "impl-conf+inform_count+request_area"), ("acts", "request")],
)
def test_labels_follow_actions_option(tmp_path, actions, expected_second_action):
    turns = read_dstc2(write_files(tmp_path, build_dstc2_files()), actions=actions)[0].turns
    assert [turn.label for turn in turns[::2]] == [
        "welcomemsg",
        expected_second_action,
        "offer",
        "reqmore",
    ]
    intents = [turn.label for turn in turns[1::2]]
    assert intents == ["inform", "dontcare", "request_addr+request_phone", "no_act"]
    assert turns[2].acts[:2] == (
        Act("request", (("area", None),)),
        Act("inform", (("count", "3"),)),
    )


def test_spans_are_aligned_to_selected_text(tmp_path):
    write_files(tmp_path, build_dstc2_files())
    transcribed = read_dstc2(tmp_path)[0].turns[1]
    recognized = read_dstc2(tmp_path, text="asr")[0].turns[1]
    assert get_annotations(transcribed) == [
        ("moderately", "pricerange", "moderate"),
        ("nepali", "food", None),
    ]
    assert (recognized.text, get_annotations(recognized)) == (
        "a priced nepali face",
        [("nepali", "food", None)],
    )
    assert (
        recognized.informed
        == transcribed.informed
        == (("pricerange", "moderate"), ("food", "nepali"))
    )


def test_dont_care_fills_requested_slot(tmp_path):
    unprompted_exchange = DSTC2_EXCHANGES[1]._replace(
        system_text="Anything more?", system_acts=DSTC2_EXCHANGES[3].system_acts
    )
    reading = Reading()
    write_files(tmp_path, build_dstc2_files() | build_dstc2_call("call-b", [unprompted_exchange]))
    with_request, without_request, *_ = read_dstc2(tmp_path, reading=reading)
    assert (with_request.turns[3].informed, with_request.turns[3].spans) == (
        (("area", "dontcare"),),
        (),
    )
    assert without_request.turns[1].informed == ()
    assert reading.notes.total() == 1


@pytest.mark.parametrize(
    ("proposed_food", "user_acts", "expected_changes"),
    [
        ("thai", [("affirm",)], {"food": "thai"}),
        ("thai", [("affirm",), ("inform", ("food", "greek"))], {"food": "greek"}),
        ("thai", [("negate",)], {}),
        ("nepali", [("negate",)], {"food": None}),
        ("thai", [("deny", ("food", "nepali"))], {"food": None}),
    ],
)
def test_reply_to_explicit_confirmation_changes_the_story_slots(
    tmp_path, proposed_food, user_acts, expected_changes
):
    confirmation = Exchange(
        "Is that right?",
        [build_dstc2_act("expl-conf", ("food", proposed_food))],
        "a reply",
        [build_dstc2_act(*act) for act in user_acts],
    )
    files = build_dstc2_files() | build_dstc2_call("call-a", [DSTC2_EXCHANGES[0], confirmation])
    write_project(read_dstc2(write_files(tmp_path / "in", files)), tmp_path / "bot", name="bot")
    steps = read_yaml_file(tmp_path / "bot/data/stories.yml")["stories"][0]["steps"]
    slot_items = (item for step in steps for item in step.get("slot_was_set", ()))
    assert [item for item in slot_items if "food" in item] == [expected_changes] * len(
        expected_changes
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"turns": [{}]}', r"call-b.label.json: turns\[0\].transcription is missing"),
        ('{"turns": 3}', "call-b.label.json: turns must be a list, but is 3"),
        ('{"turns": [', "call-b.label.json is not valid JSON"),
        ('{"turns": []}', "call-b: log.json has 4 turns and label.json has 0"),
        (None, "call-b.label.json is missing"),
    ],
)
def test_invalid_call_is_reported_or_skipped(tmp_path, content, message):
    write_files(tmp_path, build_dstc2_files() | {LABEL_FILE: content or ""})
    if content is None:
        (tmp_path / LABEL_FILE).unlink()
    with pytest.raises(InputError, match=f"{message}.*--skip-invalid"):
        read_dstc2(tmp_path)
    reading = Reading(skip_invalid=True)
    assert len(read_dstc2(tmp_path, reading=reading)) == 3
    assert ["call-b" in error for error in reading.skipped] == [True]


def test_call_in_two_splits_is_rejected(tmp_path):
    write_files(tmp_path, build_dstc2_files() | {"scripts/config/dstc2_test.flist": "day/call-a\n"})
    with pytest.raises(InputError, match="call-a is also in the test split"):
        read_dstc2(tmp_path)


def test_conflicting_call_copies_are_rejected(tmp_path):
    write_files(tmp_path / "one", build_dstc2_files())
    write_files(tmp_path / "two", build_dstc2_call("call-a", DSTC2_EXCHANGES[:1]))
    with pytest.raises(InputError, match="two.*differs from.*one"):
        read_dstc2(tmp_path)


def test_official_archives_are_merged(tmp_path):
    files = build_dstc2_files()
    test_files = {
        name: files.pop(name) for name in list(files) if "call-d" in name or "test" in name
    }
    for name, archive_files in {"dstc2_traindev": files, "dstc2_test": test_files}.items():
        shutil.make_archive(
            tmp_path / "downloads" / name, "gztar", write_files(tmp_path / name, archive_files)
        )
    assert read_dstc2(tmp_path / "downloads") == read_dstc2(
        write_files(tmp_path / "whole", build_dstc2_files())
    )


def test_invalid_option_error_lists_choices(tmp_path):
    with pytest.raises(InputError, match="transcript, asr"):
        read_dstc2(tmp_path, text="audio")

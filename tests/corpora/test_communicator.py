import re

import pytest

from rasa_mtrl.corpora import Reading, read_communicator
from rasa_mtrl.dialogue import Act
from rasa_mtrl.errors import InputError
from tests.corpora.samples import (
    COMMUNICATOR_STATES,
    build_communicator_files,
    get_annotations,
    write_files,
)


def read_states(directory, states, **options):
    return read_communicator(write_files(directory, {"calls.txt": states}), **options)


def test_state_becomes_turn(tmp_path):
    system_turn, user_turn = read_states(tmp_path, COMMUNICATOR_STATES)[0].turns
    assert (system_turn.label, system_turn.text) == (
        "about_task+request_info+dest_city",
        "Where to?",
    )
    assert (user_turn.label, user_turn.text) == ("yes_answer#provide_info", "yes to port elm")
    assert user_turn.acts[1] == Act("provide_info", (("dest_city", None),))
    assert get_annotations(user_turn) == [("port elm", "dest_city", None)]


def test_split_is_independent_of_text_option(tmp_path):
    transcribed = read_states(tmp_path, COMMUNICATOR_STATES * 20, text="transcript")
    recognized = read_states(tmp_path, COMMUNICATOR_STATES * 20, text="asr")
    assert recognized[0].turns[1].text == "yes to ashton"
    assert [dialogue.split for dialogue in transcribed] == [
        dialogue.split for dialogue in recognized
    ]


@pytest.mark.parametrize(
    "states",
    [
        re.sub(r"\w+ LEVEL\n", "", COMMUNICATOR_STATES),
        re.sub(r"(DIALOGUE LEVEL\n)(StateNumber: \d\n)", r"\2\1", COMMUNICATOR_STATES),
        COMMUNICATOR_STATES.replace("StateNumber", "TurnNumber"),
        COMMUNICATOR_STATES.replace("TASK LEVEL", "Mood: [calm\n-----\n  task level"),
        COMMUNICATOR_STATES.replace("\n\n", "\n").replace("Speaker", "speaker"),
    ],
    ids=["no headings", "number first", "turn numbers", "unknown attribute", "no blank lines"],
)
def test_layout_variants_give_equal_dialogues(tmp_path, states):
    expected = read_states(tmp_path, COMMUNICATOR_STATES * 2)
    assert len(expected) == 2
    assert read_states(tmp_path, states * 2) == expected


@pytest.mark.parametrize(
    ("original", "replacement", "note"),
    [
        ("StateNumber", "Index", "read as one dialogue"),
        ("Value: [port elm]", "Value: [port,elm]", "do not pair with slots"),
        ("[continue_trip,dest_city]", "[dest_city]", "do not pair with their speech acts"),
        ("to <city>port", "to\n<city>port", "neither an attribute nor a heading"),
    ],
)
def test_ambiguous_input_is_reported(tmp_path, original, replacement, note):
    reading = Reading()
    read_states(tmp_path, COMMUNICATOR_STATES.replace(original, replacement), reading=reading)
    assert [note in reported for reported in reading.notes] == [True]


def test_system_filter_uses_only_paths_inside_source(tmp_path):
    source = write_files(tmp_path / "bbn" / "corpus", build_communicator_files())
    assert len(read_communicator(source, system="cmu")) == 10
    assert read_communicator(source, system="SRI")[0].turns[0].text == "Whither?"
    with pytest.raises(InputError, match="directory named BBN"):
        read_communicator(source, system="BBN")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<?xml version="1.0"?>\n<calls/>', "LDC2004T15"),
        ("<GC_LOG><GC_TURN/></GC_LOG>", "raw COMMUNICATOR log"),
        ("a shopping list", "contains no information states"),
    ],
)
def test_unsupported_releases_are_rejected(tmp_path, content, message):
    with pytest.raises(InputError, match=f"{message}.*information-state annotation"):
        read_states(tmp_path, content)


@pytest.mark.parametrize(
    ("original", "replacement", "message"),
    [
        ("Speaker:user", "Speaker:parrot", "Speaker must be user or system"),
        ("TransInput", "Other", "the state has no TransInput"),
        ("Act:[yes_answer,provide_info]", "Act:[yes_answer", "the brackets of SpeechAct"),
    ],
)
def test_invalid_state_is_reported_or_skipped(tmp_path, original, replacement, message):
    states = COMMUNICATOR_STATES.replace(original, replacement) + COMMUNICATOR_STATES
    with pytest.raises(InputError, match=f"calls.txt, line 13: {message}"):
        read_states(tmp_path, states)
    assert len(read_states(tmp_path, states, reading=Reading(skip_invalid=True))) == 1

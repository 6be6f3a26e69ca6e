import pytest

from rasa_mtrl.corpora import Reading, read_atis
from rasa_mtrl.errors import InputError
from tests.corpora.samples import build_atis_files, get_annotations, write_files

TRAIN_FILE = "atis-2.train.w-intent.iob"
DEV_FILE = "atis-2.dev.w-intent.iob"


def test_line_becomes_one_turn_with_spans(tmp_path):
    dialogues = read_atis(write_files(tmp_path, build_atis_files()))
    assert [dialogue.split for dialogue in dialogues] == ["train"] * 3 + ["dev"] + ["test"] * 2
    (first_turn,), _, (third_turn,), *_ = (dialogue.turns for dialogue in dialogues)
    assert first_turn.text == "wings to port elm"
    assert get_annotations(first_turn) == [("port elm", "toloc.city_name", None)]
    assert third_turn.label == "atis_flight#atis_airfare"
    assert get_annotations(third_turn) == [
        ("oakby", "city_name", None),
        ("ashton", "city_name", None),
    ]


def test_train_file_without_dev_split_is_preferred(tmp_path):
    files = build_atis_files()
    expected = read_atis(write_files(tmp_path, files))
    extra_files = {
        "atis.train.w-intent.iob": files[TRAIN_FILE] + files[DEV_FILE],
        "atis.test.iob": "BOS EOS\tO O",
    }
    reading = Reading()
    assert read_atis(write_files(tmp_path, extra_files), reading=reading) == expected
    assert set(reading.notes) == {f"ignored files named {name}" for name in extra_files}


def test_conflicting_split_files_are_rejected(tmp_path):
    write_files(
        tmp_path,
        {
            "a.train.iob": build_atis_files()[TRAIN_FILE],
            "b.train.iob": build_atis_files()[DEV_FILE],
        },
    )
    with pytest.raises(InputError, match="different files for the train split"):
        read_atis(tmp_path)


def test_train_overlap_is_reported(tmp_path):
    reading = Reading()
    read_atis(
        write_files(tmp_path, build_atis_files() | {DEV_FILE: build_atis_files()[TRAIN_FILE]}),
        reading=reading,
    )
    assert reading.notes == {"dev utterances that also occur in the train split": 3}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wings\tO atis_flight", "expected BOS"),
        ("BOS two words EOS\tO O atis_flight", "4 words, counting BOS and EOS, but 3 tags"),
        ("BOS oakby EOS\tO city atis_flight", "the tag of 'oakby' is 'city'"),
        ("BOS wings EOS\tO O O", "the last tag is O, not an intent"),
    ],
)
def test_invalid_line_is_reported_or_skipped(tmp_path, line, message):
    file = (
        write_files(tmp_path, {"custom.txt": build_atis_files()[TRAIN_FILE] + line}) / "custom.txt"
    )
    with pytest.raises(InputError, match=f"custom.txt, line 4: {message}"):
        read_atis(file)
    dialogues = read_atis(file, reading=Reading(skip_invalid=True))
    assert [dialogue.split for dialogue in dialogues] == ["train"] * 3

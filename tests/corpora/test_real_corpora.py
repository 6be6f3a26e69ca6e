"""The readers match independently computed counts, and Rasa accepts the converted projects."""

import json
import os
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from rasa_mtrl.cli import main
from rasa_mtrl.corpora import read_atis, read_dstc2, read_frames
from tests.corpora.samples import SAMPLE_BUILDERS, write_files


@pytest.fixture
def find_real_corpus(request):
    """Return a function that locates a corpus by name, or skips the test if it is unavailable."""

    def find_corpus(corpus):
        if corpus != "frames":
            name = {"dstc2": "dstc2-slim.tar.gz", "atis": "atis"}[corpus]
            return request.getfixturevalue("real_data") / "corpora" / name
        if not os.environ.get("RASA_MTRL_FRAMES"):
            pytest.skip("set RASA_MTRL_FRAMES to frames.json or its archive (docs/corpora.md)")
        return Path(os.environ["RASA_MTRL_FRAMES"])

    return find_corpus


def count_by_split(dialogues):
    return Counter(dialogue.split for dialogue in dialogues)


def get_turns(dialogues, speaker):
    return [turn for dialogue in dialogues for turn in dialogue.turns if turn.speaker == speaker]


def test_dstc2_counts_match_reference(find_real_corpus):
    dialogues = read_dstc2(find_real_corpus("dstc2"), actions="acts")
    system_turns = get_turns(dialogues, "system")
    user_turns = get_turns(dialogues, "user")
    assert count_by_split(dialogues) == {"train": 1612, "dev": 506, "test": 1117}
    assert Counter(turn.label for turn in system_turns) == {
        "offer": 11897,
        "request": 4715,
        "welcomemsg": 3235,
        "canthelp": 2802,
        "expl-conf": 1703,
        "repeat": 538,
        "reqmore": 339,
        "select": 173,
        "confirm-domain": 99,
    }
    assert len({turn.text for turn in system_turns}) == 2180
    assert (len(user_turns), sum(turn.label == "no_act" for turn in user_turns)) == (25501, 1895)


@pytest.mark.slow
def test_dstc2_slots_equal_the_goal_labels(find_real_corpus):
    path = find_real_corpus("dstc2")
    with tarfile.open(path) as archive:
        labels_by_call = {
            Path(member.name).parent.name: json.load(archive.extractfile(member))["turns"]
            for member in archive
            if member.name.endswith("label.json")
        }
    for dialogue in read_dstc2(path):
        slots = {}
        for turn, label in zip(dialogue.turns[1::2], labels_by_call[dialogue.name], strict=True):
            slots = turn.apply_slot_changes(slots)
            assert slots == label["goal-labels"], dialogue.name


def test_unabridged_dstc2_logs_are_read(real_data):
    assert len(read_dstc2(real_data / "corpora" / "dstc2-sample.tar.gz", text="asr")) == 40


def test_frames_counts_match_reference(find_real_corpus):
    dialogues = read_frames(find_real_corpus("frames"))
    system_turns = get_turns(dialogues, "system")
    user_turns = get_turns(dialogues, "user")
    assert count_by_split(dialogues) == {"train": 1097, "dev": 136, "test": 136}
    assert (len(user_turns), len({turn.label for turn in user_turns})) == (10407, 161)
    assert (len(system_turns), len({turn.label for turn in system_turns})) == (9579, 307)
    assert sum(turn.label == "no_act" for turn in user_turns + system_turns) == 138


def test_atis_counts_match_reference(find_real_corpus):
    assert count_by_split(read_atis(find_real_corpus("atis"))) == {
        "train": 4478,
        "dev": 500,
        "test": 893,
    }


@pytest.mark.slow
@pytest.mark.parametrize("corpus", SAMPLE_BUILDERS)
def test_rasa_validates_trains_and_tests_converted_project(tmp_path, find_real_corpus, corpus):
    is_synthetic = corpus == "communicator"
    source = (
        write_files(tmp_path / "in", SAMPLE_BUILDERS[corpus]())
        if is_synthetic
        else find_real_corpus(corpus)
    )
    project = tmp_path / "bot"
    assert main(["convert", corpus, str(source), "--out", str(project)]) == 0

    outputs_by_command = {
        "data validate": ".",
        "train": "models",
        "test nlu --no-plot --nlu tests": "results/MTRLClassifier_report.json",
    }
    if corpus != "atis":
        core_command = "test core --no-plot --max-stories 50 --stories tests"
        outputs_by_command[core_command] = "results/story_report.json"
    for command, output_path in outputs_by_command.items():
        arguments = [sys.executable, "-m", "rasa", *command.split()]
        result = subprocess.run(arguments, cwd=project, capture_output=True, text=True)
        assert result.returncode == 0 and (project / output_path).exists(), result.stderr

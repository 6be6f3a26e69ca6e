"""Whole projects load and validate identically with and without the performance patches."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from rasa.cli.utils import validate_files
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils import io

from rasa_mtrl.components.importer import FastImporter
from rasa_mtrl.components.rasa_patches.file_readers import is_valid_on_fast_path

FAST_IMPORTER = {"name": "rasa_mtrl.FastImporter"}


@pytest.fixture
def bot_directory(tmp_path):
    return shutil.copytree(Path(__file__).parent / "bot", tmp_path / "bot")


def load_importer(directory, *importer_configs):
    config = {"importers": [dict(importer_config) for importer_config in importer_configs]}
    return TrainingDataImporter.load_from_dict(
        config,
        str(directory / "config.yml"),
        str(directory / "domain.yml"),
        [str(directory / "data")],
    )


def read_project(importer):
    """Return the data of `importer` without timestamps and random checkpoint names."""
    nlu_data = importer.get_nlu_data()
    steps = [
        (
            re.sub(r"GENR_OR_\w+", "", f"{step.start_checkpoints} {step.end_checkpoints}"),
            step.block_name,
            [{**event.as_dict(), "timestamp": None} for event in step.events],
        )
        for step in importer.get_stories().story_steps
    ]
    return {
        "config": importer.get_config(),
        "domain": importer.get_domain().as_yaml(),
        "steps": steps,
        "examples": [message.data for message in nlu_data.training_examples],
        "nlu": nlu_data.fingerprint(),
    }


def read_and_validate_project(directory, max_history=None):
    importer = load_importer(directory)
    data = read_project(importer)
    validate_files(False, max_history, importer)
    return data


@pytest.mark.parametrize("max_history", [None, 1])
def test_data_and_validation_match_rasa(bot_directory, max_history, assert_matches_rasa):
    outcome = assert_matches_rasa(read_and_validate_project, bot_directory, max_history)
    assert outcome["result"]["steps"]
    assert "Story structure conflict after intent 'greet'" in str(outcome["log"])


# The file, the bytes to replace, their replacement, and the name of the expected error.
EDITS = {
    "CRLF": ("data/stories.yml", b"\n", b"\r\n", None),
    "BOM": ("data/nlu.yml", b"version", b"\xef\xbb\xbfversion", None),
    "anchor": ("domain.yml", b"values: [", b"values: &sizes [", None),
    "variable": ("data/stories.yml", b"{author: Ada}", b"${MTRL_NAME}", None),
    "old version": ("data/stories.yml", b'"3.1"', b'"2.0"', None),
    "unknown intent": ("data/stories.yml", b"intent: thanks", b"intent: bye", None),
    "Latin-1": ("data/nlu.yml", "é".encode(), b"\xe9", "FileIOException"),
    "misspelled key": ("data/stories.yml", b"- action:", b"- acton:", "YamlValidationException"),
    "duplicate key": ("domain.yml", b"forms:", b"slots:", "YamlSyntaxException"),
    "bad indent": ("data/nlu.yml", b"- intent: order", b" - intent: order", "YamlSyntaxException"),
    "bad annotation": (
        "data/nlu.yml",
        b'"entity": "city"',
        b'"entity": 1',
        "SchemaValidationError",
    ),
    "unknown action": ("data/stories.yml", b"action_brew", b"action_pour", "SystemExit"),
}


@pytest.mark.parametrize("edit_name", EDITS)
def test_edited_project_matches_rasa(bot_directory, edit_name, assert_matches_rasa, monkeypatch):
    monkeypatch.setenv("MTRL_NAME", "Ada")
    file_name, old_bytes, new_bytes, expected_error = EDITS[edit_name]
    path = bot_directory / file_name
    content = path.read_bytes()
    assert old_bytes in content
    path.write_bytes(content.replace(old_bytes, new_bytes))
    outcome = assert_matches_rasa(read_and_validate_project, bot_directory)
    actual_error = outcome["error"][0].__name__ if "error" in outcome else None
    assert actual_error == expected_error


def test_configuring_the_importer_installs_the_patches(bot_directory, unpatched_rasa):
    expected = read_project(load_importer(bot_directory))
    is_valid_on_fast_path.cache_clear()
    assert read_project(load_importer(bot_directory, FAST_IMPORTER)) == expected
    assert is_valid_on_fast_path.cache_info().misses == 4


def test_modified_file_is_parsed_again(bot_directory):
    domain_path = bot_directory / "domain.yml"
    importer = FastImporter(domain_path=str(domain_path))
    assert "thanks" in importer.get_domain().intents
    domain_path.write_text(io.read_file(domain_path).replace("thanks", "cheers"))
    assert "cheers" in importer.get_domain().intents


@pytest.mark.slow
@pytest.mark.parametrize(
    "bot_name", ["financial", "helpdesk", "pt_boilerplate", "sara", "ted_multiwoz"]
)
def test_public_bot_data_and_validation_match_rasa(bot_name, real_data, assert_matches_rasa):
    directory = real_data / "bots" / bot_name
    assert assert_matches_rasa(lambda: read_project(load_importer(directory)))["result"]["steps"]
    assert_matches_rasa(lambda: validate_files(False, None, load_importer(directory)))


@pytest.mark.slow
def test_adding_the_importer_does_not_require_retraining(bot_directory):
    def run_training(*flags):
        command = [sys.executable, "-m", "rasa", "train", *flags]
        return subprocess.run(
            command, cwd=bot_directory, capture_output=True, text=True, check=True
        ).stdout

    # Drop the stories with an `or`, whose checkpoints get random names, and with an end-to-end
    # `user:` step, which needs a pipeline.
    stories_path = bot_directory / "data/stories.yml"
    io.write_yaml({"stories": io.read_yaml_file(stories_path)["stories"][::2]}, stories_path)
    run_training()
    config_path = bot_directory / "config.yml"
    io.write_yaml(io.read_yaml_file(config_path) | {"importers": [FAST_IMPORTER]}, config_path)
    assert "No training of components required" in run_training("--dry-run")

"""The `rasa-mtrl migrate` command on config files."""

import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
from rasa.shared.utils.io import read_yaml_file

from rasa_mtrl.cli import main
from rasa_mtrl.components.option_validation import parse_options
from rasa_mtrl.components.options import ClassifierOptions, PolicyOptions
from tests.bots import run_command

ORIGINAL_TEXT = """\
# Our bot.
language: de   # for now
pipeline:
  # Words first.
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer   # spelling
    analyzer: "char_wb"
  - name: DIETClassifier  # the slow one
    epochs: 300
    constrain_similarites: true
    ranking_length: 3  # for buttons
  - name: DucklingEntityExtractor
    url: ${DUCKLING}/#top

  - name: ResponseSelector
policies:
- max_history: 5
  name: TEDPolicy
  priority: 2
# Rules last.
- {name: RulePolicy}
"""
MIGRATED_TEXT = """\
# Our bot.
language: de   # for now
pipeline:
  # Words first.
  - name: WhitespaceTokenizer
  # spelling
  # the slow one
  - name: rasa_mtrl.MTRLClassifier
    ranking_length: 3  # for buttons
  - name: DucklingEntityExtractor
    url: ${DUCKLING}/#top

policies:
- name: rasa_mtrl.MTRLPolicy
  priority: 2
# Rules last.
- {name: RulePolicy}

importers:
- name: rasa_mtrl.FastImporter
"""


@pytest.fixture
def config_path(tmp_path):
    path = tmp_path / "config.yml"
    path.write_text(ORIGINAL_TEXT)
    return path


def count_files(directory):
    return len(list(directory.iterdir()))


def test_config_is_rewritten_and_existing_backups_are_kept(config_path, capsys):
    config_path.with_suffix(".yml.bak").write_text("existing backup")
    assert main(["migrate", str(config_path.parent)]) == 0
    output = capsys.readouterr().out
    assert config_path.read_text() == MIGRATED_TEXT
    assert config_path.with_suffix(".yml.bak1").read_text() == ORIGINAL_TEXT
    assert config_path.with_suffix(".yml.bak").read_text() == "existing backup"
    assert "-- max_history: 5" in output
    assert "epochs, constrain_similarites" in output
    assert "--encoder adds the pretrained multilingual sentence encoder" in output


def test_dry_run_and_second_run_change_nothing(config_path, capsys):
    assert main(["migrate", str(config_path), "--dry-run"]) == 0
    assert "+- name: rasa_mtrl.MTRLPolicy" in capsys.readouterr().out
    assert config_path.read_text() == ORIGINAL_TEXT
    assert count_files(config_path.parent) == 1

    main(["migrate", str(config_path)])
    main(["migrate", str(config_path)])
    assert config_path.read_text() == MIGRATED_TEXT
    assert count_files(config_path.parent) == 2

    main(["migrate", str(config_path), "--encoder"])
    expected = MIGRATED_TEXT.replace("buttons\n", "buttons\n    encoder: multilingual\n")
    assert config_path.read_text() == expected


def test_crlf_line_endings_are_preserved(config_path):
    config_path.write_bytes(ORIGINAL_TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    main(["migrate", str(config_path)])
    assert config_path.read_bytes() == MIGRATED_TEXT.replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("pipeline:\n- name: a\n b", "line 3"),
        ("pipeline: supervised_embeddings", "`pipeline` must list components"),
        ("recipe: graph.v1", "default.v1 recipe"),
        (None, "does not exist"),
    ],
)
def test_invalid_config_is_reported_and_no_file_is_written(tmp_path, capsys, text, expected_error):
    if text:
        (tmp_path / "config.yml").write_text(text)
    file_count = count_files(tmp_path)
    assert main(["migrate", str(tmp_path)]) == 1
    assert expected_error in capsys.readouterr().err
    assert count_files(tmp_path) == file_count


def test_options_from_environment_variables_are_kept_and_valid(config_path, monkeypatch):
    config_path.write_text(
        "pipeline:\n- name: DIETClassifier\n  entity_recognition: ${TAGS}\n  epochs: ${EPOCHS}\n"
        "  split_entities_by_comma:\n    address: ${TAGS}\n"
        "policies:\n- name: TEDPolicy\n  priority: ${PRIO}\n  random_seed: ${PRIO}\n"
    )
    main(["migrate", str(config_path)])
    monkeypatch.setenv("PRIO", "4")
    monkeypatch.setenv("TAGS", "False")
    config = read_yaml_file(config_path)
    options = parse_options(PolicyOptions, config["policies"][0])
    assert (options.priority, options.random_seed) == (4, 4)
    options = parse_options(ClassifierOptions, config["pipeline"][0])
    assert options.entity_recognition is False
    assert options.split_entities_by_comma == {"address": False}


def test_config_and_backup_keep_the_owner_and_mode(config_path):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file to another user")
    os.chown(config_path, 1234, 5678)
    config_path.chmod(0o600)
    main(["migrate", str(config_path)])
    statuses = [path.stat() for path in config_path.parent.iterdir()]
    actual = [(status.st_uid, status.st_gid, status.st_mode & 0o777) for status in statuses]
    assert actual == [(1234, 5678, 0o600)] * 2


def test_non_ascii_config_is_migrated_in_an_ascii_locale(config_path):
    config_path.write_bytes(ORIGINAL_TEXT.replace("slow", "trübe").encode())
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = run_command("rasa-mtrl", "migrate", config_path, cwd=config_path.parent, **locale)
    assert r"tr\xfcbe" in output
    assert config_path.read_bytes() == MIGRATED_TEXT.replace("slow", "trübe").encode()


def test_migrate_imports_neither_rasa_nor_tensorflow(config_path):
    script = (
        f"import sys, rasa_mtrl.cli; rasa_mtrl.cli.main(['migrate', {str(config_path)!r}]); "
        "sys.exit(bool({'rasa', 'tensorflow'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_migrated_rasa_init_project_trains_and_passes_its_tests(tmp_path):
    initial_project = Path(str(files("rasa.cli") / "initial_project"))
    project = shutil.copytree(initial_project, tmp_path / "bot")
    run_command("rasa-mtrl", "migrate", project, cwd=tmp_path)
    assert "No configuration" not in (project / "config.yml").read_text()
    log = run_command("rasa", "train", cwd=project)
    assert "MTRLIntentPolicy" in log
    assert "TEDPolicy" not in log
    assert "UserWarning" not in log
    run_command(
        "rasa", "test", "core", "--stories", "tests", "--fail-on-prediction-errors", cwd=project
    )

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rasa_mtrl.cli import main
from tests.corpora.samples import (
    SAMPLE_BUILDERS,
    build_atis_files,
    build_dstc2_files,
    read_files,
    write_files,
)


@pytest.fixture
def convert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_convert(corpus, files, *options, output_directory="bot"):
        source = write_files(Path(corpus), files)
        return main(["convert", corpus, str(source), "--out", output_directory, *options])

    return run_convert


def test_summary_counts_values_with_and_without_spans(convert, capsys):
    assert convert("dstc2", build_dstc2_files()) == 0
    table = re.sub(" +", " ", capsys.readouterr().out).splitlines()
    assert "dialogues 2 1 1 4" in table
    assert "values annotated as entities 4 2 2 8" in table
    assert "values without a text span 2 1 1 4" in table


def test_options_are_passed_to_reader(convert):
    convert("dstc2", build_dstc2_files(), "--text", "asr", "--actions", "acts")
    stories = Path("bot/data/stories.yml").read_text(encoding="utf-8")
    assert "number and sweet" in stories and "action: utter_request\n" in stories


def test_invalid_call_aborts_unless_skip_invalid(convert, capsys):
    files = build_dstc2_files() | {"data/day/call-b/log.json": "[]"}
    assert convert("dstc2", files) == 1
    assert "call-b" in capsys.readouterr().err and not Path("bot").exists()
    assert convert("dstc2", files, "--skip-invalid") == 0
    assert re.search("Skipped: .*call-b.log.json", capsys.readouterr().err)


def test_files_are_replaced_only_with_force(convert, capsys):
    convert("dstc2", build_dstc2_files())
    user_files = {"models/old.tar.gz": b"weights", "data/rules.yml": b"rules: []"}
    files_before = read_files(write_files(Path("bot"), user_files))
    assert convert("atis", build_atis_files()) == 1
    assert "--force" in capsys.readouterr().err and read_files(Path("bot")) == files_before
    assert (
        convert("atis", build_atis_files(), "--force")
        == convert("atis", build_atis_files(), output_directory="fresh")
        == 0
    )
    assert read_files(Path("bot")) == read_files(Path("fresh")) | user_files


def test_write_failure_rolls_back_directory(convert):
    write_files(Path("bot"), {"domain.yml": "original", "tests": "a file instead of a directory"})
    files_before = read_files(Path("bot"))
    assert convert("dstc2", build_dstc2_files(), "--force") == 1
    assert read_files(Path("bot")) == files_before
    assert {path.name for path in Path("bot").iterdir()} == set(files_before)


def test_full_disk_leaves_no_files(convert, monkeypatch):
    def raise_disk_full(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_text", raise_disk_full)
    assert convert("dstc2", build_dstc2_files()) == 1
    assert list(Path().iterdir()) == [Path("dstc2")]


@pytest.mark.parametrize("corpus", SAMPLE_BUILDERS)
def test_output_is_deterministic_and_rasa_is_not_imported(tmp_path, corpus):
    script = "import sys, rasa_mtrl.cli; sys.exit(rasa_mtrl.cli.main() or 'rasa' in sys.modules)"
    source = write_files(tmp_path / "in", SAMPLE_BUILDERS[corpus]())
    for hash_seed in "12":
        command = [
            sys.executable,
            "-c",
            script,
            "convert",
            corpus,
            source,
            "--out",
            tmp_path / hash_seed,
        ]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True)
    assert read_files(tmp_path / "1") == read_files(tmp_path / "2") != {}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_bar_is_shown_only_in_terminal(convert, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    convert("dstc2", build_dstc2_files())
    assert ("0/4" in capsys.readouterr().err) == is_terminal

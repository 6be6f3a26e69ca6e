"""A corrupted corpus is either converted or rejected with an InputError."""

import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from rasa_mtrl.corpora import Reading
from rasa_mtrl.errors import InputError
from rasa_mtrl.export import format_summary, write_project
from tests.corpora.samples import SAMPLE_BUILDERS, build_frames_files, read_corpus, write_files

ITERATION_COUNT = 200
EDGE_CASE_VALUES = [
    None,
    True,
    -1,
    1e400,
    2.5,
    "",
    " ",
    "\ud800",
    "[",
    "slot",
    [],
    [[]],
    [1, 2],
    {},
]
EDGE_CASE_BYTES = [
    b"",
    b"\n",
    b"\t",
    b" ",
    b"[",
    b"]",
    b",",
    b":",
    b'"',
    b"\xff",
    b"\0",
    b"EOS",
    b"9",
]


def corrupt_bytes(content, rng):
    start = rng.randrange(len(content))
    end = start + rng.choice([0, 1, 1, 5, 40, len(content)])
    return content[:start] + rng.choice([*EDGE_CASE_BYTES, content[start:end] * 2]) + content[end:]


def iter_json_entries(node):
    """Yield (container, key) for every value under `node`."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from iter_json_entries(node[key])


def corrupt_json(content, rng):
    root = json.loads(content)
    node, key = rng.choice(list(iter_json_entries(root)))
    if rng.random() < 0.3:
        del node[key]
    else:
        node[key] = rng.choice(EDGE_CASE_VALUES)
    return json.dumps(root).encode()


def run_conversion(corpus, source, output_directory, rng):
    """Convert `source` with random options, and return "converted" or "rejected"."""
    reading = Reading(skip_invalid=rng.random() < 0.3)
    use_asr = corpus in ("dstc2", "communicator") and rng.random() < 0.5
    options = {"text": "asr"} if use_asr else {}
    try:
        dialogues = read_corpus(corpus, source, reading=reading, **options)
        write_project(dialogues, output_directory, name=corpus, force=True)
    except InputError:
        return "rejected"
    format_summary(dialogues)
    return "converted"


@pytest.mark.parametrize("corpus", SAMPLE_BUILDERS)
def test_corrupted_files_raise_only_input_error(tmp_path, corpus):
    rng = random.Random(corpus)
    outcomes = Counter()
    files = build_frames_files(2) if corpus == "frames" else SAMPLE_BUILDERS[corpus]()
    for _ in range(ITERATION_COUNT):
        name = rng.choice(list(files))
        is_structural = name.endswith(".json") and rng.random() < 0.7
        corrupt = corrupt_json if is_structural else corrupt_bytes
        corrupted = corrupt(files[name].encode(), rng)
        source = write_files(tmp_path / "in", files | {name: corrupted})
        outcomes[run_conversion(corpus, source, tmp_path / "out", rng)] += 1
    assert outcomes["rejected"] and outcomes["converted"]


@pytest.mark.parametrize("archive_format", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_corrupted_archives_raise_only_input_error(tmp_path, archive_format):
    rng = random.Random(archive_format)
    outcomes = Counter()
    archive = Path(
        shutil.make_archive(
            tmp_path / "x", archive_format, write_files(tmp_path / "in", build_frames_files(2))
        )
    )
    content = archive.read_bytes()
    for _ in range(ITERATION_COUNT):
        archive.write_bytes(corrupt_bytes(content, rng))
        outcomes[run_conversion("frames", archive, tmp_path / "out", rng)] += 1
    assert outcomes["rejected"]

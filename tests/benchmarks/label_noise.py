"""Measure how many randomly flipped intent labels `rasa-mtrl audit` detects."""

import json
import random
import re
import shutil
import tempfile
from pathlib import Path

from tests.bots import run_command

FLIP_FRACTION = 0.03
MIN_FLIP_COUNT = 50
FLIPPED_EXAMPLES_FILE = "data/flipped.yml"
NLU_BLOCK_HEADER = re.compile(r"\s*- (?P<type>intent|synonym|regex|lookup): (?P<name>\S+)")


def count_detected_flips(bot_directory, audit_flags):
    """Return (detected count, flipped count), summed over trials until MIN_FLIP_COUNT is reached.

    In a trial with n flips, a flip is detected if it is among the audit's top 2n examples.
    """
    detected_count = flipped_count = 0
    while flipped_count < MIN_FLIP_COUNT:
        with tempfile.TemporaryDirectory() as temp_directory:
            bot_copy = Path(temp_directory, "bot")
            shutil.copytree(bot_directory, bot_copy, copy_function=shutil.copyfile)
            (bot_copy / "config.yml").write_text("pipeline: []\npolicies: []")
            trial_flip_count = flip_labels(bot_copy, FLIP_FRACTION, random.Random(flipped_count))
            run_command("rasa-mtrl", "audit", ".", "--out", "out", *audit_flags, cwd=bot_copy)
            findings = json.loads((bot_copy / "out/audit.json").read_bytes())["findings"]
        top_files = _list_mislabelled_example_files(findings)[: 2 * trial_flip_count]
        detected_count += top_files.count(FLIPPED_EXAMPLES_FILE)
        flipped_count += trial_flip_count
    return detected_count, flipped_count


def flip_labels(bot_directory, fraction, rng):
    """Move `fraction` of the examples to FLIPPED_EXAMPLES_FILE with wrong intents.

    Return the number of examples that were moved.
    """
    lines_by_path = {
        path: path.read_text().split("\n")
        for path in sorted((bot_directory / "data").rglob("*.yml"))
        if "\nnlu:" in path.read_text()
    }
    examples = [
        (path, line_index, intent)
        for path, lines in lines_by_path.items()
        for line_index, intent in _iter_example_lines(lines)
    ]
    intents = {intent for _, _, intent in examples}
    flipped_examples = rng.sample(examples, round(fraction * len(examples)))
    flipped_lines = ["nlu:"]
    for path, line_index, intent in flipped_examples:
        wrong_intent = rng.choice(sorted(intents - {intent}))
        example_line = lines_by_path[path][line_index].strip()
        flipped_lines += [f"- intent: {wrong_intent}", "  examples: |", f"    {example_line}"]
        lines_by_path[path][line_index] = None
    for path, lines in lines_by_path.items():
        path.write_text("\n".join(line for line in lines if line is not None))
    (bot_directory / FLIPPED_EXAMPLES_FILE).write_text("\n".join(flipped_lines))
    return len(flipped_examples)


def _iter_example_lines(lines):
    """Yield (line index, intent) for each intent example in the lines of an NLU file."""
    intent = None
    for line_index, line in enumerate(lines):
        if header := NLU_BLOCK_HEADER.match(line):
            intent = header["name"] if header["type"] == "intent" else None
        elif intent and line.lstrip().startswith("- "):
            yield line_index, intent


def _list_mislabelled_example_files(findings):
    """Return the file of each example that is reported as mislabelled, in the audit's order."""
    files = []
    for finding in findings:
        if finding["kind"] == "mislabelled":
            # The low-severity examples are grouped into one finding, as its evidence.
            locations = finding["evidence"] if finding["severity"] == "low" else [finding]
            files += [location["file"] for location in locations]
    return files

"""`audit` and `compare` on a bot that ignores a corrected day unless repair is on."""

import json
import re

import pytest

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, run_command
from tests.tools.simulation.booking_bot import write_booking_bot

pytestmark = pytest.mark.slow

WRONG_DAY_PATTERN = r'action_book ran with day = "(\w+)", but the user said "(?!\1)\w+"'


def audit_booking_bot(directory, *, repair):
    pipeline = [TOKENIZER, CLASSIFIER]
    policies = [{"name": "RulePolicy"}, POLICY | {"repair": repair}]
    write_booking_bot(directory, pipeline=pipeline, policies=policies)
    output = run_command("rasa-mtrl", "audit", ".", "--no-encoder", cwd=directory)
    return output, json.loads((directory / "results/audit/audit.json").read_bytes())


def test_audit_shows_the_booking_of_the_wrong_day_without_repair(tmp_path):
    output, report = audit_booking_bot(tmp_path, repair=False)
    title = "The bot acts on a wrong value of day after a correction"
    (finding,) = (finding for finding in report["findings"] if finding["title"] == title)
    assert finding["kind"] == "wrong_value"
    assert "day:" in (tmp_path / finding["file"]).read_text().split("\n")[finding["line"] - 1]
    assert re.search(WRONG_DAY_PATTERN, output)
    counts = report["counts"]
    assert f"Conversations in words: {counts['pursued']}, of which {counts['succeeded']}" in output


def test_audit_shows_no_booking_of_the_wrong_day_with_repair(tmp_path):
    output, report = audit_booking_bot(tmp_path, repair=True)
    assert report["counts"]["succeeded"] > 0.8 * report["counts"]["pursued"]
    assert not re.search(WRONG_DAY_PATTERN, output)
    # A held-out city that the classifier misses is a `wrong_value` of medium severity.
    findings = {(finding["kind"], finding["severity"]) for finding in report["findings"]}
    assert ("wrong_value", "high") not in findings
    assert "unwanted_action" not in {kind for kind, _ in findings}


def test_compare_leads_with_success_and_shows_the_wrong_day_without_repair(tmp_path):
    policies = [{"name": "RulePolicy"}, POLICY | {"repair": False}]
    write_booking_bot(tmp_path / "bot", pipeline=[TOKENIZER, CLASSIFIER], policies=policies)
    flags = ["--out", "out", "--folds", "1", "--no-encoder", "--ours-only"]
    output = " ".join(run_command("rasa-mtrl", "compare", "bot", *flags, cwd=tmp_path).split())
    results = json.loads((tmp_path / "out/results.json").read_bytes())
    success_rate = results["ours"]["conversation_success"]
    assert 0 < success_rate < 1
    assert f"{success_rate:.1%} succeed" in results["verdict"]["reasons"][0]
    assert re.search(f"Failed conversations .*{WRONG_DAY_PATTERN}", output)

import json
import random

import pytest
from rasa.shared.utils.io import read_yaml_file

from rasa_mtrl.cli import main
from rasa_mtrl.tools.evaluation.fallback_threshold import (
    MIN_THRESHOLD_SAMPLES,
    ScoredPrediction,
    describe_rejections,
    suggest_fallback_threshold,
)
from rasa_mtrl.tools.evaluation.intent_cross_validation import TOO_FEW_EXAMPLES_NOTE
from tests.bots import CLASSIFIER, TOKENIZER, write_bot

CORRECT = ScoredPrediction(0.95, is_correct=True)
ERROR = ScoredPrediction(0.42, is_correct=False)
OUT_OF_SCOPE = ScoredPrediction(0.42, is_correct=False, is_in_scope=False)
INTENT_WORDS = {
    "order": "order buy roses tulips bunch deliver",
    "hours": "open close hours sunday today when",
    "price": "price cost much cheap pay euro",
}


@pytest.mark.parametrize(
    ("predictions", "current_threshold", "expected_threshold"),
    [
        ([CORRECT] * 97 + [ERROR] * 3, 0.3, 0.45),
        ([CORRECT] * 98 + [ERROR] * 2, 0.3, None),
        ([CORRECT] * 97 + [ERROR] * 3, 0.4, None),
        ([CORRECT] * 100, 0.99, 0.3),
        ([CORRECT] * 96 + [ERROR] * 3, 0.3, None),
        ([CORRECT] * 24 + [OUT_OF_SCOPE] * 80, 0.3, None),
        ([], 0.3, None),
    ],
    ids=["raised", "small_gain", "small_change", "lowered", "few", "few_in_scope", "empty"],
)
def test_threshold_is_suggested_only_with_enough_evidence(
    predictions, current_threshold, expected_threshold
):
    assert suggest_fallback_threshold(predictions, current_threshold) == expected_threshold


def test_description_counts_rejected_errors_and_correct_predictions():
    description = describe_rejections([CORRECT, CORRECT, ERROR, OUT_OF_SCOPE, ERROR], 0.5)
    assert "rejects 3 of 3 errors" in description
    assert "0 of 2 correct" in description


def run_audit_and_compare(directory, example_count):
    """Return audit.json and results.json for a bot whose threshold rejects nearly everything."""
    rng = random.Random(0)
    nlu = {intent: set() for intent in INTENT_WORDS}
    for intent, texts in nlu.items():
        while len(texts) < example_count // len(nlu):
            texts.add(" ".join(rng.sample(INTENT_WORDS[intent].split(), 3)))
    pipeline = [TOKENIZER, CLASSIFIER, {"name": "FallbackClassifier", "threshold": 0.9999}]
    nlu = {intent: sorted(texts) for intent, texts in nlu.items()}
    bot_directory = write_bot(directory / "bot", nlu=nlu, pipeline=pipeline, policies=[])
    arguments = [str(bot_directory), "--out", str(directory / "out"), "--no-encoder"]
    assert main(["audit", *arguments]) == 0
    assert main(["compare", *arguments, "--ours-only", "--folds", "1", "--seed", "7"]) == 0
    return [
        json.loads((directory / "out" / file_name).read_bytes())
        for file_name in ("audit.json", "results.json")
    ]


@pytest.mark.slow
def test_audit_and_compare_suggest_the_same_threshold_from_the_same_evidence(tmp_path):
    audit, comparison = run_audit_and_compare(tmp_path, MIN_THRESHOLD_SAMPLES + 20)
    (finding,) = (finding for finding in audit["findings"] if finding["kind"] == "threshold")
    threshold = comparison["thresholds"]["intent"]
    assert f"`threshold: {threshold:g}`" in finding["fix"]
    assert [evidence["text"] for evidence in finding["evidence"]] == comparison["threshold_notes"]
    assert (
        "Classifier" in (tmp_path / "bot/config.yml").read_text().split("\n")[finding["line"] - 1]
    )
    assert read_yaml_file(tmp_path / "out/config.yml")["pipeline"][-1]["threshold"] == threshold


@pytest.mark.slow
def test_neither_tool_suggests_a_threshold_for_a_small_bot(tmp_path):
    audit, comparison = run_audit_and_compare(tmp_path, 60)
    assert "threshold" not in {finding["kind"] for finding in audit["findings"]}
    assert comparison["thresholds"] == {}
    assert TOO_FEW_EXAMPLES_NOTE in audit["notes"]
    assert comparison["threshold_notes"] == [TOO_FEW_EXAMPLES_NOTE]

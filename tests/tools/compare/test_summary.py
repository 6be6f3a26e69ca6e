import numpy as np
import pytest
from sklearn.metrics import f1_score

from rasa_mtrl.tools.compare.metrics import QUALITY_METRICS
from rasa_mtrl.tools.compare.summary import summarize_experiment
from tests.tools.compare.samples import create_result
from tests.tools.evaluation.calibration import compute_calibration_error


@pytest.mark.parametrize(
    ("current_threshold", "story_count", "expected_threshold"),
    [(0.95, 400, 0.3), (0.5, 400, None), (0.95, 12, None)],
    ids=["too_high", "adequate", "too_few_actions"],
)
def test_action_threshold_is_suggested_only_if_enough_predictions_improve(
    current_threshold, story_count, expected_threshold
):
    result = create_result(thresholds={"action": current_threshold}, story_count=story_count)
    assert summarize_experiment(result)["action_fallback_threshold"] == expected_threshold


def test_scores_match_the_reference_implementations():
    rng = np.random.default_rng(0)
    result = create_result()
    examples = result["examples"]
    for example in examples:
        expected, predicted = rng.choice(list("abc"), 2, p=[0.7, 0.2, 0.1]).tolist()
        example |= {"expected": expected, "predicted": predicted, "confidence": rng.random()}
    macro_f1 = f1_score(
        [example["expected"] for example in examples],
        [example["predicted"] for example in examples],
        average="macro",
    )
    calibration_error = compute_calibration_error(
        [example["confidence"] for example in examples],
        [example["expected"] == example["predicted"] for example in examples],
    )

    summary = summarize_experiment(result)
    assert summary["intent_macro_f1"] == pytest.approx(macro_f1)
    assert summary["intent_calibration_error"] == pytest.approx(calibration_error)
    assert summary["counts"].keys() <= QUALITY_METRICS.keys()


def test_entity_f1_counts_missed_entities():
    summary = summarize_experiment(create_result(correct_entities=100))
    assert summary["entity_f1"] == pytest.approx(2 / 3)

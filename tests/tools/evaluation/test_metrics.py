import numpy as np
import pytest
from sklearn.metrics import f1_score

from rasa_mtrl.tools.evaluation.metrics import (
    compute_label_f1,
    compute_span_f1,
    compute_top_k_bleu,
)
from rasa_mtrl.tools.evaluation.significance import compute_paired_p_value
from tests.tools.evaluation.calibration import compute_calibration_error

CONFIDENCES = [0.95, 0.95, 0.32, 0.32]
IS_CORRECT = [True, True, False, False]


def test_label_f1_has_micro_and_macro_averages():
    scores = compute_label_f1(["a", "a", "a", "b"], ["a", "a", "a", "a"])
    assert scores == pytest.approx({"micro_f1": 3 / 4, "macro_f1": (6 / 7 + 0) / 2})


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_label_f1_matches_scikit_learn(average):
    rng = np.random.default_rng(0)
    expected = rng.choice(list("abcd"), 200).tolist()
    predicted = rng.choice(list("bcde"), 200).tolist()
    reference = f1_score(expected, predicted, average=average, zero_division=0)
    assert compute_label_f1(expected, predicted)[f"{average}_f1"] == pytest.approx(reference)


def test_span_f1_counts_exact_matches_within_a_sample():
    assert compute_span_f1([["x", "y"], []], [["x"], ["y"]]) == 0.5
    assert compute_span_f1([[]], [[]]) is None


def test_calibration_error_averages_the_gaps_of_the_reliability_bins():
    assert compute_calibration_error(CONFIDENCES, IS_CORRECT) == pytest.approx((0.05 + 0.32) / 2)


def test_top_k_bleu_scores_the_best_of_the_first_k_candidates():
    reference = "the soup is on its way"
    scores = compute_top_k_bleu([reference], [["the soup is not here yet", "no", reference]])
    assert scores["bleu1_top1"] == pytest.approx(3 / 6)
    assert scores["bleu2_top1"] == pytest.approx(2 / 5)
    assert scores["bleu4_cumulative_top1"] == 0
    assert scores["bleu4_cumulative"] == pytest.approx(1)


def test_randomization_test_matches_the_sign_test():
    assert compute_paired_p_value([1] * 5, [0] * 5) == pytest.approx(2 / 2**5, abs=0.01)
    assert compute_paired_p_value([5], [0]) == 1
    assert compute_paired_p_value([1, 0], [1, 0]) == 1

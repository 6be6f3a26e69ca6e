"""Confidence intervals and paired significance tests."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import stats

SIGNIFICANCE_LEVEL = 0.05
PERMUTATION_COUNT = 10_000
PERMUTATION_BATCH_SIZE = 500
# A permutation that ties with the observed difference must count despite rounding errors.
_TIE_TOLERANCE = 1e-9

# The mean and the half width of its 95% confidence interval.
ConfidenceInterval = tuple[float, float]


def compute_confidence_interval(scores: Sequence[float]) -> ConfidenceInterval:
    """Return the Student's t interval of the mean of `scores`, which needs at least two values."""
    half_width = stats.t.ppf(1 - SIGNIFICANCE_LEVEL / 2, len(scores) - 1) * stats.sem(scores)
    return float(np.mean(scores)), float(half_width)


def compute_paired_p_value(first_scores: Sequence[float], second_scores: Sequence[float]) -> float:
    """Return the two-sided p-value of the difference between the sums of paired scores."""
    return run_randomization_test(
        lambda totals: totals, np.array(first_scores, float), np.array(second_scores, float)
    )


def run_randomization_test(
    compute_score: Callable[[np.ndarray], np.ndarray],
    first_counts: np.ndarray,
    second_counts: np.ndarray,
) -> float:
    """Return the two-sided p-value of an approximate randomization test (Yeh 2000).

    `first_counts` and `second_counts` hold the counts of two systems, with one row per sampling
    unit, such as a story. `compute_score` maps the sum of the rows to a score, and must accept a
    leading batch axis.
    """
    differences = (second_counts - first_counts).reshape(len(first_counts), -1)
    differences = differences[differences.any(axis=1)]
    first_totals = first_counts.sum(axis=0)
    second_totals = second_counts.sum(axis=0)
    observed = abs(compute_score(first_totals) - compute_score(second_totals))

    rng = np.random.default_rng(0)
    extreme_count = 0
    for _ in range(PERMUTATION_COUNT // PERMUTATION_BATCH_SIZE):
        is_swapped = rng.integers(2, size=(PERMUTATION_BATCH_SIZE, len(differences)))
        shifts = (is_swapped @ differences).reshape(PERMUTATION_BATCH_SIZE, *first_totals.shape)
        permuted = abs(compute_score(first_totals + shifts) - compute_score(second_totals - shifts))
        extreme_count += int((permuted >= observed - _TIE_TOLERANCE).sum())
    return (1 + extreme_count) / (1 + PERMUTATION_COUNT)

"""Evaluation metrics. Every score is a fraction from 0 to 1.

F1 and the calibration error are defined on arrays of counts, so that a significance test can
evaluate many permutations in one call.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sacrebleu.metrics import BLEU

CALIBRATION_BIN_COUNT = 10
TOP_KS = (1, 3, 5, 10)
BLEU_NAMES = ("bleu1", "bleu2", "bleu3", "bleu4", "bleu4_cumulative")


class ReliabilityBin(NamedTuple):
    """One point of a reliability diagram."""

    mean_confidence: float
    accuracy: float
    sample_count: int


def compute_f1(true_positives: ArrayLike, occurrences: ArrayLike) -> np.ndarray:
    """Return the element-wise F1, which is 0 where `occurrences` is 0.

    `occurrences` is the number of expected items plus the number of predicted items.
    """
    return np.multiply(2, true_positives) / np.maximum(occurrences, 1)


def compute_macro_f1(true_positives: np.ndarray, occurrences: np.ndarray) -> np.ndarray:
    """Return the mean F1 of the labels that occur. The last axis of both arrays is the label."""
    label_count = (occurrences > 0).sum(-1)
    return compute_f1(true_positives, occurrences).sum(-1) / np.maximum(label_count, 1)


def compute_label_f1(expected: Sequence[str], predicted: Sequence[str]) -> dict[str, float]:
    """Return `micro_f1` and `macro_f1`. With one label per sample, micro-F1 equals accuracy."""
    occurrences_by_label = Counter([*expected, *predicted])
    matches_by_label = Counter(
        label for label, prediction in zip(expected, predicted, strict=True) if label == prediction
    )
    labels = sorted(occurrences_by_label)
    true_positives = np.array([matches_by_label[label] for label in labels])
    occurrences = np.array([occurrences_by_label[label] for label in labels])
    return {
        "micro_f1": float(compute_f1(true_positives.sum(), occurrences.sum())),
        "macro_f1": float(compute_macro_f1(true_positives, occurrences)),
    }


def compute_span_f1(
    expected: Sequence[Collection[Hashable]], predicted: Sequence[Collection[Hashable]]
) -> float | None:
    """Return the exact-match F1 of the spans of all samples, or None if there are no spans."""
    true_positives = sum(
        len(set(expected_spans) & set(predicted_spans))
        for expected_spans, predicted_spans in zip(expected, predicted)
    )
    occurrences = sum(len(set(spans)) for spans in (*expected, *predicted))
    return float(compute_f1(true_positives, occurrences)) if occurrences else None


def get_calibration_bin(confidence: float) -> int:
    """Return the index of the equal-width bin that contains `confidence`."""
    return min(int(confidence * CALIBRATION_BIN_COUNT), CALIBRATION_BIN_COUNT - 1)


def compute_binned_calibration_error(gap_sums: np.ndarray, bin_sizes: np.ndarray) -> np.ndarray:
    """Return the expected calibration error. The last axis of both arrays is the bin.

    `gap_sums` is the sum of a bin's confidences minus its number of correct predictions.
    """
    return np.abs(gap_sums).sum(-1) / np.maximum(bin_sizes.sum(-1), 1)


def compute_reliability_bins(
    confidences: Sequence[float], is_correct: Sequence[bool]
) -> list[ReliabilityBin]:
    """Return the non-empty bins of a reliability diagram, in order of increasing confidence."""
    confidence_array = np.array(confidences)
    correct_array = np.array(is_correct)
    bin_indices = np.array([get_calibration_bin(confidence) for confidence in confidences])
    masks = (bin_indices == index for index in np.unique(bin_indices))
    return [
        ReliabilityBin(
            mean_confidence=float(confidence_array[mask].mean()),
            accuracy=float(correct_array[mask].mean()),
            sample_count=int(mask.sum()),
        )
        for mask in masks
    ]


def compute_top_k_bleu(
    references: Sequence[str], ranked_candidates: Sequence[Sequence[str]]
) -> dict[str, float]:
    """Return the sentence BLEU of the best of the first k candidates, averaged over references.

    The keys are `{name}_top{k}` for `BLEU_NAMES` and `TOP_KS`. A key without a suffix has the
    score at k = 3, which is what the paper's tables report.
    """
    bleu = BLEU(lowercase=True, smooth_method="none", effective_order=True)

    @cache
    def score_candidate(reference: str, candidate: str) -> list[float]:
        result = bleu.sentence_score(candidate, [reference])
        return [*(result.bp * precision for precision in result.precisions), result.score]

    scores: dict[str, float] = {}
    for k in TOP_KS:
        best_scores = [
            np.max([score_candidate(reference, candidate) for candidate in candidates[:k]], axis=0)
            for reference, candidates in zip(references, ranked_candidates)
        ]
        means = np.minimum(np.mean(best_scores, axis=0) / 100, 1).tolist()
        scores |= {f"{name}_top{k}": mean for name, mean in zip(BLEU_NAMES, means)}
    return {name: scores[f"{name}_top3"] for name in BLEU_NAMES} | scores

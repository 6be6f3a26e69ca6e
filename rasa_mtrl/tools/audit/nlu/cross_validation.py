"""Leave-one-out cross-validation of intent labels.

For kernel ridge regression, one matrix inversion gives all leave-one-out predictions.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity, compute_kernel

# Ten times the classifier's penalty, so that a wrong label has less influence on its neighbors.
RIDGE_PENALTY = 0.5
# Inversion takes cubic time. A larger data set is split into stratified, independent partitions.
MAX_PARTITION_SIZE = 6000
# Added to both scores of a ratio, so that a score near 0 does not inflate it.
SCORE_FLOOR = 0.03


class LabelScore(NamedTuple):
    """The leave-one-out prediction for one example."""

    # The best-scoring intent other than the example's label.
    alternative_intent: str
    # The score of `alternative_intent` divided by the score of the label.
    score_ratio: float
    # The index of the most similar example of `alternative_intent`.
    neighbor_index: int


def score_labels(similarity: PairwiseSimilarity, intents: Sequence[str]) -> list[LabelScore]:
    """Return a score for each example. `intents` are their labels, at least two distinct ones."""
    intent_names, label_ids = np.unique(intents, return_inverse=True)
    indices_by_intent = label_ids.argsort(kind="stable")
    partition_count = ceil(len(label_ids) / MAX_PARTITION_SIZE)
    label_scores = {}
    for partition_index in range(partition_count):
        example_indices = indices_by_intent[partition_index::partition_count]
        partition_labels = label_ids[example_indices]
        similarities = similarity.create_similarity_function(example_indices)(example_indices)
        targets = np.eye(len(intent_names), dtype=np.float32)[partition_labels]
        scores = _predict_leave_one_out(similarities, targets).clip(0) + SCORE_FLOOR
        for row, example_index in enumerate(example_indices):
            alternative_id = (scores[row] * (1 - targets[row])).argmax()
            is_alternative = partition_labels == alternative_id
            neighbor_row = np.where(is_alternative, similarities[row], -1).argmax()
            label_scores[example_index] = LabelScore(
                str(intent_names[alternative_id]),
                float(scores[row, alternative_id] / scores[row, partition_labels[row]]),
                int(example_indices[neighbor_row]),
            )
    return [label_scores[index] for index in range(len(label_ids))]


def _predict_leave_one_out(similarities: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the [example, intent] predictions, each from a fit to all other examples."""
    ridge_diagonal = np.full(len(targets), RIDGE_PENALTY, dtype=np.float32)
    inverse = inv(compute_kernel(similarities) + np.diag(ridge_diagonal), overwrite_a=True)
    return targets - inverse @ targets / inverse.diagonal()[:, None]

"""Fitting of the kernel ridge classifier."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from threading import Event

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular

from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.kernel_ridge.classifier import KernelRidgeClassifier
from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity, compute_kernel
from rasa_mtrl.nn.training.hyperparameters import KernelRidgeHyperparameters

# The number of kernel matrix rows that are computed at a time, which bounds the memory use.
MAX_BLOCK_ROWS = 1000

# Maps text indices to their kernel values against the support examples.
KernelFunction = Callable[[np.ndarray], np.ndarray]


def fit_kernel_ridge(
    texts: Sequence[TokenizedText],
    intents: Sequence[str],
    hyperparameters: KernelRidgeHyperparameters,
    rng: np.random.Generator,
    cancellation: Event | None = None,
) -> KernelRidgeClassifier:
    """Return a classifier for `intents`. A text without an intent has the target 0 for all of them.

    Above `hyperparameters.max_support_examples` texts, the support examples are the centroids of
    that many clusters, so that the cost is linear in `len(texts)`. Setting `cancellation` ends the
    fit with `CancelledError`.
    """
    intent_ids = build_index(intents)
    labels = np.array([intent_ids.get(text.intent or "", len(intents)) for text in texts])
    similarity = PairwiseSimilarity(texts, hyperparameters)
    targets = np.eye(len(intents) + 1, len(intents), dtype=np.float32)[labels]

    def create_kernel_function(column_indices: np.ndarray) -> KernelFunction:
        compute_similarities = similarity.create_similarity_function(column_indices)

        def compute_kernel_rows(row_indices: np.ndarray) -> np.ndarray:
            if cancellation and cancellation.is_set():
                raise CancelledError
            return compute_kernel(compute_similarities(row_indices))

        return compute_kernel_rows

    support_indices = _sample_support_indices(labels, hyperparameters.max_support_examples, rng)
    if len(support_indices) < len(texts):
        cluster_ids = _assign_clusters(
            create_kernel_function(support_indices), support_indices, labels
        )
        support_indices = similarity.append_centroids(cluster_ids)
    coefficients = _solve_coefficients(
        create_kernel_function(support_indices), support_indices, targets, hyperparameters
    )

    relative_sizes = targets.sum(axis=0) / hyperparameters.reference_intent_size
    relative_sizes = relative_sizes.clip(max=hyperparameters.max_relative_intent_size)
    threshold_factors = relative_sizes**hyperparameters.threshold_size_exponent
    feature_matrix = similarity.sparse_features[support_indices].T.tocsr()
    used_features = np.flatnonzero(np.diff(feature_matrix.indptr))
    return KernelRidgeClassifier(
        feature_hashes=similarity.feature_hashes[used_features],
        feature_offsets=np.append(feature_matrix.indptr[used_features], feature_matrix.nnz),
        example_indices=feature_matrix.indices,
        feature_values=feature_matrix.data,
        negation_angles=similarity.negation_angles[support_indices],
        embedding_center=similarity.embedding_center,
        embeddings=similarity.embeddings[support_indices],
        coefficients=np.ascontiguousarray(coefficients),
        thresholds=hyperparameters.in_scope_threshold * threshold_factors,
        embedding_weight=similarity.embedding_weight,
        nearest_example_weight=hyperparameters.nearest_neighbor_weight,
        logit_weight=hyperparameters.kernel_weight,
        network_logit_weight=hyperparameters.network_weight,
    )


def _solve_coefficients(
    compute_kernel_rows: KernelFunction,
    support_indices: np.ndarray,
    targets: np.ndarray,
    hyperparameters: KernelRidgeHyperparameters,
) -> np.ndarray:
    """Return the [support examples, intents] regression coefficients."""
    penalty = hyperparameters.ridge_penalty * np.eye(len(support_indices), dtype=np.float32)
    if len(support_indices) == len(targets):
        return cho_solve(cho_factor(compute_kernel_rows(support_indices) + penalty), targets)

    # The Nyström method: ridge regression on features whose dot products approximate the kernel.
    cholesky_factor = cholesky(
        compute_kernel_rows(support_indices) + hyperparameters.jitter * penalty, lower=True
    )
    gram_matrix = penalty
    projected_targets = 0
    for row_indices in _split_into_blocks(len(targets)):
        features = solve_triangular(cholesky_factor, compute_kernel_rows(row_indices).T, lower=True)
        # As in FITC (Snelson and Ghahramani 2006), the part of a text that the features do not
        # represent counts as noise. Otherwise unrelated texts get too high a score.
        residuals = np.maximum(1 - np.einsum("ij,ij->j", features, features), 0)
        noise = hyperparameters.residual_noise_weight * residuals
        weights = (1 + noise / hyperparameters.ridge_penalty) ** -0.5
        features *= weights
        gram_matrix += features @ features.T
        projected_targets += features @ (targets[row_indices] * weights[:, None])
    feature_coefficients = cho_solve(cho_factor(gram_matrix), projected_targets)
    return solve_triangular(cholesky_factor.T, feature_coefficients)


def _assign_clusters(
    compute_kernel_rows: KernelFunction, seed_indices: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Return for each text the position in `seed_indices` of its nearest seed of the same label."""
    blocks = []
    for row_indices in _split_into_blocks(len(labels)):
        has_same_label = labels[row_indices, None] == labels[seed_indices]
        blocks.append((compute_kernel_rows(row_indices) + has_same_label).argmax(axis=1))
    cluster_ids = np.concatenate(blocks)
    # Duplicate seeds would otherwise leave empty clusters.
    cluster_ids[seed_indices] = np.arange(len(seed_indices))
    return cluster_ids


def _split_into_blocks(row_count: int) -> list[np.ndarray]:
    return np.array_split(np.arange(row_count), 1 + row_count // MAX_BLOCK_ROWS)


def _sample_support_indices(
    labels: np.ndarray, max_count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return sorted indices, sampled round-robin by label so that small intents are included."""
    order = np.lexsort((rng.random(len(labels)), labels))
    sorted_labels = labels[order]
    rank_within_label = np.arange(len(labels)) - sorted_labels.searchsorted(sorted_labels)
    return np.sort(order[rank_within_label.argsort(kind="stable")[:max_count]])

"""Maximum-likelihood training of the span CRF, with forward-backward over all texts at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.features.tokenizer import Token
from rasa_mtrl.nlu.span_crf.features import extract_features
from rasa_mtrl.nlu.span_crf.model import REQUEST_COLUMN_COUNT, SpanCrf, build_request_mask

ITERATION_COUNT = 30
LEARNING_RATE = 0.12
L2_PENALTY = 1.0
MOMENTUM = 0.7
# Longer texts are skipped, since each position is one step of a Python loop.
MAX_TOKEN_COUNT = 60


class TaggedTokens(NamedTuple):
    """One training sequence."""

    tokens: Sequence[Token]  # without the end token
    tag_ids: Sequence[int]
    requested_labels: Sequence[EntityLabel]
    weight: float


def fit_span_crf(sequences: Sequence[TaggedTokens], labels: Sequence[EntityLabel]) -> SpanCrf:
    """Return the CRF that full-batch RMSProp with momentum fits to `sequences`."""
    sequences = [item for item in sequences if 0 < len(item.tokens) <= MAX_TOKEN_COUNT]
    sequences.sort(key=lambda item: -len(item.tokens))
    # Tokens are in time-major order, so those at one position are contiguous.
    lengths = np.array([len(item.tokens) for item in sequences])
    positions, sequence_ids = np.nonzero(np.arange(lengths.max(initial=0))[:, None] < lengths)
    token_order = (lengths.cumsum() - lengths)[sequence_ids] + positions
    feature_names, features = _build_feature_matrix(sequences, token_order)
    targets = _build_targets(sequences, len(labels))[:, token_order]
    masks = [build_request_mask(labels, item.requested_labels) for item in sequences]
    request_masks = np.stack(masks, axis=1)[:, sequence_ids]
    token_weights = np.array([item.weight for item in sequences], np.float32)[sequence_ids, None]
    batch_sizes = np.bincount(positions)
    sharing = _build_sharing_matrix(labels)
    transposed_features = features.T.tocsr()

    parameters = np.zeros((len(feature_names), len(sharing)), np.float32)
    velocity = np.zeros_like(parameters)
    squared_sums = np.ones_like(parameters)
    for iteration in range(ITERATION_COUNT):
        columns = (features @ (parameters @ sharing)).reshape(3, len(positions), -1)
        scores = columns[..., :-REQUEST_COLUMN_COUNT] + np.einsum(
            "ptr,rtl->ptl", columns[..., -REQUEST_COLUMN_COUNT:], request_masks
        )
        errors = (compute_marginals(scores, batch_sizes) - targets) * token_weights
        errors = np.concatenate([errors, np.einsum("ptl,rtl->ptr", errors, request_masks)], axis=2)
        gradient = transposed_features @ errors.reshape(features.shape[0], -1) @ sharing.T
        gradient += L2_PENALTY * parameters
        squared_sums = 0.9 * squared_sums + 0.1 * (gradient**2 + 1)
        velocity = MOMENTUM * velocity + (1 - MOMENTUM) * gradient / np.sqrt(squared_sums)
        parameters -= LEARNING_RATE * (1 - iteration / ITERATION_COUNT) * velocity
    return SpanCrf(feature_names, np.pad(parameters @ sharing, ((0, 1), (0, 0))))


def compute_marginals(scores: np.ndarray, batch_sizes: np.ndarray) -> np.ndarray:
    """Return the probability that each token begins, continues and ends a span of each label.

    `scores` has the shape [3, tokens, labels]. The tokens are in time-major order, and
    `batch_sizes` has the number of sequences that reach each position.
    """
    begin, inside, end = np.exp(scores.astype(np.float64))
    offsets = np.cumsum([0, *batch_sizes])
    # The forward masses of starting and of continuing a span, relative to the mass of all
    # segmentations before the token. `scales` is the growth of that mass at each token.
    marginals = np.empty((3, *begin.shape))
    scales = np.empty((len(begin), 1))
    open_mass = np.zeros((batch_sizes[0], begin.shape[1]))
    for offset, size in zip(offsets, batch_sizes):
        rows = slice(offset, offset + size)
        marginals[1, rows] = open_mass[:size] * inside[rows]
        open_mass = begin[rows] + marginals[1, rows]
        marginals[2, rows] = open_mass * end[rows]
        scales[rows] = 1 + marginals[2, rows].sum(axis=1, keepdims=True)
        open_mass /= scales[rows]
    # The backward masses after a token, at a span boundary and within a span.
    boundary_mass = np.ones((batch_sizes[0], 1))
    continuation_mass = np.zeros((batch_sizes[0], begin.shape[1]))
    for offset, size in zip(offsets[-2::-1], batch_sizes[::-1]):
        rows = slice(offset, offset + size)
        closed_mass = boundary_mass[:size] / scales[rows]
        span_mass = end[rows] * closed_mass + continuation_mass[:size] / scales[rows]
        marginals[0, rows] = begin[rows] * span_mass
        marginals[1, rows] *= span_mass
        marginals[2, rows] *= closed_mass
        boundary_mass[:size] = closed_mass + marginals[0, rows].sum(axis=1, keepdims=True)
        continuation_mass[:size] = inside[rows] * span_mass
    return marginals.astype(np.float32)


def _build_feature_matrix(
    sequences: Sequence[TaggedTokens], token_order: np.ndarray
) -> tuple[list[str], csr_matrix]:
    """Return the feature names, and the rows of all begin, then inside, then end features."""
    tokens = [features for item in sequences for features in extract_features(item.tokens)]
    groups = [tokens[index][position] for position in range(3) for index in token_order.tolist()]
    feature_ids: dict[str, int] = defaultdict(count().__next__)
    columns = [feature_ids[name] for names in groups for name in names]
    offsets = np.cumsum([0, *map(len, groups)])
    return list(feature_ids), csr_matrix((np.ones(len(columns), np.float32), columns, offsets))


def _build_targets(sequences: Sequence[TaggedTokens], label_count: int) -> np.ndarray:
    """Return whether each token begins, continues and ends a span of each label."""
    tag_ids = np.concatenate([item.tag_ids for item in sequences])
    one_hot = np.eye(1 + 2 * label_count, dtype=np.float32)[tag_ids]
    begin, inside = one_hot[:, 1::2], one_hot[:, 2::2]
    return np.stack([begin, inside, begin + inside - np.roll(inside, -1, axis=0)])


def _build_sharing_matrix(labels: Sequence[EntityLabel]) -> np.ndarray:
    """Return which weight columns each column of parameters adds to.

    Besides its own parameters, a label has those of all labels, of its entity and of its role.
    """
    groups = {
        tuple(other[part] == label[part] for other in labels)
        for label in labels
        for part in range(3)
        if label[part]
    }
    shared_rows = [group for group in sorted({*groups, (True,) * len(labels)}) if sum(group) > 1]
    shared = np.array(shared_rows, np.float32).reshape(-1, len(labels))
    identity = np.eye(len(labels) + REQUEST_COLUMN_COUNT, dtype=np.float32)
    return np.vstack([identity, np.pad(shared, ((0, 0), (0, REQUEST_COLUMN_COUNT)))])

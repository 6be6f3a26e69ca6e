"""Inference with a fitted span CRF."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.features.tokenizer import Token
from rasa_mtrl.nlu.span_crf.features import extract_features

# The columns of the weights that score a label because it, or its entity, has been requested.
REQUEST_COLUMN_COUNT = 2


@dataclass
class SpanCrf:
    """The weights of each feature: a column for each label, followed by the request columns."""

    feature_names: list[str]
    weights: np.ndarray  # [features + 1, labels + REQUEST_COLUMN_COUNT], the last row is zero

    def compute_scores(self, tokens: Sequence[Token], request_mask: np.ndarray) -> np.ndarray:
        """Return the begin, inside and end scores, with the shape [3, tokens, labels].

        `request_mask` is the result of `build_request_mask`.
        """
        get_id = self._feature_ids.get
        groups = [names for features in extract_features(tokens) for names in features]
        rows = [get_id(name, -1) for names in groups for name in names]
        offsets = np.cumsum([0, *map(len, groups[:-1])])
        scores = np.add.reduceat(self.weights[rows], offsets)
        scores = (
            scores[:, :-REQUEST_COLUMN_COUNT] + scores[:, -REQUEST_COLUMN_COUNT:] @ request_mask
        )
        return scores.reshape(len(tokens), 3, -1).swapaxes(0, 1)

    @cached_property
    def _feature_ids(self) -> dict[str, int]:
        return build_index(self.feature_names)


def build_request_mask(
    labels: Sequence[EntityLabel], requested_labels: Collection[EntityLabel]
) -> np.ndarray:
    """Return whether each of `labels` is requested (row 0), and whether its entity is (row 1)."""
    requested_entities = {entity for entity, _, _ in requested_labels}
    return np.array(
        [
            [label in requested_labels for label in labels],
            [entity in requested_entities for entity, _, _ in labels],
        ],
        np.float32,
    )

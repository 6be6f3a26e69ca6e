"""Weighted bags of features, the form in which words, labels and entities enter the network."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.arrays import concatenate_ranges

Features = Iterable[tuple[str, float]]


class FeatureBags(NamedTuple):
    """A sparse matrix with a row for each bag, and a column for each feature that a bag uses."""

    table_rows: np.ndarray  # [columns] the row of the embedding table for each column
    indices: np.ndarray  # [entries, 2] the bag and the column of each entry
    values: np.ndarray  # [entries]
    offsets: np.ndarray  # [bags + 1] the first entry of each bag


class BagStore:
    """Assigns an ID to each distinct bag and extracts its features once. Bag 0 is empty."""

    def __init__(self, feature_ids: Mapping[str, int]) -> None:
        self._feature_ids = feature_ids
        self._bag_ids: dict[Hashable, int] = {}
        self._columns: list[int] = []
        self._values: list[float] = []
        self._offsets = [0, 0]
        self._arrays: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def add(self, extract_features: Callable[..., Features], *arguments: Hashable) -> int:
        """Return the ID of the bag `extract_features(*arguments)`, which is stored if it is new.

        Features outside the vocabulary are dropped, so an unknown word gets a short embedding.
        """
        bag_id = self._bag_ids.get((extract_features, arguments))
        if bag_id is None:
            for name, value in extract_features(*arguments):
                if (column := self._feature_ids.get(name)) is not None:
                    self._columns.append(column)
                    self._values.append(value)
            bag_id = self._bag_ids[extract_features, arguments] = len(self._offsets) - 1
            self._offsets.append(len(self._columns))
            self._arrays = None
        return bag_id

    def select(self, bag_ids: np.ndarray) -> tuple[FeatureBags, np.ndarray]:
        """Return the distinct bags among `bag_ids`, and the row in them for each of `bag_ids`."""
        if self._arrays is None:
            self._arrays = (
                np.array(self._columns, np.int64),
                np.array(self._values, np.float32),
                np.array(self._offsets, np.int64),
            )
        columns, values, offsets = self._arrays
        return select_bags(columns, values, offsets, bag_ids)


def concatenate_bags(first: FeatureBags, second: FeatureBags) -> FeatureBags:
    """Return the bags of `first` followed by those of `second`, with each table row once."""
    table_rows, columns = np.unique(
        np.concatenate([first.table_rows, second.table_rows]), return_inverse=True
    )
    second_indices = second.indices + (len(first.offsets) - 1, len(first.table_rows))
    indices = np.concatenate([first.indices, second_indices])
    indices[:, 1] = columns[indices[:, 1]]
    return FeatureBags(
        table_rows,
        indices,
        np.concatenate([first.values, second.values]),
        np.concatenate([first.offsets, second.offsets[1:] + first.offsets[-1]]),
    )


def select_bags(
    columns: np.ndarray, values: np.ndarray, offsets: np.ndarray, bag_ids: np.ndarray
) -> tuple[FeatureBags, np.ndarray]:
    """Return the distinct bags among `bag_ids`, and the row in them for each of `bag_ids`.

    `columns`, `values` and `offsets` hold all bags as a matrix in CSR format.
    """
    distinct_ids, rows = np.unique(bag_ids, return_inverse=True)
    sizes = offsets[distinct_ids + 1] - offsets[distinct_ids]
    entries = concatenate_ranges(offsets[distinct_ids], sizes)
    table_rows, compact_columns = np.unique(columns[entries], return_inverse=True)
    indices = np.stack([np.arange(len(distinct_ids)).repeat(sizes), compact_columns], axis=1)
    bags = FeatureBags(table_rows, indices, values[entries], np.concatenate([[0], sizes.cumsum()]))
    return bags, rows.reshape(bag_ids.shape)

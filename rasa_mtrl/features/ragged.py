"""Indices for sequences of different lengths that are stored end to end.

Nothing is padded until a layer needs a rectangular array, so short texts are cheap and no
prediction depends on the rest of its batch. Indices that can refer to padding are 1-based: they
index an array to which `Ops.pad` has prepended a row of zeros.
"""

from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.arrays import concatenate_ranges

# The number of neighbors on each side of an item that a convolution can use.
MAX_WINDOW_OFFSET = 4


class RaggedIndex(NamedTuple):
    """The indices that rearrange the items of concatenated sequences."""

    segment_ids: np.ndarray  # [items] the sequence of each item
    neighbor_indices: np.ndarray  # [items, 2 * MAX_WINDOW_OFFSET + 1] 1-based
    padded_indices: np.ndarray  # [max length, sequences] the item at each position, 1-based
    flat_positions: np.ndarray  # [items] the position of each item in flattened `padded_indices`
    reversed_indices: np.ndarray  # [items] the permutation that reverses each sequence
    last_indices: np.ndarray  # [sequences] the last item of each sequence
    inverse_sqrt_lengths: np.ndarray  # [sequences, 1]


class PrefixIndex(NamedTuple):
    """A copy of the turns up to each target step, as a backward recurrence needs it."""

    dialogue_index: RaggedIndex  # of whole dialogues, with a bot turn and a user turn per step
    turn_indices: np.ndarray  # the turns of all prefixes, end to end
    prefix_index: RaggedIndex  # of `turn_indices`


def build_ragged_index(lengths: np.ndarray) -> RaggedIndex:
    """Return the index for concatenated sequences with the positive `lengths`."""
    starts = lengths.cumsum() - lengths
    segment_ids = np.arange(len(lengths)).repeat(lengths)
    item_indices = np.arange(len(segment_ids))
    positions = item_indices - starts[segment_ids]
    sequence_lengths = lengths[segment_ids]
    window_offsets = np.arange(-MAX_WINDOW_OFFSET, MAX_WINDOW_OFFSET + 1)
    neighbor_positions = positions[:, None] + window_offsets
    neighbor_mask = (neighbor_positions >= 0) & (neighbor_positions < sequence_lengths[:, None])
    padded_indices = np.zeros((lengths.max(), len(lengths)), np.int64)
    padded_indices[positions, segment_ids] = item_indices + 1
    return RaggedIndex(
        segment_ids=segment_ids,
        neighbor_indices=(item_indices[:, None] + window_offsets + 1) * neighbor_mask,
        padded_indices=padded_indices,
        flat_positions=positions * len(lengths) + segment_ids,
        reversed_indices=item_indices + sequence_lengths - 1 - 2 * positions,
        last_indices=starts + lengths - 1,
        inverse_sqrt_lengths=(lengths[:, None] ** -0.5).astype(np.float32),
    )


def build_prefix_index(
    lengths: np.ndarray, target_indices: np.ndarray, positions: np.ndarray
) -> PrefixIndex:
    """Return the index of the dialogue prefixes that end at the steps `target_indices`.

    `lengths` is the step count of each dialogue, and `positions` each step's position in it.
    """
    prefix_lengths = 2 * (positions[target_indices] + 1)
    prefix_starts = 2 * (target_indices + 1) - prefix_lengths
    return PrefixIndex(
        dialogue_index=build_ragged_index(2 * lengths),
        turn_indices=concatenate_ranges(prefix_starts, prefix_lengths),
        prefix_index=build_ragged_index(prefix_lengths),
    )

"""The layers that the encoders and heads are built from.

Sequences are concatenated into one [items, size] array, which a `RaggedIndex` describes. The
`name` of a layer is the prefix of its weights' names, and so is part of a saved model.
"""

from collections.abc import Sequence

import numpy as np

from rasa_mtrl.features.ragged import MAX_WINDOW_OFFSET, RaggedIndex
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.nn.ops import Ops, Tensor

# The standard deviations with which embedding tables are initialized.
WORD_INIT_STDDEV = 0.1
STEP_INIT_STDDEV = 0.2
HEAD_INIT_STDDEV = 0.03


def linear(ops: Ops, name: str, x: Tensor, output_size: int, *, gain: float = 1.0) -> Tensor:
    """Project `x` without a bias. `gain` scales the initial weights."""
    input_size = x.shape[-1]
    stddev = gain * max(input_size, 1) ** -0.5
    return x @ ops.get_weight(f"{name}.kernel", (input_size, output_size), stddev)


def dense(ops: Ops, name: str, x: Tensor, output_size: int, *, gain: float = 1.0) -> Tensor:
    """Apply `linear` and add a bias. There is no activation."""
    projected = linear(ops, name, x, output_size, gain=gain)
    return projected + ops.get_weight(f"{name}.bias", (output_size,), 0.0)


def rms_normalize(x: Tensor) -> Tensor:
    """Scale each row to a mean square of 1."""
    averaging_vector = np.full((x.shape[-1], 1), 1 / x.shape[-1], np.float32)
    return x * ((x * x) @ averaging_vector + 1e-4) ** -0.5


def convolution(
    ops: Ops, name: str, x: Tensor, neighbor_indices: Tensor, offsets: range, output_size: int
) -> Tensor:
    """Apply a dense layer to the neighbors of each item at the relative positions `offsets`.

    `neighbor_indices` comes from the `RaggedIndex` of `x`.
    """
    start = offsets.start + MAX_WINDOW_OFFSET
    stop = offsets.stop + MAX_WINDOW_OFFSET
    window_indices = neighbor_indices[:, start : stop : offsets.step]
    neighbors = ops.gather(ops.prepend_zero_row(x), window_indices)
    return dense(ops, name, ops.reshape(neighbors, [-1, len(offsets) * x.shape[-1]]), output_size)


def get_centered_offsets(kernel_size: int) -> range:
    """Return the offsets of a centered window. An even size has one more offset to the right."""
    return range(-((kernel_size - 1) // 2), kernel_size // 2 + 1)


def multi_size_convolution(
    ops: Ops,
    name: str,
    x: Tensor,
    ragged_index: RaggedIndex,
    kernel_sizes: Sequence[int],
    filter_count: int,
) -> Tensor:
    """Return the concatenated feature maps of one convolution for each of `kernel_sizes`."""
    neighbors = ragged_index.neighbor_indices
    feature_maps = [
        convolution(ops, f"{name}.{size}", x, neighbors, get_centered_offsets(size), filter_count)
        for size in kernel_sizes
    ]
    return ops.concat(feature_maps)


def lstm(ops: Ops, name: str, x: Tensor, ragged_index: RaggedIndex, units: int) -> Tensor:
    """Return the [items, units] outputs of a forward LSTM over each sequence."""
    fan_in = x.shape[-1] + units
    kernel = ops.get_weight(f"{name}.kernel", (fan_in, 4 * units), fan_in**-0.5)
    bias = ops.get_weight(f"{name}.bias", (4 * units,), 0.0)
    padded_inputs = ops.gather(ops.prepend_zero_row(x), ragged_index.padded_indices)
    padded_outputs = ops.lstm(padded_inputs, kernel, bias)
    return ops.gather(ops.reshape(padded_outputs, [-1, units]), ragged_index.flat_positions)


def backward_lstm(ops: Ops, name: str, x: Tensor, ragged_index: RaggedIndex, units: int) -> Tensor:
    """Return the outputs of an LSTM over each reversed sequence, in the order of `x`."""
    reversed_inputs = ops.gather(x, ragged_index.reversed_indices)
    reversed_outputs = lstm(ops, name, reversed_inputs, ragged_index, units)
    return ops.gather(reversed_outputs, ragged_index.reversed_indices)


def bilstm(ops: Ops, name: str, x: Tensor, ragged_index: RaggedIndex, units: int) -> Tensor:
    """Return the concatenated outputs of a forward and a backward LSTM: [items, 2 * units]."""
    forward = lstm(ops, f"{name}.forward", x, ragged_index, units)
    backward = backward_lstm(ops, f"{name}.backward", x, ragged_index, units)
    return ops.concat([forward, backward])


def get_final_states(ops: Ops, bilstm_outputs: Tensor, ragged_index: RaggedIndex) -> Tensor:
    """Return the last forward and the last backward state of each sequence, concatenated."""
    units = bilstm_outputs.shape[-1] // 2
    first_indices = ops.gather(ragged_index.reversed_indices, ragged_index.last_indices)
    forward = ops.gather(bilstm_outputs, ragged_index.last_indices)[:, :units]
    backward = ops.gather(bilstm_outputs, first_indices)[:, units:]
    return ops.concat([forward, backward])


def attention_pool(ops: Ops, name: str, x: Tensor, ragged_index: RaggedIndex) -> Tensor:
    """Return the attention-weighted mean of each sequence, as in the DialogAct2Vec paper."""
    # The scores are within [-1, 1], so `exp` cannot overflow.
    weights = ops.exp(ops.tanh(linear(ops, f"{name}.attention", x, 1)))
    weighted_sums = ops.segment_sum(x * weights, ragged_index.segment_ids)
    return weighted_sums / ops.segment_sum(weights, ragged_index.segment_ids)


def max_pool_pairs(ops: Ops, x: Tensor, ragged_index: RaggedIndex) -> Tensor:
    """Return the maximum of each item and the next, with stride 1. `x` must be non-negative."""
    padded = ops.prepend_zero_row(x)
    next_items = ops.gather(padded, ragged_index.neighbor_indices[:, MAX_WINDOW_OFFSET + 1])
    return x + ops.relu(next_items - x)


def get_embedding_table(
    ops: Ops, vocabulary: Vocabulary, name: str, size: int, stddev: float
) -> Tensor:
    """Return the embedding table `name`, with a row for each of its features in `vocabulary`."""
    weight_name = f"{name}.table"
    row_count = len(vocabulary.weight_row_names[weight_name])
    return ops.get_weight(weight_name, (row_count, size), stddev)


def embed_labels(ops: Ops, vocabulary: Vocabulary, name: str, size: int, stddev: float) -> Tensor:
    """Return [labels, size]: each label of the table `name` as a weighted sum of its features."""
    bags = vocabulary.label_tables[name].bags
    return ops.compute_once(
        name, lambda: ops.embed_bags(get_embedding_table(ops, vocabulary, name, size, stddev), bags)
    )


def compute_label_logits(ops: Ops, vocabulary: Vocabulary, name: str, x: Tensor) -> Tensor:
    """Return the logits of the head `name`: the dot products of `x` with its label embeddings."""
    return ops.dot_rows(x, embed_labels(ops, vocabulary, name, x.shape[-1], HEAD_INIT_STDDEV))

"""Text encoders, which map token embeddings to a vector for each token and for each text."""

from collections.abc import Callable
from functools import partial

from rasa_mtrl.features.ragged import RaggedIndex
from rasa_mtrl.nn import layers
from rasa_mtrl.nn.architectures import Architecture
from rasa_mtrl.nn.ops import Ops, Tensor

# The token vectors and the text vectors.
TextEncoding = tuple[Tensor, Tensor]
TextEncoder = Callable[[Ops, Tensor, RaggedIndex, Architecture], TextEncoding]

# Layer names. Saved models store their weights under them.
_LOCAL_CONVOLUTION_LAYER = "near"
_BOTTLENECK_LAYER = "narrow"
_DILATED_CONVOLUTION_LAYER = "wide"
_GLOBAL_CONTEXT_LAYER = "whole"
_LATEST_MESSAGE_LAYER = "message"
_HISTORY_CONVOLUTION_LAYER = "history"
FIRST_BILSTM_LAYER = "first"
_SECOND_BILSTM_LAYER = "second"
_PARALLEL_FILTERS_LAYER = "filters"
_POOLED_PROJECTION_LAYER = "joined"
_INCEPTION_FILTERS_LAYER = "block"
_INCEPTION_BOTTLENECK_LAYER = "neck"

_LOCAL_OFFSETS = range(-1, 2)
_DILATED_OFFSETS = range(-4, 5, 2)
# The convolution that the DialogAct2Vec paper applies to each utterance of the history.
_HISTORY_KERNEL_SIZES = (3, 4, 5)
_HISTORY_FILTER_COUNT = 32


def encode_with_convolutions(
    ops: Ops, x: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Apply the default encoder: a local and a dilated convolution.

    Each token vector also depends on the pooled text vector, so that it has the global context
    that a recurrent layer would provide.
    """
    size = architecture.hidden_size
    neighbors = ragged_index.neighbor_indices
    segment_ids = ragged_index.segment_ids
    local = ops.relu(
        layers.convolution(ops, _LOCAL_CONVOLUTION_LAYER, x, neighbors, _LOCAL_OFFSETS, 2 * size)
    )
    bag_of_words = ops.segment_sum(x, segment_ids) * ragged_index.inverse_sqrt_lengths
    text_vectors = ops.concat([ops.segment_max(local, segment_ids), bag_of_words])
    bottleneck = layers.linear(ops, _BOTTLENECK_LAYER, local, size // 2)
    dilated = layers.convolution(
        ops, _DILATED_CONVOLUTION_LAYER, bottleneck, neighbors, _DILATED_OFFSETS, size
    )
    global_context = layers.linear(ops, _GLOBAL_CONTEXT_LAYER, text_vectors, size, gain=0.3)
    contextual = ops.relu(dilated + ops.gather(global_context, segment_ids))
    return ops.concat([local, contextual]), text_vectors


def encode_with_attentive_bilstm(
    ops: Ops, x: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Apply both text encoders of the DialogAct2Vec paper.

    The first `2 * hidden_size` columns of a text vector encode the text as the latest message.
    The other columns encode it as a part of the history.
    """
    token_vectors = layers.bilstm(
        ops, _LATEST_MESSAGE_LAYER, x, ragged_index, architecture.hidden_size
    )
    feature_maps = layers.multi_size_convolution(
        ops,
        _HISTORY_CONVOLUTION_LAYER,
        x,
        ragged_index,
        _HISTORY_KERNEL_SIZES,
        _HISTORY_FILTER_COUNT,
    )
    history_vectors = ops.tanh(ops.segment_max(feature_maps, ragged_index.segment_ids))
    message_vectors = layers.attention_pool(ops, _LATEST_MESSAGE_LAYER, token_vectors, ragged_index)
    return token_vectors, ops.concat([message_vectors, history_vectors])


def encode_with_stacked_bilstm(
    ops: Ops,
    x: Tensor,
    ragged_index: RaggedIndex,
    architecture: Architecture,
    *,
    skip_connection: bool = False,
) -> TextEncoding:
    """Apply BLSTM1, or BLSTM2 with `skip_connection`. The first layer gives the token vectors."""
    units = architecture.hidden_size
    token_vectors = layers.bilstm(ops, FIRST_BILSTM_LAYER, x, ragged_index, units)
    second_inputs = ops.concat([token_vectors, x]) if skip_connection else token_vectors
    second_outputs = layers.bilstm(ops, _SECOND_BILSTM_LAYER, second_inputs, ragged_index, units)
    return token_vectors, layers.get_final_states(ops, second_outputs, ragged_index)


def encode_with_parallel_filters(
    ops: Ops, x: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Apply CNN1: convolutions of four sizes, max pooling and a dense layer."""
    size = architecture.hidden_size
    feature_maps = layers.multi_size_convolution(
        ops, _PARALLEL_FILTERS_LAYER, x, ragged_index, (2, 3, 4, 5), size
    )
    token_vectors = ops.relu(feature_maps)
    pooled = ops.segment_max(token_vectors, ragged_index.segment_ids)
    return token_vectors, ops.relu(layers.dense(ops, _POOLED_PROJECTION_LAYER, pooled, size))


def encode_with_inception(
    ops: Ops,
    x: Tensor,
    ragged_index: RaggedIndex,
    architecture: Architecture,
    *,
    block_count: int = 1,
) -> TextEncoding:
    """Apply `block_count` parallel inception blocks: one for CNN2a, three for CNN2b."""
    size = architecture.hidden_size
    block_outputs = []
    for index in range(block_count):
        feature_maps = layers.multi_size_convolution(
            ops, f"{_INCEPTION_FILTERS_LAYER}{index}", x, ragged_index, (1, 2, 3, 4, 5), size // 2
        )
        bottleneck = layers.dense(
            ops, f"{_INCEPTION_BOTTLENECK_LAYER}{index}", ops.relu(feature_maps), size
        )
        block_outputs.append(ops.relu(bottleneck))
    token_vectors = ops.concat(block_outputs)
    return token_vectors, ops.segment_max(token_vectors, ragged_index.segment_ids)


def encode_with_filters_then_bilstm(
    ops: Ops, x: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Apply CNN+BLSTM. Pooling has stride 1, so that every token still gets an entity tag."""
    feature_maps = layers.multi_size_convolution(
        ops, _PARALLEL_FILTERS_LAYER, x, ragged_index, (1, 2, 3), architecture.hidden_size // 2
    )
    pooled = layers.max_pool_pairs(ops, ops.relu(feature_maps), ragged_index)
    return encode_with_stacked_bilstm(ops, pooled, ragged_index, architecture)


TEXT_ENCODERS: dict[str, TextEncoder] = {
    "convolutions": encode_with_convolutions,
    "attentive_bilstm": encode_with_attentive_bilstm,
    "stacked_bilstm": encode_with_stacked_bilstm,
    "stacked_bilstm_with_skip": partial(encode_with_stacked_bilstm, skip_connection=True),
    "parallel_filters": encode_with_parallel_filters,
    "inception": encode_with_inception,
    "three_inceptions": partial(encode_with_inception, block_count=3),
    "filters_then_bilstm": encode_with_filters_then_bilstm,
}

"""Dialogue encoders, which summarize the steps up to each target step as one vector."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.step_batches import StepBatch
from rasa_mtrl.nn import layers
from rasa_mtrl.nn.architectures import Architecture
from rasa_mtrl.nn.ops import Ops, Tensor

# Layer names. Saved models store their weights under them.
_TEXT_PROJECTION_LAYER = "read"
_CAUSAL_CONVOLUTION_LAYER = "recent"
_INTENT_RECENCY_WEIGHT = "recency.kernel"
_ACT_HISTORY_LAYER = "acts"
_UTTERANCE_HISTORY_LAYER = "utterances"
_CURRENT_STATE_LAYER = "now"

# The linear distance penalty (ALiBi slope) of each attention head. The first heads attend to
# recent steps, and the last one to the whole dialogue.
_ATTENTION_SLOPES = np.array([1 / 2, 1 / 8, 1 / 32, 1 / 1024], np.float32)
_ATTENTION_HEAD_COUNT = len(_ATTENTION_SLOPES)
_CAUSAL_OFFSETS = range(-3, 1)


class StepInputs(NamedTuple):
    """The embedded inputs of a dialogue encoder, with one row for each step."""

    previous_action: Tensor
    user_act: Tensor  # the latest intent and entities
    state: Tensor  # the slots and the active form
    previous_utterance: Tensor | None  # from its sparse features
    user_text: Tensor | None  # the text vector of the latest message
    bot_text: Tensor  # that of the previous utterance; requires `user_text` and `encodes_bot_text`


DialogueEncoder = Callable[[Ops, StepInputs, StepBatch, Architecture], Tensor]


def encode_with_causal_attention(
    ops: Ops, inputs: StepInputs, batch: StepBatch, architecture: Architecture
) -> Tensor:
    """Apply the default encoder: a causal convolution and one causal attention layer.

    No step depends on a later one, so one pass encodes every step of a dialogue.
    """
    size = architecture.hidden_size
    x = inputs.previous_action + inputs.user_act + inputs.state
    if inputs.previous_utterance is not None:
        x += inputs.previous_utterance
    if inputs.user_text is not None:
        x += layers.linear(
            ops, _TEXT_PROJECTION_LAYER, inputs.user_text, size, gain=architecture.text_init_gain
        )
    x = ops.dropout(x, architecture.dialogue_dropout)
    neighbors = batch.ragged_index.neighbor_indices
    x += ops.relu(
        layers.convolution(ops, _CAUSAL_CONVOLUTION_LAYER, x, neighbors, _CAUSAL_OFFSETS, size)
    )
    x = layers.rms_normalize(x)
    target_vectors = ops.gather(x, batch.target_indices)
    context = _apply_causal_attention(ops, target_vectors, x, batch, size)
    # Attention is slow to learn to find one message among hundreds, so the recency of each intent
    # is a direct input.
    recency = ops.gather(batch.intent_recency, batch.target_indices)
    context += 3 * recency @ ops.get_weight(_INTENT_RECENCY_WEIGHT, (recency.shape[-1], size), 0.03)
    return ops.concat([target_vectors, context])


def _apply_causal_attention(
    ops: Ops, target_vectors: Tensor, step_vectors: Tensor, batch: StepBatch, size: int
) -> Tensor:
    """Return [targets, size]: multi-head attention from each target to the steps up to it."""

    def project_to_heads(name: str, x: Tensor, padded_indices: Tensor) -> Tensor:
        """Return [dialogues, heads, time, head size]."""
        projected = layers.linear(ops, name, x, size, gain=0.7)
        padded = ops.gather(ops.prepend_zero_row(projected), padded_indices)
        max_length, dialogue_count = ops.shape(padded_indices)
        shape = [max_length, dialogue_count, _ATTENTION_HEAD_COUNT, size // _ATTENTION_HEAD_COUNT]
        return ops.transpose(ops.reshape(padded, shape), [1, 2, 0, 3])

    step_indices = batch.ragged_index.padded_indices
    scaled_targets = target_vectors * (size / _ATTENTION_HEAD_COUNT) ** -0.5
    queries = project_to_heads("query", scaled_targets, batch.target_ragged_index.padded_indices)
    keys = project_to_heads("key", step_vectors, step_indices)
    scores = ops.dot_rows(queries, keys)
    weights = ops.softmax(scores - batch.distances * _ATTENTION_SLOPES[:, None, None])
    values = project_to_heads("value", step_vectors, step_indices)
    attended = ops.transpose(weights @ values, [2, 0, 1, 3])
    return ops.gather(ops.reshape(attended, [-1, size]), batch.target_ragged_index.flat_positions)


def encode_with_prefix_bilstm(
    ops: Ops, inputs: StepInputs, batch: StepBatch, architecture: Architecture
) -> Tensor:
    """Apply the DialogAct2Vec encoder: attentive BiLSTMs over the acts and utterances so far."""
    prefixes = batch.prefixes
    assert prefixes is not None
    units = architecture.hidden_size

    def encode_prefixes(name: str, bot_turns: Tensor, user_turns: Tensor) -> Tensor:
        turns = ops.reshape(ops.concat([bot_turns, user_turns]), [-1, bot_turns.shape[-1]])
        # The forward states are the same in every prefix, so they are computed once.
        forward = layers.lstm(ops, f"{name}.forward", turns, prefixes.dialogue_index, units)
        prefix_turns = ops.gather(turns, prefixes.turn_indices)
        backward = layers.backward_lstm(
            ops, f"{name}.backward", prefix_turns, prefixes.prefix_index, units
        )
        states = ops.concat([ops.gather(forward, prefixes.turn_indices), backward])
        return layers.attention_pool(ops, name, states, prefixes.prefix_index)

    features = []
    if architecture.uses_act_history:
        features.append(
            encode_prefixes(_ACT_HISTORY_LAYER, inputs.previous_action, inputs.user_act)
        )
    if inputs.user_text is not None:
        # `encode_with_attentive_bilstm` returns the message vector and then the history vector.
        message_size = 2 * units
        bot_history = inputs.bot_text[:, message_size:]
        user_history = inputs.user_text[:, message_size:]
        features.append(encode_prefixes(_UTTERANCE_HISTORY_LAYER, bot_history, user_history))
        features.append(ops.gather(inputs.user_text[:, :message_size], batch.target_indices))
    if architecture.uses_state:
        features.append(_encode_current_state(ops, inputs, batch, units))
    return ops.concat(features)


def encode_with_latest_message(
    ops: Ops, inputs: StepInputs, batch: StepBatch, architecture: Architecture
) -> Tensor:
    """Encode only the latest message and the state, as the BLSTM and CNN architectures do."""
    features = []
    if inputs.user_text is not None:
        features.append(ops.gather(inputs.user_text, batch.target_indices))
    if architecture.uses_state:
        features.append(_encode_current_state(ops, inputs, batch, architecture.hidden_size))
    return ops.concat(features)


def _encode_current_state(ops: Ops, inputs: StepInputs, batch: StepBatch, size: int) -> Tensor:
    """Return a dense layer over the previous action, user act and state of each target step."""
    step_features = ops.concat([inputs.previous_action, inputs.user_act, inputs.state])
    target_features = ops.gather(step_features, batch.target_indices)
    return ops.relu(layers.dense(ops, _CURRENT_STATE_LAYER, target_features, size))


DIALOGUE_ENCODERS: dict[str, DialogueEncoder] = {
    "causal_attention": encode_with_causal_attention,
    "prefix_bilstm": encode_with_prefix_bilstm,
    "latest_message": encode_with_latest_message,
}

"""Baselines that are the multi-task network with other text or dialogue encoders."""

from dataclasses import replace

from rasa_mtrl.features.ragged import RaggedIndex
from rasa_mtrl.features.step_batches import StepBatch
from rasa_mtrl.nn import layers
from rasa_mtrl.nn.architectures import ARCHITECTURES, Architecture
from rasa_mtrl.nn.dialogue_encoders import StepInputs
from rasa_mtrl.nn.ops import Ops, Tensor
from rasa_mtrl.nn.text_encoders import FIRST_BILSTM_LAYER, TextEncoding


def _encode_with_bilstm(
    ops: Ops, embeddings: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Represent a text by the final states of one BiLSTM."""
    token_vectors = layers.bilstm(
        ops, FIRST_BILSTM_LAYER, embeddings, ragged_index, architecture.hidden_size
    )
    return token_vectors, layers.get_final_states(ops, token_vectors, ragged_index)


def _encode_with_bilstm_end_token(
    ops: Ops, embeddings: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Represent a text by the output of one BiLSTM at its end token."""
    token_vectors, _ = _encode_with_bilstm(ops, embeddings, ragged_index, architecture)
    return token_vectors, ops.gather(token_vectors, ragged_index.last_indices)


def _encode_with_stacked_cnn(
    ops: Ops, embeddings: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Represent a text by two convolutions of width 3, each followed by max pooling."""
    hidden_size = architecture.hidden_size

    def convolve(name: str, inputs: Tensor) -> Tensor:
        return ops.relu(
            layers.multi_size_convolution(ops, name, inputs, ragged_index, (3,), hidden_size)
        )

    pooled_pairs = layers.max_pool_pairs(ops, convolve("first", embeddings), ragged_index)
    token_vectors = convolve("second", pooled_pairs)
    pooled_texts = ops.segment_max(token_vectors, ragged_index.segment_ids)
    return token_vectors, ops.relu(layers.dense(ops, "joined", pooled_texts, hidden_size))


def _encode_with_bag_of_words(
    ops: Ops, embeddings: Tensor, ragged_index: RaggedIndex, architecture: Architecture
) -> TextEncoding:
    """Represent a text by the sum of its token embeddings, scaled by its length."""
    sums = ops.segment_sum(embeddings, ragged_index.segment_ids)
    return embeddings, sums * ragged_index.inverse_sqrt_lengths


def _encode_with_hybrid_code_lstm(
    ops: Ops, inputs: StepInputs, batch: StepBatch, architecture: Architecture
) -> Tensor:
    """Run an LSTM over the user's text, the previous utterance and the slots of each step."""
    features = [inputs.user_text, inputs.previous_utterance, inputs.state]
    return _run_dialogue_lstm(ops, features, batch, architecture)


def _encode_with_text_lstm(
    ops: Ops, inputs: StepInputs, batch: StepBatch, architecture: Architecture
) -> Tensor:
    """Run an LSTM over the bot's and the user's text of each step."""
    return _run_dialogue_lstm(ops, [inputs.bot_text, inputs.user_text], batch, architecture)


def _run_dialogue_lstm(
    ops: Ops, features: list[Tensor], batch: StepBatch, architecture: Architecture
) -> Tensor:
    states = layers.lstm(
        ops, "dialogue", ops.concat(features), batch.ragged_index, architecture.hidden_size
    )
    return ops.gather(states, batch.target_indices)


_DIALOGACT2VEC_BASE = replace(ARCHITECTURES["mtrl"], transform_sizes=None, uses_state=False)
HYBRID_CODE_NETWORK = replace(
    _DIALOGACT2VEC_BASE,
    text_encoder=_encode_with_bag_of_words,
    dialogue_encoder=_encode_with_hybrid_code_lstm,
    action_loss_weight=0,
    encodes_bot_text=False,
    hidden_size=128,
)
CRF_EMISSION_NETWORK = replace(
    _DIALOGACT2VEC_BASE,
    text_encoder=_encode_with_bilstm,
    dialogue_encoder=_encode_with_text_lstm,
    utterance_loss_weight=0,
)

_MULTITASK_BASE = replace(ARCHITECTURES["blstm1a"], intent_loss_weight=0, uses_state=False)
JOINT_BLSTM = replace(_MULTITASK_BASE, text_encoder=_encode_with_bilstm_end_token)
SINGLE_TASK_BLSTM = replace(_MULTITASK_BASE, text_encoder=_encode_with_bilstm, entity_loss_weight=0)
SINGLE_TASK_CNN = replace(SINGLE_TASK_BLSTM, text_encoder=_encode_with_stacked_cnn)

"""Seq2Seq with attention, which generates the system's utterance from the user's last message."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.ragged import RaggedIndex, build_ragged_index
from rasa_mtrl.nn import layers
from rasa_mtrl.nn.ops import Ops, Tensor, Weights
from rasa_mtrl.nn.training.losses import compute_cross_entropy
from rasa_mtrl.nn.training.optimizer import Optimizer, compute_learning_rates
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.nn.training.trainer import iter_shuffled_batches

EMBEDDING_SIZE = 50
HIDDEN_SIZE = 80
BEAM_WIDTH = 10
MAX_REPLY_LENGTH = 32
# Serves as both the start token and the end token.
BOUNDARY_TOKEN_ID = 0
# Subtracted from the attention logits of padding positions.
PADDING_PENALTY = 1e4

TokenIds = tuple[int, ...]


class SequenceBatch(NamedTuple):
    """Several token sequences, concatenated."""

    token_ids: np.ndarray
    ragged_index: RaggedIndex


class TrainingBatch(NamedTuple):
    """`next_token_ids` holds the label for each token of `decoder_inputs`."""

    encoder_inputs: SequenceBatch
    decoder_inputs: SequenceBatch
    next_token_ids: np.ndarray


def train_and_generate_replies(
    training_pairs: Sequence[tuple[str, str]], messages: Sequence[str], config: TrainingConfig
) -> list[list[str]]:
    """Train on (message, reply) pairs, and return the replies to each of `messages`, best first."""
    words = sorted({word for pair in training_pairs for text in pair for word in text.split()})
    vocabulary = ["", *words]
    ids_by_word = build_index(vocabulary)

    def encode_text(text: str) -> TokenIds:
        known_ids = (ids_by_word[word] for word in text.split() if word in ids_by_word)
        return (BOUNDARY_TOKEN_ID, *known_ids)

    def decode_text(token_ids: TokenIds) -> str:
        return " ".join(vocabulary[token_id] for token_id in token_ids[1:])

    encoded_pairs = [
        (encode_text(message), encode_text(reply)) for message, reply in training_pairs
    ]
    ops = Ops(_train_weights(encoded_pairs, len(vocabulary), config))
    replies_by_message = {
        message: _run_beam_search(ops, encode_text(message), len(vocabulary))
        for message in set(messages)
    }
    return [[decode_text(reply) for reply in replies_by_message[message]] for message in messages]


def _train_weights(
    pairs: list[tuple[TokenIds, TokenIds]], vocabulary_size: int, config: TrainingConfig
) -> Weights:
    schedule = config.schedule
    assert schedule is not None
    rng = np.random.default_rng(config.seed)

    def build_batch(pair_indices: np.ndarray) -> TrainingBatch:
        messages, replies = zip(*(pairs[index] for index in pair_indices))
        next_token_ids = np.array(
            [token_id for reply in replies for token_id in (*reply[1:], BOUNDARY_TOKEN_ID)]
        )
        return TrainingBatch(_pack_sequences(messages), _pack_sequences(replies), next_token_ids)

    def compute_loss(ops: Ops, batch: TrainingBatch) -> Tensor:
        logits = _compute_batch_logits(ops, batch, vocabulary_size)
        return compute_cross_entropy(logits, batch.next_token_ids)

    batches = map(build_batch, iter_shuffled_batches(len(pairs), schedule.batch_size, rng))
    example_batch = next(batches)
    # The first forward pass creates the weights.
    ops = Ops({}, initializer=rng)
    _compute_batch_logits(ops, example_batch, vocabulary_size)
    optimizer = Optimizer(compute_loss, ops.weights, example_batch, seed=config.seed)
    step_count = max(round(schedule.epochs * len(pairs) / schedule.batch_size), 1)
    list(optimizer.run_steps(batches, compute_learning_rates(schedule.learning_rate, step_count)))
    return optimizer.get_weights()


def _pack_sequences(sequences: Sequence[TokenIds]) -> SequenceBatch:
    lengths = np.array([len(sequence) for sequence in sequences])
    return SequenceBatch(np.concatenate(sequences), build_ragged_index(lengths))


def _embed_tokens(ops: Ops, sequences: SequenceBatch, vocabulary_size: int) -> Tensor:
    # The multiplication makes the gradient dense. A sparse update would require unique row indices.
    table = ops.get_weight("words", (vocabulary_size, EMBEDDING_SIZE), 0.1) * 2
    return ops.gather(table, sequences.token_ids)


def _run_encoder(ops: Ops, sequences: SequenceBatch, vocabulary_size: int) -> Tensor:
    embeddings = _embed_tokens(ops, sequences, vocabulary_size)
    return layers.bilstm(ops, "encoder", embeddings, sequences.ragged_index, HIDDEN_SIZE // 2)


def _run_decoder(ops: Ops, sequences: SequenceBatch, vocabulary_size: int) -> Tensor:
    embeddings = _embed_tokens(ops, sequences, vocabulary_size)
    return layers.lstm(ops, "decoder", embeddings, sequences.ragged_index, HIDDEN_SIZE)


def _compute_next_token_logits(
    ops: Ops, decoder_states: Tensor, context_vectors: Tensor, vocabulary_size: int
) -> Tensor:
    inputs = ops.concat([decoder_states, context_vectors])
    hidden = ops.tanh(layers.dense(ops, "mix", inputs, HIDDEN_SIZE))
    return layers.dense(ops, "output", hidden, vocabulary_size)


def _compute_batch_logits(ops: Ops, batch: TrainingBatch, vocabulary_size: int) -> Tensor:
    """Return the logits of the next token at each decoder position, with teacher forcing."""

    def pad_sequences(vectors: Tensor, sequences: SequenceBatch) -> Tensor:
        """Convert [token, feature] into [sequence, position, feature], padded with zeros."""
        padded = ops.gather(ops.prepend_zero_row(vectors), sequences.ragged_index.padded_indices)
        return ops.transpose(padded, [1, 0, 2])

    encoder_states = _run_encoder(ops, batch.encoder_inputs, vocabulary_size)
    decoder_states = _run_decoder(ops, batch.decoder_inputs, vocabulary_size)
    keys = pad_sequences(encoder_states, batch.encoder_inputs)
    token_mask = pad_sequences(encoder_states[:, :1] * 0 + 1, batch.encoder_inputs)
    padding_bias = ops.transpose(token_mask - 1, [0, 2, 1]) * PADDING_PENALTY
    queries = pad_sequences(decoder_states, batch.decoder_inputs)
    attention = ops.softmax(ops.dot_rows(queries, keys) + padding_bias)
    padded_contexts = ops.reshape(ops.transpose(attention @ keys, [1, 0, 2]), [-1, HIDDEN_SIZE])
    context_vectors = ops.gather(padded_contexts, batch.decoder_inputs.ragged_index.flat_positions)
    return _compute_next_token_logits(ops, decoder_states, context_vectors, vocabulary_size)


def _run_beam_search(ops: Ops, message: TokenIds, vocabulary_size: int) -> list[TokenIds]:
    """Return up to BEAM_WIDTH replies to `message`, by descending log-probability."""
    keys = _run_encoder(ops, _pack_sequences([message]), vocabulary_size)
    active_scores: dict[TokenIds, float] = {(BOUNDARY_TOKEN_ID,): 0.0}
    finished_scores: dict[TokenIds, float] = {}
    for _ in range(MAX_REPLY_LENGTH):
        prefixes = list(active_scores)
        states = np.array([_get_decoder_state(ops, prefix, vocabulary_size) for prefix in prefixes])
        context_vectors = ops.softmax(states @ keys.T) @ keys
        logits = _compute_next_token_logits(ops, states, context_vectors, vocabulary_size)
        prefix_scores = np.array(list(active_scores.values()))
        scores = (log_softmax(logits, axis=1) + prefix_scores[:, None]).ravel()
        kept_count = min(BEAM_WIDTH - len(finished_scores), len(scores))
        active_scores = {}
        for flat_index in np.argpartition(-scores, kept_count - 1)[:kept_count].tolist():
            prefix_index, token_id = divmod(flat_index, vocabulary_size)
            if token_id == BOUNDARY_TOKEN_ID:
                finished_scores[prefixes[prefix_index]] = scores[flat_index]
            else:
                extended_prefix = (*prefixes[prefix_index], token_id)
                active_scores[extended_prefix] = scores[flat_index]
        if not active_scores:
            break
    finished_scores |= active_scores
    return sorted(finished_scores, key=finished_scores.__getitem__, reverse=True)


def _get_decoder_state(ops: Ops, prefix: TokenIds, vocabulary_size: int) -> np.ndarray:
    """Return the state after `prefix`. It does not depend on the message, so it is cached."""

    def compute_state() -> np.ndarray:
        return _run_decoder(ops, _pack_sequences([prefix]), vocabulary_size)[-1]

    return ops.compute_once(repr(prefix), compute_state)

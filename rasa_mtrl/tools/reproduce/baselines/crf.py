"""BiLSTM-CRF: a linear-chain CRF over the system acts of a dialogue, decoded causally."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import tensorflow as tf
from scipy.special import logsumexp

from rasa_mtrl.dialogue import SYSTEM, Dialogue
from rasa_mtrl.features.ragged import MAX_WINDOW_OFFSET
from rasa_mtrl.nn.network import Batch, Network
from rasa_mtrl.nn.ops import Ops, Tensor, Weights
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.policy.training.pipeline import train_policy
from rasa_mtrl.tools.reproduce.baselines.architectures import CRF_EMISSION_NETWORK
from rasa_mtrl.tools.reproduce.model_inputs import collect_turns

TRANSITIONS_WEIGHT = "transitions"


def train_and_predict_acts(
    train_dialogues: Sequence[Dialogue], test_dialogues: Sequence[Dialogue], config: TrainingConfig
) -> list[str]:
    """Train the CRF, and return its act for each system turn of `test_dialogues`.

    Each act is the argmax of the forward scores at its turn, so it depends on no later turn.
    """
    assert config.schedule is not None
    config = replace(
        config,
        architecture=CRF_EMISSION_NETWORK,
        # The validation loss covers only the emissions, so it cannot select a CRF checkpoint.
        schedule=replace(config.schedule, validation_fraction=0),
        loss_function=_compute_crf_loss,
        create_loss_parameters=_create_transition_weights,
    )
    model = train_policy(train_dialogues, config, story_mode="recorded").model
    transitions = model.weights[TRANSITIONS_WEIGHT]
    act_names = model.network.vocabulary.actions
    emissions = iter(np.log(model.predict_all(test_dialogues).action_probabilities))
    predicted_acts = []
    for dialogue in test_dialogues:
        forward_scores = None
        for _ in collect_turns([dialogue], SYSTEM):
            if forward_scores is None:
                forward_scores = next(emissions)
            else:
                incoming_scores = logsumexp(forward_scores[:, None] + transitions, axis=0)
                forward_scores = next(emissions) + incoming_scores
            predicted_acts.append(act_names[forward_scores.argmax()])
    return predicted_acts


def _create_transition_weights(network: Network) -> Weights:
    act_count = len(network.vocabulary.actions)
    return {TRANSITIONS_WEIGHT: np.zeros((act_count, act_count), np.float32)}


def _compute_crf_loss(network: Network, ops: Ops, batch: Batch) -> Tensor:
    """Return the negative log-likelihood of the gold act sequences, per step."""
    steps = batch.steps
    assert steps is not None
    ragged_index = steps.ragged_index
    emissions = network.predict_actions(ops, batch).action_logits
    act_count = emissions.shape[-1]
    transitions = tf.convert_to_tensor(ops.weights[TRANSITIONS_WEIGHT])

    gold_acts = tf.one_hot(steps.action_ids, act_count)
    previous_gold_acts = ops.gather(
        ops.prepend_zero_row(gold_acts), ragged_index.neighbor_indices[:, MAX_WINDOW_OFFSET - 1]
    )
    gold_path_score = tf.reduce_sum(gold_acts * (emissions + previous_gold_acts @ transitions))

    def advance(forward_scores: Tensor, step_emissions: Tensor) -> Tensor:
        incoming_scores = tf.reduce_logsumexp(forward_scores[:, :, None] + transitions, axis=1)
        return incoming_scores + step_emissions

    # [step, dialogue, act]
    padded_emissions = ops.gather(ops.prepend_zero_row(emissions), ragged_index.padded_indices)
    forward_scores = tf.reshape(tf.scan(advance, padded_emissions), [-1, act_count])
    final_positions = tf.gather(ragged_index.flat_positions, ragged_index.last_indices)
    final_scores = tf.gather(forward_scores, final_positions)
    log_partition = tf.reduce_sum(tf.reduce_logsumexp(final_scores, axis=1))
    return (log_partition - gold_path_score) / tf.reduce_sum(gold_acts)

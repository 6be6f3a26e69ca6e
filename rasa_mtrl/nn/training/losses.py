"""The multi-task loss. Each head's term is masked for the samples that lack its label."""

import numpy as np
import tensorflow as tf

from rasa_mtrl.features.step_batches import StepBatch
from rasa_mtrl.features.text_batches import TextBatch
from rasa_mtrl.nn.architectures import Architecture
from rasa_mtrl.nn.network import Batch, DialogueOutput, Network, TextOutput
from rasa_mtrl.nn.ops import Ops, Tensor
from rasa_mtrl.nn.sampled_softmax import SampledSoftmax
from rasa_mtrl.nn.training.hyperparameters import CLASSIFIER_HYPERPARAMETERS


def compute_multitask_loss(
    network: Network,
    ops: Ops,
    batch: Batch,
    *,
    label_smoothing: float = 0,
    outside_margin: float = 0,
) -> Tensor:
    """Return the weighted sum of the losses of all heads.

    `label_smoothing` applies to the intent head. `outside_margin` is subtracted from the logit of
    the tag `O`, which teaches the entity head to prefer that tag by this many nats.
    """
    text_output, dialogue_output = network(ops, batch)
    terms = []
    if text_output and batch.texts:
        terms += _compute_text_losses(
            network.architecture, text_output, batch.texts, label_smoothing, outside_margin
        )
    if dialogue_output and batch.steps:
        terms += _compute_dialogue_losses(
            network, ops, dialogue_output, batch.steps, batch.sampled_softmax
        )
    return tf.add_n(terms)


def compute_cross_entropy(logits: Tensor, labels: Tensor, weights: Tensor = 1.0) -> Tensor:
    """Return the weighted mean cross-entropy of the samples whose label is not negative."""
    weights = tf.cast(labels >= 0, tf.float32) * weights
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(tf.maximum(labels, 0), logits)
    return tf.reduce_sum(losses * (weights / tf.maximum(tf.reduce_sum(weights), 1.0)))


def _compute_text_losses(
    architecture: Architecture,
    output: TextOutput,
    texts: TextBatch,
    label_smoothing: float,
    outside_margin: float,
) -> list[Tensor]:
    """Return the weighted terms of the intent, entity and dialogue-act heads."""
    terms = []
    intent_weight = architecture.intent_loss_weight
    if intent_weight:
        terms.append(intent_weight * compute_cross_entropy(output.intent_logits, texts.intent_ids))
    if intent_weight and label_smoothing:
        # The cross-entropy with the uniform distribution over all intents but the unknown one.
        uniform_losses = -tf.reduce_mean(tf.nn.log_softmax(output.intent_logits[:, 1:]), axis=1)
        label_mask = tf.cast(texts.intent_ids >= 0, tf.float32)
        terms.append(intent_weight * label_smoothing * tf.reduce_mean(uniform_losses * label_mask))
    if output.tag_logits is not None:
        outside_one_hot = np.eye(1, output.tag_logits.shape[-1], dtype=np.float32)
        tag_logits = output.tag_logits - outside_margin * outside_one_hot
        tag_loss = compute_cross_entropy(tag_logits, texts.tag_ids)
        terms.append(architecture.entity_loss_weight * tag_loss)
    if texts.clauses is not None:
        act_loss = compute_cross_entropy(output.dialogue_act_logits, texts.clauses.label_ids)
        terms.append(CLASSIFIER_HYPERPARAMETERS.dialogue_act_loss_weight * act_loss)
    return terms


def _compute_dialogue_losses(
    network: Network,
    ops: Ops,
    output: DialogueOutput,
    steps: StepBatch,
    sampled_softmax: SampledSoftmax | None,
) -> list[Tensor]:
    """Return the weighted terms of the action, utterance and next-slots heads."""
    architecture = network.architecture
    terms = []
    if architecture.action_loss_weight:
        loss = compute_cross_entropy(output.action_logits, steps.action_ids, steps.loss_weights)
        terms.append(architecture.action_loss_weight * loss)
    if architecture.utterance_loss_weight and network.vocabulary.utterances:
        label_ids = sampled_softmax.label_ids if sampled_softmax else steps.utterance_ids
        labeled_rows = tf.where(label_ids >= 0)[:, 0]
        vectors = tf.gather(output.dialogue_vectors, labeled_rows)
        labels = tf.gather(label_ids, labeled_rows)
        weights = tf.gather(steps.loss_weights, labeled_rows)
        logits = network.compute_utterance_logits(ops, vectors, sampled_softmax)
        loss = compute_cross_entropy(logits, labels, weights)
        terms.append(architecture.utterance_loss_weight * loss)
    if architecture.next_slots_loss_weight:
        logits = network.compute_next_slot_logits(ops, output.dialogue_vectors)
        slot_losses = tf.nn.sigmoid_cross_entropy_with_logits(steps.next_slot_labels, logits)
        loss = tf.reduce_mean(tf.reduce_sum(slot_losses, axis=1))
        terms.append(architecture.next_slots_loss_weight * loss)
    return terms

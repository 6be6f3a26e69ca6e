"""Batches of dialogue steps, with all indices that the dialogue encoders need."""

from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.bags import FeatureBags
from rasa_mtrl.features.ragged import (
    PrefixIndex,
    RaggedIndex,
    build_prefix_index,
    build_ragged_index,
)
from rasa_mtrl.features.steps import NO_MESSAGE, Steps, StepStore

# The logit of an intent with confidence 1. The intent head cannot outweigh it.
CERTAIN_LOGIT = 200.0
# The weight of NLU's log-odds. It is below 1 because the intent head sees the same text.
NLU_LOGIT_WEIGHT = 0.75
# The age of an intent, in messages, is clipped to this value.
MAX_INTENT_AGE = 256
# The distance to a later step, which is large enough to mask that step in attention.
_MASKED_DISTANCE = np.float32(1e9)
_SINGLE_STEP_INDEX = build_ragged_index(np.array([1]))


class StepBatch(NamedTuple):
    """The input of the dialogue encoder, with the labels for the heads that follow it."""

    bags: FeatureBags
    previous_action_bag_ids: np.ndarray  # [steps] rows of `bags`
    previous_utterance_bag_ids: np.ndarray  # [steps] rows of `bags`
    # The fields about the user describe the latest message, however many actions followed it.
    entity_bag_ids: np.ndarray  # [steps] rows of `bags`
    previous_text_ids: np.ndarray  # [steps] the previous bot utterance in the text batch, 1-based
    text_ids: np.ndarray  # [steps] the message in the text batch, 1-based
    nlu_logits: np.ndarray  # [steps, intents]
    intent_recency: np.ndarray  # [steps, intents], followed by the intent ages if they are enabled
    message_mask: np.ndarray  # [steps, 1] 1 if the user has sent a message
    text_mask: np.ndarray  # [steps, 1]
    state_features: np.ndarray  # [steps, slot features]
    ragged_index: RaggedIndex
    # The steps to predict: all steps in training, the last step at inference.
    target_indices: np.ndarray
    target_ragged_index: RaggedIndex
    distances: np.ndarray  # [target positions, positions] in steps
    prefixes: PrefixIndex | None
    action_ids: np.ndarray  # [targets]
    utterance_ids: np.ndarray  # [targets]
    loss_weights: np.ndarray  # [targets]
    next_slot_labels: np.ndarray  # [targets, slot features] the features that the next message sets


def build_step_batch(
    store: StepStore,
    steps: Steps,
    lengths: np.ndarray,
    *,
    with_prefixes: bool,
    with_intent_ages: bool,
    last_only: bool = False,
) -> StepBatch:
    """Return the batch for `steps`, which are the concatenated steps of dialogues of `lengths`.

    The text IDs in `steps` must refer to the text batch that accompanies this batch. With
    `last_only`, `steps` is a single dialogue and its last step is the only target.
    """
    ragged_index = build_ragged_index(lengths)
    positions = ragged_index.flat_positions // len(lengths)
    step_indices = np.arange(len(positions))
    target_indices = step_indices[-1:] if last_only else step_indices

    # Before the first message of a dialogue, this is its first step, which has no message.
    starts_exchange = (steps.intent_ids != NO_MESSAGE) | (positions == 0)
    message_indices = np.maximum.accumulate(step_indices * starts_exchange)
    intent_ids = steps.intent_ids[message_indices]
    text_ids = steps.text_ids[message_indices] + 1

    def shift_to_next_step(values: np.ndarray) -> np.ndarray:
        return values[step_indices - 1] * (positions > 0)

    bag_ids = [
        shift_to_next_step(steps.action_bag_ids),
        shift_to_next_step(steps.utterance_bag_ids),
        steps.entity_bag_ids[message_indices],
    ]
    bags, (action_rows, utterance_rows, entity_rows) = store.bag_store.select(np.stack(bag_ids))

    intent_count = len(store.vocabulary.intents)
    confidences = np.where(text_ids > 0, steps.confidences[message_indices], 1)
    nlu_logits = np.zeros((len(step_indices), intent_count), np.float32)
    nlu_logits[step_indices, intent_ids] = _convert_to_logits(confidences, intent_count)

    state_features = store.state_features[steps.state_ids]
    if last_only:
        next_slot_labels = state_features[:0]
    else:
        next_slot_labels = _compute_next_slot_labels(
            state_features, steps.intent_ids, ragged_index.segment_ids
        )
    return StepBatch(
        bags=bags,
        previous_action_bag_ids=action_rows,
        previous_utterance_bag_ids=utterance_rows,
        entity_bag_ids=entity_rows,
        previous_text_ids=shift_to_next_step(steps.bot_text_ids + 1),
        text_ids=text_ids,
        nlu_logits=nlu_logits,
        intent_recency=_compute_intent_recency(
            steps.intent_ids, positions, intent_count, with_intent_ages
        ),
        message_mask=(intent_ids != NO_MESSAGE).astype(np.float32)[:, None],
        text_mask=steps.text_mask[message_indices, None],
        state_features=state_features,
        ragged_index=ragged_index,
        target_indices=target_indices,
        target_ragged_index=_SINGLE_STEP_INDEX if last_only else ragged_index,
        distances=_compute_distances(lengths.max(), last_only),
        prefixes=build_prefix_index(lengths, target_indices, positions) if with_prefixes else None,
        action_ids=steps.action_ids[target_indices],
        utterance_ids=steps.utterance_ids[target_indices],
        loss_weights=steps.loss_weights[target_indices],
        next_slot_labels=next_slot_labels,
    )


def group_by_length(
    lengths: np.ndarray, batch_size: int, sort_keys: np.ndarray | None = None
) -> list[np.ndarray]:
    """Return the indices of dialogues in groups of about `batch_size` steps each.

    The dialogues are sorted by `sort_keys` or, if that is None, by `lengths`.
    """
    if not len(lengths):
        return []
    order = np.argsort(lengths if sort_keys is None else sort_keys, kind="stable")
    group_ids = (lengths[order].cumsum() - 1) // batch_size
    return np.split(order, np.flatnonzero(np.diff(group_ids)) + 1)


def _compute_distances(max_length: int, last_only: bool) -> np.ndarray:
    """Return the number of steps from each position to each target position."""
    positions = np.arange(max_length, dtype=np.float32)
    target_positions = positions[-1:] if last_only else positions
    distances = target_positions[:, None] - positions
    return np.where(distances < 0, _MASKED_DISTANCE, distances)


def _compute_next_slot_labels(
    state_features: np.ndarray, intent_ids: np.ndarray, dialogue_ids: np.ndarray
) -> np.ndarray:
    """Return for each step the increase of the slot features up to the next user message."""
    step_indices = np.arange(len(intent_ids))
    message_indices = np.flatnonzero(intent_ids != NO_MESSAGE)
    next_ranks = message_indices.searchsorted(step_indices, side="right")
    next_indices = np.append(message_indices, 0)[next_ranks]
    has_next_message = (next_indices > step_indices) & (dialogue_ids[next_indices] == dialogue_ids)
    return (state_features[next_indices] - state_features).clip(0, 1) * has_next_message[:, None]


def _compute_intent_recency(
    intent_ids: np.ndarray, positions: np.ndarray, intent_count: int, with_ages: bool
) -> np.ndarray:
    """Return for each step and intent how recently the intent occurred, or 0 if it has not.

    The value decays with the number of distinct intents since then, and not with the length of
    the dialogue. `with_ages` appends a multi-hot encoding of the intents' ages in messages.
    """
    step_indices = np.arange(len(intent_ids))
    has_message = intent_ids != NO_MESSAGE
    message_indices = np.flatnonzero(has_message)
    present_intent_ids, columns = np.unique(intent_ids[message_indices], return_inverse=True)
    # Row n has, for each present intent, the step of its last occurrence in the first n messages.
    last_occurrences = np.full((len(message_indices) + 1, len(present_intent_ids)), -1)
    last_occurrences[np.arange(len(message_indices)) + 1, columns] = message_indices
    last_occurrences = np.maximum.accumulate(last_occurrences)
    recency_ranks = (-last_occurrences).argsort().argsort()
    decays = 1 / np.log2(2 + recency_ranks)

    message_counts = has_message.cumsum()
    dialogue_starts = step_indices - positions
    is_in_dialogue = last_occurrences[message_counts] >= dialogue_starts[:, None]
    recency = np.zeros((len(step_indices), intent_count), np.float32)
    recency[:, present_intent_ids] = decays[message_counts] * is_in_dialogue
    if not with_ages:
        return recency

    ages = message_counts[:, None] - message_counts[last_occurrences[message_counts]]
    age_features = np.zeros((len(step_indices), MAX_INTENT_AGE + 1), np.float32)
    age_features[step_indices[:, None], np.minimum(ages * is_in_dialogue, MAX_INTENT_AGE)] = 1
    return np.hstack([recency, age_features[:, 1:]])


def _convert_to_logits(confidences: np.ndarray, intent_count: int) -> np.ndarray:
    """Return the weighted log-odds of NLU's intent against each other intent."""
    odds = confidences * intent_count / np.maximum(1 - confidences, 1e-9)
    return np.where(confidences < 1, NLU_LOGIT_WEIGHT * np.log(np.maximum(odds, 1)), CERTAIN_LOGIT)

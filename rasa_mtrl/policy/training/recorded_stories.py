"""Training on recorded stories, with checkpoint selection and calibration on a validation set."""

from collections.abc import Iterator, Sequence

import numpy as np

from rasa_mtrl.features.step_batches import group_by_length
from rasa_mtrl.features.steps import Steps
from rasa_mtrl.nn.network import Batch, Network
from rasa_mtrl.nn.ops import Ops
from rasa_mtrl.nn.training.calibration import fit_temperature
from rasa_mtrl.nn.training.plan import TrainingPlan
from rasa_mtrl.nn.training.trainer import Trainer
from rasa_mtrl.policy.training.batch_builder import BatchBuilder
from rasa_mtrl.policy.training.dataset import PolicyDataset

# Lengths are scaled by a random factor up to this before sorting, so batches differ by epoch.
MAX_LENGTH_JITTER = 1.3


def select_validation_stories(
    story_names: Sequence[str], fraction: float, rng: np.random.Generator
) -> np.ndarray:
    """Return a boolean mask over `story_names` that selects `fraction` of the distinct names.

    All paths and windows of a story have the same name, so they end up in the same split.
    """
    unique_names, story_ids = np.unique(story_names, return_inverse=True)
    story_count = len(unique_names)
    return np.isin(story_ids, rng.permutation(story_count)[: round(fraction * story_count)])


def train_on_recorded_stories(
    dataset: PolicyDataset, story_names: Sequence[str], plan: TrainingPlan
) -> None:
    """Train `dataset.model` in place and fit its action temperature.

    `story_names` has the name of every dialogue in `dataset`.
    """
    model = dataset.model
    store = dataset.step_store
    schedule = plan.schedule
    rng = np.random.default_rng(plan.seed)
    batch_builder = BatchBuilder(dataset, plan, rng)
    is_validation = select_validation_stories(story_names, schedule.validation_fraction, rng)
    training_ids = np.flatnonzero(~is_validation)
    validation_ids = np.flatnonzero(is_validation)
    # To minimize padding, batch by dialogue length, or by text length if dialogues have one step.
    padded_lengths = store.lengths
    if dataset.text_store and store.lengths[training_ids].max() == 1:
        padded_lengths = dataset.text_store.lengths[store.steps.text_ids[store.offsets]]

    def shuffle_into_groups(dialogue_ids: np.ndarray) -> list[tuple[Steps, np.ndarray]]:
        jitter = rng.uniform(1, MAX_LENGTH_JITTER, len(dialogue_ids))
        sort_keys = padded_lengths[dialogue_ids] * jitter
        groups = group_by_length(store.lengths[dialogue_ids], schedule.batch_size, sort_keys)
        return [store.select(dialogue_ids[groups[index]]) for index in rng.permutation(len(groups))]

    def iter_training_batches() -> Iterator[Batch]:
        while True:
            for steps, lengths in shuffle_into_groups(training_ids):
                yield batch_builder.build_noisy_batch(steps, lengths)

    validation_batches = [
        batch_builder.build_clean_batch(steps, lengths)
        for steps, lengths in shuffle_into_groups(validation_ids)
    ]

    def compute_validation_loss(ops: Ops) -> float:
        _, loss = _calibrate(model.network, ops, validation_batches)
        return loss

    steps_per_epoch = len(shuffle_into_groups(training_ids))
    trainer = Trainer(model, next(iter_training_batches()), plan, steps_per_epoch)
    trainer.train(
        iter_training_batches(),
        schedule.count_steps(steps_per_epoch),
        schedule.learning_rate,
        compute_validation_loss=compute_validation_loss if validation_batches else None,
    )
    if validation_batches:
        temperature, _ = _calibrate(model.network, Ops(model.weights), validation_batches)
        model.action_temperature = temperature


def _calibrate(network: Network, ops: Ops, batches: list[Batch]) -> tuple[float, float]:
    """Return the best temperature and its loss on `batches`.

    This calibrates the action head, or the utterance head if there is no action loss.
    """
    all_logits = []
    all_labels = []
    for batch in batches:
        assert batch.steps is not None
        output = network.predict_actions(ops, batch)
        if network.architecture.action_loss_weight:
            logits = output.action_logits
            labels = batch.steps.action_ids
        else:
            logits = network.compute_utterance_logits(ops, output.dialogue_vectors)
            labels = batch.steps.utterance_ids
        is_target = (batch.steps.loss_weights > 0) & (labels >= 0)
        all_logits.append(logits[is_target])
        all_labels.append(labels[is_target])
    return fit_temperature(np.concatenate(all_logits), np.concatenate(all_labels))

"""Training on written stories and their augmented variations.

The action mask constrains most predictions at inference, so there is no validation set.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from rasa_mtrl.features.step_batches import group_by_length
from rasa_mtrl.nn.network import TEXT_TABLE_WEIGHT, Batch
from rasa_mtrl.nn.ops import Ops, softmax
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.hyperparameters import WRITTEN_STORY_HYPERPARAMETERS
from rasa_mtrl.nn.training.plan import TrainingPlan
from rasa_mtrl.nn.training.trainer import Trainer, iter_shuffled_batches
from rasa_mtrl.policy.model import INFERENCE_BATCH_STEPS
from rasa_mtrl.policy.training.batch_builder import BatchBuilder
from rasa_mtrl.policy.training.dataset import PolicyDataset


def train_on_written_stories(dataset: PolicyDataset, plan: TrainingPlan) -> None:
    """Train `dataset.model` in place, then replay the end-to-end steps that it has not learned."""
    schedule = plan.schedule
    sampler = _StorySampler(dataset, plan)
    steps_per_epoch = ceil(dataset.step_store.lengths.sum() / schedule.batch_size)
    example_batch = next(sampler.iter_batches())
    # If no action depends on a text, the text layers of the initial model stay as they are.
    vocabulary = dataset.model.network.vocabulary
    has_texts = bool(vocabulary.intents_with_text) or not has_text_layers(plan.initial_model)
    trainer = Trainer(dataset.model, example_batch, plan, steps_per_epoch, has_texts=has_texts)
    if not has_texts:
        sampler = _StorySampler(replace(dataset, text_store=None), plan)
    trainer.train(sampler.iter_batches(), schedule.extra_steps, schedule.learning_rate)
    replay_learning_rate = WRITTEN_STORY_HYPERPARAMETERS.replay_learning_rate
    for _ in range(WRITTEN_STORY_HYPERPARAMETERS.max_replay_rounds):
        if not trainer.remaining_steps:
            break
        underfit_dialogue_ids = sampler.find_underfit_dialogues()
        if not underfit_dialogue_ids:
            break
        sampler.add_replay_dialogues(underfit_dialogue_ids)
        trainer.train(sampler.iter_batches(), schedule.extra_steps / 2, replay_learning_rate)


def has_text_layers(model: TrainedNetwork | None) -> bool:
    """Return whether `model` has the weights of a text encoder."""
    return model is not None and TEXT_TABLE_WEIGHT in model.weights


class _StorySampler:
    """Samples batches of dialogues of similar length, and oversamples the replay set."""

    def __init__(self, dataset: PolicyDataset, plan: TrainingPlan) -> None:
        self._model = dataset.model
        self._step_store = dataset.step_store
        self._batch_size = plan.schedule.batch_size
        self._rng = np.random.default_rng(plan.seed)
        self._batch_builder = BatchBuilder(dataset, plan, self._rng)
        self._buckets = iter_shuffled_batches(
            len(dataset.step_store.lengths),
            WRITTEN_STORY_HYPERPARAMETERS.dialogues_per_bucket,
            self._rng,
        )
        self._replay_ids = np.zeros(0, np.int64)

    def iter_batches(self) -> Iterator[Batch]:
        """Yield training batches indefinitely."""
        replay_count = WRITTEN_STORY_HYPERPARAMETERS.replayed_dialogues_per_bucket
        for dialogue_ids in self._buckets:
            if len(self._replay_ids):
                replay_ids = self._rng.choice(self._replay_ids, replay_count)
                dialogue_ids = np.concatenate([dialogue_ids, replay_ids])
            groups = group_by_length(self._step_store.lengths[dialogue_ids], self._batch_size)
            for group_index in self._rng.permutation(len(groups)):
                steps, lengths = self._step_store.select(dialogue_ids[groups[group_index]])
                yield self._batch_builder.build_noisy_batch(steps, lengths)

    def find_underfit_dialogues(self) -> list[int]:
        """Return the dialogue ID of every end-to-end step that is predicted with low confidence.

        The action mask cannot match a new text to an end-to-end step, so the network must learn
        all of these steps.
        """
        store = self._step_store
        ops = Ops(self._model.weights)
        threshold = WRITTEN_STORY_HYPERPARAMETERS.replay_confidence_threshold
        dialogue_id_by_step = np.arange(len(store.lengths)).repeat(store.lengths)
        end_to_end_ids = np.unique(dialogue_id_by_step[store.is_end_to_end(store.steps)])
        underfit_ids: list[int] = []
        for group in group_by_length(store.lengths[end_to_end_ids], INFERENCE_BATCH_STEPS):
            dialogue_ids = end_to_end_ids[group]
            steps, lengths = store.select(dialogue_ids)
            batch = self._batch_builder.build_clean_batch(steps, lengths)
            logits = self._model.network.predict_actions(ops, batch).action_logits
            confidences = softmax(logits)[np.arange(len(logits)), steps.action_ids]
            is_underfit = (confidences < threshold) & store.is_end_to_end(steps)
            underfit_ids.extend(dialogue_ids.repeat(lengths)[is_underfit])
        return underfit_ids

    def add_replay_dialogues(self, dialogue_ids: list[int]) -> None:
        """Add `dialogue_ids` to the replay set."""
        self._replay_ids = np.union1d(self._replay_ids, np.array(dialogue_ids, np.int64))

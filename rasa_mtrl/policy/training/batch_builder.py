"""Assembly of dialogue batches, with text augmentation and simulated NLU errors."""

import numpy as np

from rasa_mtrl.features.steps import NO_MESSAGE, NO_TEXT, Steps
from rasa_mtrl.features.vocabulary import UTTERANCE_HEAD
from rasa_mtrl.nn.network import Batch
from rasa_mtrl.nn.sampled_softmax import UtteranceSampler
from rasa_mtrl.nn.training.hyperparameters import RECORDED_STORY_HYPERPARAMETERS, NluNoiseRates
from rasa_mtrl.nn.training.plan import TrainingPlan
from rasa_mtrl.nn.training.text_augmentation import TextAugmenter
from rasa_mtrl.nn.training.trainer import iter_shuffled_batches
from rasa_mtrl.policy.training.dataset import PolicyDataset

# A simulated NLU confidence is at most this far below 1.
MAX_CONFIDENCE_DROP = 0.7


class BatchBuilder:
    """Builds network batches from the steps that `StepStore.select` returns."""

    def __init__(
        self, dataset: PolicyDataset, plan: TrainingPlan, rng: np.random.Generator
    ) -> None:
        self._network = dataset.model.network
        self._step_store = dataset.step_store
        self._text_store = text_store = dataset.text_store
        self._noise_rates = plan.nlu_noise
        self._rng = rng
        vocabulary = dataset.step_store.vocabulary
        sample_count = RECORDED_STORY_HYPERPARAMETERS.sampled_softmax_size
        self._utterance_sampler = None
        if len(vocabulary.utterances) > sample_count and not plan.as_published:
            utterance_bags = vocabulary.label_tables[UTTERANCE_HEAD].bags
            self._utterance_sampler = UtteranceSampler(utterance_bags, sample_count, rng)
        if text_store:
            self._text_augmenter = TextAugmenter(text_store, plan.text_augmentation, rng)
            # Texts that are added to every batch to train the auxiliary heads.
            extra_count = plan.nlu_noise.extra_example_count if plan.nlu_noise else 0
            self._extra_text_ids = iter_shuffled_batches(len(text_store.lengths), extra_count, rng)
            # The texts of intent i are `_text_ids_by_intent[offsets[i] : offsets[i + 1]]`.
            self._text_ids_by_intent = np.argsort(text_store.intent_ids, kind="stable")
            self._intent_offsets = np.searchsorted(
                text_store.intent_ids[self._text_ids_by_intent],
                np.arange(len(vocabulary.intents) + 1),
            )

    def build_clean_batch(self, steps: Steps, lengths: np.ndarray) -> Batch:
        """Return a batch without noise. `lengths` has the step count of every dialogue."""
        text_ids, steps = _reindex_texts(steps)
        if not len(text_ids):
            # All batches must have the same structure, so add a text that no step refers to.
            text_ids = np.array([0])
        texts = self._text_store.select_batch(text_ids) if self._text_store else None
        return Batch(texts, self._network.build_step_batch(self._step_store, steps, lengths))

    def build_noisy_batch(self, steps: Steps, lengths: np.ndarray) -> Batch:
        """Return a training batch with the NLU noise, augmentation and sampling of the plan."""
        if self._text_store and self._noise_rates:
            text_ids, steps = _reindex_texts(self._add_nlu_noise(steps, self._noise_rates))
            all_text_ids = np.append(text_ids, next(self._extra_text_ids))
            texts = self._text_augmenter.build_batch(all_text_ids, len(text_ids))
            batch = Batch(texts, self._network.build_step_batch(self._step_store, steps, lengths))
        else:
            batch = self.build_clean_batch(steps, lengths)
        if not self._utterance_sampler:
            return batch
        return batch._replace(sampled_softmax=self._utterance_sampler.sample(steps.utterance_ids))

    def _add_nlu_noise(self, steps: Steps, rates: NluNoiseRates) -> Steps:
        """Drop and add message texts, lower confidences and corrupt intents at random."""
        rng = self._rng
        intent_ids = steps.intent_ids
        step_count = len(intent_ids)
        drop_draws, add_draws, selection_draws, confidence_draws, error_draws = rng.random(
            (5, step_count)
        )
        has_intent = (intent_ids != NO_MESSAGE) & ~self._step_store.is_end_to_end(steps)
        text_ids = np.where(has_intent & (drop_draws < rates.drop_text), NO_TEXT, steps.text_ids)
        if not (rates.add_text or rates.low_confidence):
            return steps._replace(text_ids=text_ids)

        example_counts = np.diff(self._intent_offsets)[intent_ids]
        can_add_text = has_intent & (text_ids == NO_TEXT) & (example_counts > 0)
        adds_text = can_add_text & (add_draws < rates.add_text)
        offsets = self._intent_offsets[intent_ids[adds_text]]
        example_indices = offsets + rng.integers(example_counts[adds_text])
        text_ids[adds_text] = self._text_ids_by_intent[example_indices]

        has_text = has_intent & (text_ids != NO_TEXT)
        has_low_confidence = adds_text | (has_text & (selection_draws < rates.low_confidence))
        low_confidences = 1 - MAX_CONFIDENCE_DROP * confidence_draws**2
        confidences = np.where(has_low_confidence, low_confidences, 1).astype(np.float32)
        # The simulated NLU is calibrated: it returns a random intent with a probability of
        # 1 - confidence.
        random_intent_ids = rng.integers(len(self._intent_offsets) - 1, size=step_count)
        intent_ids = np.where(error_draws > confidences, random_intent_ids, intent_ids)
        return steps._replace(intent_ids=intent_ids, text_ids=text_ids, confidences=confidences)


def _reindex_texts(steps: Steps) -> tuple[np.ndarray, Steps]:
    """Return the distinct text IDs of `steps`, and the steps with indices into that array.

    This way every distinct text is encoded once per batch.
    """
    unique_ids, inverse = np.unique(
        [NO_TEXT, *steps.text_ids, *steps.bot_text_ids], return_inverse=True
    )
    # NO_TEXT is -1 and sorts first, so subtracting 1 maps it to itself.
    text_ids, bot_text_ids = inverse[1:].reshape(2, -1) - 1
    return unique_ids[1:], steps._replace(text_ids=text_ids, bot_text_ids=bot_text_ids)

"""Sampled softmax, which keeps the cost of a training step independent of the utterance count."""

from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.bags import FeatureBags, select_bags


class SampledSoftmax(NamedTuple):
    """The candidate utterances of one batch."""

    bags: FeatureBags
    # [candidates] The log of the number of utterances that a candidate represents. It is added
    # to the candidate's logit.
    bias: np.ndarray
    # [steps] The index of each step's utterance among the candidates, or -1 if it has none.
    label_ids: np.ndarray


class UtteranceSampler:
    """Samples `sample_count` negative utterances for each batch, uniformly."""

    def __init__(
        self, utterance_bags: FeatureBags, sample_count: int, rng: np.random.Generator
    ) -> None:
        self._bags = utterance_bags
        self._feature_ids = utterance_bags.table_rows[utterance_bags.indices[:, 1]]
        self._all_ids = np.arange(len(utterance_bags.offsets) - 1)
        self._sample_count = sample_count
        self._rng = rng

    def sample(self, utterance_ids: np.ndarray) -> SampledSoftmax:
        """Return the utterances of a batch and a sample of the others.

        `utterance_ids` has the label of each step, or -1 for a step without an utterance.
        """
        has_label = utterance_ids >= 0
        positive_ids = np.unique(utterance_ids[has_label])
        negative_ids = np.delete(self._all_ids, positive_ids)
        sample_size = min(self._sample_count, len(negative_ids))
        sampled_ids = self._rng.choice(negative_ids, sample_size, replace=False)
        candidate_ids = np.concatenate([positive_ids, sampled_ids])
        bags, bag_indices = select_bags(
            self._feature_ids, self._bags.values, self._bags.offsets, candidate_ids
        )
        inverse_sampling_rate = max(len(negative_ids) / self._sample_count, 1)
        bias = np.zeros(len(bag_indices), np.float32)
        bias[bag_indices[len(positive_ids) :]] = np.log(inverse_sampling_rate)
        label_ids = utterance_ids.copy()
        label_ids[has_label] = bag_indices[positive_ids.searchsorted(utterance_ids[has_label])]
        return SampledSoftmax(bags, bias, label_ids)

"""The training batches of the classifier."""

from collections.abc import Iterator

import numpy as np

from rasa_mtrl.features.clause_batches import ClauseStore
from rasa_mtrl.features.entity_tags import is_begin_tag
from rasa_mtrl.features.sparse_features import get_hint_features
from rasa_mtrl.features.text_batches import TextBatch, TextStore
from rasa_mtrl.nlu.entity_training_data import EntityTrainingData
from rasa_mtrl.nlu.slot_requests.slot_request import get_request_hints
from rasa_mtrl.nn.network import Batch
from rasa_mtrl.nn.training.hyperparameters import CLASSIFIER_HYPERPARAMETERS
from rasa_mtrl.nn.training.plan import TrainingPlan
from rasa_mtrl.nn.training.text_augmentation import TextAugmenter
from rasa_mtrl.nn.training.trainer import iter_shuffled_batches


class BatchSampler:
    """Samples augmented training batches, and oversamples the examples that have rare entities."""

    def __init__(
        self,
        store: TextStore,
        entity_data: EntityTrainingData,
        clause_store: ClauseStore | None,
        step_count: float,
        plan: TrainingPlan,
        rng: np.random.Generator,
    ) -> None:
        """`store` has the texts of `entity_data`.

        The clauses of `clause_store` are distributed over `step_count` batches.
        """
        self._clause_store = clause_store
        if clause_store:
            limits = CLASSIFIER_HYPERPARAMETERS
            size = max(round(len(clause_store) / step_count), limits.min_clauses_per_batch)
            self._clause_batches = iter_shuffled_batches(
                len(clause_store),
                min(size, limits.max_clauses_per_batch),
                np.random.default_rng(plan.seed),
            )
        self._store = store
        self._schedule = plan.schedule
        self._rng = rng
        self._augmenter = TextAugmenter(store, plan.text_augmentation, rng)
        self._repeat_counts = _compute_repeat_counts(
            store, entity_data.example_count, plan.schedule.min_entity_mentions
        )
        self._auxiliary_indices = np.array(entity_data.auxiliary_indices, np.int64)
        self._request_bag_ids = None
        if entity_data.requests:
            self._request_bag_ids = np.array(
                [
                    [
                        store.bag_store.add(get_hint_features, get_request_hints(labels))
                        for labels in requests
                    ]
                    for requests in entity_data.requests
                ]
            )

    def iter_batches(self, example_indices: np.ndarray) -> Iterator[Batch]:
        """Yield batches indefinitely. Each bucket of batches is sorted by length, to pad less."""
        indices = example_indices.repeat(self._repeat_counts[example_indices])
        batches_per_bucket = self._schedule.batches_per_bucket
        bucket_size = batches_per_bucket * self._schedule.batch_size
        for positions in iter_shuffled_batches(len(indices), bucket_size, self._rng):
            bucket = indices[positions]
            bucket = bucket[self._store.lengths[bucket].argsort(kind="stable")]
            for batch_indices in self._rng.permutation(bucket.reshape(batches_per_bucket, -1)):
                texts = self._build_text_batch(batch_indices)
                if self._clause_store:
                    texts = self._clause_store.add_to_batch(texts, next(self._clause_batches))
                yield Batch(texts, None)

    def _build_text_batch(self, indices: np.ndarray) -> TextBatch:
        """Return the examples `indices` and some auxiliary texts, each with a random request."""
        rng = self._rng
        if len(self._auxiliary_indices):
            count = CLASSIFIER_HYPERPARAMETERS.auxiliary_texts_per_batch
            indices = np.append(indices, rng.choice(self._auxiliary_indices, count))
        if self._request_bag_ids is None:
            return self._augmenter.build_batch(indices)
        columns = rng.integers(self._request_bag_ids.shape[1], size=len(indices))
        request_bag_ids = self._request_bag_ids[indices, columns]
        return self._augmenter.build_batch(indices, request_bag_ids=request_bag_ids)


def _compute_repeat_counts(
    store: TextStore, example_count: int, min_entity_mentions: int
) -> np.ndarray:
    """Return how often each of the first `example_count` texts occurs in an epoch.

    The count exceeds 1 if one of the example's entity tags is well below `min_entity_mentions`.
    """
    tag_ids = store.tag_ids[: store.lengths[:example_count].sum()]
    # The offset of 1 lets `bincount` accept the ID -1 of unlabeled tokens.
    tag_counts = np.bincount(tag_ids + 1)[tag_ids + 1]
    mention_counts = np.where(is_begin_tag(tag_ids), tag_counts, min_entity_mentions)
    rarest_counts = np.minimum.reduceat(mention_counts, store.offsets[:example_count])
    return np.sqrt(min_entity_mentions / rarest_counts).round().clip(1, None).astype(np.int64)

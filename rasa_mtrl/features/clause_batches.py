"""Clauses as arrays: the input of the dialogue-act head."""

from collections.abc import Iterable, Sequence

import numpy as np

from rasa_mtrl.features.arrays import concatenate_ranges
from rasa_mtrl.features.bags import BagStore, FeatureBags, concatenate_bags
from rasa_mtrl.features.ragged import build_ragged_index
from rasa_mtrl.features.sparse_features import get_word_features
from rasa_mtrl.features.text_batches import ClauseBatch, TextBatch
from rasa_mtrl.features.vocabulary import CLAUSE_FEATURE_PREFIX, Vocabulary


class ClauseStore:
    """Featurized clauses, each a non-empty sequence of words, with the IDs of their labels."""

    def __init__(
        self, clauses: Sequence[Sequence[str]], label_ids: Sequence[int], vocabulary: Vocabulary
    ) -> None:
        self._bag_store = BagStore(vocabulary.clause_feature_ids)
        words = (word for clause in clauses for word in clause)
        self._bag_ids = np.array([self._bag_store.add(get_word_features, w, True) for w in words])
        self._lengths = np.array(list(map(len, clauses)))
        self._offsets = self._lengths.cumsum() - self._lengths
        self._label_ids = np.array(label_ids, np.int64)

    def __len__(self) -> int:
        return len(self._lengths)

    def select_batch(self, indices: np.ndarray) -> tuple[FeatureBags, ClauseBatch]:
        """Return the clauses `indices`, and the bags to which they refer."""
        lengths = self._lengths[indices]
        word_indices = concatenate_ranges(self._offsets[indices], lengths)
        bags, bag_ids = self._bag_store.select(self._bag_ids[word_indices])
        return bags, ClauseBatch(bag_ids, build_ragged_index(lengths), self._label_ids[indices])

    def add_to_batch(self, texts: TextBatch, indices: np.ndarray) -> TextBatch:
        """Return `texts` with the clauses `indices`, so that one lookup embeds all words."""
        bags, clauses = self.select_batch(indices)
        bag_offset = len(texts.bags.offsets) - 1
        return texts._replace(
            bags=concatenate_bags(texts.bags, bags),
            clauses=clauses._replace(word_bag_ids=clauses.word_bag_ids + bag_offset),
        )


def add_clause_features(vocabulary: Vocabulary, words: Iterable[str]) -> None:
    """Append the features of `words` that `vocabulary` lacks, under `CLAUSE_FEATURE_PREFIX`.

    The prefix hides them from the intent and entity heads, whose training never included them.
    """
    names = {name for word in set(words) for name, _ in get_word_features(word, True)}
    new_names = sorted(names.difference(vocabulary.text_features))
    vocabulary.text_features += [CLAUSE_FEATURE_PREFIX + name for name in new_names]

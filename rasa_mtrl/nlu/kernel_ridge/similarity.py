"""The similarity of two texts, from their sparse features, sentence embeddings and negation."""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack
from scipy.sparse.linalg import norm

from rasa_mtrl.features.arrays import l2_normalize
from rasa_mtrl.features.sparse_features import WORD_FEATURE_PREFIX, get_word_features
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.token_hints import NEGATED_HINT
from rasa_mtrl.nn.training.hyperparameters import KernelRidgeHyperparameters
from rasa_mtrl.text.negation import has_negative_polarity, strip_negative_prefix
from rasa_mtrl.text.word_lists import WordLists

# Saved classifiers depend on all of these constants.
# The weights of character n-grams, words and word bigrams in the sparse cosine similarity.
FEATURE_GROUP_WEIGHTS = (0.8, 0.1, 0.1)
# The weights of a sentence encoder's last layer and of an earlier, more lexical layer.
ENCODER_LAYER_WEIGHTS = np.array([[0.65], [0.35]], np.float32)
# The negation angle is interpolated between these word counts. At the first it halves the
# similarity to texts without a negation, and at the second it has no effect.
NEGATION_WORD_COUNTS = (3, 8)
NEGATION_ANGLES = (np.pi / 3, 0)
NEGATED_FEATURE_PREFIX = "¬"

# For the features that this fraction of the texts has, a dense product is faster than a sparse one.
MIN_DENSE_FEATURE_FRACTION = 0.05


class PairwiseSimilarity:
    """Holds the features of `texts`, one row per text, and computes similarities between them."""

    def __init__(
        self, texts: Sequence[TokenizedText], hyperparameters: KernelRidgeHyperparameters
    ) -> None:
        hashes, values = zip(*map(extract_hashed_features, texts))
        self.feature_hashes, columns = np.unique(np.concatenate(hashes), return_inverse=True)
        row_offsets = np.cumsum([0, *map(len, hashes)])
        self.sparse_features = csr_matrix((np.concatenate(values), columns, row_offsets))
        sentence_embeddings = [
            text.sentence_embedding for text in texts if text.sentence_embedding is not None
        ]
        if sentence_embeddings:
            mean_embedding = np.mean(sentence_embeddings, axis=0)
            self.embedding_weight = hyperparameters.embedding_weight
        else:
            mean_embedding = np.zeros((1, 0), np.float32)
            self.embedding_weight = 0.0
        self.embedding_center = hyperparameters.centering_fraction * mean_embedding
        self.embeddings = np.stack(
            [compute_centered_embedding(text, self.embedding_center) for text in texts]
        )
        self.negation_angles = np.array(list(map(compute_negation_angle, texts)), np.float32)

    def append_centroids(self, cluster_ids: np.ndarray) -> np.ndarray:
        """Append a row with the normalized mean of each cluster, and return the rows' indices.

        `cluster_ids` has an ID for each existing row, and no ID below its maximum is unused.
        """
        row_count = len(cluster_ids)
        weights = 1 / np.bincount(cluster_ids).astype(np.float32)[cluster_ids]
        averaging_matrix = csr_matrix((weights, (cluster_ids, np.arange(row_count))))
        features = averaging_matrix @ self.sparse_features
        features = diags(1 / norm(features, axis=1)) @ features
        embeddings = l2_normalize(averaging_matrix @ self.embeddings)
        self.sparse_features = vstack([self.sparse_features, features], "csr")
        self.embeddings = np.vstack([self.embeddings, embeddings])
        self.negation_angles = np.append(
            self.negation_angles, averaging_matrix @ self.negation_angles
        )
        return np.arange(row_count, len(self.embeddings))

    def create_similarity_function(
        self, column_indices: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Return a function from text indices to their similarities to the `column_indices` texts.

        The function's result has the shape [len(row_indices), len(column_indices)].
        """
        features = self.sparse_features
        is_frequent = features.getnnz(axis=0) >= MIN_DENSE_FEATURE_FRACTION * features.shape[0]
        frequent_features, rare_features = features[:, is_frequent], features[:, ~is_frequent]
        frequent_columns = frequent_features[column_indices].toarray().T
        rare_columns = rare_features[column_indices].T.tocsr()
        column_embeddings = self.embeddings[column_indices]
        column_angles = self.negation_angles[column_indices]

        def compute_similarities(row_indices: np.ndarray) -> np.ndarray:
            sparse_cosines = frequent_features[row_indices].toarray() @ frequent_columns
            sparse_cosines += (rare_features[row_indices] @ rare_columns).toarray()
            return combine_similarities(
                sparse_cosines,
                self.embeddings[row_indices] @ column_embeddings.T,
                self.embedding_weight,
                self.negation_angles[row_indices, None] - column_angles,
            )

        return compute_similarities


def combine_similarities(
    sparse_cosines: np.ndarray,
    embedding_cosines: np.ndarray,
    embedding_weight: float,
    angle_differences: np.ndarray,
) -> np.ndarray:
    """Return the weighted mean of the two cosines, scaled down where the negation angles differ."""
    cosines = sparse_cosines + embedding_weight * (embedding_cosines - sparse_cosines)
    return cosines * np.cos(angle_differences)


def compute_kernel(similarities: np.ndarray) -> np.ndarray:
    """Return a Gaussian kernel of `similarities`, shifted so that it maps 0 to 0 and 1 to 1."""
    return np.expm1(2 * similarities) / np.float32(np.expm1(2))


def compute_negation_angle(text: TokenizedText) -> float:
    """Return the angle in radians by which a negation rotates `text`, or 0 if it has none.

    The rotation makes "why not" dissimilar to "why".
    """
    words = [token.text for token in text.tokens if token.is_word]
    if not any(has_negative_polarity(word, text.word_lists) for word in words):
        return 0.0
    return float(np.interp(len(words), NEGATION_WORD_COUNTS, NEGATION_ANGLES))


def compute_centered_embedding(text: TokenizedText, center: np.ndarray) -> np.ndarray:
    """Return the sentence embedding minus `center` as a flat unit vector, or zeros if it is None.

    `center` has the shape [layers, embedding size].
    """
    if text.sentence_embedding is None:
        return np.zeros(center.size, np.float32)
    layer_weights = ENCODER_LAYER_WEIGHTS if len(center) > 1 else 1
    return (l2_normalize(text.sentence_embedding - center, 1) * layer_weights**0.5).ravel()


def extract_hashed_features(text: TokenizedText) -> tuple[np.ndarray, np.ndarray]:
    """Return the feature hashes and values of `text`, as a sparse unit vector.

    Features that no training example has count toward the norm, and so lower every similarity.
    """
    tokens = [token for token in text.tokens if token.is_word] or text.tokens
    words = [token.text.casefold() for token in tokens]
    # With polarity marked, "not very good" is closer to "not good" than to "very good".
    terms = [
        _mark_polarity(word, NEGATED_HINT in token.hints, text.word_lists)
        for token, word in zip(tokens, words)
    ]
    extra_features = [hint for token in tokens for hint in token.hints]
    extra_features += text.tokens[-1].lexical_features
    groups = (
        set().union(*map(_hash_character_ngrams, terms)),
        {_hash_feature(WORD_FEATURE_PREFIX + name) for name in terms + extra_features},
        {_hash_feature(f"{first} {second}") for first, second in pairwise(["", *words, ""])},
    )
    hashes = [feature_hash for group in groups for feature_hash in sorted(group)]
    group_sizes = [len(group) for group in groups]
    group_values = np.sqrt(np.divide(FEATURE_GROUP_WEIGHTS, group_sizes), dtype=np.float32)
    return np.array(hashes, np.uint32), group_values.repeat(group_sizes)


def _mark_polarity(word: str, is_in_negation_scope: bool, word_lists: WordLists) -> str:
    """Return the stem of `word`, marked if either its scope or its prefix negates it, not both."""
    stem = strip_negative_prefix(word, word_lists)
    has_negative_prefix = stem != word
    return NEGATED_FEATURE_PREFIX + stem if is_in_negation_scope != has_negative_prefix else stem


@lru_cache(maxsize=4096)
def _hash_character_ngrams(term: str) -> frozenset[int]:
    """Return the n-gram hashes of a result of `_mark_polarity`. Each n-gram keeps the mark."""
    stem = term.removeprefix(NEGATED_FEATURE_PREFIX)
    prefix = NEGATED_FEATURE_PREFIX if stem != term else ""
    # The first feature is the whole word.
    ngram_features = get_word_features(stem, True)[1:]
    return frozenset(_hash_feature(prefix + name) for name, _ in ngram_features)


def _hash_feature(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace"))

"""Inference with a fitted kernel ridge classifier."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.kernel_ridge.similarity import (
    combine_similarities,
    compute_centered_embedding,
    compute_kernel,
    compute_negation_angle,
    extract_hashed_features,
)

# Saved classifiers depend on both constants.
# Regression scores are treated as probabilities. This is added so that none of them is 0.
SCORE_SMOOTHING = 0.1
# The odds that a text is in scope are (in-scope score / threshold) to this power.
IN_SCOPE_ODDS_EXPONENT = 8


@dataclass
class KernelRidgeClassifier:
    """The features of the support examples, and the regression coefficients for each intent."""

    # The sparse [examples, features] matrix, in CSC format.
    feature_hashes: np.ndarray  # [features], ascending
    feature_offsets: np.ndarray  # [features + 1], the index of each feature's first entry
    example_indices: np.ndarray  # [entries]
    feature_values: np.ndarray  # [entries]
    negation_angles: np.ndarray  # [examples], see `compute_negation_angle`
    # The embedding size is 0 if the examples have no sentence embeddings.
    embedding_center: np.ndarray  # [layers, embedding size]
    embeddings: np.ndarray  # [examples, layers * embedding size]
    coefficients: np.ndarray  # [examples, intents]
    # For each top intent, the in-scope score at which the in-scope probability is 0.5.
    thresholds: np.ndarray  # [intents]
    # The weight of the sentence embeddings in a similarity, from 0 to 1.
    embedding_weight: float
    # The in-scope score mixes the top regression score with, by this weight, the top similarity.
    nearest_example_weight: float
    # The weights of this classifier's logits and of the network's logits in their sum.
    logit_weight: float
    network_logit_weight: float

    def predict_logits(
        self, text: TokenizedText, network_logits: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Return the combined intent logits, and the probability that `text` is in scope.

        Neither `network_logits` nor the result includes the out-of-scope class.
        """
        similarities = self._compute_similarities(text)
        scores = np.maximum(compute_kernel(similarities) @ self.coefficients, 0)
        kernel_logits = np.log(scores + SCORE_SMOOTHING)
        logits = self.logit_weight * kernel_logits + self.network_logit_weight * network_logits
        top_score = scores.max()
        in_scope_score = top_score + self.nearest_example_weight * (similarities.max() - top_score)
        odds = float(in_scope_score / self.thresholds[logits.argmax()]) ** IN_SCOPE_ODDS_EXPONENT
        return logits, odds / (1 + odds)

    def _compute_similarities(self, text: TokenizedText) -> np.ndarray:
        """Return the similarity to each support example: 1 if identical, about 0 if unrelated."""
        hashes, values = extract_hashed_features(text)
        last_index = len(self.feature_hashes) - 1
        feature_indices = self.feature_hashes.searchsorted(hashes).clip(max=last_index)
        is_known = self.feature_hashes[feature_indices] == hashes
        return combine_similarities(
            values[is_known] @ self._feature_matrix[feature_indices[is_known]],
            self.embeddings @ compute_centered_embedding(text, self.embedding_center),
            self.embedding_weight,
            self.negation_angles - compute_negation_angle(text),
        )

    @cached_property
    def _feature_matrix(self) -> csr_matrix:
        """The sparse features with the shape [features, examples]."""
        shape = (len(self.feature_hashes), len(self.embeddings))
        return csr_matrix((self.feature_values, self.example_indices, self.feature_offsets), shape)

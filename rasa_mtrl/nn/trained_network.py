"""A network with its weights, and the text inference that the classifier and policies share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rasa_mtrl.features.ragged import RaggedIndex, build_ragged_index
from rasa_mtrl.features.sparse_features import get_hint_features, get_word_features
from rasa_mtrl.features.text_batches import TextStore, build_dense_features, get_token_feature_keys
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.nn.network import TEXT_TABLE_WEIGHT, Network, TextOutput
from rasa_mtrl.nn.ops import Ops, Weights

_TOKEN_EMBEDDING_CACHE_SIZE = 4096


@dataclass
class TrainedNetwork:
    """The base class of `NluModel` and `PolicyModel`."""

    network: Network
    weights: Weights
    # Frozen word vectors, with a row for each of the vocabulary's `pretrained_words`.
    word_vectors: np.ndarray | None = None

    @cached_property
    def ops(self) -> Ops:
        """The operations for inference. They cache label embeddings, so training must be over."""
        return Ops(self.weights)

    def create_text_store(self, texts: Sequence[TokenizedText]) -> TextStore:
        """Return `texts` featurized with this network's vocabulary and word vectors."""
        return TextStore(texts, self.network.vocabulary, self.word_vectors)

    def tokenize(self, text: str) -> TokenizedText:
        """Tokenize `text` in the same way as the network's training data."""
        return tokenize_text(
            text,
            unicode_tokenization=self.network.architecture.unicode_tokenization,
            known_features=self.network.vocabulary.text_feature_ids,
        )

    def encode_texts(
        self, texts: Sequence[TokenizedText], shared_hints: tuple[str, ...] = ()
    ) -> TextOutput:
        """Apply the text encoder and its heads. Call this under `limit_blas_threads`.

        Every token gets `shared_hints` in addition to its own.
        """
        vocabulary = self.network.vocabulary
        feature_keys = (
            get_token_feature_keys(token, vocabulary.atomic_features)
            for text in texts
            for token in text.tokens
        )
        token_embeddings = np.array([self._embed_token(*keys) for keys in feature_keys])
        if shared_hints:
            token_embeddings += self._embed_token(None, shared_hints)
        dense_features = build_dense_features(texts, vocabulary, self.word_vectors)
        ragged_index = _get_cached_ragged_index(tuple(len(text.tokens) for text in texts))
        return self.network.encode_embedded_text(
            self.ops, token_embeddings, dense_features, ragged_index
        )

    @cached_property
    def _embed_token(self) -> Callable[[tuple | None, tuple], np.ndarray]:
        """A cached function from the feature keys of a token to its embedding.

        For one message, building the sparse matrix of a batch takes longer than all the layers.
        """
        feature_ids = self.network.vocabulary.text_feature_ids
        table = self.weights[TEXT_TABLE_WEIGHT]

        @lru_cache(maxsize=_TOKEN_EMBEDDING_CACHE_SIZE)
        def embed_token(word_key: tuple | None, hints: tuple) -> np.ndarray:
            features = (get_word_features(*word_key) if word_key else ()) + get_hint_features(hints)
            rows = [feature_ids[name] for name, _ in features if name in feature_ids]
            weights = [weight for name, weight in features if name in feature_ids]
            return np.array(weights, np.float32) @ table[rows]

        return embed_token


@lru_cache(maxsize=32)
def _get_cached_ragged_index(lengths: tuple[int, ...]) -> RaggedIndex:
    return build_ragged_index(np.array(lengths))

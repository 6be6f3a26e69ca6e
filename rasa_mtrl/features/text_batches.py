"""Tokenized texts as arrays, and batches of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rasa_mtrl.features.arrays import concatenate_ranges
from rasa_mtrl.features.bags import BagStore, FeatureBags
from rasa_mtrl.features.entity_tags import encode_spans
from rasa_mtrl.features.ragged import RaggedIndex, build_ragged_index
from rasa_mtrl.features.sparse_features import (
    get_hint_features,
    get_shape_features,
    get_word_features,
)
from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.features.vocabulary import Vocabulary

# The ID of a missing label. The loss of the head is masked there.
NO_LABEL = -1


class ClauseBatch(NamedTuple):
    """The input of the dialogue-act head, with its labels."""

    word_bag_ids: np.ndarray  # [words] rows of the `FeatureBags` that accompany the batch
    ragged_index: RaggedIndex
    label_ids: np.ndarray  # [clauses]


class TextBatch(NamedTuple):
    """The input of the text encoder, with the labels for the intent head and the entity head."""

    bags: FeatureBags
    word_bag_ids: np.ndarray  # [tokens] rows of `bags`
    hint_bag_ids: np.ndarray  # [tokens] rows of `bags`
    dense_features: np.ndarray  # [tokens, size]
    ragged_index: RaggedIndex
    tag_ids: np.ndarray  # [tokens]
    intent_ids: np.ndarray  # [texts]
    # [tokens] rows of `bags`, for the slot requests that each token's text answers.
    request_bag_ids: np.ndarray | None = None
    # Unrelated to the texts, except that their words are in `bags` too.
    clauses: ClauseBatch | None = None


class TextSample(NamedTuple):
    """Texts as IDs into a `TextStore`, which augmentation can modify before they are batched."""

    token_indices: np.ndarray  # [tokens]
    word_bag_ids: np.ndarray  # [tokens]
    hint_bag_ids: np.ndarray  # [tokens]
    tag_ids: np.ndarray  # [tokens]
    lengths: np.ndarray  # [texts]
    intent_ids: np.ndarray  # [texts]


class TextStore:
    """The featurized training texts, with their tokens stored end to end."""

    def __init__(
        self,
        texts: Sequence[TokenizedText],
        vocabulary: Vocabulary,
        word_vectors: np.ndarray | None,
    ) -> None:
        self.texts = texts
        self.vocabulary = vocabulary
        self.bag_store = BagStore(vocabulary.text_feature_ids)
        feature_keys = [
            get_token_feature_keys(token, vocabulary.atomic_features)
            for text in texts
            for token in text.tokens
        ]
        add_bag = self.bag_store.add
        self.word_bag_ids = np.array([add_bag(get_word_features, *key) for key, _ in feature_keys])
        self.hint_bag_ids = np.array([add_bag(get_hint_features, key) for _, key in feature_keys])
        self.lengths = np.array([len(text.tokens) for text in texts])
        self.offsets = self.lengths.cumsum() - self.lengths
        self.intent_ids = np.array(
            [vocabulary.intent_ids.get(text.intent or "", NO_LABEL) for text in texts]
        )
        self.tag_ids = np.array([tag_id for text in texts for tag_id in self._get_tag_ids(text)])
        self._dense_features = build_dense_features(texts, vocabulary, word_vectors)

    def select_batch(self, text_ids: np.ndarray) -> TextBatch:
        """Return the batch of the texts `text_ids`, without augmentation."""
        lengths = self.lengths[text_ids]
        token_indices = concatenate_ranges(self.offsets[text_ids], lengths)
        sample = self.build_sample(
            token_indices, self.tag_ids[token_indices], lengths, self.intent_ids[text_ids]
        )
        return self.build_batch(sample)

    def build_sample(
        self,
        token_indices: np.ndarray,
        tag_ids: np.ndarray,
        lengths: np.ndarray,
        intent_ids: np.ndarray,
    ) -> TextSample:
        """Return texts of `lengths` that consist of the stored tokens `token_indices`."""
        return TextSample(
            token_indices=token_indices,
            word_bag_ids=self.word_bag_ids[token_indices],
            hint_bag_ids=self.hint_bag_ids[token_indices],
            tag_ids=tag_ids,
            lengths=lengths,
            intent_ids=intent_ids,
        )

    def build_batch(
        self, sample: TextSample, request_bag_ids: np.ndarray | None = None
    ) -> TextBatch:
        """Return the network input for `sample`.

        `request_bag_ids` has a bag of `bag_store` for each of the first texts.
        """
        bag_ids = [sample.word_bag_ids, sample.hint_bag_ids]
        if request_bag_ids is not None:
            padding = (0, len(sample.lengths) - len(request_bag_ids))
            bag_ids.append(np.pad(request_bag_ids, padding).repeat(sample.lengths))
        bags, rows = self.bag_store.select(np.stack(bag_ids))
        return TextBatch(
            bags=bags,
            word_bag_ids=rows[0],
            hint_bag_ids=rows[1],
            request_bag_ids=None if request_bag_ids is None else rows[2],
            dense_features=self._dense_features[sample.token_indices],
            ragged_index=build_ragged_index(sample.lengths),
            tag_ids=sample.tag_ids,
            intent_ids=sample.intent_ids,
        )

    def _get_tag_ids(self, text: TokenizedText) -> list[int]:
        if text.spans is None:
            return [NO_LABEL] * len(text.tokens)
        tag_ids = self.vocabulary.tag_ids
        return [tag_ids.get(tag, NO_LABEL) for tag in encode_spans(text.tokens, text.spans)]


def get_token_feature_keys(token: Token, atomic_features: bool) -> tuple[tuple, tuple[str, ...]]:
    """Return the arguments of `get_word_features`, and the argument of `get_hint_features`.

    With `atomic_features`, a token has no n-grams, shape or hints.
    """
    hints = () if atomic_features else get_shape_features(token.text) + token.hints
    return (token.text.casefold(), not atomic_features, token.lexical_features), hints


def iter_text_feature_names(texts: Sequence[TokenizedText], atomic_features: bool) -> Iterator[str]:
    """Yield the names of all token features of `texts`, with repetitions and in no fixed order."""
    feature_keys = {
        get_token_feature_keys(token, atomic_features) for text in texts for token in text.tokens
    }
    for word_key in {word_key for word_key, _ in feature_keys}:
        yield from (name for name, _ in get_word_features(*word_key))
    for _, hints in feature_keys:
        yield from hints


def build_dense_features(
    texts: Sequence[TokenizedText], vocabulary: Vocabulary, word_vectors: np.ndarray | None
) -> np.ndarray:
    """Return a row for each token: its dense features, followed by its word vector."""
    token_count = sum(len(text.tokens) for text in texts)
    blocks = [np.zeros((token_count, 0), np.float32)]
    if text_blocks := [text.dense_features for text in texts if text.dense_features is not None]:
        blocks.append(np.concatenate(text_blocks))
    if word_vectors is not None:
        words = (token.text.casefold() for text in texts for token in text.tokens)
        word_ids = np.array([vocabulary.pretrained_word_ids.get(word, -1) for word in words])
        blocks.append(word_vectors[word_ids] * (word_ids >= 0)[:, None])
    return np.hstack(blocks).astype(np.float32, copy=False)

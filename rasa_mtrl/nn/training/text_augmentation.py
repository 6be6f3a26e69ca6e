"""Random alterations of training texts, which make the network robust to unseen words."""

import numpy as np

from rasa_mtrl.features.arrays import concatenate_ranges
from rasa_mtrl.features.entity_tags import is_begin_tag, parse_tag
from rasa_mtrl.features.sparse_features import get_word_features
from rasa_mtrl.features.text_batches import (
    NO_LABEL,
    TextBatch,
    TextSample,
    TextStore,
    get_token_feature_keys,
)
from rasa_mtrl.nn.training.hyperparameters import TextAugmentationRates

_PSEUDOWORD_COUNT = 300
_EMPTY_BAG_ID = 0
_OUTSIDE_TAG_ID = 0
_UNKNOWN_INTENT_ID = 0
_NO_ENTITY_TYPE = 0
# In chunks: word, entity, word, entity.
_PHRASE_PAIR_LENGTH = 4


class TextAugmenter:
    """Builds augmented batches from the texts of a store."""

    def __init__(
        self, store: TextStore, rates: TextAugmentationRates | None, rng: np.random.Generator
    ) -> None:
        """If `rates` is None, batches contain the texts unaltered."""
        self._store = store
        self._rng = rng
        self._is_enabled = rates is not None
        self._rates = rates or TextAugmentationRates()
        self._is_end_token = np.zeros(len(store.tag_ids), bool)
        self._is_end_token[store.offsets + store.lengths - 1] = True
        self._content_token_indices = np.flatnonzero(~self._is_end_token)
        is_word = np.array([token.is_word for text in store.texts for token in text.tokens])
        self._punctuation_indices = np.flatnonzero(~self._is_end_token & ~is_word)
        # For each token, the number of occurrences of its word.
        self._word_counts = np.bincount(store.word_bag_ids)[store.word_bag_ids]
        self._unknown_word_bag_ids = self._create_unknown_words()
        self._entity_swapper = _EntitySwapper(store, self._is_end_token, self._rates, rng)
        if self._rates.rare_feature_alpha:
            self._feature_counts = _count_feature_occurrences(store)

    def build_batch(
        self,
        text_ids: np.ndarray,
        dialogue_text_count: int = 0,
        request_bag_ids: np.ndarray | None = None,
    ) -> TextBatch:
        """Return the augmented texts `text_ids` in order, followed by random negative texts.

        The first `dialogue_text_count` texts keep their entity values, because the bot's next
        action may depend on them. `request_bag_ids` has the slot request of each text.
        """
        if not self._is_enabled:
            return self._store.select_batch(text_ids)
        sample = self._entity_swapper.build_sample(text_ids, dialogue_text_count)
        sample = self._mask_words(sample)
        sample = self._insert_unknown_words(sample)
        if len(self._punctuation_indices):
            sample = self._insert_punctuation(sample)
        if len(self._content_token_indices):
            sample = self._append_negative_texts(sample)
        batch = self._store.build_batch(sample, request_bag_ids)
        return self._drop_rare_features(batch) if self._rates.rare_feature_alpha else batch

    def _create_unknown_words(self) -> np.ndarray:
        """Return the bag IDs of pseudowords, and half as many IDs of the empty bag.

        A pseudoword shuffles the letters of two tokens. Like a real unknown word, it has a few
        known character n-grams.
        """
        store = self._store
        rng = self._rng
        tokens = [token for text in store.texts for token in text.tokens]
        bag_ids = []
        for first_index, second_index in rng.integers(len(tokens), size=(_PSEUDOWORD_COUNT, 2)):
            first = tokens[first_index]
            letters = rng.permutation(list(first.text + tokens[second_index].text))
            pseudoword = first._replace(
                text="".join(letters[: rng.integers(4, 9)]),
                lexical_features=first.lexical_features[1::3],
            )
            word_key, _ = get_token_feature_keys(pseudoword, store.vocabulary.atomic_features)
            bag_ids.append(store.bag_store.add(get_word_features, *word_key))
        return np.array(bag_ids + [_EMPTY_BAG_ID] * (_PSEUDOWORD_COUNT // 2))

    def _sample_unknown_words(self, count: int) -> np.ndarray:
        bag_ids = self._unknown_word_bag_ids
        return bag_ids[self._rng.integers(len(bag_ids), size=count)]

    def _mask_words(self, sample: TextSample) -> TextSample:
        """Replace words with unknown words, and drop the hints of tokens."""
        rates = self._rates
        # Masking one of only two words would invalidate the label. Lengths include the end token.
        is_in_long_text = (sample.lengths > 3).repeat(sample.lengths)
        is_maskable = is_in_long_text & ~self._is_end_token[sample.token_indices]
        word_counts = self._word_counts[sample.token_indices]
        rare_value_rates = rates.rare_value_alpha / (rates.rare_value_alpha + word_counts)
        mask_rates = np.where(
            sample.tag_ids > _OUTSIDE_TAG_ID,
            rates.mask_entity_word + rare_value_rates,
            np.where(is_maskable, rates.mask_word, 0.0),
        )
        word_draws, hint_draws = self._rng.random((2, len(mask_rates)))
        unknown_words = self._sample_unknown_words(len(mask_rates))
        return sample._replace(
            word_bag_ids=np.where(word_draws < mask_rates, unknown_words, sample.word_bag_ids),
            hint_bag_ids=np.where(
                hint_draws < rates.drop_hints, _EMPTY_BAG_ID, sample.hint_bag_ids
            ),
        )

    def _insert_unknown_words(self, sample: TextSample) -> TextSample:
        """Add an unknown word, such as a name, before or after texts. The intent is unchanged."""
        rng = self._rng
        text_count = len(sample.lengths)
        stops = sample.lengths.cumsum()
        is_selected = (rng.random(text_count) < self._rates.insert_word) & (sample.lengths > 1)
        is_prefix = rng.random(text_count) < 0.5
        positions = np.where(is_prefix, stops - sample.lengths, stops - 1)[is_selected]
        token_indices = rng.choice(self._content_token_indices, len(positions))
        word_bag_ids = self._sample_unknown_words(len(positions))
        return self._insert_tokens(sample, positions, token_indices, word_bag_ids, NO_LABEL)

    def _insert_punctuation(self, sample: TextSample) -> TextSample:
        """Add punctuation between words, outside entities.

        Otherwise a comma would indicate the one entity type whose examples contain commas.
        """
        is_candidate = ~_is_inside_tag(sample.tag_ids) & ~self._is_end_token[sample.token_indices]
        is_candidate[sample.lengths.cumsum() - sample.lengths] = False
        is_selected = self._rng.random(len(is_candidate)) < self._rates.insert_punctuation
        positions = np.flatnonzero(is_candidate & is_selected)
        token_indices = self._rng.choice(self._punctuation_indices, len(positions))
        word_bag_ids = self._store.word_bag_ids[token_indices]
        return self._insert_tokens(sample, positions, token_indices, word_bag_ids, _OUTSIDE_TAG_ID)

    def _insert_tokens(
        self,
        sample: TextSample,
        positions: np.ndarray,
        token_indices: np.ndarray,
        word_bag_ids: np.ndarray,
        tag_id: int,
    ) -> TextSample:
        """Insert the store's tokens `token_indices` before `positions`, with the given words."""
        text_indices = sample.lengths.cumsum().searchsorted(positions, "right")
        hint_bag_ids = self._store.hint_bag_ids[token_indices]
        return TextSample(
            token_indices=np.insert(sample.token_indices, positions, token_indices),
            word_bag_ids=np.insert(sample.word_bag_ids, positions, word_bag_ids),
            hint_bag_ids=np.insert(sample.hint_bag_ids, positions, hint_bag_ids),
            tag_ids=np.insert(sample.tag_ids, positions, tag_id),
            lengths=sample.lengths + np.bincount(text_indices, minlength=len(sample.lengths)),
            intent_ids=sample.intent_ids,
        )

    def _append_negative_texts(self, sample: TextSample) -> TextSample:
        count = self._rng.binomial(len(sample.lengths), self._rates.negative_text)
        if not count:
            return sample
        return TextSample(*map(np.concatenate, zip(sample, self._create_negative_texts(count))))

    def _create_negative_texts(self, count: int) -> TextSample:
        """Return `count` sequences of random tokens and pseudowords, with the unknown intent."""
        rng = self._rng
        store = self._store
        lengths = rng.integers(2, 9, count)
        candidates = self._content_token_indices
        token_indices = candidates[rng.integers(len(candidates), size=lengths.sum())]
        is_pseudoword = rng.random(len(token_indices)) < self._rates.negative_text_pseudoword
        end_positions = lengths.cumsum() - 1
        start_positions = end_positions - lengths + 1
        is_known = ~is_pseudoword
        known_counts = np.add.reduceat(is_known, start_positions) - is_known[end_positions]
        # A text in which half of the words are known could be a real message.
        is_pseudoword |= (2 * known_counts >= lengths - 1).repeat(lengths)
        # Each text ends with the end token of the store's first text.
        token_indices[end_positions] = store.lengths[0] - 1
        is_pseudoword[end_positions] = False
        # A pseudoword keeps the hints of its token, and those of a value must not predict `O`.
        is_outside = is_pseudoword & (store.tag_ids[token_indices] <= _OUTSIDE_TAG_ID)
        tag_ids = np.where(is_outside, _OUTSIDE_TAG_ID, NO_LABEL)
        intent_ids = np.full_like(lengths, _UNKNOWN_INTENT_ID)
        sample = store.build_sample(token_indices, tag_ids, lengths, intent_ids)
        unknown_words = self._sample_unknown_words(len(token_indices))
        return sample._replace(
            word_bag_ids=np.where(is_pseudoword, unknown_words, sample.word_bag_ids)
        )

    def _drop_rare_features(self, batch: TextBatch) -> TextBatch:
        alpha = self._rates.rare_feature_alpha
        bags = batch.bags
        drop_rates = alpha / (alpha + self._feature_counts[bags.table_rows[bags.indices[:, 1]]])
        keep_mask = self._rng.random(len(drop_rates)) > drop_rates
        return batch._replace(bags=bags._replace(values=bags.values * keep_mask))


class _EntitySwapper:
    """Swaps entity values between texts, and the order of two entities within a text.

    It operates on chunks. A chunk is a whole entity, or one token outside entities.
    """

    def __init__(
        self,
        store: TextStore,
        is_end_token: np.ndarray,
        rates: TextAugmentationRates,
        rng: np.random.Generator,
    ) -> None:
        self._store = store
        self._rates = rates
        self._rng = rng
        self._chunk_offsets = np.flatnonzero(~_is_inside_tag(store.tag_ids))
        self._chunk_lengths = np.diff(self._chunk_offsets, append=len(store.tag_ids))
        self._chunk_tag_ids = store.tag_ids[self._chunk_offsets]
        # For each text, its first chunk and its number of chunks.
        self._first_chunks = np.searchsorted(self._chunk_offsets, store.offsets)
        self._chunk_counts = np.diff(self._first_chunks, append=len(self._chunk_offsets))

        # The entity type ignores the role, including a role in the name such as `from.city`.
        type_names = [parse_tag(tag)[0].split(".")[-1] for tag in store.vocabulary.tags[1:]]
        _, type_by_tag = np.unique(["", *type_names], return_inverse=True)
        self._chunk_types = type_by_tag[np.maximum(self._chunk_tag_ids, _OUTSIDE_TAG_ID)]
        self._chunks_by_type = np.argsort(self._chunk_types, kind="stable")
        self._type_sizes = np.bincount(self._chunk_types)
        self._type_offsets = self._type_sizes.cumsum() - self._type_sizes
        self._starts_phrase_pair = self._find_phrase_pairs(is_end_token)

    def build_sample(self, text_ids: np.ndarray, fixed_text_count: int) -> TextSample:
        """Return the texts after swapping. The first `fixed_text_count` keep their values."""
        chunk_counts = self._chunk_counts[text_ids]
        chunks = concatenate_ranges(self._first_chunks[text_ids], chunk_counts)
        self._swap_phrases(chunks)
        types = self._chunk_types[chunks]
        random_ranks = self._rng.integers(self._type_sizes[types])
        replacements = self._chunks_by_type[self._type_offsets[types] + random_ranks]
        is_swapped = self._rng.random(len(chunks)) < self._rates.swap_value
        is_swapped &= types != _NO_ENTITY_TYPE
        is_swapped[: chunk_counts[:fixed_text_count].sum()] = False

        # The tokens come from the replacement, and the tag from the original chunk.
        source_chunks = np.where(is_swapped, replacements, chunks)
        chunk_lengths = self._chunk_lengths[source_chunks]
        token_indices = concatenate_ranges(self._chunk_offsets[source_chunks], chunk_lengths)
        begin_tag_ids = self._chunk_tag_ids[chunks].repeat(chunk_lengths)
        is_inside = concatenate_ranges(np.zeros_like(chunk_lengths), chunk_lengths) > 0
        tag_ids = np.where(is_inside, begin_tag_ids + 1, begin_tag_ids)
        text_lengths = np.add.reduceat(chunk_lengths, chunk_counts.cumsum() - chunk_counts)
        intent_ids = self._store.intent_ids[text_ids]
        return self._store.build_sample(token_indices, tag_ids, text_lengths, intent_ids)

    def _find_phrase_pairs(self, is_end_token: np.ndarray) -> np.ndarray:
        """Return whether each chunk starts the pattern word, entity, word, entity.

        The two entities must have the same type and different roles.
        """
        types = self._chunk_types
        tag_ids = self._chunk_tag_ids
        is_word = (types == _NO_ENTITY_TYPE) & ~is_end_token[self._chunk_offsets]
        has_same_type = types[1:-2] == types[3:]
        has_different_role = tag_ids[1:-2] != tag_ids[3:]
        starts_pair = is_word[:-3] & is_word[2:-1] & has_same_type & has_different_role
        return np.append(starts_pair, [False] * (_PHRASE_PAIR_LENGTH - 1))

    def _swap_phrases(self, chunks: np.ndarray) -> None:
        """Turn "from A to B" into "to B from A" in place, so that position predicts no role."""
        is_selected = self._rng.random(len(chunks)) < self._rates.swap_phrase
        starts = np.flatnonzero(self._starts_phrase_pair[chunks] & is_selected)
        is_disjoint = np.diff(starts, prepend=-_PHRASE_PAIR_LENGTH) >= _PHRASE_PAIR_LENGTH
        for start in starts[is_disjoint]:
            pair = slice(start, start + _PHRASE_PAIR_LENGTH)
            chunks[pair] = np.roll(chunks[pair], 2)


def _is_inside_tag(tag_ids: np.ndarray) -> np.ndarray:
    """Return whether each tag is an `I` tag, whose ID is that of its `B` tag plus 1."""
    return is_begin_tag(tag_ids - 1)


def _count_feature_occurrences(store: TextStore) -> np.ndarray:
    """Return, for each text feature, the number of tokens in `store` that have it."""
    bag_ids = np.concatenate([store.word_bag_ids, store.hint_bag_ids])
    bags, bag_indices = store.bag_store.select(bag_ids)
    entry_bags, entry_columns = bags.indices.T
    return np.bincount(
        bags.table_rows[entry_columns],
        weights=np.bincount(bag_indices)[entry_bags],
        minlength=len(store.vocabulary.text_features),
    )

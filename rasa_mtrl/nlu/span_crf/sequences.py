"""The training sequences of the span CRF: the examples, and variants with other values."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rasa_mtrl.features.entity_tags import encode_spans, is_begin_tag, parse_tag
from rasa_mtrl.features.tokenizer import Token
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.nlu.entity_training_data import EntityTrainingData
from rasa_mtrl.nlu.span_crf.training import TaggedTokens

VARIANTS_PER_EXAMPLE = 2
MAX_VARIANT_COUNT = 300
VARIANT_WEIGHT = 0.5
AUXILIARY_WEIGHT = 0.3
# The probability that a word outside the values of a variant becomes an unknown word.
UNKNOWN_WORD_RATE = 0.1
_UNKNOWN_WORD_HINTS = ("word:frequent", "word:common", "word:common", "word:uncommon")

# A value with its `B` tag, or one token with the tag `O`.
_Chunk = tuple[list[Token], int]


def create_sequences(
    data: EntityTrainingData, vocabulary: Vocabulary, rng: random.Random
) -> Iterator[TaggedTokens]:
    """Yield the annotated texts of `data` and variants of its examples, each with a request."""
    chunks_by_text = {
        index: _split_chunks(text.tokens[:-1], encode_spans(text.tokens, text.spans), vocabulary)
        for index, text in enumerate(data.texts)
        if text.spans is not None
    }
    entities = {tag_id: parse_tag(tag)[0] for tag_id, tag in enumerate(vocabulary.tags) if tag_id}
    values_by_entity = defaultdict(list)
    for chunks in chunks_by_text.values():
        for tokens, tag_id in chunks:
            if tag_id:
                values_by_entity[entities[tag_id]].append(tokens)

    def create_sequence(index: int, chunks: Sequence[_Chunk], weight: float) -> TaggedTokens:
        tag_ids = [
            tag_id + bool(tag_id and position)
            for tokens, tag_id in chunks
            for position in range(len(tokens))
        ]
        request = rng.choice(data.requests[index]) if data.requests else []
        return TaggedTokens(
            [token for tokens, _ in chunks for token in tokens], tag_ids, request, weight
        )

    def vary_chunk(tokens: list[Token], tag_id: int) -> _Chunk:
        if tag_id:
            return rng.choice(values_by_entity[entities[tag_id]]), tag_id
        if tokens[0].text.isalpha() and rng.random() < UNKNOWN_WORD_RATE:
            word = "Xxxx" if tokens[0].text.istitle() else "xxxx"
            return [
                Token(word + "x" * rng.randrange(9), 0, 0, (), (rng.choice(_UNKNOWN_WORD_HINTS),))
            ], tag_id
        return tokens, tag_id

    example_indices = [index for index in chunks_by_text if index < data.example_count]
    for index in example_indices:
        yield create_sequence(index, chunks_by_text[index], 1.0)
    for index in data.auxiliary_indices:
        yield create_sequence(index, chunks_by_text[index], AUXILIARY_WEIGHT)
    indices = VARIANTS_PER_EXAMPLE * [index for index in example_indices if data.texts[index].spans]
    for index in rng.sample(indices, min(len(indices), MAX_VARIANT_COUNT)):
        chunks = [vary_chunk(*chunk) for chunk in chunks_by_text[index]]
        yield create_sequence(index, chunks, VARIANT_WEIGHT)


def _split_chunks(
    tokens: Sequence[Token], tags: Sequence[str], vocabulary: Vocabulary
) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for token, tag in zip(tokens, tags):
        tag_id = vocabulary.tag_ids[tag]
        if is_begin_tag(tag_id - 1):
            chunks[-1][0].append(token)
        else:
            chunks.append(([token], tag_id))
    return chunks

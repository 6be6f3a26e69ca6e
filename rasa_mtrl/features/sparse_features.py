"""The weighted, named features of words, labels, entities and utterances.

Saved vocabularies store the feature names, so their prefixes are part of the model format:
`w:` word, `c:` character n-gram, `s:` word shape, `l:` whole label, `p:` part of a label,
`n:` word of a label, `e:` entity, and `b:` word of a bot utterance.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

WeightedFeatures = tuple[tuple[str, float], ...]

WORD_FEATURE_PREFIX = "w:"
NGRAM_SIZES = (2, 3, 4)
# N-grams and shapes use this many characters of a word, which bounds the cost of a pasted URL.
MAX_WORD_LENGTH = 24


@lru_cache(maxsize=4096)
def get_word_features(
    word: str, with_ngrams: bool, lexical_features: tuple[str, ...] = ()
) -> WeightedFeatures:
    """Return the features of a lower-case word: the word, its n-grams and `lexical_features`.

    The character n-grams give typos and inflections an embedding near that of the word.
    """
    padded_word = f"<{word[:MAX_WORD_LENGTH]}>"
    ngrams = [
        f"c:{padded_word[start : start + size]}"
        for size in (NGRAM_SIZES if with_ngrams else ())
        for start in range(len(padded_word) - size + 1)
    ]
    return (
        (WORD_FEATURE_PREFIX + word, 1.0),
        *_assign_equal_weights(ngrams),
        *_assign_equal_weights(lexical_features, 0.5),
    )


def get_hint_features(hints: tuple[str, ...]) -> WeightedFeatures:
    """Return a token's hints as features. A shape has half the weight of another hint."""
    return tuple((hint, 0.5 if hint.startswith("s:") else 1.0) for hint in hints)


@lru_cache(maxsize=4096)
def get_shape_features(word: str) -> tuple[str, ...]:
    """Return the names of the shape features: `AB-1234` has `s:a-0000` and `s:capital`."""
    character_classes = "".join(map(_get_character_class, word[:MAX_WORD_LENGTH]))
    shape = "s:" + re.sub(r"(a)+|(0{4})0+", r"\1\2", character_classes)[:8]
    return (shape, "s:capital") if word[:1].isupper() else (shape,)


@lru_cache(maxsize=4096)
def get_label_features(label: str) -> WeightedFeatures:
    """Return the `+` parts of a label and their words, which rare labels share with others."""
    parts = [f"p:{part}" for part in re.split(r"[+#]", label)]
    words = [f"n:{word}" for word in re.findall(r"[^\W_]+", label)]
    return (*_assign_equal_weights(parts), *_assign_equal_weights(words, 0.5))


def get_atomic_label_features(label: str) -> WeightedFeatures:
    """Return one feature for the whole label, which it shares with no other label."""
    return ((f"p:{label}", 1.0),)


def get_output_label_features(label: str) -> WeightedFeatures:
    """Return the features of a class of a head: one that identifies it, and the shared ones."""
    return ((f"l:{label}", 1.0), *get_label_features(label))


def get_nameless_label_features(label: str) -> WeightedFeatures:
    """Return the features of a class of a head, without those for the words of its name."""
    features = get_output_label_features(label)
    return tuple(feature for feature in features if not feature[0].startswith("n:"))


def get_entity_features(entity_names: tuple[str, ...]) -> WeightedFeatures:
    """Return the features for the entities that are present in a message."""
    return tuple((f"e:{name}", 0.7) for name in entity_names)


@lru_cache(maxsize=4096)
def get_utterance_features(utterance: str) -> WeightedFeatures:
    """Return the bag of words of a bot utterance."""
    return _assign_equal_weights([f"b:{word}" for word in re.findall(r"\w+", utterance.casefold())])


def _get_character_class(character: str) -> str:
    if character.isdigit():
        return "0"
    return "a" if character.isalpha() else character


def _assign_equal_weights(names: Sequence[str], norm: float = 1.0) -> WeightedFeatures:
    """Return `names` with equal weights whose Euclidean length is `norm`."""
    return tuple((name, norm * len(names) ** -0.5) for name in names)

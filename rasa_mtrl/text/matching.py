"""Finding and comparing slot values in text."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache

import regex

from rasa_mtrl.text.normalization import normalize_unicode

# "Vietnam" and "vietnamese" have a similarity of 0.82, and "danish" and "spanish" of 0.77.
MIN_SPELLING_SIMILARITY = 0.8

# A letter or digit of a script that separates words. Thai, Chinese, Korean and others do not.
_SPACED_CHARACTER = (
    r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
)
_START_BOUNDARY = re.compile(rf"(?<!{_SPACED_CHARACTER})(?<!\d[.,](?=\d))")
_END_BOUNDARY = re.compile(rf"(?!{_SPACED_CHARACTER}|(?<=\d)[.,]\d)")
_SPACE_OR_PUNCTUATION = regex.compile(r"[\s\p{P}]")


def find_phrase_spans(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of each case-insensitive occurrence of `phrase` in `text`.

    An occurrence inside a word, or inside a number such as 3.5 or 2,000, does not count.
    """
    if not phrase.strip():
        return
    pattern = _compile_phrase(phrase)
    offset = 0
    while match := pattern.search(text, offset):
        if _START_BOUNDARY.match(text, match.start()) and _END_BOUNDARY.match(text, match.end()):
            yield match.span()
            offset = match.end()
        else:
            offset = match.start() + 1


def split_around_phrase(phrase: str, text: str) -> list[str]:
    """Return the parts of `text` before, between and after the occurrences of `phrase`."""
    parts = []
    offset = 0
    for start, end in find_phrase_spans(phrase, text):
        parts.append(text[offset:start])
        offset = end
    return [*parts, text[offset:]]


@lru_cache(maxsize=4096)
def get_value_key(text: str) -> str:
    """Return the key by which values are compared: lower case, without spaces or punctuation.

    The key of a value is therefore independent of where a tokenizer splits it.
    """
    return _SPACE_OR_PUNCTUATION.sub("", normalize_unicode(text).casefold())


def find_similar_spellings(value: str, candidates: Iterable[str]) -> list[str]:
    """Return up to three `candidates` that may be spellings of `value`, the most similar first."""
    return get_close_matches(value, candidates, cutoff=MIN_SPELLING_SIMILARITY)


@lru_cache(maxsize=4096)
def _compile_phrase(phrase: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)

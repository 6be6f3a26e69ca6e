"""A compact index of how frequent a word is, and of whether a phrase names a place or a person."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np
import regex

from rasa_mtrl.text.clauses import SINGLE_CHARACTER_WORDS
from rasa_mtrl.text.normalization import fold_long_text

_SEPARATOR = regex.compile(r"[^\w\0]+")
_SPACE_AFTER_CHARACTER_WORD = regex.compile(rf" (?<=[{SINGLE_CHARACTER_WORDS}] )")


class WordFlag(IntFlag):
    """The properties of a word or a name. Saved models contain the values."""

    # Disjoint frequency bands, in descending order. A rarer word has none of them.
    FREQUENT = 1
    COMMON = 2
    UNCOMMON = 4
    CITY = 8
    REGION = 16
    COUNTRY = 32
    FIRST_NAME = 64
    LAST_NAME = 128


FREQUENCY_FLAGS = WordFlag.FREQUENT | WordFlag.COMMON | WordFlag.UNCOMMON
PLACE_FLAGS = WordFlag.CITY | WordFlag.REGION | WordFlag.COUNTRY


@dataclass
class WordIndex:
    """Maps the hash of a phrase to its `WordFlag` bits, so that loading parses no word list."""

    hashes: np.ndarray  # [phrases], ascending and not empty
    flags: np.ndarray  # [phrases]

    def get_flags(self, phrases: Sequence[str]) -> list[int]:
        """Return the flags of each phrase, ignoring case, accents and punctuation."""
        hashes = hash_phrases(phrases)
        indices = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return (self.flags[indices] * (self.hashes[indices] == hashes)).tolist()


def build_word_index(hashes_by_flag: Mapping[WordFlag, np.ndarray]) -> WordIndex:
    """Return the index of the results of `hash_phrases` for each flag."""
    groups = [np.zeros(1, np.uint32), *hashes_by_flag.values()]
    hashes = np.unique(np.concatenate(groups))
    flags = np.zeros(len(hashes), np.uint8)
    for flag, group in hashes_by_flag.items():
        flags[hashes.searchsorted(group)] |= flag
    # The hash 0 is that of punctuation, whose key is empty.
    flags[0] = 0
    return WordIndex(hashes, flags)


def hash_phrases(phrases: Sequence[str]) -> np.ndarray:
    """Return the hash of each phrase. They are normalized as one text, which is much faster."""
    text = fold_long_text("\0".join(phrase.replace("\0", "") for phrase in phrases))
    text = _SPACE_AFTER_CHARACTER_WORD.sub("", _SEPARATOR.sub(" ", text))
    keys = text.encode().split(b"\0") if phrases else []
    return np.array([zlib.crc32(key.strip()) for key in keys], np.uint32)

"""Canonical forms of words, phrases and identifiers."""

import re
import unicodedata
from functools import lru_cache

import regex

# Invisible characters, and the skin tones and presentation styles of emoji.
_IGNORABLE_CHARACTER = regex.compile(r"[\p{Cf}\p{Emoji_Modifier}\p{Variation_Selector}]")


def normalize_unicode(text: str) -> str:
    """Return `text` in NFKC, without invisible characters and with ASCII apostrophes."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _IGNORABLE_CHARACTER.sub("", text)).replace("’", "'")


def fold_long_text(text: str) -> str:
    """Return `text` in lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub("[\u0300-\u036f]", "", decomposed).replace("đ", "d")


# The same for a word or a phrase, which is likely to recur.
fold_text = lru_cache(maxsize=4096)(fold_long_text)


def split_identifier(name: str) -> list[str]:
    """Return the lower-case words of a name such as `check_balance` or `CheckBalance`."""
    return regex.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


@lru_cache(maxsize=4096)
def normalize_phrase(text: str) -> str:
    """Return the folded words of a sentence or an identifier, separated by single spaces."""
    return " ".join(map(fold_text, split_identifier(text)))

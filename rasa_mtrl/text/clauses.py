"""Segmentation of a message into clauses, independent of the pipeline's tokenizer."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from rasa_mtrl.text.normalization import normalize_unicode

QUESTION_MARK = "?"

_QUESTION_MARK = regex.compile(r"[?？؟\u037e՞፧]")
# Punctuation inside a number, as in "7:30", separates no clauses.
_CLAUSE_SEPARATOR = regex.compile(
    r"((?:(?!(?<=\d).\d)[\p{Terminal_Punctuation}¿¡()\n—–]|\s-\s)[\s\p{Terminal_Punctuation}]*)"
)
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\n]")
# Each emoji is a word, and so is each character of a script that is written without spaces.
SINGLE_CHARACTER_WORDS = r"\p{So}\p{Sc}\p{Han}\p{Thai}\p{Lao}\u3040-\u30ff"
_WORD = regex.compile(rf"(?=[{SINGLE_CHARACTER_WORDS}])\X|[^\W_{SINGLE_CHARACTER_WORDS}]+")
# Apostrophes, Arabic vowel marks, and the dot that remains of a case-folded Turkish "İ".
_OPTIONAL_CHARACTER = regex.compile(r"['`\u064b-\u0652\u0307]")


class Clause(NamedTuple):
    """The words between two punctuation marks."""

    words: tuple[str, ...]
    is_question: bool = False
    ends_sentence: bool = True

    @property
    def key(self) -> str:
        """The words and any question mark, separated by spaces."""
        return " ".join((*self.words, QUESTION_MARK) if self.is_question else self.words)


def has_question_mark(text: str) -> bool:
    """Return whether `text` contains a question mark of any script."""
    return bool(_QUESTION_MARK.search(text))


def split_words(text: str) -> tuple[str, ...]:
    """Return the lower-case words of `text`. They keep their accents and lose their apostrophes."""
    return tuple(_WORD.findall(_OPTIONAL_CHARACTER.sub("", normalize_unicode(text).casefold())))


def split_clauses(text: str) -> list[Clause]:
    """Return the clauses of `text` that have words."""
    parts = _CLAUSE_SEPARATOR.split(text)
    clauses = []
    for part, separator in zip(parts[::2], [*parts[1::2], "."]):
        is_question = has_question_mark(separator)
        if words := split_words(part):
            ends_sentence = is_question or bool(_SENTENCE_END.search(separator))
            clauses.append(Clause(words, is_question, ends_sentence))
        elif is_question and clauses:
            clauses[-1] = Clause(clauses[-1].words, is_question=True)
    return clauses


def ends_clause(gap: str) -> tuple[bool, bool]:
    """Return whether `gap`, the text between two words, ends a clause, and whether a sentence."""
    return bool(_CLAUSE_SEPARATOR.search(gap)), bool(_SENTENCE_END.search(gap))


def get_message_key(clauses: Iterable[Clause]) -> str:
    """Return a key that is equal for texts with the same words and question marks."""
    return " ".join(clause.key for clause in clauses)

"""The split of a text into units, and the word classes of those units in one language."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import regex

from rasa_mtrl.text.clauses import SINGLE_CHARACTER_WORDS
from rasa_mtrl.text.normalization import fold_text


class WordClass(str, Enum):
    """The terminal symbols of the grammar. Resources and saved models contain the values."""

    DIGITS = "digits"
    DAY_DIGITS = "day_digits"  # 1 to 31
    YEAR_DIGITS = "year_digits"
    CLOCK_DIGITS = "clock_digits"  # "7:30"
    DATE_DIGITS = "date_digits"  # "3/8/2027"
    CARDINAL = "cardinal"
    ORDINAL = "ordinal"
    ORDINAL_SUFFIX = "ordinal_suffix"
    MONTH = "month"
    WEEKDAY = "weekday"
    # An abbreviation, or a name as short as "may". It is a date only next to another part of one.
    SHORT_MONTH = "short_month"
    SHORT_WEEKDAY = "short_weekday"
    RELATIVE_DATE = "relative_date"  # "tomorrow"
    DEICTIC = "deictic"  # "next"
    FUTURE_PREFIX = "future_prefix"  # the "in" of "in 3 days"
    DATE_UNIT = "date_unit"
    TIME_UNIT = "time_unit"
    NAMED_TIME = "named_time"  # "noon"
    MERIDIEM = "meridiem"  # "pm"
    DAY_PERIOD = "day_period"  # "evening"
    CLOCK_WORD = "clock_word"  # "o'clock"
    CLOCK_FRACTION = "clock_fraction"  # "half"
    # Both link minutes to an hour, but a clock link may also form a range, as in "5 to 6".
    CLOCK_LINK = "clock_link"
    MINUTE_LINK = "minute_link"
    CURRENCY = "currency"
    CONNECTOR = "connector"  # "of"
    COMMA = "comma"
    DOT = "dot"


# A number with spaces between its thousands, as in "1 250,50".
GROUPED_DIGITS = r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)"
# A unit is a number, a run of letters or one other character, so "7:30pm" has two. It does not
# depend on the pipeline's tokenizer. Quotes and hyphens are skipped, as in "o'clock".
_UNIT = regex.compile(
    rf"{GROUPED_DIGITS}|\d+(?:[.,:/-]\d+)*|(?=[{SINGLE_CHARACTER_WORDS}])\X"
    rf"|[^\W\d_{SINGLE_CHARACTER_WORDS}]+|[^\s'’\"-]"
)
_CLASS_PATTERNS = {
    WordClass.DIGITS: regex.compile(r"\d+(?:[., ]\d+)*"),
    WordClass.DAY_DIGITS: regex.compile(r"[0-2]?\d|3[01]"),
    WordClass.YEAR_DIGITS: regex.compile(r"(?:19|20)\d\d"),
    WordClass.CLOCK_DIGITS: regex.compile(r"\d\d?(?::\d\d){1,2}"),
    WordClass.DATE_DIGITS: regex.compile(
        r"\d\d?/\d\d?|\d\d?([./-])\d\d?\1(?:\d\d){1,2}|\d{4}([./-])\d\d?\2\d\d?"
    ),
    WordClass.CURRENCY: regex.compile(r"\p{Sc}"),
    WordClass.COMMA: regex.compile(","),
    WordClass.DOT: regex.compile(r"\."),
}


class ClassifiedPhrase(NamedTuple):
    """One or more units at the offsets `start` to `end` of a text."""

    start: int
    end: int
    word_classes: list[str]


def get_phrase_key(phrase: str) -> str:
    """Return the folded units of `phrase`, separated by spaces."""
    return " ".join(map(fold_text, _UNIT.findall(phrase)))


@dataclass
class ValueLexicon:
    """The word classes of a language's phrases, keyed by `get_phrase_key`."""

    classes_by_phrase: dict[str, list[str]]

    def classify_phrases(self, text: str) -> list[ClassifiedPhrase]:
        """Return `text` as the leftmost longest known phrases, and the single units between."""
        units = list(_UNIT.finditer(text))
        keys = [fold_text(unit[0]) for unit in units]
        phrases = []
        index = 0
        while index < len(units):
            length = min(self._max_lengths.get(keys[index], 1), len(units) - index)
            while (
                length > 1 and " ".join(keys[index : index + length]) not in self.classes_by_phrase
            ):
                length -= 1
            key = " ".join(keys[index : index + length])
            word_classes = self.classes_by_phrase.get(key) or _classify_symbol(key)
            end = units[index + length - 1].end()
            phrases.append(ClassifiedPhrase(units[index].start(), end, word_classes))
            index += length
        return phrases

    @cached_property
    def _max_lengths(self) -> dict[str, int]:
        """The unit count of the longest phrase that begins with each unit."""
        phrases = sorted((phrase.split() for phrase in self.classes_by_phrase), key=len)
        return {units[0]: len(units) for units in phrases}


def _classify_symbol(key: str) -> list[str]:
    if key.isalpha():
        return []
    return [name.value for name, pattern in _CLASS_PATTERNS.items() if pattern.fullmatch(key)]

"""The typed spans of a text. The same grammar over word classes serves every language."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rasa_mtrl.nlu.value_types.lexicon import GROUPED_DIGITS, ClassifiedPhrase, WordClass


class ValueType(str, Enum):
    """The types that the form of a value shows. Saved models contain the values."""

    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    DURATION = "duration"
    AMOUNT = "amount"
    EMAIL = "email"
    PHONE = "phone"
    IDENTIFIER = "identifier"


class TypedSpan(NamedTuple):
    """A candidate value at the offsets `start` to `end` of a text. Candidates may overlap."""

    start: int
    end: int
    value_type: ValueType


# In these patterns, `<a|b>` matches one phrase that has the word class `a` or `b`.
_NUMBER = "(?:<digits>|<cardinal>{1,8})"
_CONNECTORS = "<connector>{0,2}"
_ORDINAL = "(?:<day_digits><ordinal_suffix>|<cardinal>?<ordinal>)"
_DAY = f"(?:{_ORDINAL}|<day_digits><dot>?|<cardinal>{{1,3}})<date_unit>??"
_MONTH = "<month|short_month>"
_YEAR = "(?:<comma|connector>?<year_digits>)?"
_RELATIVE_UNIT = "(?:<deictic><date_unit>|<date_unit><deictic>)"
_MONTH_DATE = (
    f"(?:{_DAY}{_CONNECTORS}{_MONTH}|{_MONTH}{_CONNECTORS}{_DAY}(?!<meridiem|clock_word>)"
    f"|<date_digits>){_YEAR}"
)
_OTHER_DATE = (
    f"(?:(?:{_DAY}{_CONNECTORS})?{_RELATIVE_UNIT}|<day_digits><ordinal_suffix>"
    f"|<deictic>?<month>{_YEAR})"
)
_NAMED_DAY = "(?:<deictic>?<weekday|relative_date>|<deictic><short_weekday>)"
# Two named days are two dates, and a comma joins a day only to a date with a month.
_DATE = (
    f"(?:(?:(?:{_NAMED_DAY}|<short_weekday><dot>?)<comma>?{_CONNECTORS})?{_MONTH_DATE}"
    f"|(?:{_NAMED_DAY}|<short_weekday>){_CONNECTORS}{_OTHER_DATE}"
    f"|{_OTHER_DATE}(?:{_CONNECTORS}{_NAMED_DAY})?|{_NAMED_DAY}|^<short_weekday><dot>?$)"
    "(?:<deictic>(?!<day_period>))?"
    # The second "mañana" of "mañana por la mañana" is no date of its own.
    "(?:<connector>{1,2}(?=<relative_date>)<day_period>)?"
)
_LINK = "<clock_link|minute_link>"
_HOUR = f"(?:<clock_digits>|{_NUMBER})"
_EXACT_TIME = (
    f"(?:(?:<clock_fraction>{_LINK}?|{_NUMBER}(?:<time_unit>{_LINK}|<minute_link>))"
    f"<connector>?{_HOUR}<clock_word>?"
    f"|{_NUMBER}<clock_word>?{_LINK}?<connector>?<clock_fraction>"
    f"|{_HOUR}<clock_word>(?:<day_digits>(?!<month|short_month>))?"
    f"|<clock_word>{_HOUR}|<clock_digits>|{_NUMBER}(?=<meridiem>)|{_NUMBER}?<named_time>)"
)
_PERIOD = f"(?:<meridiem>|{_CONNECTORS}<day_period>)"
# Each rule has a type, a pattern, and whether a number inside a match is also a candidate, as in
# "a table for 2 in the evening".
_PHRASE_RULES = (
    (ValueType.TIME, f"<day_period>?{_EXACT_TIME}{_PERIOD}{{0,2}}", False),
    (ValueType.TIME, f"{_NUMBER}{_PERIOD}|<day_period>{_NUMBER}", True),
    (ValueType.DATE, _DATE, False),
    (ValueType.DATE, f"<future_prefix>{_NUMBER}<date_unit>", True),
    (ValueType.DURATION, f"(?:(?:{_NUMBER}|<clock_fraction>)<date_unit|time_unit>){{1,3}}", True),
    (ValueType.AMOUNT, f"{_NUMBER}<currency><digits>(?:$|(?=<comma|dot>))", False),
    (ValueType.AMOUNT, f"<currency>{_NUMBER}|{_NUMBER}<currency>", True),
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PHONE = re.compile(r"(?<![\w+(,.])\+?\(?\d(?:[ .-]?\(?\d\)?){6,14}(?!\w)")
_PLAIN_NUMBER = re.compile(rf"\d+|{GROUPED_DIGITS}")
# An identifier has a digit, and is too long to be a quantity such as "2kg".
_CODE = re.compile(r"[A-Za-z\d]+(?:[-_/][A-Za-z\d]+)*", re.ASCII)
MIN_IDENTIFIER_LENGTH = 5


def find_typed_spans(text: str, phrases: Sequence[ClassifiedPhrase]) -> list[TypedSpan]:
    """Return the candidate values of `text`, given the result of `classify_phrases` for it."""
    if not ("@" in text or any(phrase.word_classes for phrase in phrases)):
        return []
    spans: list[TypedSpan] = []
    # For each character, whether it belongs to a value that cannot contain another one.
    is_taken = bytearray(len(text))

    def add_span(start: int, end: int, value_type: ValueType, is_exclusive: bool) -> None:
        if not all(is_taken[start:end]):
            spans.append(TypedSpan(start, end, value_type))
            if is_exclusive:
                is_taken[start:end] = b"\1" * (end - start)

    def is_inside_code(offset: int) -> bool:
        pair = text[offset - 1 : offset + 1]
        return len(pair) == 2 and pair.isascii() and pair.isalnum()

    for match in _EMAIL.finditer(text):
        add_span(*match.span(), ValueType.EMAIL, True)
    matcher = _PhraseMatcher(phrases)
    for value_type, pattern, contains_numbers in _PHRASE_RULES:
        for start, end in matcher.iter_matches(pattern):
            if not (is_inside_code(start) or is_inside_code(end)):
                add_span(start, end, value_type, not contains_numbers)
    for match in _PHONE.finditer(text):
        if not any(is_taken[match.start() : match.end()]):
            add_span(*match.span(), ValueType.PHONE, not _PLAIN_NUMBER.fullmatch(match[0]))
    for match in _CODE.finditer(text):
        if len(match[0]) >= MIN_IDENTIFIER_LENGTH and any(map(str.isdigit, match[0])):
            add_span(*match.span(), ValueType.IDENTIFIER, not match[0][0].isdigit())
    for start, end in matcher.iter_matches(_NUMBER):
        add_span(start, end, ValueType.NUMBER, False)
    return spans


class _PhraseMatcher:
    """Matches patterns against a string that has one `<class class>` element for each phrase."""

    def __init__(self, phrases: Sequence[ClassifiedPhrase]) -> None:
        elements = [
            f"<{''.join(map(_CLASS_CODES.__getitem__, phrase.word_classes))}>" for phrase in phrases
        ]
        self._phrases = phrases
        self._string = "".join(elements)
        self._offsets = list(accumulate(map(len, elements), initial=0))

    def iter_matches(self, pattern: str) -> Iterator[tuple[int, int]]:
        """Yield the start and end offsets in the text of each match of `pattern`."""
        for match in _compile_pattern(pattern).finditer(self._string):
            first, stop = (bisect_left(self._offsets, offset) for offset in match.span())
            yield self._phrases[first].start, self._phrases[stop - 1].end


_CLASS_CODES = {name.value: chr(0x100 + index) for index, name in enumerate(WordClass)}


@cache
def _compile_pattern(pattern: str) -> re.Pattern[str]:
    def expand_element(match: re.Match[str]) -> str:
        codes = "".join(_CLASS_CODES[name] for name in match[1].split("|"))
        return f"(?:<[^>{codes}]*[{codes}][^>]*>)"

    return re.compile(re.sub(r"<([\w|]+)>", expand_element, pattern))

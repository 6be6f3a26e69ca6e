"""Generation of new entity values, which resemble the annotated ones or have their type."""

import random
import string
from collections.abc import Sequence
from datetime import datetime, timedelta

import regex
from babel.dates import format_date, format_skeleton, format_time

from rasa_mtrl.nlu.value_types.grammar import ValueType
from rasa_mtrl.nlu.value_types.lexicon import ValueLexicon, WordClass, get_phrase_key
from rasa_mtrl.nlu.value_types.locale_data import load_class_phrases
from rasa_mtrl.text.locales import get_locale
from rasa_mtrl.text.name_lists import load_words
from rasa_mtrl.text.word_index import WordFlag, WordIndex

# Cities are drawn from this many of the largest.
CITY_POOL_SIZE = 12_000
LOWER_CASE_RATE = 0.2

_DATE_SKELETONS = ("MMMMd", "MMMd", "MMMEd", "yMd", "yMMMMd", "yMMMEd")
# Each item is a word class. A form is skipped if the language has no phrase for one of them.
_FORMS = {
    ValueType.DATE: (
        "weekday",
        "relative_date",
        "deictic weekday",
        "weekday deictic date_unit",
        "day_digits connector month",
        "ordinal connector month",
    ),
    ValueType.TIME: (
        "clock_digits",
        "hour meridiem",
        "hour clock_word",
        "hour day_period",
        "clock_digits day_period",
        "clock_fraction minute_link hour",
        "hour minute_link clock_fraction",
        "named_time",
    ),
    ValueType.NUMBER: ("day_digits", "hour", "cardinal"),
}
_SUBSTITUTABLE_CLASSES = (WordClass.WEEKDAY, WordClass.MONTH, WordClass.CARDINAL)
_WORD_OR_DIGIT = regex.compile(r"[\p{L}\p{M}]+|\d")


class ValueGenerator:
    """Generates values in `language`, deterministically for a given `rng`."""

    def __init__(
        self, language: str, lexicon: ValueLexicon, word_index: WordIndex, rng: random.Random
    ) -> None:
        self._language = language
        self._lexicon = lexicon
        self._word_index = word_index
        self._rng = rng
        self._locale = get_locale(language)
        self._phrases = load_class_phrases(language)

    def generate_typed_value(self, value_type: ValueType) -> str | None:
        """Return a value in any of the language's forms, or None if `value_type` has no forms."""
        rng = self._rng
        if value_type in (ValueType.DATE, ValueType.TIME) and self._locale and rng.random() < 0.35:
            moment = datetime(2025, 1, 1) + timedelta(minutes=15 * rng.randrange(100_000))
            if value_type is ValueType.TIME:
                return format_time(moment, "short", locale=self._locale)
            if rng.random() < 0.2:
                return format_date(moment, "full", self._locale)
            return format_skeleton(rng.choice(_DATE_SKELETONS), moment, locale=self._locale)
        if value_type not in _FORMS:
            return None
        words = list(map(self._sample_phrase, rng.choice(_FORMS[value_type]).split()))
        return " ".join(words) if all(words) else None

    def generate_hour(self) -> str:
        """Return a number from 1 to 12."""
        return str(self._rng.randint(1, 12))

    def generate_day(self) -> str:
        """Return a number from 1 to 31."""
        return str(self._rng.randint(1, 31))

    def sample_choice(self, choices: Sequence[str]) -> str | None:
        """Return one of `choices`, or None if there are none."""
        return self._vary_case(self._rng.choice(choices)) if choices else None

    def generate_name(self, flag: WordFlag) -> str | None:
        """Return a place's or a person's name, or None if there are none with `flag`."""
        return self.sample_choice(load_words(self._language, flag)[:CITY_POOL_SIZE])

    def mutate_typed_value(self, value: str, is_code: bool) -> str:
        """Return `value` with other digits, number words, weekdays and months.

        If `is_code` is True, as for an identifier, its letters are replaced too.
        """

        def substitute(match: regex.Match) -> str:
            word = match[0]
            if word.isdigit():
                # A digit does not grow, so a time or a date remains valid.
                return str(self._rng.randint(min(int(word), 1), 9 if is_code else int(word)))
            if is_code:
                return _copy_case(
                    word, "".join(self._rng.choices(string.ascii_lowercase, k=len(word)))
                )
            word_classes = self._lexicon.classes_by_phrase.get(get_phrase_key(word), ())
            name = next((name for name in _SUBSTITUTABLE_CLASSES if name in word_classes), None)
            return _copy_case(word, self._rng.choice(self._phrases[name])) if name else word

        return _WORD_OR_DIGIT.sub(substitute, value)

    def mutate_text_value(self, value: str) -> str:
        """Return `value` with each of its content words replaced by a random word or name."""

        def substitute(match: regex.Match) -> str:
            word = match[0]
            (flags,) = self._word_index.get_flags([word])
            if flags & WordFlag.FREQUENT and not word.istitle() or len(word) < 2:
                return word
            bands = [WordFlag.COMMON, WordFlag.UNCOMMON]
            if flags & (WordFlag.FIRST_NAME | WordFlag.LAST_NAME) or not flags:
                bands += [WordFlag.FIRST_NAME, WordFlag.LAST_NAME]
            words = load_words(self._language, self._rng.choice(bands))
            return _copy_case(word, self._rng.choice(words)) if words else word

        return _WORD_OR_DIGIT.sub(substitute, value)

    def _sample_phrase(self, name: str) -> str:
        rng = self._rng
        if name == "hour":
            return self.generate_hour()
        if name == WordClass.DAY_DIGITS:
            return self.generate_day()
        if name == WordClass.CLOCK_DIGITS:
            return f"{rng.randint(1, 23)}:{15 * rng.randrange(4):02}"
        return rng.choice(self._phrases.get(WordClass(name)) or [""])

    def _vary_case(self, value: str) -> str:
        return value.lower() if self._rng.random() < LOWER_CASE_RATE else value


def _copy_case(source: str, word: str) -> str:
    if source.isupper():
        return word.upper()
    return word.title() if source[0].isupper() else word.lower()

"""A language's words for numbers, dates, times and currencies, from CLDR and the resources."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from babel import Locale
from babel.numbers import get_currency_name
from babel.units import format_unit
from unicode_rbnf import FormatPurpose, RbnfEngine

from rasa_mtrl.nlu.value_types.lexicon import ValueLexicon, WordClass, get_phrase_key
from rasa_mtrl.resources.languages import get_language_code, load_language
from rasa_mtrl.text.locales import get_locale

# In characters. A name of this length may be an ordinary word, as "may" and "sat" are.
SHORT_NAME_LENGTH = 3

_CONTEXTS = ("format", "stand-alone")
_WIDTHS = ("wide", "abbreviated")
_CARDINAL_VALUES = (*range(100), *range(100, 1001, 100), 1_000_000)
_ORDINAL_VALUES = range(1, 32)
# These counts select every plural form of a unit.
_PLURAL_COUNTS = (1, 2, 5, 11)
_UNITS = {
    WordClass.DATE_UNIT: ("day", "night", "week", "month", "year"),
    WordClass.TIME_UNIT: ("hour", "minute", "second"),
}
_CURRENCIES = ("USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "BRL", "MXN", "RUB", "TRY", "IDR")


@cache
def load_class_phrases(language: str) -> dict[WordClass, list[str]]:
    """Return the sorted phrases of each word class, as they are spelled in `language`."""
    resources = load_language(language)
    phrases: dict[WordClass, set[str]] = defaultdict(set)
    for name, values in resources.value_phrases.items():
        phrases[WordClass(name)].update(values)
    for word_class, phrase in _iter_number_words(get_language_code(language)):
        phrases[word_class].add(phrase)
    if locale := get_locale(language):
        for word_class, phrase in _iter_locale_phrases(locale):
            phrases[word_class].add(phrase.casefold())
    phrases[WordClass.CARDINAL].update(resources.words.get("number", ()))
    phrases[WordClass.RELATIVE_DATE].update(resources.words.get("day", ()))
    # The German preposition "am" is no meridiem.
    phrases[WordClass.MERIDIEM] |= {"am", "pm", "a.m", "p.m"}
    phrases[WordClass.MERIDIEM] -= set(resources.words.get("preposition", ()))
    return {word_class: sorted(values) for word_class, values in phrases.items()}


def build_value_lexicon(language: str) -> ValueLexicon:
    """Return the lexicon of `language`. For an unknown language it has only "am" and "pm"."""
    classes_by_phrase: dict[str, set[str]] = defaultdict(set)
    for word_class, phrases in load_class_phrases(language).items():
        for key in filter(None, map(get_phrase_key, phrases)):
            classes_by_phrase[key].add(word_class.value)
    return ValueLexicon({key: sorted(names) for key, names in sorted(classes_by_phrase.items())})


def _iter_number_words(code: str) -> Iterator[tuple[WordClass, str]]:
    if code not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(code)
    for name, ruleset in engine.rulesets.items():
        purpose = FormatPurpose.from_ruleset_name(name)
        if ruleset.is_private or "verbose" in name or purpose is FormatPurpose.YEAR:
            continue
        is_ordinal = purpose is FormatPurpose.ORDINAL
        for value in _ORDINAL_VALUES if is_ordinal else _CARDINAL_VALUES:
            text = engine.format_number(value, ruleset_names=[name]).text
            if not any(map(str.isdigit, text)):
                yield WordClass.ORDINAL if is_ordinal else WordClass.CARDINAL, text
            if value >= 100:
                # The "cents" of "deux cents" follows other numbers too.
                yield WordClass.CARDINAL, text.split()[-1]


def _iter_locale_phrases(locale: Locale) -> Iterator[tuple[WordClass, str]]:
    for names, long_class, short_class in (
        (locale.months, WordClass.MONTH, WordClass.SHORT_MONTH),
        (locale.days, WordClass.WEEKDAY, WordClass.SHORT_WEEKDAY),
    ):
        for context, width in product(_CONTEXTS, _WIDTHS):
            for name in names[context][width].values():
                name = name.rstrip(".")
                is_short = name.isascii() and len(name) <= SHORT_NAME_LENGTH
                yield short_class if is_short else long_class, name
    for context, width in product(_CONTEXTS, _WIDTHS):
        for period, name in locale.day_periods[context][width].items():
            if period in ("noon", "midnight"):
                yield WordClass.NAMED_TIME, name
            elif period not in ("am", "pm") or (name.isalpha() and not name.isascii()):
                yield WordClass.DAY_PERIOD, name
    for count in _PLURAL_COUNTS:
        for word_class, units in _UNITS.items():
            for unit in units:
                text = format_unit(count, f"duration-{unit}", locale=locale)
                yield word_class, text.replace(str(count), "").strip()
        for currency in _CURRENCIES:
            # "US dollars" has the noun last, and "dólares estadounidenses" has it first.
            words = get_currency_name(currency, count, locale).split()
            yield WordClass.CURRENCY, words[-1 if _is_noun_last(locale) else 0]
    for currency in ("USD", "EUR", "GBP", "CHF"):
        yield WordClass.CURRENCY, currency


@cache
def _is_noun_last(locale: Locale) -> bool:
    """Return whether the names of two dollar currencies end in the same word."""
    return len({get_currency_name(code, 2, locale).split()[-1] for code in ("CAD", "AUD")}) == 1

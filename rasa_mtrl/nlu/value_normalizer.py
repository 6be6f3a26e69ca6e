"""Adjustment of decoded spans below the token level, and resolution to listed values."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.spelling import SpellingCorrector
from rasa_mtrl.text.normalization import fold_text, normalize_unicode
from rasa_mtrl.text.word_index import WordIndex

# A prefix and a suffix.
Affixes = Sequence[str]

# Stands for the affixes of a number, whatever they are.
_AROUND_NUMBER = ["", ""]
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_IN_TOKEN = regex.compile(rf"[^\d\s]*({_NUMBER.pattern})[^\d\s]*")
_SEPARATOR = regex.compile(r"(?![#*%&@/])[\s\p{P}\p{So}]")
# Tokenizers drop these at the edge of a word, though they are part of "C++" and of ".NET".
_SYMBOLS_AROUND_VALUE = regex.compile(r"([^\w\s\p{Ps}'\"]*)\w(?:.*\w)?((?:[#*]|\p{Sm})*)")
_ABBREVIATION_END = regex.compile(r"(?<!\p{L})\p{L}\.\p{L}$")


@dataclass
class ValueNormalizer:
    """The spellings of each entity's values. An empty one only closes brackets."""

    # The listed value for each result of `_get_spelling_key`.
    values_by_entity: dict[str, dict[str, str]] = field(default_factory=dict)
    # What the annotations leave out of a token, as in "[2]kg".
    excluded_affixes_by_entity: dict[str, list[Affixes]] = field(default_factory=dict)
    # What values have beyond their tokens, as in "C++". Longer ones come first.
    included_affixes_by_entity: dict[str, list[Affixes]] = field(default_factory=dict)

    def normalize_span(self, text: str, span: Span, word_index: WordIndex | None = None) -> Span:
        """Return `span` with exact offsets, and with `value` set if it is a listed value.

        A word that is in `word_index` is not corrected as a typo.
        """
        span = self._include_affixes(text, self._exclude_affixes(text, span))
        values = self.values_by_entity.get(span.entity)
        if not values:
            return span
        surface = text[span.start : span.end]
        key = _get_spelling_key(surface)
        if key not in values and not (word_index and word_index.get_flags([surface])[0]):
            key = self._spelling_correctors[span.entity].correct_word(key)
        value = values.get(key)
        # "to go" is not Togo.
        if value is None or (
            value.isalnum() and " " in surface and key == _get_spelling_key(value)
        ):
            return span
        return replace(span, value=value)

    def _exclude_affixes(self, text: str, span: Span) -> Span:
        surface = text[span.start : span.end].lower()
        for prefix, suffix in self.excluded_affixes_by_entity.get(span.entity, ()):
            if [prefix, suffix] == _AROUND_NUMBER:
                if match := _NUMBER_IN_TOKEN.fullmatch(text, span.start, span.end):
                    return replace(span, start=match.start(1), end=match.end(1))
            elif surface.startswith(prefix) and surface[len(prefix) + 1 :].endswith(suffix):
                return replace(span, start=span.start + len(prefix), end=span.end - len(suffix))
        return span

    def _include_affixes(self, text: str, span: Span) -> Span:
        surface = text[span.start : span.end]
        affixes = [*self.included_affixes_by_entity.get(span.entity, ())]
        affixes += [
            ("", pair[1])
            for pair in ("()", "[]")
            if surface.count(pair[0]) > surface.count(pair[1])
        ]
        if _ABBREVIATION_END.search(surface):
            affixes.append(("", "."))
        for prefix, suffix in affixes:
            start = span.start - len(prefix)
            is_word_start = not (prefix and text[start - 1 : start].isalnum())
            if (
                is_word_start
                and text.endswith(prefix, 0, span.start)
                and text.startswith(suffix, span.end)
            ):
                return replace(span, start=start, end=span.end + len(suffix))
        return span

    @cached_property
    def _spelling_correctors(self) -> dict[str, SpellingCorrector]:
        return {entity: SpellingCorrector(keys) for entity, keys in self.values_by_entity.items()}


def build_value_normalizer(
    examples: Sequence[TokenizedText], listed_values: Mapping[str, Mapping[str, str]]
) -> ValueNormalizer:
    """Return the normalizer. `listed_values` has, for each entity, the value of each spelling."""
    surfaces_by_entity: dict[str, list[str]] = defaultdict(list)
    excluded_counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for example in examples:
        text = example.text
        for span in example.spans or ():
            surfaces_by_entity[span.entity].append(text[span.start : span.end])
            if words := example.get_words_in_span(span):
                affixes = (
                    text[words[0].start : span.start].lower(),
                    text[span.end : words[-1].end].lower(),
                )
                if any(affixes):
                    excluded_counts[span.entity][affixes] += 1
    excluded_affixes = {
        entity: _select_excluded_affixes(counts, surfaces_by_entity[entity])
        for entity, counts in excluded_counts.items()
    }
    for entity, spellings in listed_values.items():
        surfaces_by_entity[entity] += spellings
    included_affixes = {
        entity: symbols
        for entity, surfaces in surfaces_by_entity.items()
        if (symbols := _find_symbol_affixes(surfaces))
    }
    values_by_entity = {
        entity: {_get_spelling_key(spelling): value for spelling, value in spellings.items()}
        for entity, spellings in listed_values.items()
    }
    return ValueNormalizer(values_by_entity, excluded_affixes, included_affixes)


def _select_excluded_affixes(
    counts: Mapping[tuple[str, str], int], surfaces: Sequence[str]
) -> list[Affixes]:
    """Return the affixes that are more often outside the annotated `surfaces` than inside."""
    is_plain = all(item.isalpha() or _NUMBER.fullmatch(item) for item in surfaces)
    if is_plain and any(map(_NUMBER.fullmatch, surfaces)):
        return [_AROUND_NUMBER]
    return [
        [prefix, suffix]
        for (prefix, suffix), count in sorted(counts.items())
        if count
        > sum(s.startswith(prefix) and s.endswith(suffix) for s in map(str.lower, surfaces))
    ]


def _find_symbol_affixes(surfaces: Iterable[str]) -> list[Affixes]:
    matches = (_SYMBOLS_AROUND_VALUE.fullmatch(item) for item in surfaces if not item.isalnum())
    affixes = {match.groups() for match in matches if match and any(match.groups())}
    # A value may end in a minus where another ends in a plus, as blood groups and grades do.
    if ("", "+") in affixes:
        affixes.add(("", "-"))
    return [list(pair) for pair in sorted(affixes, key=lambda pair: (-len("".join(pair)), pair))]


def _get_spelling_key(text: str) -> str:
    """Return `text` without case, accents and separators. Symbols and decimal points remain."""
    key = fold_text(normalize_unicode(text))
    return key if any(map(str.isdigit, key)) else _SEPARATOR.sub("", key)

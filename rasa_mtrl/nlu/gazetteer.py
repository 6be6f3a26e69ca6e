"""A dictionary of the entity values in annotations, lookup tables and synonyms."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.text.matching import get_value_key
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_lists import WordLists

# Punctuation tokens count too.
MAX_VALUE_TOKENS = 12
# The fraction of an entity's annotated values that a lookup table with another name must contain to
# be assigned to that entity.
MIN_LOOKUP_TABLE_COVERAGE = 0.5

# The canonical values of boolean synonyms.
_BOOLEAN_VALUES = frozenset({"true", "false"})

# An entity name and a value key (see `get_gazetteer_key`).
Annotation = tuple[str, str]


def get_gazetteer_key(text: str) -> str:
    """Return `text` without case, accents, spaces and punctuation."""
    return fold_text(get_value_key(text))


class GazetteerMatch(NamedTuple):
    """An occurrence of a known value of `entity` in `tokens[start:stop]`."""

    start: int
    stop: int
    entity: str
    # True if the value is in a lookup table or a synonym, and in no annotation.
    is_lookup_only: bool
    is_unambiguous: bool


@dataclass
class Gazetteer:
    """The known values of each entity, as value keys (see `get_gazetteer_key`)."""

    annotated_values: dict[str, list[str]] = field(default_factory=dict)
    # From lookup tables and synonyms.
    lookup_values: dict[str, list[str]] = field(default_factory=dict)
    # The values that do not match across a space, as "Togo" does not match "to go".
    single_words: list[str] = field(default_factory=list)
    # The annotated values that are neither numbers nor ordinary words in other examples.
    unambiguous_values: list[str] = field(default_factory=list)

    def find_matches(
        self, tokens: Sequence[Token], excluded_annotations: Container[Annotation] = ()
    ) -> list[GazetteerMatch]:
        """Return the leftmost longest matches, with one match per entity that has the value.

        Values in `excluded_annotations` match only if they are also lookup values.
        """
        token_keys = [get_gazetteer_key(token.text) for token in tokens]
        matches: list[GazetteerMatch] = []
        start = 0
        while start < len(token_keys):
            longest_matches = self._find_longest_matches(
                tokens, token_keys, start, excluded_annotations
            )
            matches += longest_matches
            start = longest_matches[0].stop if longest_matches else start + 1
        return matches

    def _find_longest_matches(
        self,
        tokens: Sequence[Token],
        token_keys: Sequence[str],
        start: int,
        excluded_annotations: Container[Annotation],
    ) -> list[GazetteerMatch]:
        """Return the matches of the longest value that begins at token index `start`."""
        # A punctuation token has an empty key, and can neither begin nor end a value.
        if not token_keys[start]:
            return []
        longest_matches: list[GazetteerMatch] = []
        value_key = ""
        for stop, token_key in enumerate(token_keys[start : start + MAX_VALUE_TOKENS], start + 1):
            value_key += token_key
            if token_key and value_key in self._all_values:
                has_gap = any(
                    left.end < right.start for left, right in pairwise(tokens[start:stop])
                )
                if has_gap and value_key in self._single_word_set:
                    continue
                matches = self._create_matches(value_key, start, stop, excluded_annotations)
                if matches:
                    longest_matches = matches
        return longest_matches

    def _create_matches(
        self, value_key: str, start: int, stop: int, excluded_annotations: Container[Annotation]
    ) -> list[GazetteerMatch]:
        matches_by_entity: dict[str, GazetteerMatch] = {}
        for entity, is_lookup, values in self._value_sets:
            is_excluded = not is_lookup and (entity, value_key) in excluded_annotations
            if value_key in values and not is_excluded:
                matches_by_entity.setdefault(
                    entity,
                    GazetteerMatch(
                        start, stop, entity, is_lookup, value_key in self._unambiguous_set
                    ),
                )
        return list(matches_by_entity.values())

    @cached_property
    def _value_sets(self) -> list[tuple[str, bool, frozenset[str]]]:
        """(entity, is_lookup, values) triples. Annotated values come first, and take precedence."""
        sources = ((False, self.annotated_values), (True, self.lookup_values))
        return [
            (entity, is_lookup, frozenset(values))
            for is_lookup, values_by_entity in sources
            for entity, values in values_by_entity.items()
        ]

    @cached_property
    def _single_word_set(self) -> frozenset[str]:
        return frozenset(self.single_words)

    @cached_property
    def _unambiguous_set(self) -> frozenset[str]:
        return frozenset(self.unambiguous_values)

    @cached_property
    def _all_values(self) -> frozenset[str]:
        return frozenset().union(*(values for _, _, values in self._value_sets))


def iter_annotated_values(example: TokenizedText) -> Iterator[Annotation]:
    """Yield the entity name and value key of each annotated span that is not only punctuation."""
    for span in example.spans or ():
        value_key = get_gazetteer_key(example.text[span.start : span.end])
        if value_key:
            yield span.entity, value_key


def collect_listed_values(
    examples: Sequence[TokenizedText],
    lookups: Mapping[str, Sequence[str]],
    synonyms: Mapping[str, str],
    domain_values: Mapping[str, Mapping[str, str]],
) -> dict[str, dict[str, str]]:
    """Return, for each entity, the value that each of its listed spellings stands for.

    `lookups` maps each lookup table's name to its values, and `synonyms` maps each variant to its
    canonical value. Both apply only to annotated entities. `domain_values` takes precedence.
    """
    annotated_values = _collect_annotated_values(examples)
    listed_values: dict[str, dict[str, str]] = defaultdict(dict)
    for table_name, values in lookups.items():
        value_keys = set(map(get_gazetteer_key, values))
        table_entity = _find_lookup_table_entity(table_name, value_keys, annotated_values)
        if table_entity is not None:
            listed_values[table_entity].update(zip(values, values))
    synonym_groups = [
        (group, set(map(get_gazetteer_key, group))) for group in _group_synonyms(synonyms)
    ]
    for entity, value_keys in annotated_values.items():
        known_keys = value_keys.union(map(get_gazetteer_key, listed_values[entity]))
        for group, group_keys in synonym_groups:
            # A variant stands for itself, because EntitySynonymMapper replaces it.
            if not group_keys.isdisjoint(known_keys):
                listed_values[entity].update(zip(group, group))
    for entity, spellings in domain_values.items():
        listed_values[entity].update(spellings)
    return {entity: spellings for entity, spellings in listed_values.items() if spellings}


def build_gazetteer(
    examples: Sequence[TokenizedText],
    listed_values: Mapping[str, Iterable[str]],
    word_lists: WordLists,
) -> Gazetteer:
    """Return the gazetteer of the values in `examples` and of the spellings in `listed_values`."""
    lookup_values = {
        entity: set(map(get_gazetteer_key, spellings))
        for entity, spellings in listed_values.items()
    }
    spellings = {item.text[span.start : span.end] for item in examples for span in item.spans or ()}
    spellings.update(*listed_values.values())
    single_words = {get_gazetteer_key(item) for item in spellings if item.isalpha()}
    single_words -= {get_gazetteer_key(item) for item in spellings if not item.isalpha()}
    ambiguous_values = _find_ambiguous_values(lookup_values, examples, word_lists)
    lookup_values = {entity: keys - ambiguous_values for entity, keys in lookup_values.items()}
    annotated_values = _collect_annotated_values(examples)
    unambiguous_values = {
        key for keys in annotated_values.values() for key in keys if key.isalpha()
    }
    unambiguous_values -= word_lists.stop_words | word_lists.number_words
    unambiguous_values -= _find_ambiguous_values(annotated_values, examples, word_lists)
    return Gazetteer(
        _sort_values(annotated_values),
        _sort_values(lookup_values),
        sorted(single_words),
        sorted(unambiguous_values),
    )


def _collect_annotated_values(examples: Sequence[TokenizedText]) -> dict[str, set[str]]:
    annotated_values = defaultdict(set)
    for example in examples:
        for entity, value_key in iter_annotated_values(example):
            annotated_values[entity].add(value_key)
    return annotated_values


def _find_lookup_table_entity(
    table_name: str, value_keys: set[str], annotated_values: Mapping[str, set[str]]
) -> str | None:
    """Return the entity named `table_name`, or else the one whose values the table covers best.

    The second case assigns a table such as `cities` to the entity `city`.
    """
    if table_name in annotated_values:
        return table_name
    coverage = {
        entity: len(value_keys & entity_values) / len(entity_values)
        for entity, entity_values in annotated_values.items()
    }
    if max(coverage.values(), default=0) < MIN_LOOKUP_TABLE_COVERAGE:
        return None
    return max(coverage, key=coverage.__getitem__)


def _group_synonyms(synonyms: Mapping[str, str]) -> list[list[str]]:
    """Return one list per canonical value: its variants, followed by itself."""
    groups = defaultdict(list)
    for variant, canonical in synonyms.items():
        groups[canonical].append(variant)
    return [[*variants, canonical] for canonical, variants in groups.items()]


def _find_ambiguous_values(
    lookup_values: Mapping[str, set[str]], examples: Sequence[TokenizedText], word_lists: WordLists
) -> set[str]:
    """Return the value keys that are more likely to be ordinary words than entities.

    These are lookup values that occur in `examples` more often without an annotation than with one.
    A common word, such as the name "will", is also included if the two counts are equal.
    """
    gazetteer = Gazetteer(lookup_values=_sort_values(lookup_values))
    # Annotated occurrences minus unannotated occurrences.
    net_counts: Counter[str] = Counter()
    if gazetteer.lookup_values:
        for example in examples:
            for match in gazetteer.find_matches(example.tokens):
                start = example.tokens[match.start].start
                end = example.tokens[match.stop - 1].end
                spans = example.spans or ()
                is_annotated = any(span.start < end and start < span.end for span in spans)
                net_counts[get_gazetteer_key(example.text[start:end])] += 1 if is_annotated else -1
    mostly_unannotated = {value_key for value_key, count in net_counts.items() if count < 0}
    common_words = (word_lists.stop_words | _BOOLEAN_VALUES) - word_lists.number_words
    return mostly_unannotated | {
        value_key
        for value_keys in lookup_values.values()
        for value_key in value_keys
        if value_key in common_words and net_counts[value_key] <= 0
    }


def _sort_values(values_by_entity: Mapping[str, set[str]]) -> dict[str, list[str]]:
    """Return sorted lists without the empty key, and omit entities whose set is empty."""
    return {
        entity: sorted(value_keys - {""})
        for entity, value_keys in sorted(values_by_entity.items())
        if value_keys
    }

"""Find table values and row names in a message, including those that NLU misses or misspells."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Row, Table
from rasa_mtrl.text.matching import find_phrase_spans, find_similar_spellings
from rasa_mtrl.text.negation import is_rejection_context

# A shorter row name, such as "ask", is usually an ordinary word. It matches only after one of
# `_NAME_PREPOSITIONS`.
MIN_STANDALONE_NAME_LENGTH = 4
_NAME_PREPOSITIONS = ("of", "for", "about")


class ValueMention(NamedTuple):
    """A column value in a message. `is_excluded` is true for "not thai"."""

    column: str
    value: str
    is_excluded: bool


class _Candidate(NamedTuple):
    surface_form: str
    column: str
    value: str


def find_named_row(text: str, table: Table) -> Row | None:
    """Return the row with the longest name that occurs in `text`, or None."""
    folded_text = text.casefold()
    rows = (
        row
        for row in table.rows
        if row[NAME_COLUMN].casefold() in folded_text and _contains_name(text, row[NAME_COLUMN])
    )
    return max(rows, key=lambda row: len(row[NAME_COLUMN]), default=None)


def _contains_name(text: str, name: str) -> bool:
    prefixes = ("",) if len(name) >= MIN_STANDALONE_NAME_LENGTH else _NAME_PREPOSITIONS
    return any(any(find_phrase_spans(f"{prefix} {name}", text)) for prefix in prefixes)


def find_value_mentions(entities: Mapping[str, str], text: str, table: Table) -> list[ValueMention]:
    """Return the values of searchable columns in NLU's `entities` and in `text`.

    The entities come last, so they take precedence when a column is mentioned twice.
    """
    entity_candidates = [
        _Candidate(entities[column], *_resolve_entity(column, entities[column], table))
        for column in table.searchable_columns
        if column in entities
    ]
    text_candidates = sorted(
        _iter_text_candidates(text, table), key=lambda candidate: -len(candidate.surface_form)
    )

    masked_text = " ".join(text.casefold().split())
    located_candidates = []
    for index, candidate in enumerate(entity_candidates + text_candidates):
        start, end = next(find_phrase_spans(candidate.surface_form, masked_text), (0, 0))
        # Mask each match, so that the food "north american" does not also match the area "north".
        masked_text = masked_text[:start] + "|" * (end - start) + masked_text[end:]
        is_entity = index < len(entity_candidates)
        if end > 0 or is_entity:
            located_candidates.append((start, candidate))
    return [
        ValueMention(candidate.column, candidate.value, is_rejection_context(masked_text[:start]))
        for start, candidate in reversed(located_candidates)
    ]


def _iter_text_candidates(text: str, table: Table) -> Iterator[_Candidate]:
    """Yield the table values that are substrings of `text`, or split in two as in "gastro pub"."""
    words = re.findall(r"\w+", text.casefold())
    bigrams_by_compound = {
        first + second: f"{first} {second}" for first, second in zip(words, words[1:])
    }
    normalized_text = " ".join(words)
    for column, values in table.values_by_column.items():
        for value in values:
            folded_value = value.casefold()
            if folded_value in bigrams_by_compound:
                yield _Candidate(bigrams_by_compound[folded_value], column, value)
            elif folded_value in normalized_text:
                yield _Candidate(folded_value, column, value)


def _resolve_entity(column: str, entity_value: str, table: Table) -> tuple[str, str]:
    """Return the table's (column, value) for "cheaper", "thai cuisine" or "mediteranean".

    If no table value is similar, return `column` and `entity_value` unchanged.
    """
    folded_entity = entity_value.casefold()
    for value in table.values_by_column[column]:
        if f" {value.casefold()}" in f" {folded_entity}":
            return column, value

    # `column` comes last, so it takes precedence for a value that several columns have.
    ordered_columns = sorted(table.searchable_columns, key=lambda name: name == column)
    cells_by_spelling = {
        value.casefold(): (table_column, value)
        for table_column in ordered_columns
        for value in table.values_by_column[table_column]
    }
    # The first letter must match, because "inexpensive" is not a misspelling of "expensive".
    spellings = [spelling for spelling in cells_by_spelling if spelling[0] == folded_entity[0]]
    matches = find_similar_spellings(folded_entity, spellings)
    return cells_by_spelling[matches[0]] if matches else (column, entity_value)

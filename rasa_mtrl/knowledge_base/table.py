"""The table of items that a bot can offer, such as restaurants, and constraints on its columns.

A constraint is a slot value: a required value, `dontcare`, or an exclusion such as "not thai" or
"not thai and not korean".
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rasa_mtrl.constants import DONT_CARE_VALUE
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.text.matching import find_phrase_spans

NAME_COLUMN = "name"
# Maps a column to its value. An unknown attribute has no key.
Row = dict[str, str]


@dataclass(frozen=True)
class Table:
    """Rows with case-insensitive lookup by name and by constraints."""

    # In the order in which they are offered.
    rows: list[Row]
    # The columns that users can constrain. Each has a slot of the same name.
    searchable_columns: list[str]

    @cached_property
    def columns(self) -> list[str]:
        """The sorted attribute columns, without the name column."""
        return sorted({column for row in self.rows for column in row} - {NAME_COLUMN})

    @cached_property
    def values_by_column(self) -> dict[str, list[str]]:
        """The distinct values of each searchable column, the longest first."""
        values_by_column = {}
        for column in self.searchable_columns:
            values = {row[column] for row in self.rows if column in row}
            values_by_column[column] = sorted(values, key=lambda value: (-len(value), value))
        return values_by_column

    def get_row(self, name: str) -> Row | None:
        """Return the row named `name`, or None if there is none."""
        return self._rows_by_name.get(name.casefold())

    def has_value(self, column: str, value: str) -> bool:
        """Return whether any row has `value` in the searchable column `column`."""
        return (column, value.casefold()) in self._inverted_index

    def find_rows(self, constraints: Mapping[str, str]) -> list[Row]:
        """Return the rows that satisfy all `constraints`, in table order.

        A row with an unknown attribute does not satisfy an exclusion on that column.
        """
        row_indices = set(range(len(self.rows)))
        for column, constraint in constraints.items():
            excluded_values = parse_excluded_values(constraint)
            if excluded_values:
                row_indices = {index for index in row_indices if column in self.rows[index]}
                for value in excluded_values:
                    row_indices -= self._get_row_indices(column, value)
            elif constraint != DONT_CARE_VALUE:
                row_indices &= self._get_row_indices(column, constraint)
        return [self.rows[index] for index in sorted(row_indices)]

    def _get_row_indices(self, column: str, value: str) -> set[int]:
        return self._inverted_index.get((column, value.casefold()), set())

    @cached_property
    def _rows_by_name(self) -> dict[str, Row]:
        return {row[NAME_COLUMN].casefold(): row for row in self.rows}

    @cached_property
    def _inverted_index(self) -> dict[tuple[str, str], set[int]]:
        """The row indices for each (searchable column, case-folded value)."""
        inverted_index = defaultdict(set)
        for row_index, row in enumerate(self.rows):
            for column in row.keys() & self.searchable_columns:
                inverted_index[column, row[column].casefold()].add(row_index)
        return dict(inverted_index)


def add_excluded_value(constraint: str | None, value: str) -> str:
    """Return a constraint that excludes `value` and the values that `constraint` excludes."""
    excluded_values = dict.fromkeys([*parse_excluded_values(constraint or ""), value])
    return " and ".join(f"not {excluded_value}" for excluded_value in excluded_values)


def parse_excluded_values(constraint: str) -> list[str]:
    """Return the values that `constraint` excludes, or [] if it is not an exclusion."""
    if not constraint.startswith("not "):
        return []
    return constraint.removeprefix("not ").split(" and not ")


def get_offered_name(turn: Turn) -> str | None:
    """Return the name in the first `offer` act of a corpus's system turn, or None."""
    if turn.speaker != SYSTEM:
        return None
    names = (dict(act.slots).get(NAME_COLUMN) for act in turn.acts if act.name == "offer")
    return next(names, None)


def build_table(dialogues: Sequence[Dialogue]) -> Table:
    """Return the items that a recorded system offered, with every attribute that it stated.

    Rows with more attributes come first. The slots that users informed are searchable.
    """
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    rows_by_name: dict[str, Row] = {}
    for turn in turns:
        name = get_offered_name(turn)
        if not name:
            continue
        row = rows_by_name.setdefault(name, {NAME_COLUMN: name})
        attributes = (pair for act in turn.acts if act.name == "inform" for pair in act.slots)
        for column, value in attributes:
            if value and value != DONT_CARE_VALUE and column not in row:
                row[column] = _restore_case(value, turn.text or "")
    rows = sorted(rows_by_name.values(), key=lambda row: (-len(row), row[NAME_COLUMN]))
    informed_slots = {slot for turn in turns for slot, _ in turn.informed}
    return Table(rows, sorted(informed_slots - {NAME_COLUMN}))


def _restore_case(value: str, utterance: str) -> str:
    """Return `value` as `utterance` spells it, because the values in acts are in lower case."""
    return next((utterance[start:end] for start, end in find_phrase_spans(value, utterance)), value)

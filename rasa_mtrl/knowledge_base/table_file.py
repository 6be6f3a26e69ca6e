"""Read the YAML file that the policy's `table` option names."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rasa_mtrl.errors import InputError
from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Row

_FORMAT_HINT = (
    f"Expected a list of rows, each with `- {NAME_COLUMN}: ...` and scalar attribute values."
)
_NULL_VALUES = ("", "~", "null")


def read_table_rows(path: Path) -> list[Row]:
    """Return the rows in file order, without their null attributes.

    Raise `InputError` if the file is unreadable or malformed, or if two rows have the same name.
    """
    try:
        # The base loader keeps every value as a string, so a phone number keeps its leading 0.
        entries = YAML(typ="base").load(path.read_bytes())
    except (OSError, YAMLError) as error:
        raise InputError(f"The table {path} cannot be read: {error}\n{_FORMAT_HINT}") from error
    if not entries or not isinstance(entries, list):
        raise InputError(f"The table {path} has no rows. {_FORMAT_HINT}")

    rows_by_name: dict[str, Row] = {}
    for row_number, entry in enumerate(entries, start=1):
        row = _parse_row(entry)
        location = f"Row {row_number} of the table {path}"
        if NAME_COLUMN not in row:
            raise InputError(f"{location} is invalid: {entry!r:.80}. {_FORMAT_HINT}")
        name = row[NAME_COLUMN]
        if name.casefold() in rows_by_name:
            raise InputError(f"{location} repeats the name '{name}'. Row names must be unique.")
        rows_by_name[name.casefold()] = row
    return list(rows_by_name.values())


def _parse_row(entry: Any) -> Row:
    """Return the non-null attributes of `entry`, or {} if it is not a mapping of scalars."""
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        return {}
    attributes = {column: " ".join(value.split()) for column, value in entry.items()}
    return {column: value for column, value in attributes.items() if value not in _NULL_VALUES}

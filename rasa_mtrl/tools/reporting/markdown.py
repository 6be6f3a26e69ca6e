"""Markdown tables, padded so that the columns also align in a terminal."""

from collections.abc import Sequence

_MIN_COLUMN_WIDTH = 3


def format_markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """Return `rows` as a Markdown table that ends with a newline. The first row is the header."""
    widths = [max(_MIN_COLUMN_WIDTH, *map(len, column)) for column in zip(*rows)]
    separator = ["-" * width for width in widths]
    header, *body = rows
    return "".join(
        f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in (header, separator, *body)
    )

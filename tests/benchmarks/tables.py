"""Update the tables of a Markdown page. Each table follows a marker, `<!-- table:NAME -->`."""

from collections.abc import Sequence
from typing import NamedTuple

NOT_MEASURED = "–"


class TableRow(NamedTuple):
    """`labels` are the leading cells that identify the row. Each of `values` is one number."""

    table: str
    labels: Sequence[str]
    values: Sequence[str]


def update_tables(page, rows):
    """Return `page` with each of `rows` replacing the row with the same labels, or appended."""
    lines = page.split("\n")
    for row in rows:
        header_index = lines.index(f"<!-- table:{row.table} -->") + 1
        end_index = header_index
        while lines[end_index].startswith("|"):
            end_index += 1
        cells = [*row.labels, *row.values]
        column_count = lines[header_index].count("|") - 1
        if len(cells) != column_count:
            raise ValueError(
                f"Table {row.table} has {column_count} columns, but the row {cells} has "
                f"{len(cells)} cells."
            )
        label_prefix = _format_line(row.labels)
        for line_index in range(header_index + 2, end_index):
            if lines[line_index].startswith(label_prefix):
                lines[line_index] = _format_line(cells)
                break
        else:
            lines.insert(end_index, _format_line(cells))
    return "\n".join(lines)


def _format_line(cells):
    return f"| {' | '.join(cells)} |"


def format_cost(cost):
    """Return a time or a memory size with three significant digits, or two if it is below 1."""
    if cost is None:
        return NOT_MEASURED
    if cost >= 99.95:
        return f"{cost:,.0f}"
    if cost >= 1:
        return f"{cost:#.3g}"
    return f"{cost:.2g}"


def format_ratio(baseline_cost, candidate_cost):
    """Return `baseline_cost` divided by `candidate_cost`, such as "7.3x" or "43x"."""
    if baseline_cost is None or candidate_cost is None:
        return NOT_MEASURED
    ratio = baseline_cost / candidate_cost
    return f"{ratio:,.0f}x" if ratio >= 9.95 else f"{ratio:.1f}x"


def format_cost_cells(baseline_cost, *candidate_costs):
    """Return a cell for the cost of each system, followed by one for each candidate's ratio."""
    costs = [format_cost(cost) for cost in (baseline_cost, *candidate_costs)]
    return costs + [format_ratio(baseline_cost, cost) for cost in candidate_costs]


def format_score_cells(*scores):
    return [NOT_MEASURED if score is None else f"{score:.3f}" for score in scores]

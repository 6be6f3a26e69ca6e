"""Table updates, and the agreement of the benchmark's rows with docs/benchmarks.md."""

import re
from pathlib import Path

import pytest

from tests.benchmarks import rows
from tests.benchmarks.tables import TableRow, format_cost_cells, format_score_cells, update_tables

HEADER = "| Bot | Metric | Value |\n|---|---|--:|\n"
PAGE = (
    f"<!-- table:a -->\n{HEADER}| one | time | 1 |\n\n"
    f"<!-- table:b -->\n{HEADER}| one | size | 5 |\n| one | time | 2 |\n"
)
BENCHMARK_PAGE = (Path(__file__).parents[2] / "docs/benchmarks.md").read_text(encoding="utf-8")
SINGLE_NUMBER = re.compile(r"–|\d[\d,]*(\.\d+)?x?")


def build_sample_rows():
    """Return rows of every table, for bots that the page already lists."""
    metric_names = [
        *rows.POLICY_COSTS,
        *rows.POLICY_SCORES,
        *rows.NLU_COSTS,
        *rows.NLU_SCORES,
        *rows.INTENT_POLICY_SCORES,
        *("off_script_wrong", "off_script_right", "fit_s", "expected_count", "unexpected_count"),
    ]
    counts = {"off_script_wrong": 10, "off_script_right": 5}
    metrics = dict.fromkeys(metric_names, 2) | {"counts": counts}
    results = dict.fromkeys(rows.SYSTEMS_WITH_ENCODER, metrics)
    return [
        *rows.build_end_to_end_rows("init", results),
        rows.build_command_row("flights_small", "`rasa test core`", 2, 1),
        rows.build_command_row("flights_large", "`rasa train`, all cached", None, 1),
        *rows.build_policy_cost_rows("sara", results),
        *rows.build_policy_score_rows("sara", results),
        *rows.build_probe_rows("sara", results),
        *rows.build_pooled_probe_rows("Other bots", [results]),
        rows.build_conversation_row("MTRL", [[0.5] * 7, [1.0] * 7]),
        rows.build_simulation_row(5, 4, 30, 1),
        *rows.build_intent_policy_rows("sara", metrics, metrics),
        *rows.build_nlu_rows("financial", results),
        *rows.build_nlu_rows("xsid_de", {"ours": metrics}, language="de"),
        rows.build_serving_row(1000, 3, 2, 1),
        rows.build_scaling_row("rasa train", [(1, 2), (3, 4)]),
        rows.build_audit_row("sara", 9, 5, 4, 3),
    ]


def test_row_replaces_row_with_same_labels_in_its_table_or_is_appended():
    new_rows = [TableRow("b", ["one", "time"], ["3"]), TableRow("a", ["two", "time"], ["4"])]
    expected = PAGE.replace("| 2 |", "| 3 |").replace("| 1 |", "| 1 |\n| two | time | 4 |")
    assert update_tables(PAGE, new_rows) == expected


def test_row_with_wrong_column_count_is_rejected():
    with pytest.raises(ValueError, match="has 3 columns"):
        update_tables(PAGE, [TableRow("a", ["one"], ["1"])])


def test_each_system_and_each_ratio_gets_a_cell():
    assert format_cost_cells(1234.5, 12.34, 0.0567) == ["1,234", "12.3", "0.057", "100x", "21,772x"]
    assert format_cost_cells(None, 1.5) == ["–", "1.50", "–"]
    assert format_score_cells(None, 0.5) == ["–", "0.500"]


def test_metric_that_no_system_has_gets_no_row():
    (row,) = rows.build_nlu_rows("atis", {"ours": {"intent_accuracy": 0.5}})
    assert row == TableRow("nlu-accuracy", ["atis", "Intent accuracy"], ["–", "0.500", "–"])


def test_pooled_probe_scores_are_weighted_by_probe_count():
    def create_results(error_rate, probe_count):
        counts = {"off_script_wrong": probe_count}
        return {"ours": {"off_script_wrong": error_rate, "counts": counts}}

    results_by_bot = [create_results(0.5, 10), create_results(0.0, 30), {"ours": {"counts": {}}}]
    assert rows.build_pooled_probe_rows("all", results_by_bot)[0].values == ["40", "–", "0.125"]
    assert rows.build_pooled_probe_rows("all", []) == []


def test_benchmark_fills_every_table_of_the_page():
    page_tables = set(re.findall(r"<!-- table:(.+) -->", BENCHMARK_PAGE))
    assert {row.table for row in build_sample_rows()} == page_tables


def test_benchmark_rows_replace_existing_rows_with_one_number_per_cell():
    sample_rows = build_sample_rows()
    assert update_tables(BENCHMARK_PAGE, sample_rows).count("\n") == BENCHMARK_PAGE.count("\n")
    assert all(SINGLE_NUMBER.fullmatch(value) for row in sample_rows for value in row.values)

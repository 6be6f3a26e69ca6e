"""Present the results of a comparison as terminal text and as an HTML page."""

import io
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from rasa_mtrl.tools.compare.formatting import (
    format_metric_value,
    format_quantity,
    format_ratio,
    get_metric_title,
)
from rasa_mtrl.tools.compare.metrics import COST_METRICS, QUALITY_METRICS
from rasa_mtrl.tools.compare.records import (
    BASELINE,
    CANDIDATE,
    ENCODER_CANDIDATE,
    ComparisonResults,
    Record,
    is_completed,
)
from rasa_mtrl.tools.compare.summary import BETTER, NO_WINNER, UNCLEAR, WORSE
from rasa_mtrl.tools.compare.verdict import DO_NOT_SWITCH, SWITCH, SWITCH_WITH_ENCODER
from rasa_mtrl.tools.evaluation.significance import SIGNIFICANCE_LEVEL
from rasa_mtrl.tools.project.config_components import FALLBACK_THRESHOLD_OPTIONS
from rasa_mtrl.tools.reporting.markdown import format_markdown_table
from rasa_mtrl.tools.reporting.rendering import render_page

# The limit is per task, so that the disagreements of one task cannot displace the others.
MAX_DISAGREEMENTS_PER_TASK = 300
# The terminal shows this many causes of failed conversations for each system.
MAX_PRINTED_FAILURES = 3
_TEXT_WIDTH = 100
# In the order of the table's columns.
_SYSTEM_COLORS = {BASELINE: "#c2711d", CANDIDATE: "#1f6fb5", ENCODER_CANDIDATE: "#2b8a57"}
_VERDICT_CSS_CLASSES = {SWITCH: BETTER, SWITCH_WITH_ENCODER: BETTER, DO_NOT_SWITCH: WORSE}
_PLOT_TITLES = {"action": "Actions", "intent": "Intents"}
# The outcome of a metric whose formatted value is the same for both systems.
_EQUAL = "equal"
_SYSTEM_ROLES = {BASELINE: "Now", CANDIDATE: "After", ENCODER_CANDIDATE: "After"}
# If the bot already uses MTRL, the baseline is not what it runs now.
_MIGRATED_SYSTEM_ROLES = {BASELINE: "Baseline", CANDIDATE: "Now", ENCODER_CANDIDATE: "After"}
_TERM_DEFINITIONS = {
    "MTRL": "These are the components of rasa_mtrl, which replace TED and DIET.",
    "Baseline": "This is the same bot with Rasa's own networks.",
    "Conversations that succeed": (
        "A simulated user pursues the stories and forms with held-out examples, and corrects "
        "values, answers unclearly and digresses. A conversation succeeds if the expected actions "
        "run with the user's values, and no other custom action runs."
    ),
    "Off-script": (
        "These probes are variations of the stories: a request out of context, a repeated "
        "request, one story after another, or a yes or no that nobody asked for. They send "
        "intents, not texts. An action that contradicts the stories is an error, and a fallback "
        "is not."
    ),
    "Out-of-scope": "These messages belong to no intent, so the bot should reject them.",
    "Calibration error": "This is the mean gap between confidence and accuracy. Lower is better.",
}
_WINNER_LABELS = {
    BASELINE: "Baseline is correct",
    NO_WINNER: "Both are wrong",
    CANDIDATE: "MTRL is correct",
}


class MetricCell(NamedTuple):
    """The formatted value of a metric for one system."""

    value: str
    # `BETTER`, `WORSE`, `UNCLEAR` or `_EQUAL`. Empty if the value is compared with no other.
    outcome: str = ""
    # By how much a cost is better or worse, as in "3.2 times".
    factor: str = ""


class MetricRow(NamedTuple):
    """A row of the metrics table, with one cell per system."""

    title: str
    cells: list[MetricCell]
    sample_size: str


def format_comparison_summary(results: ComparisonResults) -> str:
    """Return the verdict, the metrics table and the notes as plain text."""
    verdict = results["verdict"]
    heading = f"{results['bot']}, {results['date']}: {verdict['answer']}."
    header = ["", *_get_system_names(results), "sample size"]
    rows = [
        [row.title, *map(_format_text_cell, row.cells), row.sample_size]
        for row in _iter_metric_rows(results)
    ]
    sections = [
        f"{heading}\n{_format_bullet_list(verdict['reasons'])}",
        _describe_next_step(results),
        format_markdown_table([header, *rows]).rstrip(),
        *(
            f"Failed conversations ({name}):\n"
            + _format_bullet_list(failures[:MAX_PRINTED_FAILURES])
            for name, failures in _describe_failed_conversations(results).items()
        ),
        _format_bullet_list(_iter_notes(results)),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def render_comparison_page(results: ComparisonResults) -> str:
    """Return the content of report.html."""
    names = results["names"]
    model_names = [names[system] for system in (BASELINE, CANDIDATE) if system in names]
    return render_page(
        "compare/templates/report.html",
        command="compare",
        title=f"Should {results['bot']} switch?",
        metadata={
            "Bot": results["bot"],
            "Models": " against ".join(model_names),
            "Date": results["date"],
        },
        verdict=results["verdict"],
        verdict_css_class=_VERDICT_CSS_CLASSES.get(results["verdict"]["answer"], ""),
        next_step=_describe_next_step(results),
        term_definitions=_TERM_DEFINITIONS,
        system_colors=[_SYSTEM_COLORS[system] for system in _get_completed_systems(results)],
        system_names=_get_system_names(results),
        metric_rows=list(_iter_metric_rows(results)),
        notes=list(_iter_notes(results)),
        failed_conversations=_describe_failed_conversations(results),
        migrated_config=results["config"],
        reliability_diagrams=[
            _plot_reliability_diagram(results, task)
            for task in FALLBACK_THRESHOLD_OPTIONS
            if f"{task}_reliability" in results[CANDIDATE]
        ],
        disagreements=_build_disagreement_context(results) if results["disagreements"] else None,
    )


def _get_completed_systems(results: ComparisonResults) -> list[str]:
    return [system for system in _SYSTEM_COLORS if is_completed(results.get(system))]


def _get_system_names(results: ComparisonResults) -> list[str]:
    return [_get_system_name(results, system) for system in _get_completed_systems(results)]


def _get_system_name(results: ComparisonResults, system: str) -> str:
    roles = _MIGRATED_SYSTEM_ROLES if results["is_migrated"] else _SYSTEM_ROLES
    return f"{roles[system]}: {results['names'][system]}"


def _describe_next_step(results: ComparisonResults) -> str:
    answer = results["verdict"]["answer"]
    if answer == SWITCH and results["is_migrated"]:
        return "The bot already uses MTRL, so keep its components."
    if answer not in (SWITCH, SWITCH_WITH_ENCODER):
        return "To preview the change, run `rasa-mtrl migrate . --dry-run` in the bot's directory."
    flag = " --encoder" if answer == SWITCH_WITH_ENCODER else ""
    return f"To switch, run `rasa-mtrl migrate .{flag}` in the bot's directory, then `rasa train`."


def _describe_failed_conversations(results: ComparisonResults) -> dict[str, list[str]]:
    """Return a sentence and a transcript for each cause, by the name of the system that failed."""
    return {
        _get_system_name(results, system): [
            f"{failure['count']:,} {failure['variation']}: {failure['description']}. "
            f"{failure['ending']}"
            for failure in failures
        ]
        for system in _get_completed_systems(results)
        if (failures := results[system]["conversation_failures"])
    }


def _iter_metric_rows(results: ComparisonResults) -> Iterator[MetricRow]:
    systems = _get_completed_systems(results)
    for key in (*QUALITY_METRICS, *COST_METRICS):
        if key not in results[CANDIDATE]:
            continue
        sample_size = ""
        if key in QUALITY_METRICS and QUALITY_METRICS[key].sample_name:
            count = results[CANDIDATE]["counts"][key]
            sample_size = format_quantity(count, QUALITY_METRICS[key].sample_name)
        cells = [_build_metric_cell(results, system, key) for system in systems]
        yield MetricRow(get_metric_title(key), cells, sample_size)


def _build_metric_cell(results: ComparisonResults, system: str, key: str) -> MetricCell:
    if key not in results[system]:
        return MetricCell("")
    value = format_metric_value(key, results[system][key])
    difference = results["differences"].get(system, {}).get(key)
    if not difference:
        return MetricCell(value)
    if difference["mark"] == UNCLEAR and value == format_metric_value(key, results[BASELINE][key]):
        return MetricCell(value, _EQUAL)
    if key in COST_METRICS and difference["mark"] != UNCLEAR:
        return MetricCell(value, difference["mark"], format_ratio(difference["ratio"]))
    return MetricCell(value, difference["mark"])


def _format_text_cell(cell: MetricCell) -> str:
    if not cell.outcome:
        return cell.value
    outcome = cell.outcome.upper() if cell.outcome == WORSE else cell.outcome
    annotation = f"{cell.factor} {outcome}" if cell.factor else outcome
    return f"{cell.value} ({annotation})"


def _format_bullet_list(items: Iterable[str]) -> str:
    return "\n".join(
        textwrap.fill(item, _TEXT_WIDTH, initial_indent="- ", subsequent_indent="  ")
        for item in items
    )


def _iter_notes(results: ComparisonResults) -> Iterator[str]:
    if results["differences"][CANDIDATE]:
        yield (
            f"Unclear means that a score's difference is not significant at {SIGNIFICANCE_LEVEL}, "
            "or that a cost's difference is within run-to-run noise."
        )
    if fold_count := results["cross_validation_folds"]:
        yield (
            f"There are too few test stories, so all stories were cross-validated in {fold_count} "
            "folds."
        )
    if results["nlu_splits"] > 1:
        yield f"The NLU data is small, so it was scored on {results['nlu_splits']} test splits."
    for task, threshold in results["thresholds"].items():
        component, option = FALLBACK_THRESHOLD_OPTIONS[task]
        yield (
            f"The migrated config sets {component}'s {option} to {threshold:g}, which maximizes "
            "rejected errors minus rejected correct predictions."
        )
    yield from results["threshold_notes"]
    for component, reason in results["left_out"].items():
        yield f"{component} was excluded: {reason}."


def _build_disagreement_context(results: ComparisonResults) -> dict[str, Any]:
    """Return the template variables of the disagreements table and of its filter menus."""
    disagreements = results["disagreements"]
    task_counts: Counter[str] = Counter()
    visible_records: list[Record] = []
    for record in disagreements:
        task_counts[record["kind"]] += 1
        if task_counts[record["kind"]] <= MAX_DISAGREEMENTS_PER_TASK:
            visible_records.append(record)

    winner_counts = Counter(record["right"] for record in disagreements)
    task_options = {task: f"{task.capitalize()} ({count:,})" for task, count in task_counts.items()}
    winner_options = {
        winner: f"{label} ({winner_counts[winner]:,})"
        for winner, label in _WINNER_LABELS.items()
        if winner_counts[winner]
    }
    note = ""
    if len(visible_records) < len(disagreements):
        note = (
            f"The page lists the first {MAX_DISAGREEMENTS_PER_TASK} of each task. "
            "results.json has all of them."
        )
    return {
        "total_count": len(disagreements),
        "records": visible_records,
        "baseline_name": _get_system_name(results, BASELINE),
        "candidate_name": _get_system_name(results, results["verdict"]["side"]),
        "winner_labels": _WINNER_LABELS,
        "menus": {"task": ("All tasks", task_options), "winner": ("All outcomes", winner_options)},
        "note": note,
    }


def _plot_reliability_diagram(results: ComparisonResults, task: str) -> str:
    """Return an SVG element that plots accuracy against confidence for each system."""
    figure = Figure(figsize=(4.6, 3.8), constrained_layout=True)
    axes = figure.subplots()
    axes.set(title=_PLOT_TITLES[task], xlabel="confidence", ylabel="accuracy")
    axes.plot([0, 1], [0, 1], color="#bbb", zorder=0)
    for system in _get_completed_systems(results):
        if bins := results[system].get(f"{task}_reliability"):
            confidences, accuracies, counts = zip(*bins)
            marker_sizes = [12 + 200 * count / sum(counts) for count in counts]
            axes.scatter(confidences, accuracies, marker_sizes, _SYSTEM_COLORS[system], alpha=0.7)

    buffer = io.StringIO()
    empty_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(buffer, format="svg", transparent=True, metadata=empty_metadata)
    document = buffer.getvalue()
    svg_element = document[document.index("<svg") :]
    # The axes inherit the text color of the page, which is light in dark mode.
    return svg_element.replace("#000000", "currentColor")

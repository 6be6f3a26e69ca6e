"""Compare multi-task and single-task learning on increasing fractions of the training data."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rasa_mtrl.tools.evaluation.result_cache import write_json
from rasa_mtrl.tools.evaluation.significance import ConfidenceInterval, compute_confidence_interval
from rasa_mtrl.tools.reporting.markdown import format_markdown_table
from rasa_mtrl.tools.reproduce.plots import plot_learning_curves
from rasa_mtrl.tools.reproduce.runs import Run, RunResult

TRAIN_FRACTIONS = (0.05, 0.1, 0.25, 1.0)
DEFAULT_SEED_COUNT = 5
TABLE_HEADER = ["model", "dialogues", "single-task", "±", "multi-task", "±", "gain", "±"]

# Keyed by multi-task model, then by training fraction, then by "single", "multi" or "gain".
LearningCurves = dict[str, dict[float, dict[str, ConfidenceInterval]]]


def plan_runs(ablations: Mapping[str, str], seed_count: int, fold_count: int) -> list[Run]:
    """Return the runs for `ablations`, which maps multi-task to single-task model names.

    Each seed draws another sample of dialogues, and the seeds cycle through the folds.
    """
    return [
        Run(model_name, seed % fold_count, seed, train_fraction=fraction)
        for model_pair in ablations.items()
        for fraction in TRAIN_FRACTIONS
        for seed in range(seed_count)
        for model_name in model_pair
    ]


def compute_curves(
    ablations: Mapping[str, str],
    runs: Sequence[Run],
    results_by_model: Mapping[str, list[RunResult]],
) -> LearningCurves:
    """Return the micro-F1 of each pair of models over the seeds of `runs`, and the paired gain."""
    f1_by_run = {
        Run.from_result(result): result["metrics"]["micro_f1"]
        for model_name in (*ablations, *ablations.values())
        for result in results_by_model[model_name]
    }
    curves: LearningCurves = {model_name: {} for model_name in ablations}
    for model_name, ablation_name in ablations.items():
        for fraction in TRAIN_FRACTIONS:
            point_runs = [
                run
                for run in runs
                if (run.model_name, run.train_fraction) == (model_name, fraction)
            ]
            multi_task_f1 = [f1_by_run[run] for run in point_runs]
            single_task_f1 = [
                f1_by_run[run._replace(model_name=ablation_name)] for run in point_runs
            ]
            gains = [multi - single for multi, single in zip(multi_task_f1, single_task_f1)]
            curves[model_name][fraction] = {
                "single": compute_confidence_interval(single_task_f1),
                "multi": compute_confidence_interval(multi_task_f1),
                "gain": compute_confidence_interval(gains),
            }
    return curves


def write_curves(curves: LearningCurves, output_directory: Path) -> str:
    """Write learning_curve.json, .png and .md, and return the text of the Markdown file."""
    write_json(output_directory / "learning_curve.json", curves)
    plot_learning_curves(curves, output_directory / "learning_curve.png")
    rows = []
    for model_name, curve in curves.items():
        for fraction, intervals in curve.items():
            cells = [f"{value:.3f}" for interval in intervals.values() for value in interval]
            rows.append([model_name, f"{fraction:.0%}", *cells])
    text = format_markdown_table([TABLE_HEADER, *rows]) + (
        "\nMicro-F1 of the next act, as the mean over seeds. "
        "± is the half-width of its 95% confidence interval.\n"
    )
    (output_directory / "learning_curve.md").write_text(text, encoding="utf-8")
    return text

"""Plots of the experiments, written as PNG files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rasa_mtrl.tools.evaluation.metrics import TOP_KS
from rasa_mtrl.tools.evaluation.significance import ConfidenceInterval
from rasa_mtrl.tools.reproduce.runs import Metrics, RunResult

METRIC_LABELS = {"micro_f1": "act micro-F1", "bleu4_cumulative": "cumulative BLEU-4 at top 3"}
# Matplotlib repeats its colors after this many lines.
COLOR_CYCLE_LENGTH = 10


@contextmanager
def _create_plot(path: Path, x_label: str, y_label: str) -> Iterator[Axes]:
    """Yield the axes of a new figure, and save the figure to `path` after the block."""
    figure = Figure(figsize=(8, 5), constrained_layout=True)
    axes = figure.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    yield axes
    legend_handles, _ = axes.get_legend_handles_labels()
    if legend_handles:
        axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(path, dpi=120)


def plot_training_curve(curves: Sequence[Sequence[Metrics]], epochs: float, path: Path) -> None:
    """Plot the mean of `curves`, each of which has the metrics at the checkpoints of one run."""
    checkpoint_count = min(map(len, curves))
    checkpoint_epochs = np.arange(1, checkpoint_count + 1) * epochs / max(checkpoint_count, 1)
    with _create_plot(path, "epoch", "score on test dialogues") as axes:
        for metric, label in METRIC_LABELS.items():
            means = [
                np.mean([curve[index][metric] for curve in curves])
                for index in range(checkpoint_count)
            ]
            axes.plot(checkpoint_epochs, means, "o-", label=label)


def plot_learning_curves(
    curves: Mapping[str, Mapping[float, Mapping[str, ConfidenceInterval]]], path: Path
) -> None:
    """Plot the multi-task and single-task micro-F1 of each model against the training fraction."""
    y_label = "act micro-F1, with its 95% interval"
    with _create_plot(path, "% of the training dialogues", y_label) as axes:
        for color_index, (model_name, curve) in enumerate(curves.items()):
            percentages = [100 * fraction for fraction in curve]
            for variant, line_style in (("multi", "o-"), ("single", "s--")):
                means, half_widths = zip(*(intervals[variant] for intervals in curve.values()))
                axes.errorbar(
                    percentages,
                    means,
                    half_widths,
                    fmt=f"C{color_index}{line_style}",
                    capsize=3,
                    label=f"{model_name}, {variant}-task",
                )
        axes.set_xscale("log")
        axes.set_xticks(percentages, [f"{percentage:g}" for percentage in percentages])


def plot_autoencoder_sweep(metrics_by_size: Mapping[int, Metrics], path: Path) -> None:
    """Plot the act and utterance scores against the hidden size of the autoencoder."""
    with _create_plot(path, "hidden units of the autoencoder", "score") as axes:
        for metric, label in METRIC_LABELS.items():
            scores = [metrics[metric] for metrics in metrics_by_size.values()]
            axes.plot([str(size) for size in metrics_by_size], scores, "o-", label=label)


def plot_top_k_bleu(metrics_by_model: Mapping[str, Metrics], path: Path) -> None:
    """Plot BLEU against the number of candidates, for each model that predicts utterances."""
    model_names = [
        name for name, metrics in metrics_by_model.items() if "bleu4_cumulative" in metrics
    ]
    with _create_plot(path, "candidates", "cumulative BLEU-4 of the best candidate") as axes:
        for index, model_name in enumerate(model_names):
            scores = [metrics_by_model[model_name][f"bleu4_cumulative_top{k}"] for k in TOP_KS]
            line_style = "o-" if index < COLOR_CYCLE_LENGTH else "s--"
            axes.plot(TOP_KS, scores, line_style, label=model_name)


def plot_seed_scores(
    results_by_model: Mapping[str, Sequence[RunResult]],
    published_metrics: Mapping[str, Metrics],
    path: Path,
) -> None:
    """Plot each seed's score beside the published best: action F1, or slot F1 if there is none."""
    if any("micro_f1" in results[0]["metrics"] for results in results_by_model.values()):
        metric, x_label = "micro_f1", "action micro-F1"
    else:
        metric, x_label = "slot_f1", "slot F1"
    seed_points = [
        (result["metrics"][metric], model_name)
        for model_name, results in results_by_model.items()
        for result in results
        if metric in result["metrics"]
    ]
    published_points = [
        (published_metrics[model_name][f"{metric}_best"], model_name)
        for model_name in results_by_model
        if f"{metric}_best" in published_metrics.get(model_name, {})
    ]
    with _create_plot(path, x_label, "") as axes:
        if seed_points:
            axes.scatter(*zip(*seed_points), marker="o", label="each seed")
        if published_points:
            axes.scatter(*zip(*published_points), marker="x", label="published best")

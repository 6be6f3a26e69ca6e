"""The Markdown table that compares the reproduced scores with the published ones."""

from collections.abc import Mapping, Sequence

from rasa_mtrl.tools.reporting.markdown import format_markdown_table
from rasa_mtrl.tools.reproduce.runs import Metrics, RunResult


def format_results_table(
    results_by_model: Mapping[str, Sequence[RunResult]],
    metrics_by_model: Mapping[str, Metrics],
    published_metrics: Mapping[str, Metrics],
    metric_names: Sequence[str],
) -> str:
    """Return a table with a row for each model and a column for each of `metric_names`.

    A metric's column is followed by one with its published scores. Empty columns are omitted.
    """
    model_names = list(metrics_by_model)

    def count_distinct(key: str) -> list[str]:
        return [
            str(len({result[key] for result in results_by_model[name]})) for name in model_names
        ]

    def format_scores(source: Mapping[str, Metrics], metric: str) -> list[str]:
        scores = [source.get(name, {}).get(metric) for name in model_names]
        return ["" if score is None else f"{score:.4f}" for score in scores]

    columns = {
        "model": model_names,
        "folds": count_distinct("fold"),
        "seeds": count_distinct("seed"),
    }
    for metric in metric_names:
        reproduced_cells = format_scores(metrics_by_model, metric)
        published_cells = format_scores(published_metrics, metric)
        if any(reproduced_cells):
            columns[metric] = reproduced_cells
            if any(published_cells):
                columns[f"{metric} (paper)"] = published_cells
    return format_markdown_table([list(columns), *zip(*columns.values())])

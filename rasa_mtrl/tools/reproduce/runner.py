"""Run the experiments of a paper, and write their results, table and plots."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path

import numpy as np

from rasa_mtrl.dialogue import SYSTEM, Dialogue
from rasa_mtrl.errors import InputError
from rasa_mtrl.features.word_vectors import read_word_vectors
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.tools.evaluation.metrics import BLEU_NAMES
from rasa_mtrl.tools.evaluation.result_cache import compute_cache_key, write_json
from rasa_mtrl.tools.evaluation.significance import compute_paired_p_value
from rasa_mtrl.tools.reproduce import (
    dialogact2vec,
    learning_curve,
    multitask,
    plots,
    published_scores,
)
from rasa_mtrl.tools.reproduce.model_inputs import collect_turns
from rasa_mtrl.tools.reproduce.results_table import format_results_table
from rasa_mtrl.tools.reproduce.runs import (
    Metrics,
    Run,
    RunResult,
    compute_mean_metrics,
    execute_missing_runs,
    select_full_data_results,
)

# The first of these that a model has is the one that selects its grid point.
TASK_METRICS = ("micro_f1", "intent_f1", "slot_f1")
DIALOGACT2VEC_COLUMNS = ("micro_f1", "macro_f1", *BLEU_NAMES)
MULTITASK_COLUMNS = (
    "micro_f1",
    "micro_f1_best",
    "p_baseline_a",
    "p_baseline_b",
    "intent_f1",
    "slot_f1",
    "slot_f1_best",
)


@dataclass(frozen=True)
class ReproductionConfig:
    """The options of `rasa-mtrl reproduce`."""

    output_directory: Path
    # Empty for all models.
    model_names: Sequence[str] = ()
    fold_count: int = dialogact2vec.FOLD_COUNT
    # None means 1 for a table, and learning_curve.DEFAULT_SEED_COUNT for a learning curve.
    seed_count: int | None = None
    worker_count: int = 1
    word_vectors_path: Path | None = None
    run_grid_search: bool = False
    run_learning_curve: bool = False

    def select_models(self, available_names: Sequence[str]) -> Sequence[str]:
        """Return the requested model names. Raise InputError if one is not available."""
        for name in self.model_names:
            if name not in available_names:
                raise InputError(
                    f"Model '{name}' is not available for this data. "
                    f"Choose from {', '.join(available_names)}."
                )
        return self.model_names or available_names

    def create_training_config(self) -> TrainingConfig:
        """Return the settings that all runs share."""
        if not self.word_vectors_path:
            return TrainingConfig()
        # Reject an invalid file before any run starts.
        read_word_vectors(self.word_vectors_path, ())
        loader = partial(read_word_vectors, self.word_vectors_path.resolve())
        return TrainingConfig(word_vector_loader=loader)

    def get_runs_directory(self, dialogues: Sequence[Dialogue]) -> Path:
        """Return a directory that is specific to the data, the word vectors and the release."""
        word_vectors_key = None
        if self.word_vectors_path:
            word_vectors_key = (self.word_vectors_path.name, self.word_vectors_path.stat().st_size)
        cache_key = compute_cache_key(dialogues, word_vectors_key, version("rasa_mtrl"))
        return self.output_directory / "runs" / cache_key


def reproduce_dialogact2vec(dialogues: Sequence[Dialogue], config: ReproductionConfig) -> str:
    """Run the DialogAct2Vec experiments, write their files, and return the Markdown table."""
    if len(dialogues) < dialogact2vec.FOLD_COUNT:
        raise InputError(
            f"Cross-validation needs at least {dialogact2vec.FOLD_COUNT} dialogues, "
            f"but the data has {len(dialogues)}."
        )
    execute_run = partial(dialogact2vec.execute_run, dialogues, config.create_training_config())
    if config.run_learning_curve:
        ablations = dialogact2vec.SINGLE_TASK_ABLATIONS
        return _run_learning_curve(ablations, config.fold_count, execute_run, dialogues, config)

    runs = [
        Run(model_name, fold, seed)
        for model_name in config.select_models(dialogact2vec.MODEL_NAMES)
        for fold, seed in product(range(config.fold_count), range(config.seed_count or 1))
    ]
    stored_results = select_full_data_results(_execute_runs(runs, execute_run, dialogues, config))
    results_by_model = {
        name: stored_results[name] for name in dialogact2vec.MODEL_NAMES if name in stored_results
    }
    metrics_by_model = {
        name: compute_mean_metrics(results) for name, results in results_by_model.items()
    }
    plots.plot_top_k_bleu(metrics_by_model, config.output_directory / "top_k.png")
    if "mtrl" in results_by_model:
        _plot_mtrl_results(results_by_model, config.output_directory)
    published_metrics = published_scores.get_dialogact2vec_metrics()
    table = format_results_table(
        results_by_model, metrics_by_model, published_metrics, DIALOGACT2VEC_COLUMNS
    )
    _write_results(config.output_directory, metrics_by_model, table)
    return table


def reproduce_multitask(
    corpus_name: str,
    dialogues: Sequence[Dialogue],
    config: ReproductionConfig,
    pretraining_dialogues: Sequence[Dialogue] = (),
) -> str:
    """Run the experiments of McLeod et al., write their files, and return the Markdown table.

    `corpus_name` is "frames", "atis" or a COMMUNICATOR system. The model blstm3b is only available
    with `pretraining_dialogues`.
    """
    if not {"train", "test"} <= {dialogue.split for dialogue in dialogues}:
        raise InputError(
            f"The {corpus_name} data needs a train and a test split. Pass the whole corpus."
        )
    available_names = list(multitask.MODEL_ARCHITECTURES)
    if not pretraining_dialogues:
        available_names.remove("blstm3b")
    if not collect_turns(dialogues, SYSTEM):
        if config.run_learning_curve:
            raise InputError(f"--curve scores system acts, and {corpus_name} has none.")
        available_names = ["default", *multitask.SLOT_MODELS]
    execute_run = partial(
        multitask.execute_run, dialogues, pretraining_dialogues, config.create_training_config()
    )
    if config.run_learning_curve:
        ablations = multitask.SINGLE_TASK_ABLATIONS
        return _run_learning_curve(ablations, 1, execute_run, dialogues, config)

    runs = _plan_multitask_runs(config.select_models(available_names), config)
    stored_results = select_full_data_results(_execute_runs(runs, execute_run, dialogues, config))
    results_by_model = {
        name: select_best_grid_point(stored_results[name])
        for name in multitask.MODEL_ARCHITECTURES
        if name in stored_results
    }
    metrics_by_model = {name: _summarize_seeds(name, results_by_model) for name in results_by_model}
    published_metrics = published_scores.get_multitask_metrics(corpus_name)
    plots.plot_seed_scores(
        results_by_model, published_metrics, config.output_directory / "models.png"
    )
    table = format_results_table(
        results_by_model, metrics_by_model, published_metrics, MULTITASK_COLUMNS
    )
    _write_results(config.output_directory, metrics_by_model, table)
    return table


def select_best_grid_point(results: Sequence[RunResult]) -> list[RunResult]:
    """Return the results of the grid point that has the best mean score on the dev split."""
    results_by_point = defaultdict(list)
    for result in results:
        results_by_point[str(result["grid_point"])].append(result)

    def get_dev_score(result: RunResult) -> float:
        return next((result["dev"][name] for name in TASK_METRICS if name in result["dev"]), 0)

    def compute_mean_dev_score(point_results: list[RunResult]) -> float:
        return float(np.mean([get_dev_score(result) for result in point_results]))

    return max(results_by_point.values(), key=compute_mean_dev_score)


def _plan_multitask_runs(model_names: Sequence[str], config: ReproductionConfig) -> list[Run]:
    runs: list[Run] = []
    for model_name, seed in product(model_names, range(config.seed_count or 1)):
        if config.run_grid_search and model_name not in multitask.DEFAULT_MODELS:
            runs += [
                Run(model_name, seed=seed, grid_point=point) for point in multitask.GRID_POINTS
            ]
        else:
            runs.append(Run(model_name, seed=seed))
    return runs


def _execute_runs(
    runs: Sequence[Run],
    execute_run: Callable[[Run], RunResult],
    dialogues: Sequence[Dialogue],
    config: ReproductionConfig,
) -> dict[str, list[RunResult]]:
    runs_directory = config.get_runs_directory(dialogues)
    return execute_missing_runs(runs, execute_run, runs_directory, config.worker_count)


def _run_learning_curve(
    ablations: Mapping[str, str],
    fold_count: int,
    execute_run: Callable[[Run], RunResult],
    dialogues: Sequence[Dialogue],
    config: ReproductionConfig,
) -> str:
    if config.seed_count == 1 or config.run_grid_search:
        raise InputError(
            "--curve needs --seeds 2 or more for its confidence intervals, "
            "and cannot be combined with --grid."
        )
    ablations = {name: ablations[name] for name in config.select_models(list(ablations))}
    seed_count = config.seed_count or learning_curve.DEFAULT_SEED_COUNT
    runs = learning_curve.plan_runs(ablations, seed_count, fold_count)
    results_by_model = _execute_runs(runs, execute_run, dialogues, config)
    curves = learning_curve.compute_curves(ablations, runs, results_by_model)
    return learning_curve.write_curves(curves, config.output_directory)


def _plot_mtrl_results(
    results_by_model: Mapping[str, list[RunResult]], output_directory: Path
) -> None:
    """Plot the training curve of the model mtrl, and the sweep over its autoencoder size."""
    curves = [result["curve"] for result in results_by_model["mtrl"]]
    plots.plot_training_curve(curves, dialogact2vec.SCHEDULE.epochs, output_directory / "curve.png")
    results_by_size = {
        size: results_by_model[name]
        for size, name in dialogact2vec.MODELS_BY_AUTOENCODER_SIZE.items()
        if name in results_by_model
    }
    # Compare the sizes on the folds and seeds that they all have.
    run_count = min(map(len, results_by_size.values()))
    metrics_by_size = {
        size: compute_mean_metrics(results[:run_count]) for size, results in results_by_size.items()
    }
    plots.plot_autoencoder_sweep(metrics_by_size, output_directory / "autoencoder.png")


def _summarize_seeds(model_name: str, results_by_model: Mapping[str, list[RunResult]]) -> Metrics:
    """Return a model's mean and best scores, and its p-values against the baselines that ran."""
    results = results_by_model[model_name]
    metrics = compute_mean_metrics(results)
    for metric in TASK_METRICS:
        if metric in metrics:
            metrics[f"{metric}_best"] = max(result["metrics"][metric] for result in results)
    if baseline_b := multitask.get_baseline_b(model_name):
        for key, baseline_name in (("p_baseline_a", "baseline_a"), ("p_baseline_b", baseline_b)):
            if baseline_name in results_by_model:
                metrics[key] = compute_paired_p_value(
                    _compute_mean_hits(results), _compute_mean_hits(results_by_model[baseline_name])
                )
    return metrics


def _compute_mean_hits(results: Sequence[RunResult]) -> list[float]:
    """Return, for each test turn, the fraction of the seeds that predicted it correctly."""
    hits = [[int(hit) for hit in result["hits"]] for result in results]
    return np.mean(hits, axis=0).tolist()


def _write_results(
    output_directory: Path, metrics_by_model: Mapping[str, Metrics], table: str
) -> None:
    write_json(output_directory / "results.json", metrics_by_model)
    (output_directory / "results.md").write_text(table, encoding="utf-8")

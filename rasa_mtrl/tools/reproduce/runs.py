"""Execute training runs in worker processes, and store each result as soon as it is ready."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nn.training.hyperparameters import Schedule
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.tools.evaluation.result_cache import read_json, write_json
from rasa_mtrl.tools.worker_pool import run_in_workers

# The content of a run's JSON file: "metrics", "seconds", RUN_KEYS, and what the protocol adds.
RunResult = dict[str, Any]
Metrics = dict[str, float]

# The JSON key for each field of Run, in the same order.
RUN_KEYS = ("model", "fold", "seed", "grid_point", "share")
# One thread per worker is faster than workers that compete for the cores.
WORKER_ENVIRONMENT = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"}


class Run(NamedTuple):
    """One training and evaluation of a model."""

    model_name: str
    fold: int = 0
    seed: int = 0
    # Overrides the model's batch size, hidden size and dropout.
    grid_point: tuple[int, int, float] | None = None
    train_fraction: float = 1.0

    @classmethod
    def from_result(cls, result: RunResult) -> "Run":
        """Return the run that produced `result`."""
        model_name, fold, seed, grid_point, train_fraction = (result[key] for key in RUN_KEYS)
        return cls(
            model_name, fold, seed, tuple(grid_point) if grid_point else None, train_fraction
        )

    def scale_epochs(self, schedule: Schedule) -> Schedule:
        """Return `schedule` with its epochs divided by the square root of `train_fraction`.

        The original epochs would give too few optimizer steps on a small sample.
        """
        return replace(schedule, epochs=schedule.epochs / self.train_fraction**0.5)

    def get_result_path(self, runs_directory: Path) -> Path:
        """Return the path of the JSON file that stores this run's result."""
        name_parts = [self.model_name, f"fold{self.fold}", f"seed{self.seed}"]
        name_parts += map(str, self.grid_point or ())
        if self.train_fraction < 1:
            name_parts.append(f"share{self.train_fraction}")
        return runs_directory / f"{'-'.join(name_parts)}.json"


def execute_missing_runs(
    runs: Sequence[Run],
    execute_run: Callable[[Run], RunResult],
    runs_directory: Path,
    worker_count: int,
) -> dict[str, list[RunResult]]:
    """Execute the runs that have no result in `runs_directory`.

    Return every result in that directory by model name, including those of earlier commands.
    """
    tasks = [
        partial(_execute_and_store, run, execute_run, runs_directory)
        for run in runs
        if not run.get_result_path(runs_directory).exists()
    ]
    with (
        run_in_workers(tasks, worker_count, WORKER_ENVIRONMENT) as finished_tasks,
        tqdm(
            desc="Runs", total=len(runs), initial=len(runs) - len(tasks), leave=False, disable=None
        ) as progress,
    ):
        for _ in finished_tasks:
            progress.update()
    results_by_model = defaultdict(list)
    for path in sorted(runs_directory.glob("*.json")):
        result = read_json(path)
        results_by_model[result["model"]].append(result)
    return results_by_model


def _execute_and_store(
    run: Run, execute_run: Callable[[Run], RunResult], runs_directory: Path
) -> None:
    start_time = time.perf_counter()
    result = execute_run(run) | dict(zip(RUN_KEYS, run))
    result["seconds"] = round(time.perf_counter() - start_time, 1)
    write_json(run.get_result_path(runs_directory), result)


def select_full_data_results(
    results_by_model: Mapping[str, Sequence[RunResult]],
) -> dict[str, list[RunResult]]:
    """Return only the results of runs that trained on all the training dialogues."""
    selected = {
        model_name: [result for result in results if Run.from_result(result).train_fraction == 1]
        for model_name, results in results_by_model.items()
    }
    return {model_name: results for model_name, results in selected.items() if results}


def compute_mean_metrics(results: Sequence[RunResult]) -> Metrics:
    """Return the mean of each metric over `results`."""
    return {
        name: sum(result["metrics"][name] for result in results) / len(results)
        for name in results[0]["metrics"]
    }


def decode_actions(model: PolicyModel, action_probabilities: np.ndarray) -> list[str]:
    """Return the name of the most probable known action in each row of `action_probabilities`."""
    action_names = model.network.vocabulary.actions
    return [action_names[action_id] for action_id in argmax_known_class(action_probabilities)]

"""Train and score one system. Every training run and scoring run has its own process."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import Any

from rasa.shared.utils.io import write_yaml

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.compare.progress import ProgressPrinter
from rasa_mtrl.tools.compare.records import ExperimentResult
from rasa_mtrl.tools.compare.workspace import Workspace
from rasa_mtrl.tools.evaluation.result_cache import read_json
from rasa_mtrl.tools.evaluation.timing import record_training_time
from rasa_mtrl.tools.migrate.config_file import Config, get_component_type
from rasa_mtrl.tools.project.config_components import get_fallback_thresholds

_SCORER_MODULE = "rasa_mtrl.tools.compare.scorer"
# A child's peak memory includes that of its parent, so a small launcher process starts the child.
# On success, the last line of its output is the child's peak memory.
_LAUNCHER_SCRIPT = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(f"\\n{resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}" if status == 0 else "")
sys.exit(status)
"""
# `ru_maxrss` is in bytes on macOS and in kilobytes on Linux.
_MAXRSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
# Limits on the output that the error message of a failed process quotes.
_MAX_ERROR_LINES = 8
_MAX_ERROR_LENGTH = 1500


class TrainingTimeoutError(Exception):
    """`rasa train` was killed at the deadline of its experiment."""


class Experiment:
    """Trains one config with `rasa train` on each split of a workspace, and scores the models."""

    def __init__(
        self,
        name: str,
        workspace: Workspace,
        config: Config,
        train_flags: Sequence[str],
        timeout_seconds: float | None,
        model_directory: Path | None = None,
    ) -> None:
        """`timeout_seconds` starts now. The main model is copied to `model_directory`, if set."""
        self._name = name
        self._workspace = workspace
        self._config = config
        self._train_flags = train_flags
        self._model_directory = model_directory
        self._deadline = None if timeout_seconds is None else time.monotonic() + timeout_seconds

    def run(self, same_policy_result: ExperimentResult | None = None) -> ExperimentResult:
        """Return the costs of the whole bot and a record of each prediction on the test data.

        `same_policy_result` comes from a system that differs only in its NLU pipeline, and supplies
        the records of the story folds. After a timeout, the result is `{"stopped": True}`.
        """
        story_fold_count = 0 if same_policy_result else len(self._workspace.story_folds)
        self._progress = ProgressPrinter(1 + len(self._workspace.nlu_folds) + story_fold_count)
        try:
            result = self._evaluate_whole_bot()
            self._add_nlu_folds(result)
            if not same_policy_result:
                self._add_story_folds(result)
            elif self._workspace.story_folds:
                result |= {key: same_policy_result[key] for key in ("steps", "predict_ms")}
        except TrainingTimeoutError:
            return {"stopped": True}
        pipeline_types = set(map(get_component_type, self._config["pipeline"]))
        return result | {
            "thresholds": get_fallback_thresholds(self._config),
            "selects_responses": bool(pipeline_types & {"ResponseSelector", "MTRLClassifier"}),
        }

    def _evaluate_whole_bot(self) -> ExperimentResult:
        workspace = self._workspace
        self._progress.start_run("the whole bot")
        costs = self._train_model(self._config, ["--data", workspace.data_path, *self._train_flags])
        if self._model_directory:
            self._model_directory.mkdir(parents=True, exist_ok=True)
            shutil.copy(workspace.root / f"{self._name}.tar.gz", self._model_directory)
        return costs | self._score_model(
            stories=workspace.test_stories_path,
            examples=workspace.test_examples_path,
            probes=workspace.probes_path,
            conversations=workspace.simulation_plan_path,
        )

    def _add_nlu_folds(self, result: ExperimentResult) -> None:
        for fold in self._workspace.nlu_folds:
            self._progress.start_run("a split of the NLU data")
            self._train_model(self._config, ["nlu", "--nlu", fold.train_path])
            fold_result = self._score_model(examples=fold.test_path)
            result["examples"] += fold_result["examples"]
            if not result["out_of_scope"]:
                result["out_of_scope"] = fold_result["out_of_scope"]

    def _add_story_folds(self, result: ExperimentResult) -> None:
        config = self._config
        if not self._workspace.has_end_to_end_steps:
            config = config | {"pipeline": []}
        for fold in self._workspace.story_folds:
            self._progress.start_run("a fold of the stories")
            self._train_model(config, ["--data", fold.train_path, *self._train_flags])
            fold_result = self._score_model(stories=fold.test_path)
            result["steps"] += fold_result["steps"]
            result["predict_ms"] += fold_result["predict_ms"]

    def _train_model(self, config: Config, arguments: list[str]) -> dict[str, Any]:
        """Run `rasa train`, and return its total time, component times and peak memory."""
        config_name = f"{self._name}.yml"
        write_yaml(config, self._workspace.root / config_name)
        input_flags = ["-c", config_name, "-d", self._workspace.domain_path]
        output_flags = ["--out", ".", "--fixed-model-name", self._name]
        start_time = time.perf_counter()
        seconds_by_component, peak_memory_mb = self._run_module(
            ["rasa", "train", *arguments, *input_flags, *output_flags], self._deadline
        )
        return {
            "train_s": time.perf_counter() - start_time,
            "fit_s": seconds_by_component,
            "peak_mb": peak_memory_mb,
        }

    def _score_model(self, **test_paths: str | None) -> dict[str, Any]:
        """Return the scorer's output for the most recently trained model."""
        self._progress.print_status("scoring")
        output_name = f"{self._name}.json"
        arguments = [_SCORER_MODULE, f"{self._name}.tar.gz", output_name, json.dumps(test_paths)]
        self._run_module(arguments, deadline=None)
        return read_json(self._workspace.root / output_name)

    def _run_module(
        self, arguments: list[str], deadline: float | None
    ) -> tuple[dict[str, float], float]:
        """Run `python -m`, and return each component's training time and the peak memory in MB."""
        # The cache is disabled, so that Rasa trains every component instead of restoring it.
        environment = os.environ | {"LOG_LEVEL": "INFO", "RASA_MAX_CACHE_SIZE": "0"}
        process = subprocess.Popen(
            [sys.executable, "-c", _LAUNCHER_SCRIPT, sys.executable, "-m", *arguments],
            cwd=self._workspace.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )

        def kill_process_group() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        timer = Timer(deadline - time.monotonic(), kill_process_group) if deadline else None
        seconds_by_component: defaultdict[str, float] = defaultdict(float)
        last_lines: deque[str] = deque(maxlen=_MAX_ERROR_LINES)
        try:
            if timer:
                timer.start()
            for line in process.stdout or ():
                last_lines.append(line)
                record_training_time(line, seconds_by_component)
                self._progress.read_log_line(line)
            exit_status = process.wait()
        finally:
            if timer:
                timer.cancel()
            kill_process_group()
            process.wait()

        if exit_status and deadline and time.monotonic() >= deadline:
            raise TrainingTimeoutError
        if exit_status:
            output = "".join(last_lines)[-_MAX_ERROR_LENGTH:]
            raise InputError(
                f"Rasa exited with status {exit_status} for the system '{self._name}':\n{output}"
            )
        return dict(seconds_by_component), int(last_lines[-1]) / _MAXRSS_UNITS_PER_MB

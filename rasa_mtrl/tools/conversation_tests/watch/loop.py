"""Poll the bot's files, and start a run in a forked process after each change.

This process only loads the libraries and their data, which takes most of the time of a `rasa`
command. Whatever a run allocates is released when its process exits, and a change cancels the run
at any point.
"""

import gc
import multiprocessing
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NoReturn

from rasa.shared.exceptions import RasaException
from rasa.shared.utils.io import read_config_file

from rasa_mtrl.components.rasa_patches.registry import reduce_full_gc_frequency
from rasa_mtrl.errors import InputError
from rasa_mtrl.nlu.dialogue_acts.phrases import load_phrase_labels
from rasa_mtrl.nlu.value_types.locale_data import load_class_phrases
from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.text.name_lists import load_word_index
from rasa_mtrl.text.word_lists import load_word_lists
from rasa_mtrl.tools.conversation_tests.discovery import (
    YAML_SUFFIXES,
    get_selected_paths,
    iter_files,
)
from rasa_mtrl.tools.conversation_tests.file_parser import find_shared_fixture_files
from rasa_mtrl.tools.conversation_tests.project_files import CONFIG_PATH, list_training_files
from rasa_mtrl.tools.conversation_tests.suite import DEFAULT_ENDPOINTS_PATH, SuiteConfig
from rasa_mtrl.tools.conversation_tests.watch.run import MODEL_NAME, FinalModel, train_and_test
from rasa_mtrl.tools.project.directory import find_domain_name
from rasa_mtrl.tools.worker_pool import defer_interrupts

POLL_INTERVAL_SECONDS = 0.05
IDLE_MESSAGE = "Waiting for a change. Press Ctrl-C to stop."

# Rasa imports these on first use, which would be in every run.
_PRELOADED_MODULES = (
    "rasa.engine.recipes.default_components",
    "rasa_mtrl.components.intent_policy",
)

# The modification time and the size of each watched file.
_Snapshot = dict[Path, tuple[int, int]]


def watch_project(config: SuiteConfig) -> NoReturn:
    """Run the tests now and after every change, until a signal interrupts this process."""
    if "fork" not in multiprocessing.get_all_start_methods():
        raise InputError("--watch needs `fork`, which Windows lacks. Run it in WSL.")
    find_domain_name(Path())
    for module_name in _PRELOADED_MODULES:
        import_module(module_name)
    reduce_full_gc_frequency()
    _preload_language_data()
    # A collection in a child would otherwise copy every page of the imported libraries.
    gc.freeze()
    watcher = _Watcher(config)
    print("Training and testing.", flush=True)
    while True:
        changed_paths = watcher.run_until_change()
        print(f"\nChanged: {', '.join(map(str, changed_paths))}", flush=True)


def _preload_language_data() -> None:
    """Fill the caches of the bot's language. A run reports an invalid config.yml."""
    with suppress(RasaException, OSError):
        language = get_config_language(read_config_file(CONFIG_PATH) or {})
        load_word_lists(language)
        load_phrase_labels(language)
        load_class_phrases(language)
        for with_places in (False, True):
            load_word_index(language, with_places=with_places)


class _Watcher:
    def __init__(self, config: SuiteConfig) -> None:
        self._config = config
        self._snapshot = self._take_snapshot()
        self._model: FinalModel | None = None

    def run_until_change(self) -> list[Path]:
        """Start a run, and return the next files that change. An unfinished run is cancelled."""
        previous_snapshot = self._snapshot
        with self._start_run() as process:
            is_running = True
            while self._snapshot == previous_snapshot:
                if is_running and not process.is_alive():
                    is_running = False
                    if process.exitcode:
                        print(
                            f"rasa-mtrl: the run ended with status {process.exitcode}.",
                            file=sys.stderr,
                        )
                    print(IDLE_MESSAGE, flush=True)
                self._poll_files()
        # An editor may save a file in several steps, or several files at once.
        while self._poll_files():
            pass
        changed_items = self._snapshot.items() ^ previous_snapshot.items()
        return sorted({path for path, _ in changed_items})

    @contextmanager
    def _start_run(self) -> Iterator[BaseProcess]:
        """Yield the process of a run. On exit, stop it and keep its model if it finished one."""
        context = multiprocessing.get_context("fork")
        receiver, sender = context.Pipe(duplex=False)
        model_directory = Path(tempfile.mkdtemp())
        with receiver, sender, tempfile.TemporaryDirectory() as temporary_directory:
            process = context.Process(
                target=self._run_in_child, args=(model_directory, temporary_directory, sender)
            )
            with ExitStack() as stack:
                # Python discards a KeyboardInterrupt that is raised in the callbacks of `fork`.
                with defer_interrupts():
                    process.start()
                    stack.callback(_stop_process, process)
                yield process
            obsolete_directory: Path | None = model_directory
            if receiver.poll():
                obsolete_directory = self._model.path.parent if self._model else None
                self._model = receiver.recv()
            if obsolete_directory:
                shutil.rmtree(obsolete_directory)

    def _run_in_child(
        self, model_directory: Path, temporary_directory: str, sender: Connection
    ) -> None:
        # A terminal sends Ctrl-C to both processes, and the parent stops the child.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        tempfile.tempdir = temporary_directory
        train_and_test(self._config, self._model, model_directory / MODEL_NAME, sender.send)

    def _poll_files(self) -> bool:
        """Wait for one interval, update the snapshot, and return whether it changed."""
        time.sleep(POLL_INTERVAL_SECONDS)
        previous_snapshot = self._snapshot
        # A file can disappear between the listing and its `stat`. The next poll sees the result.
        with suppress(FileNotFoundError):
            self._snapshot = self._take_snapshot()
        return self._snapshot != previous_snapshot

    def _take_snapshot(self) -> _Snapshot:
        test_paths = get_selected_paths(self._config.selectors)
        endpoints_path = self._config.endpoints_path or DEFAULT_ENDPOINTS_PATH
        paths = [*list_training_files(), *iter_files([*test_paths, endpoints_path], YAML_SUFFIXES)]
        for test_path in test_paths:
            paths += find_shared_fixture_files(test_path)
        statuses = {path: path.stat() for path in paths}
        return {path: (status.st_mtime_ns, status.st_size) for path, status in statuses.items()}


def _stop_process(process: BaseProcess) -> None:
    with defer_interrupts():
        process.kill()
        process.join()
        process.close()

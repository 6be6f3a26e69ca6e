"""One run of the watch: train what changed, and run the tests."""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from rasa.cli.utils import _validate_domain
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils.io import get_text_hash
from rasa.validator import Validator

from rasa_mtrl.components.messages.intent_acts import read_examples
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.conversation_tests.cases import ConversationCase
from rasa_mtrl.tools.conversation_tests.project_files import CONFIG_PATH, list_training_files
from rasa_mtrl.tools.conversation_tests.suite import (
    SuiteConfig,
    load_driver,
    prepare_cases,
    run_preview,
    run_suite,
)
from rasa_mtrl.tools.conversation_tests.watch.preview import train_preview_model
from rasa_mtrl.tools.conversation_tests.watch.training import (
    convert_training_errors,
    train_final_model,
)
from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, find_domain_name

MODEL_NAME = "model.tar.gz"

# Rasa issues these for valid bots, such as any bot with a form.
_IGNORED_WARNING_PATTERN = "Slot auto-fill has been removed|The utterance .* is not used"


class TrainingFingerprints(NamedTuple):
    """Hashes of the inputs of a model."""

    files: str
    config: str
    examples: str


class FinalModel(NamedTuple):
    """A model that equals that of `rasa train`."""

    path: Path
    fingerprints: TrainingFingerprints


def train_and_test(
    config: SuiteConfig,
    previous: FinalModel | None,
    model_path: Path,
    on_trained: Callable[[FinalModel], None],
) -> None:
    """Print the results of the tests, or the error in a file.

    If a new final model is needed, it is written to `model_path` and passed to `on_trained`.
    """
    try:
        cases = prepare_cases(config)
        with _print_warnings():
            fingerprints = _compute_fingerprints(_load_valid_project())
            if previous and previous.fingerprints == fingerprints:
                model_path = previous.path
            else:
                if previous and previous.fingerprints.config == fingerprints.config:
                    _test_preview_model(cases, config, previous, fingerprints)
                component_names = train_final_model(model_path)
                on_trained(FinalModel(model_path, fingerprints))
                print(f"Trained {', '.join(component_names) or 'no component'}.", flush=True)
        run_suite(load_driver(model_path, config), cases, config)
    except (InputError, OSError) as error:
        print(f"rasa-mtrl: {error}", file=sys.stderr, flush=True)


def _test_preview_model(
    cases: Sequence[ConversationCase],
    config: SuiteConfig,
    previous: FinalModel,
    fingerprints: TrainingFingerprints,
) -> None:
    has_new_examples = previous.fingerprints.examples != fingerprints.examples
    # The previous model may lack a component. An error in the files recurs for the final model.
    with suppress(InputError), tempfile.TemporaryDirectory() as directory:
        model_path = Path(directory, MODEL_NAME)
        if train_preview_model(model_path, previous.path, has_new_examples=has_new_examples):
            run_preview(load_driver(model_path, config), cases)


def _load_valid_project() -> TrainingDataImporter:
    """Return an importer that has read all files, after the checks that can stop `rasa train`."""
    with convert_training_errors():
        importer = TrainingDataImporter.load_from_config(
            str(CONFIG_PATH), find_domain_name(Path()), [DATA_DIRECTORY]
        )
        validator = Validator.from_importer(importer)
        validator.verify_utterances_in_stories()
        if not _validate_domain(validator):
            raise InputError("the bot is invalid. Correct what the warnings above describe.")
    return importer


def _compute_fingerprints(importer: TrainingDataImporter) -> TrainingFingerprints:
    contents = {path: path.read_bytes() for path in list_training_files()}
    inputs = (contents, importer.get_config(), read_examples(importer))
    return TrainingFingerprints(*(get_text_hash(repr(value)) for value in inputs))


@contextmanager
def _print_warnings() -> Iterator[None]:
    """Print each of Rasa's warnings about the training data once, without its source location."""
    printed_messages = set()

    def print_warning(message: Warning | str, *_args: object) -> None:
        if str(message) not in printed_messages:
            printed_messages.add(str(message))
            print(f"Warning: {message}", file=sys.stderr, flush=True)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("always", category=UserWarning, module="rasa")
        warnings.filterwarnings("ignore", _IGNORED_WARNING_PATTERN)
        warnings.showwarning = print_warning  # type: ignore[assignment]
        yield

"""The files that a bot's model is trained from."""

from pathlib import Path

from rasa_mtrl.tools.conversation_tests.discovery import YAML_SUFFIXES, iter_files
from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, DOMAIN_NAMES

CONFIG_PATH = Path("config.yml")

_TRAINING_PATHS = (CONFIG_PATH, Path(DATA_DIRECTORY), *map(Path, DOMAIN_NAMES))


def list_training_files() -> list[Path]:
    """Return the config, the domain files and the training data in the working directory."""
    return list(iter_files(_TRAINING_PATHS, (*YAML_SUFFIXES, ".json")))


def find_newer_training_file(model_path: Path) -> Path | None:
    """Return a training file that was saved after the model at `model_path`, or None."""
    model_time = model_path.stat().st_mtime
    return next((path for path in list_training_files() if path.stat().st_mtime > model_time), None)

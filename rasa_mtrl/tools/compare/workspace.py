"""The temporary copy of a bot in which a comparison trains and scores its models."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, find_domain_name

_IGNORED_TOP_LEVEL_NAMES = {"models", "results", "node_modules"}


class Fold(NamedTuple):
    """The training data and the test data of one cross-validation fold."""

    train_path: str
    test_path: str


@dataclass
class Workspace:
    """A copy of a bot. Its paths are relative to `root`, the working directory of Rasa."""

    root: Path
    domain_path: str
    data_path: str = DATA_DIRECTORY
    # The test data of the model that is trained on `data_path`.
    test_stories_path: str | None = None
    test_examples_path: str | None = None
    # The off-script probes, which exist only for written stories.
    probes_path: str | None = None
    # The conversations that the simulated user holds with every system.
    simulation_plan_path: str | None = None
    story_folds: list[Fold] = field(default_factory=list)
    # The NLU splits in addition to `test_examples_path`.
    nlu_folds: list[Fold] = field(default_factory=list)
    # A policy needs the NLU pipeline to featurize a story message that has no intent.
    has_end_to_end_steps: bool = False
    has_responses: bool = False
    # The projects under `imports`, which are used for training but not for testing.
    imports: list[str] = field(default_factory=list)
    # A hash of the files of the bot and of its imports.
    fingerprint: str = ""

    def create_importer(self, data_path: str) -> TrainingDataImporter:
        """Return an importer of the data at `data_path`, with the domains of all projects."""
        import_paths = [self.root / name for name in self.imports]
        domain_paths = [self.root / self.domain_path, *filter(Path.is_dir, import_paths)]
        return TrainingDataImporter.load_from_dict(
            domain_path=[str(path) for path in domain_paths],
            training_data_paths=[str(self.root / data_path)],
        )


def create_workspace(
    bot_directory: Path, root: Path, output_directory: Path, imports: Sequence[str] = ()
) -> Workspace:
    """Copy the bot to `root`, except hidden files, generated files and `output_directory`."""
    domain_path = find_domain_name(bot_directory)
    _copy_bot(bot_directory, root, output_directory)
    fingerprint = _compute_fingerprint(root, imports)
    return Workspace(root, domain_path, imports=list(imports), fingerprint=fingerprint)


def resolve_external_paths(value: Any, bot_directory: Path) -> Any:
    """Return a config value in which every path that starts with `..` is made absolute.

    Such a path points outside the bot, so it would not resolve from the workspace.
    """
    if isinstance(value, dict):
        return {key: resolve_external_paths(item, bot_directory) for key, item in value.items()}
    if isinstance(value, list):
        return [resolve_external_paths(item, bot_directory) for item in value]
    if isinstance(value, str) and Path(value).parts[:1] == ("..",):
        return str((bot_directory / value).resolve())
    return value


def _copy_bot(bot_directory: Path, root: Path, output_directory: Path) -> None:
    def is_ignored(path: Path) -> bool:
        if path.name.startswith(".") or path.name == "__pycache__":
            return True
        if path.name in _IGNORED_TOP_LEVEL_NAMES and path.parent == bot_directory:
            return True
        is_virtual_environment = (path / "pyvenv.cfg").exists()
        return is_virtual_environment or path.resolve() == output_directory.resolve()

    def get_ignored_names(directory: str, names: list[str]) -> list[str]:
        return [name for name in names if is_ignored(Path(directory, name))]

    shutil.copytree(
        bot_directory,
        root,
        ignore=get_ignored_names,
        copy_function=shutil.copyfile,
        ignore_dangling_symlinks=True,
    )
    # The copy must be writable even if the bot's directories are read-only.
    for directory in (root, *filter(Path.is_dir, root.rglob("*"))):
        directory.chmod(0o700)


def _compute_fingerprint(root: Path, imports: Sequence[str]) -> str:
    paths = sorted(root.rglob("*"))
    for name in imports:
        paths += sorted((root / name).rglob("*.y*ml"))
    digest = hashlib.sha256()
    for path in paths:
        if path.is_file() and path.suffix != ".md":
            digest.update(str(path).removeprefix(str(root)).encode() + path.read_bytes())
    return digest.hexdigest()

"""Write a set of files as one transaction: either all of them change or none does."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from rasa_mtrl.errors import InputError


def write_files_atomically(output_directory: Path, files: Mapping[str, str | None]) -> None:
    """Write `files`, which maps relative paths to texts, and roll back if any write fails.

    A file whose text is None is deleted, so that none remains from an earlier conversion.
    """
    output_exists = output_directory.exists()
    # A rename works only within one file system, so the files are staged near their destination.
    staging_parent = output_directory if output_exists else output_directory.parent
    staging_parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".rasa-mtrl-", dir=staging_parent) as temporary_directory:
        staging_directory = Path(temporary_directory, "staging")
        for name, text in files.items():
            if text is not None:
                staged_path = staging_directory / name
                staged_path.parent.mkdir(parents=True, exist_ok=True)
                staged_path.write_text(text, encoding="utf-8", newline="\n")
        if output_exists:
            _replace_files(files, staging_directory, output_directory, Path(temporary_directory))
        else:
            staging_directory.rename(output_directory)


def _replace_files(
    names: Iterable[str], staging_directory: Path, output_directory: Path, backup_directory: Path
) -> None:
    """Move the staged files into `output_directory`, and undo all moves after an exception."""
    with ExitStack() as rollback:
        for index, name in enumerate(names):
            staged_path = staging_directory / name
            target_path = output_directory / name
            if target_path.is_dir():
                raise InputError(
                    f"{target_path} is a directory, but the project needs a file at that path. "
                    "Move or delete the directory."
                )
            if target_path.exists():
                backup_path = target_path.rename(backup_directory / str(index))
                rollback.callback(backup_path.rename, target_path)
            if staged_path.exists():
                if not target_path.parent.exists():
                    target_path.parent.mkdir()
                    rollback.callback(target_path.parent.rmdir)
                staged_path.rename(target_path)
                rollback.callback(target_path.unlink)
        rollback.pop_all()

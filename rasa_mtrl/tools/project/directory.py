"""The directory of a Rasa project. This module does not import Rasa."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.overrides import override_attributes

DATA_DIRECTORY = "data"
DOMAIN_NAMES = ("domain.yml", "domain.yaml", "domain")


class SourceLocation(NamedTuple):
    """A file path relative to the project directory, and a 1-based line number."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def find_domain_name(bot_directory: Path) -> str:
    """Return the name of the domain file or domain directory in `bot_directory`.

    Raises `InputError` if `bot_directory` is not a Rasa project.
    """
    domain_names = [name for name in DOMAIN_NAMES if (bot_directory / name).exists()]
    if not domain_names or not (bot_directory / DATA_DIRECTORY).is_dir():
        raise InputError(
            f"{bot_directory} has no domain.yml or no data/ directory. "
            "Pass the directory of a Rasa project."
        )
    return domain_names[0]


@contextmanager
def enter_bot_directory(bot_directory: Path) -> Iterator[None]:
    """Make `bot_directory` the working directory and the first entry of `sys.path`.

    Custom components and relative paths in the config then resolve as they do for `rasa`.
    Bytecode caching is disabled, so that importing the bot's modules writes no files.
    """
    previous_directory = Path.cwd()
    import_path = [str(bot_directory.resolve()), *sys.path]
    with override_attributes(sys, path=import_path, dont_write_bytecode=True):
        os.chdir(bot_directory)
        try:
            yield
        finally:
            os.chdir(previous_directory)

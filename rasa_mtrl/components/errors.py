"""Conversion between Rasa's exceptions and `InputError`."""

from collections.abc import Iterator
from contextlib import contextmanager

from rasa.shared.exceptions import RasaException

from rasa_mtrl.errors import InputError


@contextmanager
def convert_to_rasa_error() -> Iterator[None]:
    """Re-raise an `InputError` as a `RasaException`, which Rasa prints without a traceback."""
    try:
        yield
    except InputError as error:
        raise RasaException(str(error)) from error


@contextmanager
def convert_to_input_error(path: object) -> Iterator[None]:
    """Re-raise a `RasaException` as an `InputError`, which `rasa-mtrl` prints without a traceback.

    The message is prefixed with `path`, the file or directory that is being read.
    """
    try:
        yield
    except RasaException as error:
        raise InputError(f"{path}: {error}") from error

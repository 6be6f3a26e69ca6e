import gc
import logging
import re
import warnings
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from unittest import mock

import pytest
from rasa.shared.core.training_data import structures

from rasa_mtrl.components.rasa_patches.registry import PERFORMANCE_PATCHES


@contextmanager
def _set_patches(*, enabled):
    """Install or remove every performance patch, regardless of what earlier tests imported."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        for patch in PERFORMANCE_PATCHES:
            function = patch.replacement if enabled else patch.original
            monkeypatch.setattr(patch.owner, patch.name, function)
        yield


def _format_error(error):
    """Return the message of `error` without memory addresses."""
    try:
        return re.sub(r" at 0x\w+", "", str(error))
    except TypeError as formatting_error:
        # Rasa fails to format its error for a file that consists of one `${NAME}`.
        return repr(formatting_error)


def _capture_outcome(function, *args):
    """Return the result or error of a call, with its warnings and its Rasa log records."""
    handler = BufferingHandler(capacity=10**9)
    handler.setLevel(logging.INFO)
    logger = logging.getLogger("rasa")
    previous_level = logger.level
    logger.setLevel(logging.INFO)
    with (
        warnings.catch_warnings(record=True) as caught_warnings,
        mock.patch.object(logger, "handlers", [handler]),
        # Rasa sorts steps by this counter as a string, so their order changes as it gains a digit.
        mock.patch.object(structures, "STEP_COUNT", 1_000_000),
    ):
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            outcome = {"result": function(*args)}
        except (Exception, SystemExit) as error:
            outcome = {"error": (type(error), _format_error(error))}
    logger.setLevel(previous_level)
    outcome["warnings"] = [
        (warning.category, str(warning.message), warning.filename, warning.lineno)
        for warning in caught_warnings
    ]
    outcome["log"] = [(record.levelname, record.getMessage()) for record in handler.buffer]
    return outcome


@pytest.fixture
def unpatched_rasa():
    """Run the test with Rasa's original functions in place."""
    with _set_patches(enabled=False):
        yield


@pytest.fixture(scope="session")
def assert_matches_rasa():
    """Assert that a call returns, raises, warns and logs the same with and without the patches.

    The function returns the outcome of the call.
    """

    def compare_outcomes(function, *args):
        with _set_patches(enabled=False):
            expected = _capture_outcome(function, *args)
        with _set_patches(enabled=True):
            assert _capture_outcome(function, *args) == expected
        return expected

    return compare_outcomes


@pytest.fixture(autouse=True)
def _restore_gc_thresholds():
    thresholds = gc.get_threshold()
    yield
    gc.set_threshold(*thresholds)

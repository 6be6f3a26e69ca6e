"""A fast multi-task replacement for Rasa's TED, UnexpecTED, DIET and ResponseSelector."""

import platform
from importlib import import_module
from typing import Any

# Imported on first use, because importing Rasa takes seconds and the converters do not need it.
_MODULE_BY_EXPORT = {
    "MTRLPolicy": "rasa_mtrl.components.policy",
    "MTRLIntentPolicy": "rasa_mtrl.components.intent_policy",
    "MTRLClassifier": "rasa_mtrl.components.classifier",
    "TrainedBot": "rasa_mtrl.tools.explain.trained_bot",
    "FastImporter": "rasa_mtrl.components.importer",
}
__all__ = list(_MODULE_BY_EXPORT)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"rasa_mtrl has no '{name}'. It has {', '.join(_MODULE_BY_EXPORT)}.")
    _check_versions()
    return getattr(import_module(_MODULE_BY_EXPORT[name]), name)


def _check_versions() -> None:
    """Raise RuntimeError unless this is Rasa 3.6, on whose internals the components depend.

    It is no ImportError, because Rasa would report that as a misspelled component name.
    """
    rasa_version = import_module("rasa").__version__
    python_version = platform.python_version()
    if not (rasa_version.startswith("3.6.") and python_version.startswith("3.10.")):
        raise RuntimeError(
            f"rasa_mtrl needs Rasa Open Source 3.6 on Python 3.10, but found Rasa {rasa_version} "
            f"on Python {python_version}. Install rasa==3.6.21 and rasa_mtrl in a Python 3.10 "
            "environment."
        )

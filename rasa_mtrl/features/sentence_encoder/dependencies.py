"""The libraries of the `encoder` extra, which are imported only when an encoder is used."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rasa_mtrl.errors import InputError

INSTALL_HINT = "Install rasa-mtrl with its extra: pip install 'path/to/rasa-mtrl[encoder]'."


def is_encoder_extra_installed() -> bool:
    """Return whether all libraries of the extra are installed, without importing them."""
    return all(
        map(find_spec, ("ml_dtypes", "onnx", "onnxruntime", "tokenizers", "huggingface_hub"))
    )


def import_encoder_dependency(module_name: str) -> Any:
    """Return the module `module_name`, or raise InputError with installation instructions."""
    try:
        return import_module(module_name)
    except ImportError as error:
        raise InputError(
            f"MTRLClassifier's `encoder` option needs {module_name}, which cannot be imported "
            f"({error}). {INSTALL_HINT}"
        ) from error

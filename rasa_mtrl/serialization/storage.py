"""An artifact on disk: one JSON file and one safetensors file, with a version and a checksum."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from rasa_mtrl.errors import InputError
from rasa_mtrl.serialization.codecs import Record, SchemaError, validate_keys
from rasa_mtrl.serialization.migrations import migrate_document
from rasa_mtrl.serialization.schema import FORMAT_VERSION

JSON_FILE = "model.json"
TENSOR_FILE = "weights.safetensors"

# An array at `model[part][key]` is stored as the tensor "part/key", except for these.
_PATH_BY_TENSOR_NAME = {"pretrained": ("pretrained",), "landmarks": ("landmarks", "vectors")}
_TENSOR_NAME_BY_PATH = {path: name for name, path in _PATH_BY_TENSOR_NAME.items()}
# The network's weights are stored under their own names, which contain no slash.
_WEIGHTS_KEY = "weights"

Tensors = dict[str, np.ndarray]


def save_artifact(directory: Path, schema: Record, artifact: Any) -> None:
    """Write `artifact` to `directory` as `schema` declares.

    None, for a component that had no training data, is written too. Missing files therefore
    always mean that a model is damaged.
    """
    extras = {} if artifact is None else schema.encode(artifact)
    model = extras.pop("model", None)
    tensor_bytes = safetensors.numpy.save(_extract_tensors(model) if model else {})
    content = {"extras": extras, "model": model}
    header = {"format_version": FORMAT_VERSION, "sha256": _compute_checksum(content, tensor_bytes)}
    (directory / TENSOR_FILE).write_bytes(tensor_bytes)
    (directory / JSON_FILE).write_text(json.dumps(header | content), encoding="utf-8")


def load_artifact(directory: Path, schema: Record) -> Any:
    """Return the artifact in `directory`, or None if the component had no training data.

    Raises InputError if the files are damaged, have a newer format or do not match `schema`.
    """
    version, content, tensor_bytes = _read_verified_files(directory)
    try:
        validate_keys(content, ("extras", "model"), JSON_FILE)
        if content["model"] is None:
            return None
        _insert_tensors(content["model"], safetensors.numpy.load(tensor_bytes))
        document = content["extras"] | {"model": content["model"]}
        migrate_document(document, version)
        return schema.decode(document)
    except (SchemaError, KeyError) as error:
        reason = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{directory.name}/{JSON_FILE} does not match model format {version}: {reason}. "
            "Train the model again."
        ) from error


def _read_verified_files(directory: Path) -> tuple[int, dict[str, Any], bytes]:
    """Return the format version, the JSON content and the safetensors bytes."""
    try:
        content = json.loads((directory / JSON_FILE).read_bytes())
        version = content.pop("format_version")
        if version not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{directory.name}/{JSON_FILE} has format version {version}, and this release of "
                f"rasa_mtrl reads up to {FORMAT_VERSION}. Upgrade rasa_mtrl, or train again."
            )
        tensor_bytes = (directory / TENSOR_FILE).read_bytes()
        if content.pop("sha256") != _compute_checksum(content, tensor_bytes):
            raise ValueError(f"{JSON_FILE} or {TENSOR_FILE} was truncated or modified")
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"The saved model in {directory.name} is damaged ({error}). "
            "Copy the model file again, or train again."
        ) from error
    return version, content, tensor_bytes


def _extract_tensors(model: dict[str, Any]) -> Tensors:
    """Remove all arrays from the stored object `model`, and return them by tensor name."""
    tensors = dict(model.pop(_WEIGHTS_KEY))
    parts = {(key,): part for key, part in model.items() if isinstance(part, dict)}
    for prefix, part in [((), model), *parts.items()]:
        for key in [key for key, value in part.items() if isinstance(value, np.ndarray)]:
            path = (*prefix, key)
            tensors[_TENSOR_NAME_BY_PATH.get(path, "/".join(path))] = part.pop(key)
    return tensors


def _insert_tensors(model: dict[str, Any], tensors: Tensors) -> None:
    """Put `tensors` back into `model`, from which `_extract_tensors` removed them."""
    model[_WEIGHTS_KEY] = {}
    for name, tensor in tensors.items():
        if name in _PATH_BY_TENSOR_NAME or "/" in name:
            *prefix, key = _PATH_BY_TENSOR_NAME.get(name) or name.split("/")
            part = model[prefix[0]] if prefix else model
            part[key] = tensor
        else:
            model[_WEIGHTS_KEY][name] = tensor


def _compute_checksum(content: dict[str, Any], tensor_bytes: bytes) -> str:
    digest = hashlib.sha256(json.dumps(content).encode())
    digest.update(tensor_bytes)
    return digest.hexdigest()

"""The components' use of Rasa's model storage and training cache."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import RasaException

import rasa_mtrl
from rasa_mtrl.components.errors import convert_to_rasa_error
from rasa_mtrl.components.options import get_file_options
from rasa_mtrl.features.sentence_encoder.sources import NAMED_ENCODERS, resolve_encoder_files
from rasa_mtrl.serialization.codecs import Record
from rasa_mtrl.serialization.storage import load_artifact

_READ_BLOCK_SIZE = 1 << 20


def load_component_artifact(storage: ModelStorage, resource: Resource, schema: Record) -> Any:
    """Return the artifact in `resource`, or None if its component had no training data."""
    try:
        with storage.read_from(resource) as directory, convert_to_rasa_error():
            return load_artifact(directory, schema)
    except ValueError as error:
        raise RasaException(
            f"The model file is damaged: it lacks {resource.name}. Copy it again, or train again."
        ) from error


def compute_fingerprint(config: dict[str, Any]) -> str:
    """Return a hash of what Rasa's cache ignores: the package's code and the files in `config`."""
    digest = hashlib.sha256(_compute_code_fingerprint())
    paths = list(get_file_options(config).values())
    # The code pins the commit of a named encoder.
    if config.get("encoder") not in (None, *NAMED_ENCODERS):
        paths += resolve_encoder_files(config["encoder"]).values()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(_READ_BLOCK_SIZE):
                digest.update(block)
    return digest.hexdigest()


@cache
def _compute_code_fingerprint() -> bytes:
    source_paths = sorted(
        path
        for path in Path(rasa_mtrl.__file__).parent.rglob("*")
        if path.suffix in (".py", ".yml")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in source_paths)).digest()

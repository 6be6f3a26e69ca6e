"""JSON result files and their cache keys, so that a finished run is not repeated."""

import hashlib
import json
from pathlib import Path
from typing import Any

from rasa_mtrl.atomic_files import write_file_atomically


def compute_cache_key(*inputs: Any) -> str:
    """Return a 12-digit hexadecimal hash of the `repr` of `inputs`."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


def write_json(path: Path, content: Any) -> None:
    """Write `content` to `path` atomically, creating the parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file_atomically(path, json.dumps(content, indent=1))


def read_json(path: Path) -> Any:
    """Return the parsed content of a JSON file."""
    return json.loads(path.read_bytes())

"""Access to the files of an encoder, in a local directory or on Hugging Face."""

import re
from http import HTTPStatus
from pathlib import Path
from typing import Any

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.dependencies import import_encoder_dependency

# The repository and the pinned commit of each preset.
NAMED_ENCODERS = {
    "english": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    "multilingual": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
}


class EncoderRepository:
    """The files of the encoder that a value of the `encoder` option names."""

    def __init__(self, source: str) -> None:
        self._directory = Path(source).expanduser()
        self._repository_id, self._commit = NAMED_ENCODERS.get(source, (source, ""))
        self._is_local = source not in NAMED_ENCODERS and self._directory.is_dir()
        if not (self._is_local or re.fullmatch(r"\w[\w.-]*/[\w.-]+", self._repository_id)):
            raise InputError(
                f"The encoder '{source}' is not {' or '.join(NAMED_ENCODERS)}, a Hugging Face name "
                f"like 'owner/model', or a directory (absolute, or relative to {Path.cwd()})."
            )

    def find_file(self, name: str, *, required: bool = False) -> Any:
        """Return the local path of the file `name`, or None if it is optional and does not exist.

        Raises InputError if Hugging Face neither sends the file nor reports that it is missing.
        """
        if self._is_local:
            path = self._directory / name
            return path if required or path.is_file() else None
        hub = import_encoder_dependency("huggingface_hub")
        try:
            revision = self._commit or None
            return Path(hub.hf_hub_download(self._repository_id, name, revision=revision))
        except Exception as error:
            status_code = _get_status_code(error)
            # A preset's files are known to exist.
            if not (required or self._commit):
                # The cache records an earlier 404 response, which makes offline training possible.
                cache_entry = hub.try_to_load_from_cache(self._repository_id, name)
                if status_code == HTTPStatus.NOT_FOUND or cache_entry is hub._CACHED_NO_EXIST:
                    return None
            reason = f"HTTP status {status_code}" if status_code else type(error).__name__
            raise InputError(
                f"{name} of the encoder '{self._repository_id}' could not be downloaded from "
                f"Hugging Face ({reason}). Check the name and the network and try again, or "
                "download the model elsewhere and set `encoder` in config.yml to its directory."
            ) from error


def _get_status_code(error: BaseException | None) -> int | None:
    """Return the status of the HTTP response that caused `error`, if there was a response."""
    while error is not None:
        if (response := getattr(error, "response", None)) is not None:
            return response.status_code
        error = error.__cause__
    return None

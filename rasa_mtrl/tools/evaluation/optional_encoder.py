"""Whether a tool may use a preset sentence encoder that the bot's config does not name."""

import sys
from enum import Enum, auto

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.dependencies import (
    INSTALL_HINT,
    import_encoder_dependency,
    is_encoder_extra_installed,
)
from rasa_mtrl.features.sentence_encoder.modules import CONFIG_FILE, SAFETENSORS_FILE
from rasa_mtrl.features.sentence_encoder.repository import NAMED_ENCODERS
from rasa_mtrl.features.sentence_encoder.sources import TOKENIZER_FILE, resolve_encoder_files

DOWNLOAD_SIZES_MB = {"english": 91, "multilingual": 480}


class EncoderMode(Enum):
    """The effect of `--no-encoder`, of neither flag, and of `--encoder`."""

    DISABLED = auto()
    CACHED_ONLY = auto()
    DOWNLOAD = auto()


def get_encoder_mode(encoder_flag: bool | None) -> EncoderMode:
    """Return the mode for `--encoder` (True), `--no-encoder` (False) or neither flag (None)."""
    if encoder_flag is None:
        return EncoderMode.CACHED_ONLY
    return EncoderMode.DOWNLOAD if encoder_flag else EncoderMode.DISABLED


def prepare_preset_encoder(name: str, mode: EncoderMode) -> bool:
    """Return whether to use the preset `name`, whose files are then in the local cache.

    Raises InputError if the files are missing and `mode` forbids the download, or if it fails.
    """
    if mode is EncoderMode.DISABLED:
        return False
    if not is_encoder_extra_installed():
        if mode is EncoderMode.DOWNLOAD:
            raise InputError(f"--encoder needs the `encoder` extra. {INSTALL_HINT}")
        return False
    if not _is_preset_cached(name):
        description = f"the {name} sentence encoder ({DOWNLOAD_SIZES_MB[name]} MB)"
        if mode is EncoderMode.CACHED_ONLY:
            raise InputError(f"it is not downloaded. Pass --encoder to download {description}.")
        print(f"Downloading {description} from Hugging Face ...", file=sys.stderr)
        resolve_encoder_files(name)
    return True


def _is_preset_cached(name: str) -> bool:
    hub = import_encoder_dependency("huggingface_hub")
    repository_id, commit = NAMED_ENCODERS[name]
    return all(
        isinstance(hub.try_to_load_from_cache(repository_id, file_name, revision=commit), str)
        for file_name in (CONFIG_FILE, TOKENIZER_FILE, SAFETENSORS_FILE)
    )

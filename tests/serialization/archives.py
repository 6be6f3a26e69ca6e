"""Helpers that modify the files inside a Rasa model archive."""

import io
import tarfile
from pathlib import Path

RELEASED_MODELS = Path(__file__).parent / "released"


def rewrite_archive(model_path, output_path, member_name_part, transform):
    """Copy a model, with `transform` applied to each file whose name contains `member_name_part`.

    A file is left out if `transform` returns None. Returns `output_path`.
    """
    with (
        tarfile.open(model_path) as source,
        tarfile.open(output_path, "w:gz", compresslevel=1) as output,
    ):
        for member in source:
            content = source.extractfile(member).read() if member.isfile() else b""
            if member_name_part in member.name:
                content = transform(content)
            if content is not None:
                member.size = len(content)
                output.addfile(member, io.BytesIO(content))
    return output_path


def flip_bit(content):
    """Return `content` with one bit near its end inverted."""
    return content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]

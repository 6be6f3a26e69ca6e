"""Atomic file writes: a process that is killed leaves the old content or the new, never a part."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_file_atomically(
    path: Path, content: bytes | str, *, mode_source: Path | None = None
) -> None:
    """Replace the file at `path`, or the target of the symbolic link at `path`, with `content`.

    Text is written as UTF-8. The file gets the owner and permissions of `mode_source` or, if that
    is None, keeps those of the file that it replaces.
    """
    target = path.resolve()
    mode_source = mode_source or target
    temporary_path = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        # The permissions are set first, so that private content is never readable by others.
        with temporary_path.open("wb") as file:
            if mode_source.exists():
                _copy_owner(mode_source, temporary_path)
                shutil.copymode(mode_source, temporary_path)
            file.write(content.encode() if isinstance(content, str) else content)
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


def _copy_owner(source: Path, target: Path) -> None:
    """Give `target` the group and the user of `source`, each if this process is permitted to."""
    expected, actual = source.stat(), target.stat()
    # On Windows, which has no `chown`, all IDs are 0.
    if expected.st_gid != actual.st_gid:
        with suppress(PermissionError):
            os.chown(target, -1, expected.st_gid)
    if expected.st_uid != actual.st_uid:
        with suppress(PermissionError):
            os.chown(target, expected.st_uid, -1)

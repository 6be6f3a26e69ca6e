"""Find a corpus's files in an archive, a directory or a single file.

Archives are read in memory and never extracted, so a member's path cannot cause a write.
"""

import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from rasa_mtrl.errors import InputError

Source = str | os.PathLike[str]
NameFilter = Callable[[str], bool]

MEGABYTE = 10**6
# The full DSTC2 download is 882 MB uncompressed. The largest single file, frames.json, is 71 MB.
MAX_ARCHIVE_BYTES = 2000 * MEGABYTE
MAX_FILE_BYTES = 500 * MEGABYTE

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# zipfile raises RuntimeError for an encrypted member or an unsupported compression method.
ARCHIVE_ERRORS = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True, slots=True)
class SourceFile:
    """A file's content. The `path` of an archive member starts with the archive's path."""

    path: PurePath
    content: bytes

    def read_lines(self) -> list[tuple[int, str]]:
        """Return (line number, stripped line) for each line that is not blank."""
        try:
            text = self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.path}: byte {error.start} is not valid UTF-8. Save the file as UTF-8."
            ) from None
        stripped_lines = enumerate(map(str.strip, text.splitlines()), start=1)
        return [(line_number, line) for line_number, line in stripped_lines if line]


class _ArchiveMember(NamedTuple):
    name: str
    size: int
    # Takes the maximum number of bytes.
    read: Callable[[int], bytes]


def find_files(source: Source, corpus_name: str, name_filter: NameFilter) -> Iterator[SourceFile]:
    """Yield the files in `source` whose lower-case name passes `name_filter`.

    If `source` is a regular file and no archive, yield it regardless of its name. In a directory,
    also search the archives whose name contains `corpus_name`. Hidden files are skipped.
    """
    root = Path(source)
    if not root.exists():
        raise InputError(f"{root} does not exist. Pass the downloaded archive, directory or file.")
    if root.is_dir():
        yield from _iter_directory_files(root, corpus_name, name_filter)
    elif _is_archive(root):
        yield from _iter_archive_files(root, name_filter)
    else:
        yield _read_file(root)


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_SUFFIXES)


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith(".") and part != ".." for part in path.parts)


def _check_size(path: PurePath, byte_count: int, max_bytes: int) -> None:
    if byte_count > max_bytes:
        raise InputError(
            f"{path} contains more than {max_bytes // MEGABYTE:,} MB, which exceeds every release "
            "of the corpus. Pass a source that contains only the corpus."
        )


def _read_file(path: Path) -> SourceFile:
    _check_size(path, path.stat().st_size, MAX_FILE_BYTES)
    return SourceFile(path, path.read_bytes())


def _iter_directory_files(
    directory: Path, corpus_name: str, name_filter: NameFilter
) -> Iterator[SourceFile]:
    for path in sorted(directory.rglob("*")):
        if _is_hidden(path.relative_to(directory)) or not path.is_file():
            continue
        if _is_archive(path):
            if corpus_name in path.name.lower():
                yield from _iter_archive_files(path, name_filter)
        elif name_filter(path.name.lower()):
            yield _read_file(path)


def _iter_archive_files(archive_path: Path, name_filter: NameFilter) -> Iterator[SourceFile]:
    iter_members = _iter_zip_members if archive_path.suffix.lower() == ".zip" else _iter_tar_members
    total_bytes = 0
    try:
        for member in iter_members(archive_path):
            total_bytes += member.size
            _check_size(archive_path, total_bytes, MAX_ARCHIVE_BYTES)
            member_path = PurePosixPath(member.name.replace("\\", "/").lstrip("/"))
            if name_filter(member_path.name.lower()) and not _is_hidden(member_path):
                _check_size(archive_path / member_path, member.size, MAX_FILE_BYTES)
                yield SourceFile(archive_path / member_path, member.read(member.size))
    except InputError:
        raise
    except ARCHIVE_ERRORS as error:
        reason = str(error).partition("\n")[0].rstrip(":")
        raise InputError(
            f"{archive_path} cannot be extracted ({reason}). Download it again, or extract it "
            "yourself and pass the directory."
        ) from None


def _iter_zip_members(path: Path) -> Iterator[_ArchiveMember]:
    with zipfile.ZipFile(path) as archive:

        def read_member(member: zipfile.ZipInfo, max_bytes: int) -> bytes:
            with archive.open(member) as stream:
                return stream.read(max_bytes)

        for member in archive.infolist():
            if not member.filename.endswith("/"):
                read = partial(read_member, member)
                yield _ArchiveMember(member.filename, member.file_size, read)


def _iter_tar_members(path: Path) -> Iterator[_ArchiveMember]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield _ArchiveMember(member.name, member.size, stream.read)

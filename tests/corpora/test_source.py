"""The result does not depend on how a corpus was archived or saved."""

import io
import json
import shutil
import tarfile

import pytest

from rasa_mtrl import corpora
from rasa_mtrl.corpora import source
from rasa_mtrl.errors import InputError
from tests.corpora.samples import SAMPLE_BUILDERS, build_frames_files, read_corpus, write_files

parametrize_corpora = pytest.mark.parametrize("corpus", SAMPLE_BUILDERS)


@parametrize_corpora
@pytest.mark.parametrize("archive_format", ["zip", "gztar", "tar", "xztar"])
def test_archive_directory_and_parent_give_equal_dialogues(tmp_path, corpus, archive_format):
    directory = write_files(tmp_path / "unpacked", SAMPLE_BUILDERS[corpus]())
    expected = read_corpus(corpus, directory)
    assert (
        read_corpus(corpus, shutil.make_archive(tmp_path / corpus, archive_format, directory))
        == expected
    )
    assert read_corpus(corpus, tmp_path) == expected


@parametrize_corpora
def test_bom_crlf_and_unrelated_files_are_ignored(tmp_path, corpus):
    files = SAMPLE_BUILDERS[corpus]()
    resaved = {"photo.jpg": b"\xff\xd8\xff", "notes.json": "{", "holiday.zip": "not a zip"}
    for name, text in files.items():
        if name.endswith(".json"):
            text = json.dumps(json.loads(text), sort_keys=True, indent="\t")
        resaved[name] = "\ufeff" + text.replace("\n", " \r\n") + "\r\n"
        resaved[f".backup/{name}"] = resaved[f"__MACOSX/._{name.split('/')[-1]}"] = b"\0\5\x16"
    expected = read_corpus(corpus, write_files(tmp_path / "clean", files))
    assert read_corpus(corpus, write_files(tmp_path / "resaved", resaved)) == expected


@parametrize_corpora
def test_missing_or_empty_source_is_named_in_error(tmp_path, corpus):
    with pytest.raises(InputError, match="missing does not exist"):
        read_corpus(corpus, tmp_path / "missing")
    with pytest.raises(InputError, match=f"{tmp_path.name} contains no"):
        read_corpus(corpus, tmp_path)


@pytest.mark.parametrize("archive_format", ["zip", "gztar"])
def test_truncated_archive_is_rejected(tmp_path, archive_format):
    archive = tmp_path / shutil.make_archive(
        tmp_path / "x", archive_format, write_files(tmp_path / "in", build_frames_files())
    )
    archive.write_bytes(archive.read_bytes()[:-200])
    with pytest.raises(InputError, match="cannot be extracted.*Download it again"):
        corpora.read_frames(archive)


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_BYTES", "MAX_FILE_BYTES"])
def test_archive_over_uncompressed_size_limit_is_rejected(tmp_path, monkeypatch, limit):
    directory = write_files(tmp_path / "in", {"frames.json": " " * 2 * source.MEGABYTE})
    monkeypatch.setattr(source, limit, source.MEGABYTE)
    with pytest.raises(InputError, match="more than 1 MB"):
        corpora.read_frames(shutil.make_archive(tmp_path / "small", "zip", directory))


def test_archive_reading_writes_no_files_and_ignores_symlinks(tmp_path, monkeypatch):
    write_files(tmp_path / "other", build_frames_files(3))
    working_directory = tmp_path / "inner"
    working_directory.mkdir()
    monkeypatch.chdir(working_directory)
    content = build_frames_files(2)["frames.json"].encode()
    with tarfile.open("frames.tar", "w") as archive:
        for name in ("../frames.json", str(tmp_path / "absolute" / "frames.json")):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        link = tarfile.TarInfo("frames.json")
        link.type, link.linkname = tarfile.SYMTYPE, "../other/frames.json"
        archive.addfile(link)
    paths_before = set(tmp_path.rglob("*"))
    assert len(corpora.read_frames("frames.tar")) == 2
    assert set(tmp_path.rglob("*")) == paths_before

import stat
from pathlib import Path

import pytest

from rasa_mtrl.atomic_files import write_file_atomically


def test_write_through_a_symbolic_link_keeps_the_link_and_the_permissions(tmp_path):
    target, link = tmp_path / "target.yml", tmp_path / "link.yml"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file_atomically(link, "café")
    assert link.is_symlink()
    assert target.read_bytes() == "café".encode()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_failed_write_keeps_the_old_content_and_leaves_no_temporary_file(tmp_path, monkeypatch):
    def raise_os_error(*_):
        raise OSError("No space left on device")

    path = tmp_path / "config.yml"
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", raise_os_error)
    with pytest.raises(OSError, match="No space"):
        write_file_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.errors import InputError
from rasa_mtrl.features import word_vectors
from rasa_mtrl.features.word_vectors import read_word_vectors

GLOVE = "tea 3 4\nCafé -1.0 0\n. . . 0 2e-1\n"


def write_and_read(directory, content, file_name="vectors.txt", required_words=()):
    (directory / file_name).write_bytes(content)
    return read_word_vectors(directory / file_name, required_words)


@pytest.mark.parametrize(
    ("content", "file_name"),
    [
        (GLOVE.encode(), "glove.txt"),
        (gzip.compress(GLOVE.encode()), "glove.txt.GZ"),
        (b"3 2\n" + GLOVE.replace("\n", " \n").encode(), "word2vec.vec"),
        (("\ufeff" + GLOVE.replace("\n", "\r\n\r\n")).encode(), "windows.txt"),
        (GLOVE.replace("tea 3 4", "tea\t3\t4").encode(), "tabs.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_all_file_formats_give_the_same_vectors(tmp_path, content, file_name):
    words, vectors = write_and_read(tmp_path, content, file_name)
    assert words == ["tea", "café", ". . ."]
    np.testing.assert_allclose(vectors / 2**0.5, [[0.6, 0.8], [-1, 0], [0, 1]], atol=1e-3)


@pytest.mark.parametrize("line", ["milk 1", "milk 1 x", "milk 1 nan", "milk 0.5 0.1 0.2"])
def test_error_names_the_invalid_line(tmp_path, line):
    with pytest.raises(InputError, match=r"vectors.txt, line 4: expected a word and 2 numbers"):
        write_and_read(tmp_path, (GLOVE + line).encode())


def test_rare_word_is_kept_only_if_required(tmp_path, monkeypatch):
    monkeypatch.setattr(word_vectors, "FREQUENT_WORD_COUNT", 1)
    words, _ = write_and_read(tmp_path, GLOVE.encode(), required_words={"café"})
    assert words == ["tea", "café"]


@given(st.integers(0, len(GLOVE)), st.integers(0, 6), st.binary(max_size=6), st.booleans())
def test_corrupted_file_gives_finite_vectors_or_an_input_error(
    tmp_path_factory, offset, deleted_count, inserted_bytes, is_gzipped
):
    content = gzip.compress(GLOVE.encode(), mtime=0) if is_gzipped else GLOVE.encode()
    content = content[:offset] + inserted_bytes + content[offset + deleted_count :]
    file_name = "v.gz" if is_gzipped else "v.txt"
    try:
        words, vectors = write_and_read(tmp_path_factory.mktemp("fuzz"), content, file_name)
    except InputError as error:
        assert file_name in str(error)
    else:
        assert len(words) == len(vectors) and np.isfinite(vectors).all()

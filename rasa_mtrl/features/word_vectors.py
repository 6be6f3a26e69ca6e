"""Pretrained word vectors from a GloVe or word2vec text file."""

import gzip
import zlib
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import numpy as np

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.arrays import l2_normalize

# Takes the words of the training data, and returns the words to keep and their vectors.
WordVectorLoader = Callable[[Collection[str]], tuple[list[str], np.ndarray]]

# The files are sorted by frequency. This many words are kept even if the training data lacks them.
FREQUENT_WORD_COUNT = 30_000
MAX_LINE_LENGTH = 100_000


def read_word_vectors(path: Path, required_words: Collection[str]) -> tuple[list[str], np.ndarray]:
    """Return the most frequent words and `required_words`, in lower case, and their vectors.

    Each vector is scaled to a root mean square of 1. Raises InputError if the file is invalid.
    """
    vectors: dict[str, np.ndarray] = {}
    vector_size = 0
    for line_number, line in _iter_lines(path):
        if not vector_size:
            fields = line.split()
            # A word2vec file starts with the word count and the vector size.
            if len(fields) == 2 and all(map(str.isdecimal, fields)) and int(fields[1]):
                vector_size = min(int(fields[1]), MAX_LINE_LENGTH)
                continue
            vector_size = max(len(fields) - 1, 1)
        word = line.split(None, 1)[0].casefold()
        if word not in vectors and (len(vectors) < FREQUENT_WORD_COUNT or word in required_words):
            phrase, vector = _parse_line(line, vector_size, f"{path}, line {line_number}")
            vectors.setdefault(phrase.casefold(), vector)
    if not vectors:
        raise InputError(f"{path} contains no word vectors. Provide a GloVe or word2vec text file.")
    matrix = np.array(list(vectors.values()))
    return list(vectors), l2_normalize(matrix, vector_size**0.5).astype(np.float16)


def _iter_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each non-blank line with its line number."""
    open_file: Callable = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open_file(path, "rt", encoding="utf-8-sig") as file:
            lines = iter(lambda: file.readline(MAX_LINE_LENGTH), "")
            for line_number, line in enumerate(lines, 1):
                if line.strip():
                    yield line_number, line
    except (OSError, UnicodeError, EOFError, zlib.error) as error:
        raise InputError(
            f"{path} cannot be read ({error}). Provide a GloVe or word2vec file in the text format "
            "and in UTF-8, named *.gz if it is gzipped."
        ) from error


def _parse_line(line: str, vector_size: int, location: str) -> tuple[str, np.ndarray]:
    """Return the word and the vector in `line`. `location` is for the error message."""
    # The line is split from the right, because a few GloVe entries contain spaces.
    phrase, *components = line.rsplit(None, vector_size)
    try:
        vector = np.array(components, np.float64)
    except ValueError:
        vector = np.zeros(0)
    words = phrase.split()
    has_extra_component = len(words) > 1 and _is_decimal_fraction(words[-1])
    if len(vector) != vector_size or not (abs(vector) < 1e30).all() or has_extra_component:
        raise InputError(
            f"{location}: expected a word and {vector_size} numbers, separated by spaces. "
            "Correct or remove the line, or download the file again."
        )
    return phrase.strip(), vector


def _is_decimal_fraction(field: str) -> bool:
    return "." in field and field.lstrip("-").replace(".", "", 1).isdecimal()

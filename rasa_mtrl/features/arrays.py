"""NumPy utilities for featurization, inference and training."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

# The controller finds only the BLAS libraries that are loaded, and SciPy has its own.
import scipy.linalg  # noqa: F401
from threadpoolctl import ThreadpoolController

_BLAS_LIBRARIES = ThreadpoolController().select(user_api="blas").lib_controllers


def build_index(names: Iterable[str]) -> dict[str, int]:
    """Return a mapping from each name to its position."""
    return {name: index for index, name in enumerate(names)}


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + length)` for each start and length."""
    return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)


def l2_normalize(vectors: np.ndarray, norm: float = 1.0) -> np.ndarray:
    """Return the rows of `vectors` scaled to the Euclidean length `norm`. Zero rows stay zero."""
    row_norms = np.sqrt((vectors * vectors).sum(axis=1, keepdims=True))
    return vectors * (norm / np.maximum(row_norms, 1e-9))


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Run matrix products on one thread for the duration of the context.

    The products are so small that a second thread only spins, or stalls if its core is busy.
    """
    # `ThreadpoolController.limit` first describes each library, which takes longer than a layer.
    thread_counts = [library.get_num_threads() for library in _BLAS_LIBRARIES]
    for library in _BLAS_LIBRARIES:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, thread_count in zip(_BLAS_LIBRARIES, thread_counts):
            library.set_num_threads(thread_count)

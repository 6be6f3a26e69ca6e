"""The array operations that the layers are written in, implemented in NumPy.

Every layer is written once, against `Ops`. Inference uses NumPy, so a model loads without tracing
a graph. For training, `tf_ops.py` implements the same operations with gradients.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit

from rasa_mtrl.features.bags import FeatureBags

# A NumPy array or a TensorFlow tensor.
Tensor = Any
Weights = dict[str, np.ndarray]

# Below this element count, a dense product is faster than constructing a sparse matrix.
_MIN_SPARSE_MATRIX_SIZE = 4096
# Keeps denormal numbers, which are very slow to compute with, out of the output of `softmax`.
_MIN_SHIFTED_LOGIT = -60


class Ops:
    """NumPy operations, bound to the named weights of one network."""

    reshape: Any = staticmethod(np.reshape)
    shape: Any = staticmethod(np.shape)
    transpose: Any = staticmethod(np.transpose)
    tanh: Any = staticmethod(np.tanh)
    exp: Any = staticmethod(np.exp)

    def __init__(self, weights: Weights, *, initializer: np.random.Generator | None = None) -> None:
        """If `initializer` is set, missing weights are added to `weights` on first use."""
        self.weights = weights
        self._initializer = initializer
        self._cache: dict[str, Tensor] = {}

    def get_weight(self, name: str, shape: tuple[int, ...], stddev: float) -> Tensor:
        """Return the weight `name`. `shape` and `stddev` apply only when it is initialized."""
        if self._initializer is not None and name not in self.weights:
            self.weights[name] = stddev * self._initializer.standard_normal(shape, np.float32)
        return self.weights[name]

    def compute_once(self, key: str, compute: Callable[[], Tensor]) -> Tensor:
        """Return `compute()`, cached under `key`. The value must depend only on the weights."""
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def embed_bags(self, table: Tensor, bags: FeatureBags) -> Tensor:
        """Return the weighted sum of the rows of `table` for each bag."""
        shape = (len(bags.offsets) - 1, len(bags.table_rows))
        size = shape[0] * shape[1]
        if size < _MIN_SPARSE_MATRIX_SIZE:
            flat_matrix = np.bincount(bags.indices @ (shape[1], 1), bags.values, size)
            matrix = flat_matrix.astype(np.float32).reshape(shape)
        else:
            matrix = csr_matrix((bags.values, bags.indices[:, 1], bags.offsets), shape)
        return matrix @ table[bags.table_rows]

    def gather(self, x: Tensor, indices: Tensor) -> Tensor:
        """Return the rows of `x` at `indices`."""
        return x[indices]

    def prepend_zero_row(self, x: Tensor) -> Tensor:
        """Return `x` after a row of zeros, for 1-based indices in which 0 means padding."""
        return np.concatenate([np.zeros((1, x.shape[1]), x.dtype), x])

    def concat(self, tensors: Sequence[Tensor]) -> Tensor:
        """Concatenate along the last axis."""
        return np.concatenate(tensors, axis=-1)

    def dot_rows(self, x: Tensor, y: Tensor) -> Tensor:
        """Return the dot product of each row of `x` with each row of `y`."""
        return x @ y.swapaxes(-1, -2)

    def segment_sum(self, x: Tensor, segment_ids: Tensor) -> Tensor:
        """Sum the rows of each segment. `segment_ids` is sorted and has no gaps."""
        return np.add.reduceat(x, _find_segment_offsets(segment_ids))

    def segment_max(self, x: Tensor, segment_ids: Tensor) -> Tensor:
        """Return the elementwise maximum of each segment, for IDs as in `segment_sum`."""
        return np.maximum.reduceat(x, _find_segment_offsets(segment_ids))

    def relu(self, x: Tensor) -> Tensor:
        """Replace negative values with 0."""
        return np.maximum(x, 0)

    def softmax(self, x: Tensor) -> Tensor:
        """Return the softmax over the last axis."""
        return softmax(x)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """Return `x` unchanged, because dropout applies only in training."""
        return x

    def stop_gradient(self, x: Tensor) -> Tensor:
        """Return `x` unchanged, because NumPy computes no gradients."""
        return x

    def lstm(self, x: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
        """Map [time, batch, inputs] to [time, batch, units], as BlockLSTM with forget bias 1."""
        units = len(bias) // 4
        input_size = x.shape[2]
        projected_inputs = x.reshape(-1, input_size) @ kernel[:input_size] + bias
        outputs = np.empty((*x.shape[:2], units), x.dtype)
        cell = hidden = np.zeros((x.shape[1], units), x.dtype)
        for time, projected_input in enumerate(projected_inputs.reshape(*x.shape[:2], -1)):
            gates = projected_input + hidden @ kernel[input_size:]
            input_gate = expit(gates[:, :units])
            candidate = np.tanh(gates[:, units : 2 * units])
            forget_gate = expit(gates[:, 2 * units : 3 * units] + 1)
            output_gate = expit(gates[:, 3 * units :])
            cell = forget_gate * cell + input_gate * candidate
            hidden = outputs[time] = output_gate * np.tanh(cell)
        return outputs


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return the softmax over the last axis. No probability is exactly 0."""
    shifted_logits = logits - logits.max(axis=-1, keepdims=True)
    exponentials = np.exp(np.maximum(shifted_logits, _MIN_SHIFTED_LOGIT))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def _find_segment_offsets(segment_ids: np.ndarray) -> np.ndarray:
    return np.searchsorted(segment_ids, np.arange(segment_ids[-1] + 1))

"""An optimizer that reuses the result of identical training steps.

Rasa's cache retrains a component if any of its inputs changed. Many edits, such as a response's
text, change an input without changing a single batch.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import joblib
import numpy as np
import tensorflow as tf

from rasa_mtrl.components.persistence import compute_fingerprint
from rasa_mtrl.nn.ops import Weights
from rasa_mtrl.nn.training.optimizer import Optimizer


class CachedOptimizer:
    """Has the interface of `Optimizer`, but defers the steps until the weights are requested."""

    def __init__(
        self,
        memory: joblib.Memory,
        on_training: Callable[[], None],
        loss_function: Callable[..., Any],
        weights: Weights,
        example_batch: Any,
        **options: Any,
    ) -> None:
        """`on_training` is called on a cache miss. The later arguments are those of `Optimizer`."""
        self._on_training = on_training
        self._create_optimizer = partial(
            Optimizer, loss_function, dict(weights), example_batch, **options
        )
        self._load_weights = memory.cache(_compute_weights, ignore=["run_pending_steps"])
        initial_state = (compute_fingerprint({}), loss_function, weights, options)
        self._digest = hashlib.sha256(joblib.hash(initial_state).encode())
        self._pending_batches: list[Any] = []
        self._pending_rates: list[float] = []

    def run_steps(self, batches: Iterator[Any], learning_rates: Sequence[float]) -> Iterator[float]:
        """Record one step for each of `learning_rates`. The yielded losses are NaN."""
        for learning_rate, batch in zip(learning_rates, batches):
            self._pending_batches.append(batch)
            self._pending_rates.append(learning_rate)
            for value in (learning_rate, *tf.nest.flatten(batch)):
                array = np.asarray(() if value is None else value)
                self._digest.update(f"{array.dtype.str}{array.shape}".encode())
                self._digest.update(array.tobytes())
            yield np.nan

    def get_weights(self) -> Weights:
        """Return the weights after all recorded steps."""
        return self._load_weights(self._digest.hexdigest(), self._run_pending_steps)

    @cached_property
    def _optimizer(self) -> Optimizer:
        return self._create_optimizer()

    def _run_pending_steps(self) -> Weights:
        self._on_training()
        list(self._optimizer.run_steps(iter(self._pending_batches), self._pending_rates))
        self._pending_batches, self._pending_rates = [], []
        return self._optimizer.get_weights()


def _compute_weights(steps_digest: str, run_pending_steps: Callable[[], Weights]) -> Weights:
    """Call `run_pending_steps`. joblib uses `steps_digest` as the key of the result."""
    return run_pending_steps()

"""Adam with weight decay, traced once as a graph. A thread builds the next batch during a step."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import tensorflow as tf

from rasa_mtrl.nn.ops import Ops, Tensor, Weights
from rasa_mtrl.nn.tf_ops import TensorFlowOps
from rasa_mtrl.nn.training.gradients import use_simplified_gradients
from rasa_mtrl.nn.training.hyperparameters import ADAM_HYPERPARAMETERS

# The two-dimensional batch fields whose column count differs from batch to batch.
_VARIABLE_WIDTH_FIELDS = ("padded_indices", "distances")


def compute_learning_rates(peak_rate: float, step_count: int) -> list[float]:
    """Return the rate of each step: a linear warm-up to `peak_rate`, then a linear decay to 0."""
    warmup = ADAM_HYPERPARAMETERS.warmup_fraction
    progress = (np.arange(step_count) + 0.5) / step_count
    return (peak_rate * np.minimum(progress / warmup, (1 - progress) / (1 - warmup))).tolist()


class Optimizer:
    """Minimizes `loss_function(ops, batch)` over a copy of `weights`."""

    def __init__(
        self,
        loss_function: Callable[[Ops, Any], Tensor],
        weights: Weights,
        example_batch: Any,
        *,
        seed: int,
        weight_decay: float = 0.0,
    ) -> None:
        """Every batch must consist of named tuples of arrays, nested as in `example_batch`."""
        self._loss_function = loss_function
        self._seed = seed
        self._weight_decay = weight_decay
        self._update_count = 0
        self._variables = {name: tf.Variable(value) for name, value in weights.items()}
        self._moments = {
            name: (tf.Variable(np.zeros_like(value)), tf.Variable(np.zeros_like(value)))
            for name, value in weights.items()
        }
        self._batch_signature = _infer_signature(example_batch)
        rate_spec = tf.TensorSpec([], tf.float32)
        seed_spec = tf.TensorSpec([2], tf.int64)
        self._step = tf.function(self._trace_step, autograph=False).get_concrete_function(
            rate_spec, seed_spec, *_flatten(self._batch_signature)
        )

    def get_weights(self) -> Weights:
        """Return a copy of the current weights."""
        return {name: variable.numpy() for name, variable in self._variables.items()}

    def run_steps(self, batches: Iterator[Any], learning_rates: Sequence[float]) -> Iterator[float]:
        """Take one step for each of `learning_rates`, and yield its training loss."""

        def load_batch() -> list[Tensor]:
            return [tf.convert_to_tensor(array) for array in _flatten(next(batches))]

        with ThreadPoolExecutor(1) as pool, _disable_graph_optimization():
            next_batch = pool.submit(load_batch)
            for step, learning_rate in enumerate(learning_rates, 1):
                batch_tensors = next_batch.result()
                if step < len(learning_rates):
                    next_batch = pool.submit(load_batch)
                self._update_count += 1
                corrected_rate = learning_rate * _compute_bias_correction(self._update_count)
                seed = tf.constant([self._seed, self._update_count], tf.int64)
                arguments = [tf.constant(corrected_rate, tf.float32), seed, *batch_tensors]
                # The public call binds about fifty arguments by name, which takes 10% of a step.
                yield float(self._step._call_flat(arguments, self._step.captured_inputs))

    def _trace_step(self, learning_rate: Tensor, seed: Tensor, *batch_tensors: Tensor) -> Tensor:
        """Build the graph of one update, and return the loss."""
        tensors = iter(batch_tensors)
        batch = tf.nest.map_structure(
            lambda spec: None if spec is None else next(tensors), self._batch_signature
        )
        with use_simplified_gradients():
            loss = self._loss_function(TensorFlowOps(self._variables, seed=seed), batch)
        gradients = tf.gradients(loss, list(self._variables.values()))
        adam = _AdamUpdate(learning_rate, self._weight_decay)
        for name, gradient in zip(self._variables, gradients):
            if isinstance(gradient, tf.IndexedSlices):
                adam.apply_sparse(self._variables[name], *self._moments[name], gradient)
            elif gradient is not None:
                adam.apply_dense(self._variables[name], *self._moments[name], gradient)
        return loss


class _AdamUpdate:
    """Adds Adam's update operations to the graph. `learning_rate` includes the bias correction.

    All weights share the constants, because every graph node adds to the tracing time.
    """

    def __init__(self, learning_rate: Tensor, weight_decay: float) -> None:
        adam = ADAM_HYPERPARAMETERS
        self._learning_rate = learning_rate
        self._has_weight_decay = bool(weight_decay)
        self._weight_decay = tf.constant(weight_decay)
        self._decay_per_step = learning_rate * weight_decay
        self._beta1 = tf.constant(adam.beta1)
        self._beta2 = tf.constant(adam.beta2)
        self._epsilon = tf.constant(adam.epsilon)
        self._zero = tf.constant(0.0)
        self._one_minus_beta1 = tf.constant(1 - adam.beta1)
        self._one_minus_beta2 = tf.constant(1 - adam.beta2)
        self._epsilon_squared = tf.constant(adam.epsilon**2)

    def apply_dense(
        self, weight: Tensor, first_moment: Tensor, second_moment: Tensor, gradient: Tensor
    ) -> None:
        """Update the whole of `weight` and of its moment estimates."""
        if self._has_weight_decay:
            weight.assign_sub(weight * self._decay_per_step, read_value=False)
        # Powers of zero disable the operation's built-in bias correction.
        tf.raw_ops.ResourceApplyAdam(
            var=weight.handle,
            m=first_moment.handle,
            v=second_moment.handle,
            beta1_power=self._zero,
            beta2_power=self._zero,
            lr=self._learning_rate,
            beta1=self._beta1,
            beta2=self._beta2,
            epsilon=self._epsilon,
            grad=gradient,
        )

    def apply_sparse(
        self, weight: Tensor, first_moment: Tensor, second_moment: Tensor, gradient: Tensor
    ) -> None:
        """Update only the rows in `gradient`, so that the cost is independent of the table size."""
        rows = gradient.indices
        values = gradient.values

        def gather_rows(variable: Tensor) -> Tensor:
            return tf.raw_ops.ResourceGather(
                resource=variable.handle, indices=rows, dtype=tf.float32
            )

        new_first = self._beta1 * gather_rows(first_moment) + self._one_minus_beta1 * values
        decayed_second = self._beta2 * gather_rows(second_moment)
        new_second = decayed_second + self._one_minus_beta2 * tf.square(values)
        update = new_first * tf.math.rsqrt(new_second + self._epsilon_squared)
        if self._has_weight_decay:
            update += self._weight_decay * gather_rows(weight)
        for moment, new_rows in ((first_moment, new_first), (second_moment, new_second)):
            tf.raw_ops.ResourceScatterUpdate(resource=moment.handle, indices=rows, updates=new_rows)
        tf.raw_ops.ResourceScatterSub(
            resource=weight.handle, indices=rows, updates=self._learning_rate * update
        )


def _compute_bias_correction(update_count: int) -> float:
    adam = ADAM_HYPERPARAMETERS
    return (1 - adam.beta2**update_count) ** 0.5 / (1 - adam.beta1**update_count)


def _infer_signature(value: Any, field_name: str = "") -> Any:
    """Replace each array in `value` with a `TensorSpec`.

    Only the column counts of matrices are fixed, so that one trace accepts every batch.
    """
    if isinstance(value, tuple):
        specs = map(_infer_signature, value, value._fields)  # type: ignore[attr-defined]
        return type(value)(*specs)
    if value is None:
        return None
    shape = [None] * value.ndim
    if value.ndim == 2 and field_name not in _VARIABLE_WIDTH_FIELDS:
        shape[1] = value.shape[1]
    return tf.TensorSpec(shape, value.dtype)


def _flatten(structure: Any) -> list[Any]:
    """Return the leaves of `structure` that are not None."""
    return [leaf for leaf in tf.nest.flatten(structure) if leaf is not None]


@contextmanager
def _disable_graph_optimization() -> Iterator[None]:
    """Turn Grappler off, because optimizing a graph this small takes longer than it saves."""
    option = "disable_meta_optimizer"
    previous_value = tf.config.optimizer.get_experimental_options().get(option, False)
    tf.config.optimizer.set_experimental_options({option: True})
    try:
        yield
    finally:
        tf.config.optimizer.set_experimental_options({option: previous_value})

"""Simplified gradients for four TensorFlow operations, which make a step's graph 20% smaller.

The built-in gradients determine the broadcast axes at run time. In this package's layers, two
dimensions that are unknown during tracing are always equal, so the axes are determined statically.
"""

from contextlib import AbstractContextManager

import tensorflow as tf

from rasa_mtrl.nn.ops import Tensor


def use_simplified_gradients() -> AbstractContextManager:
    """Return a context in which newly traced operations get the simplified gradients."""
    overrides = {op_type: f"MTRL{op_type}" for op_type in ("AddV2", "Sub", "Mul", "GatherV2")}
    return tf.compat.v1.get_default_graph().gradient_override_map(overrides)


@tf.RegisterGradient("MTRLAddV2")
def _compute_add_gradients(op: tf.Operation, gradient: Tensor) -> list[Tensor]:
    return [_sum_broadcast_axes(x, gradient) if _requires_gradient(x) else None for x in op.inputs]


@tf.RegisterGradient("MTRLSub")
def _compute_subtract_gradients(op: tf.Operation, gradient: Tensor) -> list[Tensor]:
    left_gradient, right_gradient = _compute_add_gradients(op, gradient)
    return [left_gradient, None if right_gradient is None else -right_gradient]


@tf.RegisterGradient("MTRLMul")
def _compute_multiply_gradients(op: tf.Operation, gradient: Tensor) -> list[Tensor]:
    left, right = op.inputs
    return [
        _sum_broadcast_axes(x, gradient * other_factor) if _requires_gradient(x) else None
        for x, other_factor in ((left, right), (right, left))
    ]


@tf.RegisterGradient("MTRLGatherV2")
def _compute_gather_gradients(op: tf.Operation, gradient: Tensor) -> list[Tensor]:
    """Return a dense gradient for gathering rows of a tensor.

    Gathering from a variable is a different operation, whose gradient stays sparse.
    """
    x, rows, _ = op.inputs
    row_count = x.shape[0] or tf.raw_ops.Shape(input=x)[0]
    summed = tf.raw_ops.UnsortedSegmentSum(data=gradient, segment_ids=rows, num_segments=row_count)
    return [summed, None, None]


def _sum_broadcast_axes(x: Tensor, gradient: Tensor) -> Tensor:
    """Reduce `gradient` to the shape of `x`."""
    leading_axis_count = gradient.shape.rank - x.shape.rank
    if leading_axis_count:
        gradient = tf.reduce_sum(gradient, list(range(leading_axis_count)))
    broadcast_axes = [
        axis
        for axis, (input_size, output_size) in enumerate(zip(x.shape, gradient.shape))
        if input_size == 1 and output_size != 1
    ]
    return tf.reduce_sum(gradient, broadcast_axes, keepdims=True) if broadcast_axes else gradient


def _requires_gradient(x: Tensor) -> bool:
    """Return whether `x` depends on a variable. Masks and inputs do not."""
    stack = [x]
    visited_ops = set()
    while stack:
        tensor = stack.pop()
        if tensor.dtype == tf.resource:
            return True
        if tensor.op not in visited_ops and tensor.op.type not in ("Shape", "StopGradient"):
            visited_ops.add(tensor.op)
            stack += tensor.op.inputs
    return False

"""The operations of `ops.py`, implemented in TensorFlow for training."""

from collections.abc import Sequence

import tensorflow as tf

from rasa_mtrl.features.bags import FeatureBags
from rasa_mtrl.nn.ops import Ops, Tensor


class TensorFlowOps(Ops):
    """Differentiable operations on TensorFlow variables. `Ops` documents each method."""

    gather = staticmethod(tf.gather)
    reshape = staticmethod(tf.reshape)
    transpose = staticmethod(tf.transpose)
    segment_sum = staticmethod(tf.math.segment_sum)
    segment_max = staticmethod(tf.math.segment_max)
    relu = staticmethod(tf.nn.relu)
    tanh = staticmethod(tf.tanh)
    exp = staticmethod(tf.exp)
    softmax = staticmethod(tf.nn.softmax)
    stop_gradient = staticmethod(tf.stop_gradient)

    def __init__(self, variables: dict[str, Tensor], *, seed: Tensor | None) -> None:
        """`seed` is a pair of integers that determines the dropout masks. None disables dropout."""
        super().__init__(variables)
        self._seed = seed
        self._dropout_count = 0

    def embed_bags(self, table: Tensor, bags: FeatureBags) -> Tensor:
        bag_count = tf.size(bags.offsets, tf.int64) - 1
        return tf.raw_ops.SparseTensorDenseMatMul(
            a_indices=bags.indices,
            a_values=bags.values,
            a_shape=tf.stack([bag_count, tf.size(bags.table_rows, tf.int64)]),
            b=tf.gather(table, bags.table_rows),
        )

    def prepend_zero_row(self, x: Tensor) -> Tensor:
        return tf.pad(x, [[1, 0], [0, 0]])

    def concat(self, tensors: Sequence[Tensor]) -> Tensor:
        return tf.concat(tensors, axis=-1)

    def shape(self, x: Tensor) -> Tensor:
        return tf.unstack(tf.shape(x))

    def dot_rows(self, x: Tensor, y: Tensor) -> Tensor:
        return tf.matmul(x, y, transpose_b=True)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """Apply inverted dropout. Each call derives a different mask from the seed."""
        if self._seed is None or not rate:
            return x
        self._dropout_count += 1
        uniform = tf.raw_ops.StatelessRandomUniform(
            shape=tf.shape(x), seed=self._seed + [self._dropout_count << 32, 0]
        )
        return x * (tf.cast(uniform >= rate, tf.float32) * (1 / (1 - rate)))

    def lstm(self, x: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
        units = bias.shape[0] // 4
        max_length, batch_size, _ = self.shape(x)
        initial_state = tf.zeros([batch_size, units])
        peephole_weights = tf.zeros([units])
        # TensorFlow 2.12 uses the gradient of BlockLSTM for BlockLSTMV2 too, where it is incorrect.
        return tf.raw_ops.BlockLSTM(
            seq_len_max=tf.cast(max_length, tf.int64),
            x=x,
            cs_prev=initial_state,
            h_prev=initial_state,
            w=kernel,
            wci=peephole_weights,
            wcf=peephole_weights,
            wco=peephole_weights,
            b=bias,
            forget_bias=1.0,
            cell_clip=-1.0,
        ).h

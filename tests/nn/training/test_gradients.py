import numpy as np
import pytest
import tensorflow as tf

from rasa_mtrl.nn.training.gradients import use_simplified_gradients

ROW_INDICES = tf.constant([[0, 2], [2, 2], [1, 0]])


@pytest.mark.parametrize(
    "layer",
    [
        lambda x, weight: x + weight[0],
        lambda x, weight: weight[0] - x * weight[1],
        lambda x, weight: x * x * x[:, :1] - 3,
        lambda x, weight: tf.gather(x * weight[0], ROW_INDICES) * weight[:2, :1],
        lambda x, weight: tf.stop_gradient(x) * weight[0] + x,
    ],
)
def test_simplified_gradients_match_built_in_gradients(layer):
    rng = np.random.default_rng(0)
    weight = tf.Variable(rng.normal(size=(4, 4)).astype(np.float32))
    inputs = rng.normal(size=(3, 4)).astype(np.float32)

    def compute_gradient(x):
        (gradient,) = tf.gradients(tf.reduce_sum(tf.sin(layer(x @ weight, weight))), [weight])
        return tf.convert_to_tensor(gradient)

    def compute_simplified_gradient(x):
        with use_simplified_gradients():
            return compute_gradient(x)

    signature = [tf.TensorSpec([None, 4])]
    expected = tf.function(compute_gradient, signature, autograph=False)(inputs)
    actual = tf.function(compute_simplified_gradient, signature, autograph=False)(inputs)
    np.testing.assert_allclose(actual, expected, atol=1e-4)

"""The steps of sentence-transformers from the last hidden layer to a sentence embedding."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rasa_mtrl.features.arrays import l2_normalize

ArrayFunction = Callable[[np.ndarray], np.ndarray]

# Each function reduces an array of the shape [subwords, size].
POOLING_FUNCTIONS: dict[str, ArrayFunction] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(0),
    "mean": lambda states: states.mean(0),
    "mean_sqrt_len_tokens": lambda states: states.sum(0) / len(states) ** 0.5,
    "weightedmean": lambda states: np.average(
        states, 0, np.arange(1, len(states) + 1, dtype=states.dtype)
    ),
    "lasttoken": lambda states: states[-1],
}
NORMALIZATION_LAYER = "Normalize"
# The activations of a dense layer, by their class names in PyTorch.
ACTIVATIONS: dict[str, ArrayFunction] = {
    "Identity": lambda vector: vector,
    "ReLU": lambda vector: vector.clip(0),
    "Tanh": np.tanh,
}


def pool_states(states: np.ndarray, modes: Sequence[str]) -> np.ndarray:
    """Return the concatenated results of the pooling `modes` for `states`."""
    return np.concatenate([POOLING_FUNCTIONS[mode](states) for mode in modes])


def apply_output_layers(
    embedding: np.ndarray, layers: Sequence[str], weights: Mapping[str, np.ndarray]
) -> np.ndarray:
    """Return `embedding` after `layers`, each `NORMALIZATION_LAYER` or a dense layer's activation.

    The keys of `weights` are a layer's index followed by `.linear.weight` or `.linear.bias`.
    """
    for index, layer in enumerate(layers):
        if layer == NORMALIZATION_LAYER:
            embedding = l2_normalize(embedding[None])[0]
        else:
            bias = weights.get(f"{index}.linear.bias", 0)
            embedding = ACTIVATIONS[layer](weights[f"{index}.linear.weight"] @ embedding + bias)
    return embedding

"""Temperature scaling, which calibrates confidences on a validation set."""

import numpy as np
from scipy.optimize import minimize_scalar

from rasa_mtrl.features.vocabulary import argmax_known_class
from rasa_mtrl.nn.ops import softmax

# The weight of the penalty on the squared log temperature. It stabilizes a fit on a few dozen
# samples.
_REGULARIZATION_WEIGHT = 2.0
_LOG_TEMPERATURE_BOUNDS = (-1, 1.5)


def fit_temperature(
    logits: np.ndarray, labels: np.ndarray, in_scope_probability: np.ndarray | float = 1.0
) -> tuple[float, float]:
    """Return the fitted temperature, and the mean cross-entropy at that temperature.

    The objective is the Brier score of the top prediction, because a fallback thresholds its
    confidence. Cross-entropy would be dominated by the few labels with a probability near 0.
    Each confidence is multiplied by `in_scope_probability`, as it is at inference.
    """
    is_correct = argmax_known_class(logits) == labels

    def compute_objective(log_temperature: float) -> float:
        top_probabilities = softmax(logits / np.exp(log_temperature))[:, 1:].max(axis=1)
        squared_errors = (in_scope_probability * top_probabilities - is_correct) ** 2
        return squared_errors.sum() + _REGULARIZATION_WEIGHT * log_temperature**2

    result = minimize_scalar(
        compute_objective, bounds=_LOG_TEMPERATURE_BOUNDS, method="bounded", options={"xatol": 0.01}
    )
    temperature = float(np.exp(result.x))
    label_probabilities = softmax(logits / temperature)[np.arange(len(labels)), labels]
    return temperature, float(-np.log(label_probabilities).sum() / max(len(labels), 1))

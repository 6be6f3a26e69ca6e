"""The choice of a fallback threshold from held-out predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RASA_DEFAULT_THRESHOLD = 0.3
# With fewer in-scope predictions, a few errors or the out-of-scope messages decide the result.
MIN_THRESHOLD_SAMPLES = 100
# A threshold that avoids fewer errors than this is overfitted to the predictions.
MIN_THRESHOLD_GAIN = 3
# A smaller change is not suggested, because a few more examples could reverse it.
MIN_THRESHOLD_CHANGE = 0.1


class ScoredPrediction(NamedTuple):
    """A prediction for an input that the model was not trained on."""

    confidence: float
    is_correct: bool
    is_in_scope: bool = True


def suggest_fallback_threshold(
    predictions: Sequence[ScoredPrediction], current_threshold: float
) -> float | None:
    """Return the threshold that maximizes rejected errors minus rejected correct predictions.

    Return None if fewer than `MIN_THRESHOLD_SAMPLES` of `predictions` are in scope, or if the gain
    over `current_threshold` or the distance from it is below its minimum.
    """
    if sum(prediction.is_in_scope for prediction in predictions) < MIN_THRESHOLD_SAMPLES:
        return None
    confidences, is_correct, _ = zip(*predictions)
    # argmax takes the first maximum, so a tie goes to the threshold nearest to Rasa's default.
    candidates = sorted(
        np.arange(1, 20) / 20, key=lambda threshold: abs(threshold - RASA_DEFAULT_THRESHOLD)
    )
    thresholds = np.array([*candidates, current_threshold])
    is_rejected = np.array(confidences) < thresholds[:, None]
    gains = is_rejected @ np.where(is_correct, -1, 1)
    best_threshold = float(thresholds[gains.argmax()])
    change = round(abs(best_threshold - current_threshold), 2)
    if gains.max() - gains[-1] < MIN_THRESHOLD_GAIN or change < MIN_THRESHOLD_CHANGE:
        return None
    return best_threshold


def describe_rejections(predictions: Sequence[ScoredPrediction], threshold: float) -> str:
    """Return a sentence with the numbers of errors and correct predictions below `threshold`."""
    outcomes = [prediction.is_correct for prediction in predictions]
    rejected_outcomes = [
        prediction.is_correct for prediction in predictions if prediction.confidence < threshold
    ]
    return (
        f"A threshold of {threshold:g} rejects {rejected_outcomes.count(False)} of "
        f"{outcomes.count(False)} errors on held-out and out-of-scope messages, and "
        f"{rejected_outcomes.count(True)} of {outcomes.count(True)} correct predictions."
    )

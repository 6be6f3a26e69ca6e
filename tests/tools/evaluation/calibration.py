"""A reference implementation of the expected calibration error."""

from rasa_mtrl.tools.evaluation.metrics import compute_reliability_bins


def compute_calibration_error(confidences, is_correct):
    """Return the gap between confidence and accuracy, averaged over bins weighted by their size."""
    bins = compute_reliability_bins(confidences, is_correct)
    gap_sum = sum(abs(confidence - accuracy) * size for confidence, accuracy, size in bins)
    return gap_sum / len(is_correct)

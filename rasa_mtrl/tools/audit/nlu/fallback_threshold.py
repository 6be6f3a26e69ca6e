"""The check of FallbackClassifier's threshold against the classifier's held-out confidences."""

from collections.abc import Iterator, Sequence

from rasa_mtrl.tools.audit.findings import MEDIUM, Evidence, Finding, FindingType
from rasa_mtrl.tools.evaluation.fallback_threshold import (
    ScoredPrediction,
    describe_rejections,
    suggest_fallback_threshold,
)
from rasa_mtrl.tools.project.directory import SourceLocation


def check_fallback_threshold(
    predictions: Sequence[ScoredPrediction],
    current_threshold: float | None,
    location: SourceLocation | None,
) -> Iterator[Finding]:
    """Yield a finding if another threshold would do clearly better on `predictions`.

    `current_threshold` is None if the bot has no FallbackClassifier.
    """
    suggestion = suggest_fallback_threshold(predictions, current_threshold or 0)
    if suggestion is None:
        return

    if current_threshold is None:
        title = "The bot accepts every predicted intent, however low its confidence"
        instruction = f"Add FallbackClassifier with `threshold: {suggestion:g}`."
        thresholds = [suggestion]
    else:
        title = (
            f"With MTRLClassifier, a threshold of {suggestion:g} "
            f"performs better than {current_threshold:g}"
        )
        instruction = f"Set `threshold: {suggestion:g}`."
        thresholds = [current_threshold, suggestion]
    evidence = [Evidence(describe_rejections(predictions, threshold)) for threshold in thresholds]
    fix = f"{instruction} This value applies to MTRLClassifier, not to DIETClassifier."
    yield Finding(FindingType.THRESHOLD, MEDIUM, title, location, evidence, fix)

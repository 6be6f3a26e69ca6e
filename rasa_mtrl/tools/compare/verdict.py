"""Decide from the results of a comparison whether the bot should switch, and list the reasons."""

from collections.abc import Iterator, Sequence
from typing import Any

from rasa_mtrl.tools.compare.formatting import (
    format_metric_value,
    format_quantity,
    get_metric_title,
)
from rasa_mtrl.tools.compare.metrics import QUALITY_METRICS
from rasa_mtrl.tools.compare.records import (
    BASELINE,
    CANDIDATE,
    ENCODER_CANDIDATE,
    ComparisonResults,
    is_completed,
)
from rasa_mtrl.tools.compare.summary import BETTER, UNCLEAR, WORSE

SWITCH = "Switch"
SWITCH_WITH_ENCODER = "Switch, with the encoder"
DO_NOT_SWITCH = "Do not switch"
INSUFFICIENT_DATA = "Too little data to tell"
NO_VERDICT = "No verdict"

# With fewer actions or messages, even a large regression may not be significant.
MIN_SAMPLE_SIZE = 100
# A fifth of the epochs that `rasa init` configures.
MIN_BASELINE_EPOCHS = 20
MAX_BASELINE_FALLBACK_RATE = 0.5
# A system that has the cost has the network, so the network's primary metric must be scored.
_PRIMARY_METRIC_BY_COST = {"policy_fit_s": "accuracy_with_listen", "nlu_fit_s": "intent_accuracy"}


def decide_verdict(results: ComparisonResults) -> dict[str, Any]:
    """Return the `answer`, its `reasons`, and in `side` the candidate that the answer refers to."""
    if not is_completed(results.get(BASELINE)):
        reasons = [*_iter_success_rates(results, CANDIDATE), _describe_missing_baseline(results)]
        return {"answer": NO_VERDICT, "side": CANDIDATE, "reasons": reasons}

    system = CANDIDATE
    answer = _decide_answer(results, CANDIDATE)
    if (
        answer == DO_NOT_SWITCH
        and ENCODER_CANDIDATE in results
        and _decide_answer(results, ENCODER_CANDIDATE) == SWITCH
    ):
        system = ENCODER_CANDIDATE
        answer = SWITCH_WITH_ENCODER
    reasons = [
        *_iter_success_rates(results, system),
        *_iter_metric_reasons(results, system),
        *_iter_baseline_caveats(results),
        *_iter_encoder_reasons(results, system),
    ]
    return {"answer": answer, "side": system, "reasons": reasons}


def _decide_answer(results: ComparisonResults, system: str) -> str:
    if _select_user_facing_metrics(results, system, WORSE):
        return DO_NOT_SWITCH
    if _find_undersampled_metrics(results, system):
        return INSUFFICIENT_DATA
    if _select_user_facing_metrics(results, system, BETTER):
        return SWITCH
    better_count = len(_select_metrics(results, system, BETTER))
    worse_count = len(_select_metrics(results, system, WORSE))
    return SWITCH if better_count > worse_count else DO_NOT_SWITCH


def _select_metrics(results: ComparisonResults, system: str, outcome: str) -> list[str]:
    differences = results["differences"][system]
    return [key for key, difference in differences.items() if difference["mark"] == outcome]


def _select_user_facing_metrics(results: ComparisonResults, system: str, outcome: str) -> list[str]:
    user_facing_keys = {key for key, metric in QUALITY_METRICS.items() if metric.is_user_facing}
    if "intent" not in results[system]["thresholds"]:
        # Without a fallback threshold, a low confidence does not change what the bot does.
        user_facing_keys.remove("off_topic_rejected")
    return [key for key in _select_metrics(results, system, outcome) if key in user_facing_keys]


def _find_undersampled_metrics(results: ComparisonResults, system: str) -> list[str]:
    """Return the primary metrics with too few samples, unless they are significantly better."""
    sample_sizes = results[system]["counts"]
    better_keys = _select_metrics(results, system, BETTER)
    required_keys = [
        key
        for cost_key, key in _PRIMARY_METRIC_BY_COST.items()
        if cost_key in results[system] or key in sample_sizes
    ]
    return [
        key
        for key in required_keys
        if sample_sizes.get(key, 0) < MIN_SAMPLE_SIZE and key not in better_keys
    ]


def _describe_missing_baseline(results: ComparisonResults) -> str:
    if not results.get(BASELINE):
        return "The baseline was not run."
    name = results["names"][BASELINE]
    return f"{name} had not finished after {results['peer_minutes']:g} minutes."


def _iter_success_rates(results: ComparisonResults, system: str) -> Iterator[str]:
    """Yield one sentence with the share of successful conversations, if any were simulated."""
    key = "conversation_success"
    rates = [
        f"{format_metric_value(key, results[name][key])} succeed with {results['names'][name]}"
        for name in (system, BASELINE)
        if key in results.get(name, {})
    ]
    if rates:
        total = format_quantity(results[system]["counts"][key], "simulated conversations")
        yield f"Of {total}, {', and '.join(rates)}."


def _iter_metric_reasons(results: ComparisonResults, system: str) -> Iterator[str]:
    def format_metrics(keys: Sequence[str]) -> str:
        return "; ".join(
            f"{_get_inline_title(key)}, {format_metric_value(key, results[system][key])} "
            f"against {format_metric_value(key, results[BASELINE][key])}"
            for key in keys
        )

    if worse_keys := _select_metrics(results, system, WORSE):
        yield f"Worse: {format_metrics(worse_keys)}."

    undersampled_keys = _find_undersampled_metrics(results, system)
    for key in undersampled_keys:
        sample_size = results[system]["counts"].get(key, 0)
        yield (
            f"Only {format_quantity(sample_size, QUALITY_METRICS[key].sample_name)} could be "
            f"scored, and ruling out a regression requires {MIN_SAMPLE_SIZE}. "
            "Add test stories or examples."
        )

    if better_keys := _select_user_facing_metrics(results, system, BETTER):
        yield f"Better: {format_metrics(better_keys)}."

    differences = results["differences"][system]
    unclear_keys = _select_user_facing_metrics(results, system, UNCLEAR)
    if trailing_keys := [key for key in unclear_keys if differences[key]["lead"] < 0]:
        yield f"Worse, but not significantly: {format_metrics(trailing_keys)}."

    if not (undersampled_keys or _select_user_facing_metrics(results, system, WORSE)):
        yield "No user-facing metric is significantly worse."

    improved_keys = _select_metrics(results, system, BETTER)
    if faster_keys := [key for key in ("train_s", "load_s") if key in improved_keys]:
        yield f"Faster: {format_metrics(faster_keys)}."


def _iter_baseline_caveats(results: ComparisonResults) -> Iterator[str]:
    for network, epochs in results["peer_epochs"].items():
        if epochs < MIN_BASELINE_EPOCHS:
            yield (
                f"{network} is configured for only {format_quantity(epochs, 'epochs')}, and "
                "`rasa init` uses 100. The result may not hold against a fully trained baseline."
            )
    fallback_rate = results[BASELINE].get("fallback_share", 0)
    if fallback_rate > MAX_BASELINE_FALLBACK_RATE:
        yield (
            f"The baseline fell back on {fallback_rate:.0%} of its actions, so its action accuracy "
            "reflects its training or its threshold rather than TED itself."
        )
    if "response_accuracy" in results[CANDIDATE] and "response_accuracy" not in results[BASELINE]:
        yield "The baseline has no ResponseSelector, so responses are not compared."


def _iter_encoder_reasons(results: ComparisonResults, system: str) -> Iterator[str]:
    if system == ENCODER_CANDIDATE:
        if worse_keys := _select_user_facing_metrics(results, CANDIDATE, WORSE):
            titles = ", ".join(map(_get_inline_title, worse_keys))
            yield f"Without the encoder, these metrics are worse: {titles}."
        else:
            yield "Without the encoder, there is no overall improvement."
        return
    encoder_accuracy = results.get(ENCODER_CANDIDATE, {}).get("intent_accuracy")
    if encoder_accuracy is not None:
        yield (
            f"Intent accuracy is {encoder_accuracy:.1%} with the encoder (`migrate --encoder`) "
            f"and {results[CANDIDATE]['intent_accuracy']:.1%} without it."
        )


def _get_inline_title(key: str) -> str:
    """Return the title of a metric with a lower-case first letter."""
    title = get_metric_title(key)
    return title[0].lower() + title[1:]

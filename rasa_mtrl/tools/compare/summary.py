"""Reduce prediction records to the scores, differences and disagreements of results.json."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from rasa_mtrl.tools.compare import records
from rasa_mtrl.tools.compare.metrics import COST_METRICS, QUALITY_METRICS, CountTable
from rasa_mtrl.tools.compare.records import (
    BASELINE,
    CANDIDATE,
    FALLBACK_LABEL,
    ExperimentResult,
    Record,
    is_completed,
    is_correct,
)
from rasa_mtrl.tools.evaluation.fallback_threshold import (
    ScoredPrediction,
    suggest_fallback_threshold,
)
from rasa_mtrl.tools.evaluation.metrics import compute_reliability_bins
from rasa_mtrl.tools.evaluation.significance import SIGNIFICANCE_LEVEL, run_randomization_test

# The outcome of a metric for the candidate.
BETTER = "better"
WORSE = "worse"
UNCLEAR = "unclear"

# The winner of a disagreement in which both systems are wrong.
NO_WINNER = "neither"
_WINNER_ORDER = (BASELINE, NO_WINNER, CANDIDATE)

_NETWORKS_BY_COST = {
    "policy_fit_s": ("TEDPolicy", "UnexpecTEDIntentPolicy", "MTRLPolicy", "MTRLIntentPolicy"),
    "nlu_fit_s": ("DIETClassifier", "ResponseSelector", "MTRLClassifier"),
}


def summarize_experiment(result: ExperimentResult) -> dict[str, Any]:
    """Return the costs, scores, sample sizes and calibration data of one system."""
    if not is_completed(result):
        return {"stopped": True}
    summary = _summarize_costs(result)
    summary["thresholds"] = result["thresholds"]
    summary["counts"] = {}
    for key, metric in QUALITY_METRICS.items():
        table = CountTable(metric, result)
        if sample_size := table.get_sample_size(0):
            summary[key] = float(table.compute_score(table.counts[0].sum(0)))
            summary["counts"][key] = sample_size
    summary["conversation_failures"] = _group_failed_conversations(result)
    action_predictions = _score_records(records.get_network_steps(result))
    intent_predictions = _score_records(records.get_intent_records(result))
    for task, predictions in (("action", action_predictions), ("intent", intent_predictions)):
        if predictions:
            confidences, correctness, _ = zip(*predictions)
            summary[f"{task}_reliability"] = compute_reliability_bins(confidences, correctness)
    if "action" in result["thresholds"]:
        summary["action_fallback_threshold"] = suggest_fallback_threshold(
            action_predictions, result["thresholds"]["action"]
        )
    if steps := records.get_non_listen_steps(result):
        fallback_count = sum(step["predicted"] == FALLBACK_LABEL for step in steps)
        summary["fallback_share"] = fallback_count / len(steps)
    return summary


def compute_differences(
    baseline: ExperimentResult, candidate: ExperimentResult
) -> dict[str, dict[str, Any]]:
    """Return the difference in every metric that both systems have, with its outcome in `mark`.

    A quality metric has the candidate's `lead`, which is negative if it is worse, and the p-value
    `p`. A cost metric has the `ratio` of the baseline's cost to the candidate's.
    """
    if not is_completed(baseline):
        return {}
    differences: dict[str, dict[str, Any]] = {}
    for key, metric in QUALITY_METRICS.items():
        table = CountTable(metric, candidate, baseline)
        if not (table.get_sample_size(0) and table.get_sample_size(1)):
            continue
        candidate_score, baseline_score = table.compute_score(table.counts.sum(1))
        if metric.is_lower_better:
            lead = float(baseline_score - candidate_score)
        else:
            lead = float(candidate_score - baseline_score)
        p_value = run_randomization_test(table.compute_score, *table.counts)
        differences[key] = {"lead": lead, "p": p_value, "mark": _classify_lead(lead, p_value)}

    candidate_costs = _summarize_costs(candidate)
    baseline_costs = _summarize_costs(baseline)
    for key, cost in COST_METRICS.items():
        if key in candidate_costs and key in baseline_costs:
            ratio = baseline_costs[key] / candidate_costs[key]
            differences[key] = {"ratio": ratio, "mark": _classify_ratio(ratio, cost.noise_ratio)}
    return differences


def find_disagreements(baseline: ExperimentResult, candidate: ExperimentResult) -> list[Record]:
    """Return the inputs on which the predictions differ, with the candidate's losses first."""
    if not is_completed(baseline):
        return []
    candidate_records = dict(_iter_records_by_task(candidate))
    disagreements = [
        {
            "kind": task,
            "where": candidate_record.get("location", ""),
            "text": candidate_record["text"],
            "gold": candidate_record["expected"],
            BASELINE: baseline_record["predicted"],
            CANDIDATE: candidate_record["predicted"],
            "right": _get_winner(baseline_record, candidate_record),
        }
        for task, baseline_records in _iter_records_by_task(baseline)
        for baseline_record, candidate_record in zip(baseline_records, candidate_records[task])
        if baseline_record["predicted"] != candidate_record["predicted"]
    ]
    return sorted(disagreements, key=lambda record: _WINNER_ORDER.index(record["right"]))


def _group_failed_conversations(result: ExperimentResult) -> list[Record]:
    """Return an example and the count for each cause, the harmful and the frequent causes first."""
    failures_by_cause = defaultdict(list)
    for record in records.get_conversations(result):
        if not is_correct(record):
            failures_by_cause[record["variation"], tuple(record["cause"])].append(record)
    groups = sorted(
        failures_by_cause.values(), key=lambda group: (not group[0]["is_harmful"], -len(group))
    )
    return [
        {
            "count": len(group),
            "variation": group[0]["variation"],
            "description": group[0]["predicted"],
            "ending": group[0]["ending"],
        }
        for group in groups
    ]


def _summarize_costs(result: ExperimentResult) -> dict[str, Any]:
    costs = {
        key: result[key] for key in ("train_s", "peak_mb", "load_s", "fit_s", "component_load_s")
    }
    seconds_by_component = result["fit_s"]
    for key, networks in _NETWORKS_BY_COST.items():
        seconds = [seconds_by_component[name] for name in networks if name in seconds_by_component]
        if seconds:
            costs[key] = sum(seconds)
    return costs | {key: median(result[key]) for key in ("predict_ms", "parse_ms") if result[key]}


def _score_records(task_records: list[Record]) -> list[ScoredPrediction]:
    return [ScoredPrediction(record["confidence"], is_correct(record)) for record in task_records]


def _classify_lead(lead: float, p_value: float) -> str:
    if p_value >= SIGNIFICANCE_LEVEL:
        return UNCLEAR
    return BETTER if lead > 0 else WORSE


def _classify_ratio(ratio: float, noise_ratio: float) -> str:
    if ratio > noise_ratio:
        return BETTER
    return WORSE if ratio < 1 / noise_ratio else UNCLEAR


def _get_winner(baseline_record: Record, candidate_record: Record) -> str:
    if is_correct(baseline_record):
        return BASELINE
    return CANDIDATE if is_correct(candidate_record) else NO_WINNER


def _iter_records_by_task(result: ExperimentResult) -> Iterator[tuple[str, list[Record]]]:
    """Yield the name of each task, which is the `kind` of a disagreement, with its records."""
    yield "conversation", records.get_conversations(result)
    yield "action", records.get_steps(result)
    yield "action from predicted intents", records.get_predicted_intent_steps(result)
    yield "off-script", records.get_probes(result)
    yield "intent", records.get_intent_records(result)
    yield "entities", [_create_entity_record(example) for example in result["examples"]]
    yield "response", records.get_response_records(result)
    # Two systems that both accept an out-of-scope message agree, whichever intents they predict.
    out_of_scope_records = [
        record if is_correct(record) else record | {"predicted": "taken for an intent"}
        for record in records.get_out_of_scope_records(result)
    ]
    yield "out-of-scope", out_of_scope_records


def _create_entity_record(example: Record) -> Record:
    """Return a record whose labels are the formatted entity lists of `example`."""

    def format_entities(key: str) -> str:
        spans = sorted(records.get_entity_spans(example, key))
        entities = [f"{example['text'][start:end]} ({entity})" for start, end, entity in spans]
        return ", ".join(entities) or "no entity"

    return example | {
        "expected": format_entities("expected_entities"),
        "predicted": format_entities("predicted_entities"),
    }

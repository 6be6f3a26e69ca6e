"""The quality metrics and the cost metrics of a comparison, keyed as in results.json.

A quality metric yields counts for each sampling unit, which is a story or a message. Its score is
a function of the summed counts, so one randomization test applies to every metric.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rasa_mtrl.tools.compare import records
from rasa_mtrl.tools.compare.records import FALLBACK_LABEL, ExperimentResult, Record, is_correct
from rasa_mtrl.tools.evaluation.metrics import (
    compute_binned_calibration_error,
    compute_f1,
    compute_macro_f1,
    get_calibration_bin,
)

RecordSelector = Callable[[ExperimentResult], list[Record]]


class Count(NamedTuple):
    """One increment of a `CountTable`."""

    sampling_unit: Hashable
    numerator: float
    denominator: float = 1
    # The label for macro-F1, and the confidence bin for the calibration error.
    column: Hashable = None


def _get_sampling_unit(record: Record) -> Hashable:
    return record["story"] if "story" in record else record["text"]


def _count_matches(
    select_records: RecordSelector,
    predicate: Callable[[Record], bool],
    result: ExperimentResult,
) -> Iterator[Count]:
    for record in select_records(result):
        yield Count(_get_sampling_unit(record), predicate(record))


def _count_labels(select_records: RecordSelector, result: ExperimentResult) -> Iterator[Count]:
    """Yield two counts for each record, so that twice the ratio of a label's sums is its F1.

    The numerator counts true positives. The denominator counts the records that expect the label
    and the records that predict it.
    """
    for record in select_records(result):
        sampling_unit = _get_sampling_unit(record)
        yield Count(sampling_unit, is_correct(record), denominator=1, column=record["expected"])
        yield Count(sampling_unit, 0, denominator=1, column=record["predicted"])


def _count_confidence_gaps(
    select_records: RecordSelector, result: ExperimentResult
) -> Iterator[Count]:
    for record in select_records(result):
        confidence = record["confidence"]
        gap = confidence - is_correct(record)
        yield Count(_get_sampling_unit(record), gap, column=get_calibration_bin(confidence))


def _count_correct_groups(group_keys: tuple[str, ...], result: ExperimentResult) -> Iterator[Count]:
    """Yield whether all steps are correct, for each run of steps that agree on `group_keys`."""
    for _, group in groupby(result["steps"], lambda step: [step[key] for key in group_keys]):
        steps = list(group)
        yield Count(_get_sampling_unit(steps[0]), all(map(is_correct, steps)))


def _count_entities(result: ExperimentResult) -> Iterator[Count]:
    """Yield the true positives and the mean of the expected and the predicted entity count."""
    for example in result["examples"]:
        expected = records.get_entity_spans(example, "expected_entities")
        predicted = records.get_entity_spans(example, "predicted_entities")
        if expected or predicted:
            mean_count = (len(expected) + len(predicted)) / 2
            yield Count(_get_sampling_unit(example), len(expected & predicted), mean_count)


def _is_wrong_action(probe: Record) -> bool:
    return probe["predicted"] not in (probe["expected"], FALLBACK_LABEL)


def _is_correct_and_accepted(example: Record) -> bool:
    return is_correct(example) and not example["is_fallback"]


def _compute_fraction(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators.sum(-1) / np.maximum(denominators.sum(-1), 1)


def _compute_entity_f1(true_positives: np.ndarray, mean_counts: np.ndarray) -> np.ndarray:
    return compute_f1(true_positives.sum(-1), 2 * mean_counts.sum(-1))


@dataclass(frozen=True)
class QualityMetric:
    """A score that is computed from prediction records."""

    title: str
    iter_counts: Callable[[ExperimentResult], Iterator[Count]]
    # The plural noun for what the denominator counts. Empty if the report omits the sample size.
    sample_name: str
    # Takes the summed numerators and denominators, with the columns on the last axis.
    compute_score: Callable[[np.ndarray, np.ndarray], np.ndarray] = _compute_fraction
    is_lower_better: bool = False
    # Only the metrics that affect the bot's users directly decide the verdict.
    is_user_facing: bool = True


class CostMetric(NamedTuple):
    """A time or an amount of memory."""

    title: str
    unit: str
    # Two runs of the same system can differ by this factor.
    noise_ratio: float = 1.33


QUALITY_METRICS = {
    "conversation_success": QualityMetric(
        "Conversations that succeed",
        partial(_count_matches, records.get_conversations, is_correct),
        "conversations",
    ),
    "accuracy_with_listen": QualityMetric(
        "Action accuracy", partial(_count_matches, records.get_steps, is_correct), "actions"
    ),
    "turn_accuracy": QualityMetric(
        "Turn accuracy", partial(_count_correct_groups, ("variant", "turn")), "turns"
    ),
    "heard_action_accuracy": QualityMetric(
        "Action accuracy with predicted intents",
        partial(_count_matches, records.get_predicted_intent_steps, is_correct),
        "actions",
    ),
    "off_script_wrong": QualityMetric(
        "Off-script error rate",
        partial(_count_matches, records.get_probes, _is_wrong_action),
        "probes",
        is_lower_better=True,
    ),
    "off_script_right": QualityMetric(
        "Off-script accuracy",
        partial(_count_matches, records.get_answerable_probes, is_correct),
        "probes",
    ),
    "intent_accuracy": QualityMetric(
        "Intent accuracy",
        partial(_count_matches, records.get_intent_records, is_correct),
        "messages",
    ),
    "accepted_intent_accuracy": QualityMetric(
        "Intent accuracy at the current threshold",
        partial(_count_matches, records.get_thresholded_intent_records, _is_correct_and_accepted),
        "messages",
        # The migrated config replaces the threshold if another value is better.
        is_user_facing=False,
    ),
    "off_topic_rejected": QualityMetric(
        "Out-of-scope recall",
        partial(_count_matches, records.get_out_of_scope_records, is_correct),
        "messages",
    ),
    "entity_f1": QualityMetric("Entity F1", _count_entities, "entities", _compute_entity_f1),
    "response_accuracy": QualityMetric(
        "Response accuracy",
        partial(_count_matches, records.get_response_records, is_correct),
        "messages",
    ),
    "action_accuracy": QualityMetric(
        "Action accuracy without action_listen",
        partial(_count_matches, records.get_non_listen_steps, is_correct),
        "actions",
        is_user_facing=False,
    ),
    "story_accuracy": QualityMetric(
        "Story accuracy",
        partial(_count_correct_groups, ("variant",)),
        "stories",
        is_user_facing=False,
    ),
    "action_macro_f1": QualityMetric(
        "Action macro-F1",
        partial(_count_labels, records.get_non_listen_steps),
        "",
        compute_macro_f1,
        is_user_facing=False,
    ),
    "intent_macro_f1": QualityMetric(
        "Intent macro-F1",
        partial(_count_labels, records.get_intent_records),
        "",
        compute_macro_f1,
        is_user_facing=False,
    ),
    "action_calibration_error": QualityMetric(
        "Action calibration error",
        partial(_count_confidence_gaps, records.get_network_steps),
        "actions",
        compute_binned_calibration_error,
        is_lower_better=True,
        is_user_facing=False,
    ),
    "intent_calibration_error": QualityMetric(
        "Intent calibration error",
        partial(_count_confidence_gaps, records.get_intent_records),
        "messages",
        compute_binned_calibration_error,
        is_lower_better=True,
        is_user_facing=False,
    ),
}

COST_METRICS = {
    "train_s": CostMetric("Total training time", "s"),
    "policy_fit_s": CostMetric("Training time of the policy networks", "s"),
    "nlu_fit_s": CostMetric("Training time of the NLU networks", "s"),
    "peak_mb": CostMetric("Peak training memory", "MB", noise_ratio=1.1),
    "load_s": CostMetric("Model load time", "s"),
    "predict_ms": CostMetric("Action prediction latency", "ms"),
    "parse_ms": CostMetric("Message parsing latency", "ms"),
}


class CountTable:
    """The counts of one metric for several systems, aligned by sampling unit and by column."""

    def __init__(self, metric: QualityMetric, *results: ExperimentResult) -> None:
        self._metric = metric
        counts_by_system = [list(metric.iter_counts(result)) for result in results]
        row_indices: dict[Hashable, int] = {}
        column_indices: dict[Hashable, int] = {}
        for counts in counts_by_system:
            for count in counts:
                row_indices.setdefault(count.sampling_unit, len(row_indices))
                column_indices.setdefault(count.column, len(column_indices))

        # Shape: [systems, sampling units, numerator and denominator, columns].
        self.counts = np.zeros((len(results), len(row_indices), 2, len(column_indices)))
        for system_index, counts in enumerate(counts_by_system):
            for count in counts:
                row = row_indices[count.sampling_unit]
                column = column_indices[count.column]
                self.counts[system_index, row, :, column] += (count.numerator, count.denominator)

    def get_sample_size(self, system_index: int) -> int:
        """Return the sum of a system's denominators, which is 0 if nothing was scored."""
        return round(self.counts[system_index, :, 1].sum())

    def compute_score(self, totals: np.ndarray) -> np.ndarray:
        """Return the score of `totals`, which are counts summed over the sampling units."""
        return self._metric.compute_score(totals[..., 0, :], totals[..., 1, :])

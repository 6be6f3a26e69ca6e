"""Convert measurements into the rows of the tables in docs/benchmarks.md.

A `results` parameter is the content of the results.json that `rasa-mtrl compare` writes.
"""

import numpy as np

from tests.benchmarks.tables import TableRow, format_cost, format_cost_cells, format_score_cells

# The keys of the systems in results.json, in the order of the columns.
SYSTEMS = ("peer", "ours")
SYSTEMS_WITH_ENCODER = (*SYSTEMS, "encoder")

# Each of these maps the key of a metric to the label of its row.
END_TO_END_COSTS = {"train_s": "`rasa train` (s)", "load_s": "Loading (s)"}
POLICY_COSTS = {
    "policy_fit_s": "Training (s)",
    "train_s": "`rasa train` (s)",
    "peak_mb": "Peak memory (MB)",
    "load_s": "Loading (s)",
    "predict_ms": "Prediction latency (ms)",
}
POLICY_SCORES = {
    "accuracy_with_listen": "Action accuracy",
    "turn_accuracy": "Turn accuracy",
    "action_calibration_error": "Calibration error",
}
NLU_COSTS = {
    "nlu_fit_s": "Training (s)",
    "parse_ms": "Parse latency (ms)",
    "load_s": "Loading (s)",
    "peak_mb": "Peak memory (MB)",
}
NLU_SCORES = {
    "intent_accuracy": "Intent accuracy",
    "entity_f1": "Entity F1",
    "off_topic_rejected": "Out-of-scope rejection rate",
    "intent_calibration_error": "Calibration error",
}
INTENT_POLICY_SCORES = {
    "false_positive_rate": "False positive rate",
    "recall": "Recall",
    "auroc": "AUROC of `severity`",
}


def build_end_to_end_rows(bot_name, results):
    fit_seconds = [
        results[system]["policy_fit_s"] + results[system]["nlu_fit_s"] for system in SYSTEMS
    ]
    fit_labels = [bot_name, "Training the networks (s)"]
    return [
        TableRow("end-to-end", fit_labels, format_cost_cells(*fit_seconds)),
        *_build_metric_rows("end-to-end", bot_name, results, END_TO_END_COSTS, format_cost_cells),
    ]


def build_command_row(bot_name, command_label, baseline_seconds, candidate_seconds):
    cells = format_cost_cells(baseline_seconds, candidate_seconds)
    return TableRow(f"commands-{bot_name}", [command_label], cells)


def build_policy_cost_rows(bot_name, results):
    return _build_metric_rows("policy-cost", bot_name, results, POLICY_COSTS, format_cost_cells)


def build_policy_score_rows(bot_name, results):
    return _build_metric_rows(
        "policy-accuracy", bot_name, results, POLICY_SCORES, format_score_cells
    )


def build_probe_rows(bot_name, results):
    """Return the rows for the off-script probes, or no rows if the bot has no probes."""
    probe_count = results["ours"]["counts"].get("off_script_wrong")
    if not probe_count:
        return []
    error_rates = format_score_cells(*_get_metric_values(results, "off_script_wrong"))
    accuracies = format_score_cells(*_get_metric_values(results, "off_script_right"))
    return [
        TableRow("probe-errors", [bot_name], [f"{probe_count:,}", *error_rates]),
        TableRow("probe-accuracy", [bot_name], accuracies),
    ]


def build_pooled_probe_rows(label, results_by_bot):
    """Return the probe rows for several bots together, each weighted by its number of probes."""
    pooled = {"counts": {}}
    for metric in ("off_script_wrong", "off_script_right"):
        measured = [
            results["ours"] for results in results_by_bot if results["ours"]["counts"].get(metric)
        ]
        if measured:
            counts = [metrics["counts"][metric] for metrics in measured]
            pooled[metric] = np.average([metrics[metric] for metrics in measured], weights=counts)
            pooled["counts"][metric] = sum(counts)
    return build_probe_rows(label, {"ours": pooled})


def build_conversation_row(system_label, rates_by_bot):
    """Return the means of each bot's result of `conversations.score_conversations`."""
    cells = format_score_cells(*np.mean(rates_by_bot, axis=0))
    return TableRow("conversations", [system_label], cells)


def build_simulation_row(dialogue_count, success_count, reply_count, false_reply_count):
    counts = (dialogue_count, success_count, reply_count, false_reply_count)
    return TableRow("simulation", ["Test"], [f"{count:,}" for count in counts])


def build_intent_policy_rows(bot_name, baseline_metrics, candidate_metrics):
    """Return the rows for two results of `intent_policy.evaluate_intent_policy`."""
    results = dict(zip(SYSTEMS, (baseline_metrics, candidate_metrics)))
    counts = [f"{baseline_metrics[key]:,}" for key in ("expected_count", "unexpected_count")]
    fit_seconds = _get_metric_values(results, "fit_s")
    return [
        TableRow("intent-policy-cases", [bot_name], counts),
        *_build_metric_rows(
            "intent-policy-accuracy", bot_name, results, INTENT_POLICY_SCORES, format_score_cells
        ),
        TableRow("intent-policy-cost", [bot_name], format_cost_cells(*fit_seconds)),
    ]


def build_nlu_rows(dataset_name, results, language="en"):
    """Return the score rows, and the cost rows if the baseline was trained."""
    score_labels = dict(NLU_SCORES)
    if language != "en":
        # The out-of-scope messages are English, so a bot in another language rejects them easily.
        del score_labels["off_topic_rejected"]
    rows = _build_metric_rows(
        "nlu-accuracy",
        dataset_name,
        results,
        score_labels,
        format_score_cells,
        SYSTEMS_WITH_ENCODER,
    )
    if "peer" in results:
        rows += _build_metric_rows(
            "nlu-cost", dataset_name, results, NLU_COSTS, format_cost_cells, SYSTEMS_WITH_ENCODER
        )
    return rows


def build_serving_row(turn_count, total_ms, classifier_ms, policy_ms):
    cells = [format_cost(latency) for latency in (total_ms, classifier_ms, policy_ms)]
    return TableRow("serving", [f"{turn_count:,}"], cells)


def build_audit_row(bot_name, seconds, flipped_count, detected_count, detected_without_encoder):
    counts = [f"{count:,}" for count in (flipped_count, detected_count, detected_without_encoder)]
    return TableRow("audit", [bot_name], [format_cost(seconds), *counts])


def build_scaling_row(command_line, costs):
    """`costs` has the seconds and the megabytes for each scale."""
    cells = [format_cost(cost) for metric_costs in zip(*costs) for cost in metric_costs]
    return TableRow("scaling", [f"`{command_line}`"], cells)


def _build_metric_rows(table, name, results, labels_by_metric, format_cells, systems=SYSTEMS):
    """Return a row for each metric that at least one of `systems` has a value for."""
    rows = []
    for metric, label in labels_by_metric.items():
        values = _get_metric_values(results, metric, systems)
        if any(value is not None for value in values):
            rows.append(TableRow(table, [name, label], format_cells(*values)))
    return rows


def _get_metric_values(results, metric, systems=SYSTEMS):
    return [results.get(system, {}).get(metric) for system in systems]

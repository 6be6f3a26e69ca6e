"""The prediction records of an experiment, and the subsets on which the metrics are computed.

A record has an `expected` and a `predicted` label. `ModelScorer` writes the records.
"""

from typing import Any

import numpy as np

from rasa_mtrl.constants import ACTION_LISTEN, NLU_FALLBACK_INTENT, REJECTION_INTENTS

Record = dict[str, Any]
# The costs and the lists of records of one system, as `Experiment.run` returns them.
ExperimentResult = dict[str, Any]
# The content of results.json.
ComparisonResults = dict[str, Any]

# The keys of the compared systems in results.json.
BASELINE = "peer"
CANDIDATE = "ours"
ENCODER_CANDIDATE = "encoder"

# Replaces the name of any fallback action, and the intent of a rejected message.
FALLBACK_LABEL = "fallback"
# The outcome of a simulated conversation that did not fail.
SUCCESS_LABEL = "success"
# Out-of-scope messages are rejected at the confidence that this fraction of in-scope ones reach.
IN_SCOPE_RECALL = 0.9


def is_completed(result: ExperimentResult | None) -> bool:
    """Return whether an experiment was run and did not time out."""
    return bool(result and not result.get("stopped"))


def is_correct(record: Record) -> bool:
    """Return whether the predicted label equals the expected label."""
    return record["predicted"] == record["expected"]


def get_conversations(result: ExperimentResult) -> list[Record]:
    """Return the outcomes of the simulated conversations."""
    return result["conversations"]


def get_steps(result: ExperimentResult) -> list[Record]:
    """Return the actions that were predicted from the annotated intents."""
    return result["steps"]


def get_predicted_intent_steps(result: ExperimentResult) -> list[Record]:
    """Return the actions that were predicted from the output of the NLU pipeline."""
    return result["predicted_intent_steps"]


def get_non_listen_steps(result: ExperimentResult) -> list[Record]:
    """Return the steps whose expected action is not `action_listen`."""
    return [step for step in result["steps"] if step["expected"] != ACTION_LISTEN]


def get_network_steps(result: ExperimentResult) -> list[Record]:
    """Return the network's action and confidence at the steps that no other policy decided."""
    return [step | step["network"] for step in result["steps"] if step["network"]]


def get_probes(result: ExperimentResult) -> list[Record]:
    """Return the actions that were predicted for the off-script probes."""
    return result["probes"]


def get_answerable_probes(result: ExperimentResult) -> list[Record]:
    """Return the probes that expect a specific action rather than a fallback."""
    return [probe for probe in result["probes"] if probe["expected"] != FALLBACK_LABEL]


def get_intent_records(result: ExperimentResult) -> list[Record]:
    """Return the intent predictions for the in-scope test examples."""
    return [example for example in result["examples"] if example["expected"] != NLU_FALLBACK_INTENT]


def get_thresholded_intent_records(result: ExperimentResult) -> list[Record]:
    """Return the intent predictions if the pipeline has a fallback threshold, else no records."""
    return get_intent_records(result) if "intent" in result["thresholds"] else []


def get_response_records(result: ExperimentResult) -> list[Record]:
    """Return the response predictions for the examples of retrieval intents."""
    return [
        example
        | {"expected": example["expected_response"], "predicted": example["predicted_response"]}
        for example in result["examples"]
        if example["expected_response"] and result["selects_responses"]
    ]


def get_out_of_scope_records(result: ExperimentResult) -> list[Record]:
    """Return a record for each out-of-scope message, which is correct if it was rejected.

    The bot's test examples of `nlu_fallback` are added to the built-in messages.
    """
    in_scope_confidences = [example["confidence"] for example in get_intent_records(result)]
    if not in_scope_confidences:
        return []
    threshold = np.quantile(in_scope_confidences, 1 - IN_SCOPE_RECALL)
    fallback_examples = [
        example for example in result["examples"] if example["expected"] == NLU_FALLBACK_INTENT
    ]
    records = []
    for example in result["out_of_scope"] + fallback_examples:
        is_rejected = example["confidence"] < threshold or example["predicted"] in REJECTION_INTENTS
        predicted = FALLBACK_LABEL if is_rejected else example["predicted"]
        records.append(example | {"expected": FALLBACK_LABEL, "predicted": predicted})
    return records


def get_entity_spans(example: Record, key: str) -> set[tuple[int, int, str]]:
    """Return the distinct (start, end, entity type) tuples of `example[key]`."""
    return set(map(tuple, example[key]))

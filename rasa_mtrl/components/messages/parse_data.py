"""Conversion of predictions to the parse data formats of DIETClassifier and ResponseSelector."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from rasa_mtrl.dialogue import Span, decode_intent_label
from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.tokenizer import Token

# (name, confidence) pairs in descending order of confidence.
Ranking = list[tuple[str, float]]
# The key under which a ResponseSelector without a `retrieval_intent` stores its prediction.
DEFAULT_SELECTOR_KEY = "default"
# The key of the parse data for the values that a message rejects, as "not Paris" does.
REJECTED_ENTITIES_KEY = "rejected_entities"


class IntentRanker:
    """Ranks intents and responses from the probabilities of the intent head's `labels`.

    Label 0 is the out-of-scope class. Every other label is an intent or, for a retrieval intent, an
    `intent/response` key. If `distribute_out_of_scope` is True, the probability of label 0 is
    divided equally among the intents, unless there is only one.
    """

    def __init__(self, labels: Sequence[str], *, distribute_out_of_scope: bool) -> None:
        self._labels = list(map(decode_intent_label, labels))
        label_intents = [label.partition("/")[0] for label in self._labels[1:]]
        label_ids_by_intent = defaultdict(list)
        for label_id, intent in enumerate(label_intents, 1):
            label_ids_by_intent[intent].append(label_id)
        self._intents = list(label_ids_by_intent)
        intent_ids = build_index(self._intents)
        self._label_intent_ids = np.array([intent_ids[name] for name in label_intents], np.int64)
        self._out_of_scope_fraction = 0.0
        if distribute_out_of_scope and len(self._intents) > 1:
            self._out_of_scope_fraction = 1 / len(self._intents)
        self._response_ids_by_intent: dict[str, list[int]] = {}
        for intent, label_ids in label_ids_by_intent.items():
            response_ids = [label_id for label_id in label_ids if "/" in self._labels[label_id]]
            if response_ids:
                self._response_ids_by_intent[intent] = response_ids

    @property
    def retrieval_intents(self) -> list[str]:
        """The intents that have response keys."""
        return sorted(self._response_ids_by_intent)

    def rank_intents(self, probabilities: np.ndarray) -> Ranking:
        """Return all intents, with confidences that sum to the in-scope probability."""
        confidences = np.bincount(self._label_intent_ids, probabilities[1:])
        confidences = confidences + probabilities[0] * self._out_of_scope_fraction
        return _create_ranking(self._intents, confidences)

    def rank_responses(self, probabilities: np.ndarray) -> dict[str, Ranking]:
        """Return a ranking per retrieval intent, and one of all responses under the default key."""
        groups = dict(self._response_ids_by_intent)
        if not groups:
            return {}
        groups.setdefault(DEFAULT_SELECTOR_KEY, list(chain.from_iterable(groups.values())))
        # The epsilon prevents a division by zero if all of a group's probabilities underflow.
        weights = probabilities.astype(float) + 1e-30
        rankings = {}
        for key, label_ids in groups.items():
            names = [self._labels[label_id] for label_id in label_ids]
            rankings[key] = _create_ranking(names, weights[label_ids] / weights[label_ids].sum())
        return rankings


def _create_ranking(names: Sequence[str], confidences: np.ndarray) -> Ranking:
    order = np.argsort(-confidences, kind="stable").tolist()
    return list(zip([names[index] for index in order], confidences[order].clip(0, 1).tolist()))


def promote_intent(ranking: Ranking, intent: str, min_confidence: float) -> Ranking:
    """Return `ranking` with `intent` first, at a confidence of at least `min_confidence`.

    If its confidence is raised, those of the other intents are scaled down proportionally.
    """
    current_confidence = dict(ranking).get(intent, 0)
    scale = 1.0
    if current_confidence < min_confidence:
        scale = (1 - min_confidence) / (1 - current_confidence)
    others = [(name, confidence * scale) for name, confidence in ranking if name != intent]
    return [(intent, max(current_confidence, min_confidence)), *others]


def format_response_selection(ranking: Ranking, responses: Mapping[str, Any]) -> dict[str, Any]:
    """Return a ResponseSelector's output. `responses` maps `utter_` action names to responses."""
    top_key, top_confidence = ranking[0]
    utter_action = f"utter_{top_key}"
    return {
        "response": {
            "responses": responses.get(utter_action) or [{"text": top_key}],
            "confidence": top_confidence,
            "intent_response_key": top_key,
            "utter_action": utter_action,
        },
        "ranking": [
            {"confidence": confidence, "intent_response_key": key} for key, confidence in ranking
        ],
    }


def format_entity(span: Span, confidence: float, text: str, extractor: str) -> dict[str, Any]:
    """Return DIETClassifier's entity dictionary, which has role and group keys only if set."""
    entity = {
        "entity": span.entity,
        "start": span.start,
        "end": span.end,
        "confidence_entity": confidence,
    }
    if span.role:
        entity |= {"role": span.role, "confidence_role": confidence}
    if span.group:
        entity |= {"group": span.group, "confidence_group": confidence}
    return entity | {"value": span.value or text[span.start : span.end], "extractor": extractor}


def split_span_at_commas(span: Span, tokens: Iterable[Token], text: str) -> list[Span]:
    """Return the parts of `span` that ", " separates. A part begins and ends on a word."""
    parts: list[Span] = []
    for token in tokens:
        if span.start <= token.start < span.end and token.is_word:
            if parts and ", " not in text[parts[-1].end : token.start]:
                parts[-1] = replace(parts[-1], end=token.end)
            else:
                parts.append(replace(span, start=token.start, end=token.end))
    return parts

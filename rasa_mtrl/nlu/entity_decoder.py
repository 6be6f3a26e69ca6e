"""Decoding of tag logits into entity spans, subject to lookup values and value types."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache, partial

import numpy as np
from scipy.special import expit

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.entity_tags import EntityLabel, ScoredSpans, get_tag_labels
from rasa_mtrl.features.tokenizer import TokenizedText, find_token_range
from rasa_mtrl.nlu.gazetteer import GazetteerMatch
from rasa_mtrl.nlu.label_assignment import assign_labels
from rasa_mtrl.nlu.span_crf.model import SpanCrf, build_request_mask
from rasa_mtrl.nlu.span_decoder import SpanCandidate, SpanScores, select_spans
from rasa_mtrl.nlu.span_merging import merge_fragments
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes, get_signatures
from rasa_mtrl.nlu.value_types.grammar import TypedSpan, ValueType
from rasa_mtrl.nlu.value_types.tagger import CITY_CONTINUATION_HINT
from rasa_mtrl.nn.ops import softmax

# In nats. This raises the log odds of an entity's tags for tokens that match a lookup value.
LOOKUP_VALUE_BIAS = 3.0
# The weight of the span CRF in its average with the entity head.
CRF_WEIGHT = 0.6
# In nats, the prior of each span. Few examples can be told apart by their words alone, so training
# underestimates how much a request shows.
REQUESTED_ENTITY_BIAS = 1.5
# A larger bias for the role would outweigh a cue, such as "pick up in", that one example has.
REQUESTED_ROLE_BIAS = 0.5
# Training sees a value of one example as unknown, so it underestimates a known one.
KNOWN_VALUE_BIAS = 3.0


class EntityDecoder:
    """Decodes the entity head's output. If `entity_types` is None, every span is allowed."""

    def __init__(
        self, tags: Sequence[str], entity_types: EntityTypes | None, span_crf: SpanCrf | None
    ) -> None:
        self._labels = get_tag_labels(tags)
        self._span_crf = span_crf
        self._entity_types = entity_types
        # Cached bound methods would form a cycle, which keeps a replaced model in memory.
        self._get_penalties = lru_cache(256)(
            partial(_compute_penalties, self._labels, entity_types)
        )
        self._get_whole_value_mask = lru_cache(16)(
            partial(_compute_whole_value_mask, self._labels, entity_types)
        )
        self._get_label_biases = lru_cache(256)(partial(_compute_label_biases, self._labels))

    def get_begin_tag_ids(self, entity: str) -> np.ndarray:
        """Return the IDs of the `B` tags of `entity`, one for each role and group."""
        return 1 + 2 * np.flatnonzero([label[0] == entity for label in self._labels])

    def compute_log_odds(
        self, tag_logits: np.ndarray, matches: Sequence[GazetteerMatch]
    ) -> np.ndarray:
        """Return the log odds of each tag against `O`, with a bias for the lookup values."""
        log_odds = tag_logits - tag_logits[:, :1]
        for match in matches:
            if match.is_lookup_only:
                self._add_lookup_bias(log_odds[match.start : match.stop], match.entity)
        return log_odds

    def decode_entities(
        self,
        text: TokenizedText,
        log_odds: np.ndarray,
        typed_spans: Sequence[TypedSpan] = (),
        requested_labels: Collection[EntityLabel] = (),
        matches: Sequence[GazetteerMatch] = (),
    ) -> ScoredSpans:
        """Return the entity spans of `text`, each with its confidence.

        That is the probability of the span with a CRF, and else the lowest among its tags.
        """
        tokens = text.tokens[:-1]
        if not tokens:
            return []
        log_odds = log_odds[:-1]
        scores = np.stack([log_odds[:, 1::2], log_odds[:, 2::2], np.zeros_like(log_odds[:, 1::2])])
        if self._span_crf:
            request_mask = build_request_mask(self._labels, requested_labels)
            scores += CRF_WEIGHT * (self._span_crf.compute_scores(tokens, request_mask) - scores)
        if self._entity_types:
            for match in matches:
                # "Vegas" gets no bias inside "Las Vegas".
                if CITY_CONTINUATION_HINT not in tokens[match.start].hints:
                    self._add_known_value_bias(scores, match)
            scores[0] += self._get_label_biases(frozenset(requested_labels))
        span_scores = SpanScores(scores)
        candidates = span_scores.find_candidates()
        if self._entity_types:
            requested = frozenset(entity for entity, _, _ in requested_labels)
            candidates = self._apply_value_types(
                text, span_scores, candidates, typed_spans, requested
            )
        selected = select_spans(candidates)
        if not selected:
            return []
        if self._entity_types:
            selected = merge_fragments(text, selected, self._labels, self._entity_types)
        distinct_entities = (
            self._entity_types.entities_with_distinct_labels if self._entity_types else ()
        )
        label_scores = np.array([candidate.scores for candidate in selected])
        label_ids = assign_labels(label_scores, self._labels, distinct_entities)
        probabilities = softmax(log_odds)
        scored_spans = []
        for (start, stop, span_log_odds), label_id in zip(selected, label_ids):
            # An entity may contain punctuation, but does not start or end with it.
            if words := [token for token in text.tokens[start:stop] if token.is_word]:
                entity, role, group = self._labels[label_id]
                span = Span(words[0].start, words[-1].end, entity, role=role, group=group)
                begin_id = 1 + 2 * label_id
                confidence = probabilities[start + 1 : stop, begin_id + 1].min(
                    initial=probabilities[start, begin_id]
                )
                if self._span_crf:
                    confidence = expit(span_log_odds[label_id])
                scored_spans.append((span, float(confidence)))
        return scored_spans

    def _apply_value_types(
        self,
        text: TokenizedText,
        span_scores: SpanScores,
        candidates: Sequence[SpanCandidate],
        typed_spans: Sequence[TypedSpan],
        requested_entities: frozenset[str],
    ) -> list[SpanCandidate]:
        """Return `candidates` and the typed spans, with the penalties for their types."""
        tokens = text.tokens
        typed_spans_by_token = defaultdict(list)
        token_ranges = [find_token_range(tokens, span.start, span.end) for span in typed_spans]
        for span, indices in zip(typed_spans, token_ranges):
            for index in indices:
                typed_spans_by_token[index].append(span)

        def get_penalties(start: int, stop: int) -> np.ndarray:
            spans = {span for index in range(start, stop) for span in typed_spans_by_token[index]}
            signatures = get_signatures(
                text.text, tokens[start].start, tokens[stop - 1].end, sorted(spans)
            )
            return self._get_penalties(tuple(signatures), requested_entities)

        result = [
            SpanCandidate(start, stop, scores - get_penalties(start, stop))
            for start, stop, scores in candidates
        ]
        types_by_range = {
            key: span.value_type for key, span in zip(token_ranges[::-1], typed_spans[::-1]) if key
        }
        candidates_by_start = defaultdict(list)
        for candidate in candidates:
            candidates_by_start[candidate.start].append(candidate)
        for indices, value_type in types_by_range.items():
            scores = span_scores.get_candidate(indices.start, indices.stop).scores
            # A value is kept whole, so the score of "500 euros" counts for "1 500 euros".
            takes_whole = self._get_whole_value_mask(value_type)
            for part in (item for index in indices for item in candidates_by_start[index]):
                if part.stop <= indices.stop:
                    scores = np.maximum(scores, part.scores, out=scores, where=takes_whole)
            penalties = get_penalties(indices.start, indices.stop)
            is_allowed = np.isfinite(penalties)
            if is_allowed.any():
                # The odds of the entities of other types go to the remaining entities.
                scores += np.logaddexp.reduce(scores) - np.logaddexp.reduce(scores[is_allowed])
                result.append(SpanCandidate(indices.start, indices.stop, scores - penalties))
        return result

    def _add_known_value_bias(self, scores: np.ndarray, match: GazetteerMatch) -> None:
        """Raise the score of exactly the span of `match`, in place."""
        if match.is_unambiguous or match.is_lookup_only:
            label_ids = self.get_begin_tag_ids(match.entity) // 2
            scores[0, match.start, label_ids] += KNOWN_VALUE_BIAS / 2
            scores[2, match.stop - 1, label_ids] += KNOWN_VALUE_BIAS / 2

    def _add_lookup_bias(self, log_odds: np.ndarray, entity: str) -> None:
        """Bias the rows of one lookup value toward `entity`, in place.

        All rows get the same log odds, so that the value is tagged entirely or not at all, even if
        no training value had its length.
        """
        begin_tag_ids = self.get_begin_tag_ids(entity)
        inside_tag_ids = begin_tag_ids + 1
        token_log_odds = np.maximum(log_odds[:, begin_tag_ids], log_odds[:, inside_tag_ids])
        value_log_odds = token_log_odds.max(axis=0) + LOOKUP_VALUE_BIAS
        log_odds[0, inside_tag_ids] += LOOKUP_VALUE_BIAS
        log_odds[0, begin_tag_ids] = value_log_odds
        log_odds[1:, inside_tag_ids] = value_log_odds


def _compute_label_biases(
    labels: Sequence[EntityLabel], requested_labels: frozenset[EntityLabel]
) -> np.ndarray:
    is_requested, is_entity_requested = build_request_mask(labels, requested_labels)
    is_other_role = is_entity_requested - is_requested
    return REQUESTED_ENTITY_BIAS * is_entity_requested - REQUESTED_ROLE_BIAS * is_other_role


def _compute_whole_value_mask(
    labels: Sequence[EntityLabel], entity_types: EntityTypes | None, value_type: ValueType
) -> np.ndarray:
    assert entity_types
    return np.array([entity_types.is_unseen_part(entity, value_type) for entity, _, _ in labels])


def _compute_penalties(
    labels: Sequence[EntityLabel],
    entity_types: EntityTypes | None,
    signatures: tuple[str, ...],
    requested_entities: frozenset[str],
) -> np.ndarray:
    assert entity_types
    return np.array(
        [
            entity_types.get_penalty(entity, signatures, entity in requested_entities)
            for entity, _, _ in labels
        ]
    )

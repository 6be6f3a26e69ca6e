"""Semi-Markov decoding: the best set of disjoint spans, each scored as a whole."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# A span is at most this many tokens long.
MAX_SPAN_TOKENS = 48


class SpanCandidate(NamedTuple):
    """The tokens `start` to `stop`, with the log odds of each label against no entity."""

    start: int
    stop: int
    scores: np.ndarray  # [labels]


class SpanScores:
    """The score of any span: the sum of a begin score, inside scores and an end score."""

    def __init__(self, scores: np.ndarray) -> None:
        """`scores` has the shape [3, tokens, labels]. A span's first token has no inside score."""
        begin, inside, end = scores
        inside_sums = np.cumsum(inside, axis=0, dtype=np.float64)
        self._start_scores = begin - inside_sums
        self._stop_scores = end + inside_sums

    def get_candidate(self, start: int, stop: int) -> SpanCandidate:
        """Return the tokens `start` to `stop` with their scores."""
        return SpanCandidate(start, stop, self._start_scores[start] + self._stop_scores[stop - 1])

    def find_candidates(self) -> list[SpanCandidate]:
        """Return the spans that have positive log odds for some label."""
        candidates = []
        best_scores = np.maximum.accumulate(self._start_scores) + self._stop_scores
        for last in np.flatnonzero(best_scores.max(axis=1) > 0).tolist():
            first = max(last + 1 - MAX_SPAN_TOKENS, 0)
            scores = self._start_scores[first : last + 1] + self._stop_scores[last]
            candidates += [
                SpanCandidate(first + row, last + 1, scores[row])
                for row in np.flatnonzero(scores.max(axis=1) > 0).tolist()
            ]
        return candidates


def select_spans(candidates: Sequence[SpanCandidate]) -> list[SpanCandidate]:
    """Return the disjoint `candidates` with the highest sum of best scores, in text order."""
    candidates_by_stop = defaultdict(list)
    for candidate in candidates:
        candidates_by_stop[candidate.stop].append(candidate)
    # For each token count, the best score of that prefix and the span that ends it, if one does.
    totals = [0.0]
    last_spans: list[SpanCandidate | None] = [None]
    for stop in range(1, max(candidates_by_stop, default=0) + 1):
        best_total, best_span = totals[-1], None
        for candidate in candidates_by_stop.get(stop, ()):
            total = totals[candidate.start] + candidate.scores.max()
            if total > best_total:
                best_total, best_span = total, candidate
        totals.append(best_total)
        last_spans.append(best_span)
    selected = []
    stop = len(totals) - 1
    while stop:
        if span := last_spans[stop]:
            selected.append(span)
        stop = span.start if span else stop - 1
    return selected[::-1]

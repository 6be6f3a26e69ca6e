"""Conversion between entity spans and BIO tags.

A tag is `O`, or `B` or `I` followed by the JSON list of an entity, a role and a group. Tag 0 is
`O`. Each `B` tag has an odd ID, and its `I` tag has the next ID.
"""

import json
from collections.abc import Sequence
from typing import Any

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.sparse_features import WeightedFeatures, get_label_features
from rasa_mtrl.features.tokenizer import Token, TokenizedText

OUTSIDE_TAG = "O"
# An entity, a role and a group.
EntityLabel = tuple[str, str | None, str | None]
# Entities, each with its confidence.
ScoredSpans = list[tuple[Span, float]]


def collect_tags(texts: Sequence[TokenizedText]) -> list[str]:
    """Return the tags for the entities of `texts`, ordered by ID. It is empty if there are none."""
    labels = sorted({_encode_span_label(span) for text in texts for span in text.spans or ()})
    if not labels:
        return []
    return [OUTSIDE_TAG, *(prefix + label for label in labels for prefix in "BI")]


def is_begin_tag(tag_id: Any) -> Any:
    """Return whether a tag ID, or each element of an array of them, is that of a `B` tag."""
    return (tag_id > 0) & (tag_id % 2 == 1)


def parse_tag(tag: str) -> EntityLabel:
    """Return the entity, role and group of a `B` or `I` tag."""
    entity, role, group = json.loads(tag[1:])
    return entity, role, group


def get_tag_labels(tags: Sequence[str]) -> list[EntityLabel]:
    """Return the label of each pair of a `B` and an `I` tag in `tags`."""
    return [parse_tag(tag) for tag in tags[1::2]]


def get_tag_features(tag: str) -> WeightedFeatures:
    """Return the features of a tag. They are shared, so all entities with a role train it."""
    if tag == OUTSIDE_TAG:
        return ((tag, 1.0),)
    entity, role, group = parse_tag(tag)
    shared_names = [tag[0], f"r:{role}", f"g:{group}"]
    shared_names += [f"e:{part}" for part in entity.split(".")]
    return ((tag, 0.7), *((name, 0.5) for name in shared_names), *get_label_features(entity))


def encode_spans(tokens: Sequence[Token], spans: Sequence[Span]) -> list[str]:
    """Return the tag of each token.

    A span that covers part of a token tags the whole token. Of overlapping spans, the first wins.
    """
    tags = [OUTSIDE_TAG] * len(tokens)
    for span in spans:
        indices = [
            index
            for index, token in enumerate(tokens[:-1])
            if token.start < span.end and token.end > span.start
        ]
        if all(tags[index] == OUTSIDE_TAG for index in indices):
            for index in indices:
                prefix = "B" if index == indices[0] else "I"
                tags[index] = prefix + _encode_span_label(span)
    return tags


def get_span_label(span: Span) -> EntityLabel:
    """Return the entity, role and group of `span`."""
    return span.entity, span.role, span.group


def _encode_span_label(span: Span) -> str:
    return json.dumps(get_span_label(span))

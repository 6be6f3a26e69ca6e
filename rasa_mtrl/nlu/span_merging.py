"""Joining of adjacent spans that are parts of one name, as in "House of Pies"."""

from collections.abc import Sequence

from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.span_decoder import SpanCandidate
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes
from rasa_mtrl.nlu.value_types.tagger import (
    CITY_HINT,
    CONNECTOR_HINT,
    JOINED_HINT,
    PLACE_QUALIFIER_HINTS,
    is_same_clause,
)


def merge_fragments(
    text: TokenizedText,
    spans: Sequence[SpanCandidate],
    labels: Sequence[EntityLabel],
    entity_types: EntityTypes,
) -> list[SpanCandidate]:
    """Return the non-empty `spans`, joined where no example has their untyped entity twice."""
    merged = [spans[0]]
    for span in spans[1:]:
        previous = merged[-1]
        label_id = int(span.scores.argmax())
        entity = labels[label_id][0]
        if (
            label_id == previous.scores.argmax()
            and not (entity in entity_types.repeated_entities or entity_types.is_typed(entity))
            and _is_one_name(text, previous.stop, span.start)
        ):
            merged[-1] = SpanCandidate(previous.start, span.stop, previous.scores + span.scores)
        else:
            merged.append(span)
    return merged


def _is_one_name(text: TokenizedText, gap_start: int, gap_stop: int) -> bool:
    """Return whether the tokens `gap_start` to `gap_stop` can be inside a name."""
    gap = text.tokens[gap_start:gap_stop]
    next_hints = text.tokens[gap_stop].hints
    if len(gap) != 1:
        return not gap and is_same_clause(text, gap_stop)
    if gap[0].text == ",":
        return not set(next_hints).isdisjoint(PLACE_QUALIFIER_HINTS)
    return JOINED_HINT in next_hints or (
        CONNECTOR_HINT in gap[0].hints and CITY_HINT not in next_hints
    )

"""The value types of each entity, as its annotated values show them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from math import inf

from rasa_mtrl.nlu.value_types.grammar import TypedSpan, ValueType

# The signature of a value that is no typed span.
TEXT_SIGNATURE = "text"
# The signature of a span with two sentences, or with a list such as "Friday, Saturday".
MULTIPLE_SIGNATURE = "multiple"
# Precedes the type of a typed span that a value covers only in part, as "March" does "8 March".
PART_PREFIX = "part:"
FRACTION_SIGNATURE = f"{ValueType.NUMBER}:fraction"
# An entity has a type if this fraction of its values is, or is part of, a typed span.
MIN_TYPED_FRACTION = 0.7
# With fewer annotated values, a signature that none of them has is only improbable.
MIN_VALUES_FOR_EXCLUSION = 3
# In nats, the penalties for a signature that no annotated value of the entity has.
UNSEEN_TEXT_PENALTY = 3.0
UNSEEN_SIGNATURE_PENALTY = 6.0
# A bare number is a date only as an answer, such as "the 15".
REQUESTED_DAY_PENALTY = 2.0
# A shorter word before the full stop may be an abbreviation, as in "St. Louis".
_SENTENCE_BREAK = re.compile(r"\w{4}[.?!]\s")
_FRACTION = re.compile(r"[.,]\d\d?$")
# A signature that fewer of an entity's values have is an exception.
MIN_USUAL_FRACTION = 0.15
# In nats, the bias for a span of the entity's usual type, unless that is a bare number.
TYPED_SPAN_BIAS = 1.5
_DISTINCTIVE_TYPES = frozenset(ValueType) - {ValueType.NUMBER}
# A bare number can stand for a value of these types, as in "at 7".
_NUMERIC_TYPES = frozenset(ValueType) - {ValueType.EMAIL, ValueType.DATE}


def get_signatures(text: str, start: int, end: int, typed_spans: Sequence[TypedSpan]) -> list[str]:
    """Return the readings of `text[start:end]`, the most specific first.

    `typed_spans` must include all that overlap it. A reading is a `ValueType`, the same with
    `PART_PREFIX`, an identifier's type followed by its shape, `MULTIPLE_SIGNATURE` or
    `TEXT_SIGNATURE`.
    """
    if _SENTENCE_BREAK.search(text, start, end):
        return [MULTIPLE_SIGNATURE]
    overlapping = [span for span in typed_spans if span.start < end and start < span.end]
    contained = [span for span in overlapping if start <= span.start and span.end <= end]
    if not contained:
        return [PART_PREFIX + span.value_type for span in overlapping] or [TEXT_SIGNATURE]
    value_types = [span.value_type for span in contained]
    if "," in text[start:end] and any(value_types.count(name) > 1 for name in _DISTINCTIVE_TYPES):
        return [MULTIPLE_SIGNATURE]
    max_length = max(span.end - span.start for span in contained)
    signatures: list[str] = []
    for span in contained:
        if span.end - span.start == max_length:
            if span.value_type is ValueType.IDENTIFIER:
                signatures.insert(0, f"{span.value_type}:{get_shape(text[span.start : span.end])}")
            elif span.value_type is ValueType.NUMBER and _FRACTION.search(
                text, span.start, span.end
            ):
                signatures.append(FRACTION_SIGNATURE)
            else:
                signatures.append(span.value_type.value)
    # "4 people" is a number, and "Route 66 Diner" is not.
    is_mostly_typed = len(text[start:end].split()) <= 1 + sum(
        len(text[span.start : span.end].split()) for span in contained
    )
    return signatures if is_mostly_typed else [TEXT_SIGNATURE]


def get_shape(identifier: str) -> str:
    """Return the character classes of `identifier`, so "aa-000" for "XY-123"."""
    return "".join("0" if c.isdigit() else "a" if c.isalpha() else c for c in identifier)


@dataclass
class EntityTypes:
    """For each entity, how many annotated values have each signature (see `get_signatures`)."""

    signature_counts: dict[str, dict[str, int]]
    # The two results of `find_repeated_entities`.
    entities_with_distinct_labels: list[str]
    repeated_entities: list[str]
    # The entities whose values are mostly cities.
    city_entities: list[str] = field(default_factory=list)

    def is_typed(self, entity: str) -> bool:
        """Return whether nearly all values of `entity` are typed spans or parts of them."""
        counts = self.signature_counts.get(entity, {TEXT_SIGNATURE: 1})
        return counts.get(TEXT_SIGNATURE, 0) <= (1 - MIN_TYPED_FRACTION) * sum(counts.values())

    def get_value_types(self, entity: str) -> set[str]:
        """Return the `ValueType` values of the annotated values of a typed `entity`."""
        return self._value_types[entity] if self.is_typed(entity) else set()

    def is_unseen_part(self, entity: str, value_type: ValueType) -> bool:
        """Return whether `entity` has `value_type`, and no value that is a part of such a span."""
        has_part = PART_PREFIX + value_type in self.signature_counts.get(entity, ())
        return value_type in self.get_value_types(entity) and not has_part

    def get_penalty(self, entity: str, signatures: Sequence[str], is_requested: bool) -> float:
        """Return by how many nats the best of `signatures` makes a value of `entity` improbable."""
        if entity not in self.signature_counts:
            # Without annotations, only a request identifies a value.
            return 0.0 if is_requested else inf
        return min(self._get_penalty(entity, name, is_requested) for name in signatures)

    def _get_penalty(self, entity: str, signature: str, is_requested: bool) -> float:
        counts = self.signature_counts[entity]
        if signature in counts:
            is_rare = counts[signature] < MIN_USUAL_FRACTION * sum(counts.values())
            if signature.startswith(PART_PREFIX) and is_rare:
                return UNSEEN_TEXT_PENALTY
            return -TYPED_SPAN_BIAS if signature in _DISTINCTIVE_TYPES and not is_rare else 0.0
        if signature == TEXT_SIGNATURE:
            return UNSEEN_TEXT_PENALTY
        value_types = self.get_value_types(entity)
        value_type = _get_value_type(signature)
        if value_type not in value_types:
            if signature == ValueType.NUMBER and ValueType.DATE in value_types and is_requested:
                return REQUESTED_DAY_PENALTY
            if value_type == ValueType.NUMBER and not value_types.isdisjoint(_NUMERIC_TYPES):
                return 0.0 if is_requested else UNSEEN_TEXT_PENALTY
            is_excluded = value_types and sum(counts.values()) >= MIN_VALUES_FOR_EXCLUSION
            return inf if is_excluded else UNSEEN_SIGNATURE_PENALTY
        if signature.startswith(PART_PREFIX):
            return UNSEEN_SIGNATURE_PENALTY
        if signature == FRACTION_SIGNATURE and not is_requested:
            return UNSEEN_TEXT_PENALTY
        # An identifier belongs to the entities that have its shape, if any do.
        for get_key in (str, _get_coarse_shape):
            owners = {
                name
                for name, other_counts in self.signature_counts.items()
                if get_key(signature) in map(get_key, other_counts)
            }
            if owners and value_type == ValueType.IDENTIFIER:
                return 0.0 if entity in owners else inf
        return 0.0

    @cached_property
    def _value_types(self) -> dict[str, set[str]]:
        return {
            entity: set(map(_get_value_type, counts)) - {TEXT_SIGNATURE, MULTIPLE_SIGNATURE}
            for entity, counts in self.signature_counts.items()
        }


def _get_value_type(signature: str) -> str:
    return signature.removeprefix(PART_PREFIX).partition(":")[0]


def _get_coarse_shape(signature: str) -> str:
    """Return `signature` with each run of a character class reduced to one character."""
    return "".join(character for character, _ in groupby(signature))

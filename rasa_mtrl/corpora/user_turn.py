"""Build a user turn by aligning slot values, which a corpus gives without offsets, to the text."""

import re
from collections.abc import Collection, Iterable, Iterator

from rasa_mtrl.constants import DONT_CARE_VALUE
from rasa_mtrl.dialogue import USER, Act, Span, Turn
from rasa_mtrl.text.matching import find_phrase_spans, find_similar_spellings

_WORD_PATTERN = re.compile(r"\w+")


def build_user_turn(
    intent: str,
    text: str,
    acts: tuple[Act, ...],
    slot_values: Iterable[tuple[str, str]],
    known_values: Collection[str] = (),
) -> Turn:
    """Return a user turn with a span for each of `slot_values` that occurs in `text`.

    `known_values` is passed to `find_spans`.
    """
    informed = tuple(dict.fromkeys(slot_values))
    # "I don't mind" is worded the same for every slot, so it is not annotated as an entity.
    concrete_values = ((slot, value) for slot, value in informed if value != DONT_CARE_VALUE)
    spans = find_spans(text, concrete_values, known_values)
    entities = tuple(dict.fromkeys(slot for slot, _ in informed))
    return Turn(USER, intent, text, acts, spans, entities, informed=informed)


def find_spans(
    text: str, slot_values: Iterable[tuple[str, str]], known_values: Collection[str] = ()
) -> tuple[Span, ...]:
    """Return non-overlapping spans in text order, at most one for each (slot, value) pair.

    `known_values`, the corpus's lower-case values, enables fuzzy matching: a similar spelling or a
    distinctive word of a value also matches, unless it is itself a known value.
    """
    spans: list[Span] = []

    def add_first_disjoint_span(candidates: Iterable[Span]) -> bool:
        for span in candidates:
            if all(span.end <= other.start or other.end <= span.start for other in spans):
                spans.append(span)
                return True
        return False

    unmatched = []
    # Match the longest value first, so that "2" cannot match the 2 in "August 2".
    for slot, value in sorted(slot_values, key=lambda pair: -len(pair[1])):
        exact_spans = (Span(start, end, slot) for start, end in find_phrase_spans(value, text))
        if not add_first_disjoint_span(exact_spans):
            unmatched.append((slot, value))
    if known_values:
        for slot, value in unmatched:
            add_first_disjoint_span(_iter_fuzzy_spans(text, slot, value, known_values))
    return tuple(sorted(spans, key=lambda span: span.start))


def _iter_fuzzy_spans(
    text: str, slot: str, value: str, known_values: Collection[str]
) -> Iterator[Span]:
    """Yield the spans that are spelled like `value`, then those of its distinctive words."""
    words = list(_WORD_PATTERN.finditer(text))
    max_word_count = len(value.split()) + 1
    spans_by_phrase = {}
    for index, first_word in enumerate(words):
        for last_word in words[index : index + max_word_count]:
            span = Span(first_word.start(), last_word.end(), slot, value)
            spans_by_phrase[text[span.start : span.end].lower()] = span

    candidates = [phrase for phrase in spans_by_phrase if phrase not in known_values]
    for phrase in find_similar_spellings(value.lower(), candidates):
        yield spans_by_phrase[phrase]
    # "Asian" identifies "asian oriental", but "restaurant" occurs in many names.
    for word in value.lower().split():
        if word in candidates and _is_distinctive(word, known_values):
            yield spans_by_phrase[word]


def _is_distinctive(word: str, known_values: Collection[str]) -> bool:
    """Return whether exactly one of `known_values` contains `word`."""
    return sum(word in value.split() for value in known_values) == 1

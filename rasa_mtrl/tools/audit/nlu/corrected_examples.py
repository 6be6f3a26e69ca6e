"""The line of an NLU example after a correction of its entity annotations."""

import re
from collections.abc import Iterable
from dataclasses import asdict, replace

from rasa.shared.nlu.training_data.formats.readerwriter import TrainingDataWriter

from rasa_mtrl.dialogue import Span
from rasa_mtrl.tools.project.examples import NluExample

_NEXT_WORD_PATTERN = re.compile(r" [^\W\d_]{2,}(?:-[^\W\d_]+)*\b")


def is_full_name(value: str) -> bool:
    """Return whether `value` consists of several capitalized words."""
    return " " in value and value.istitle()


def extend_to_full_name(example: NluExample, span: Span) -> Span:
    """Return `span` with the capitalized words that follow it, such as a surname."""
    while match := _NEXT_WORD_PATTERN.match(example.text, span.end):
        extended_span = replace(span, end=match.end())
        is_annotated = _overlaps_any(extended_span, example.spans)
        if is_annotated or not is_full_name(example.text[span.start : match.end()]):
            break
        span = extended_span
    return span


def format_corrected_example(example: NluExample, corrected_spans: Iterable[Span]) -> str:
    """Return the YAML line of `example`, in which `corrected_spans` replace those they overlap.

    Of two corrected spans that overlap, the longer one is used.
    """
    spans: list[Span] = []
    for span in sorted(corrected_spans, key=lambda span: span.start - span.end):
        if not _overlaps_any(span, spans):
            spans.append(span)
    spans += [span for span in example.spans if not _overlaps_any(span, spans)]
    message = {"text": example.text, "entities": list(map(asdict, spans))}
    return f"- {TrainingDataWriter.generate_message(message)}"


def _overlaps_any(span: Span, other_spans: Iterable[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in other_spans)

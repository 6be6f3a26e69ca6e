"""Format a user message in Rasa's `[text](entity)` notation."""

import json

from rasa_mtrl.dialogue import Span, Turn
from rasa_mtrl.export.names import RasaNames


def get_writable_spans(turn: Turn) -> list[Span]:
    """Return the spans that the notation can express: not overlapping, not blank, without `]`."""
    spans: list[Span] = []
    for span in sorted(turn.spans, key=lambda span: span.start):
        span_text = (turn.text or "")[span.start : span.end]
        overlaps_previous = bool(spans) and span.start < spans[-1].end
        if span_text.strip() and "]" not in span_text and not overlaps_previous:
            spans.append(span)
    return spans


def format_annotated_example(turn: Turn, names: RasaNames) -> str:
    """Return an example that Rasa parses back to the turn's stripped text and writable spans."""
    text = turn.text or ""
    parts = []
    offset = 0
    for span in get_writable_spans(turn):
        annotation = _format_entity_annotation(names.entities[span.entity], span.value)
        parts.append(_escape_brackets(text[offset : span.start]))
        parts.append(f"[{text[span.start : span.end]}]{annotation}")
        offset = span.end
    parts.append(_escape_brackets(text[offset:]))
    return _finalize_example("".join(parts), text)


def format_plain_example(text: str) -> str:
    """Return an example that Rasa parses back to the stripped `text`, without entities."""
    return _finalize_example(_escape_brackets(text), text)


def _finalize_example(example: str, original_text: str) -> str:
    """Strip `example`, and escape a leading slash, which Rasa would parse as an intent name."""
    example = example.strip()
    if original_text.lstrip().startswith("/"):
        return _format_literal(" ") + example
    return example


def _format_literal(text: str) -> str:
    """Annotate `text` with an empty entity list, which substitutes for an escape sequence."""
    return f"[{text}][]"


def _escape_brackets(text: str) -> str:
    return text.replace("[", _format_literal("["))


def _format_entity_annotation(entity: str, value: str | None) -> str:
    if not value:
        return f"({entity})"
    if ")" not in value:
        return f"({entity}:{value})"
    # Rasa parses the JSON form much more slowly, and ends it at the first closing brace.
    unclosed_json = json.dumps({"entity": entity, "value": value}).removesuffix("}")
    return unclosed_json.replace("}", "\\u007d") + "}"

"""Format the lines of an NLU data file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rasa_mtrl.dialogue import USER, Dialogue
from rasa_mtrl.export.annotation import format_annotated_example
from rasa_mtrl.export.names import RasaNames
from rasa_mtrl.export.yaml_text import format_scalar, format_section, quote_string


def format_nlu(dialogues: Sequence[Dialogue], names: RasaNames) -> list[str]:
    """Return the `nlu` section. Examples are deduplicated, as Rasa does when it loads them."""
    examples_by_intent: dict[str, list[str]] = defaultdict(list)
    for dialogue in dialogues:
        for turn in dialogue.turns:
            if turn.speaker == USER and (example := format_annotated_example(turn, names)):
                examples_by_intent[names.get_label_name(turn)].append(example)
    lines: list[str] = []
    for intent, examples in sorted(examples_by_intent.items()):
        lines += format_intent(intent, list(dict.fromkeys(examples)))
    return format_section("nlu", lines)


def format_intent(name: str, examples: list[str], *extra_fields: str) -> Iterator[str]:
    """Yield the lines for one intent. Each of `extra_fields` is a `key: value` line."""
    header = "\n  ".join([f"- intent: {format_scalar(name)}", *extra_fields])
    # The block form is faster to parse, but cannot contain a line break or a control character.
    block_lines = [f"    - {text}" for text in examples if text.isprintable()]
    quoted_lines = [
        f"  - text: {quote_string(text)}" for text in examples if not text.isprintable()
    ]
    if block_lines:
        yield from (header, "  examples: |", *block_lines)
    if quoted_lines:
        yield from (header, "  examples:", *quoted_lines)

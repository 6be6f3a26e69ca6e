"""Format the lines of a stories file."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from rasa_mtrl.constants import OFFERS_SLOT, UTTERANCE_SLOT
from rasa_mtrl.dialogue import USER, Dialogue, Turn
from rasa_mtrl.export.annotation import format_annotated_example, get_writable_spans
from rasa_mtrl.export.names import OPENING_INTENT, RasaNames, is_system_initiated
from rasa_mtrl.export.yaml_text import format_scalar, format_section, quote_string
from rasa_mtrl.knowledge_base.search import replay_searches
from rasa_mtrl.knowledge_base.table import Table

SlotValues = Mapping[str, str | Sequence[str] | None]


def format_stories(
    dialogues: Sequence[Dialogue], names: RasaNames, table: Table | None
) -> list[str]:
    """Return the `stories` section, with one story for each dialogue that has turns."""
    stories = (_format_story(dialogue, names, table) for dialogue in dialogues if dialogue.turns)
    return format_section("stories", chain.from_iterable(stories))


def _format_story(dialogue: Dialogue, names: RasaNames, table: Table | None) -> Iterator[str]:
    yield f"- story: {quote_string(dialogue.name)}"
    yield "  steps:"
    if is_system_initiated(dialogue):
        yield f"  - intent: {format_scalar(names.intents[OPENING_INTENT])}"
    search_slot_changes = _iter_search_slot_changes(dialogue, table) if table else None
    for turn in dialogue.turns:
        if turn.speaker == USER:
            yield from _format_user_steps(turn, names)
        else:
            yield from _format_system_steps(turn, names)
        if search_slot_changes:
            yield from _format_slot_step(next(search_slot_changes))


def _iter_search_slot_changes(dialogue: Dialogue, table: Table) -> Iterator[SlotValues]:
    """Yield the search slots that each turn changes.

    An offer is recorded after its action, so that the slot does not leak the action label.
    """
    previous_values: SlotValues = {}
    for turn, search in zip(dialogue.turns, replay_searches(dialogue, table)):
        values: SlotValues
        if turn.speaker == USER:
            values = search.get_result_slots()
        else:
            values = {OFFERS_SLOT: search.offered_names or None}
        yield {slot: value for slot, value in values.items() if value != previous_values.get(slot)}
        previous_values = {**previous_values, **values}


def _format_user_steps(turn: Turn, names: RasaNames) -> Iterator[str]:
    yield f"  - intent: {format_scalar(names.get_label_name(turn))}"
    if example := format_annotated_example(turn, names):
        yield f"    user: {quote_string(example)}"
    # An entity fills its slot automatically. A value without a span needs a `slot_was_set` step.
    annotated_slots = {span.entity for span in get_writable_spans(turn)}
    unannotated_values = {
        names.entities[slot]: value
        for slot, value in turn.slot_changes.items()
        if slot not in annotated_slots
    }
    yield from _format_slot_step(unannotated_values)


def _format_system_steps(turn: Turn, names: RasaNames) -> Iterator[str]:
    # A turn without text resets the slot. Otherwise it would inherit the previous utterance.
    yield from _format_slot_step({UTTERANCE_SLOT: turn.text or None})
    yield f"  - action: {format_scalar(names.get_label_name(turn))}"


def _format_slot_step(values: SlotValues) -> Iterator[str]:
    if values:
        yield "  - slot_was_set:"
    for slot, value in values.items():
        key = format_scalar(slot)
        if value is None:
            yield f"    - {key}: null"
        elif isinstance(value, str):
            yield f"    - {key}: {quote_string(value)}"
        else:
            yield f"    - {key}:"
            yield from (f"      - {quote_string(item)}" for item in value)

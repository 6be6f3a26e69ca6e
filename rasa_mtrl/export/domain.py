"""Format the lines of domain.yml."""

from collections.abc import Iterable, Iterator, Sequence

from rasa_mtrl.constants import OFFERS_SLOT, UTTERANCE_ACTION_SLOT, UTTERANCE_SLOT
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.export.knowledge_base import build_knowledge_base_responses
from rasa_mtrl.export.names import RasaNames
from rasa_mtrl.export.templates import select_default_responses
from rasa_mtrl.export.yaml_text import format_scalar, format_section, quote_string
from rasa_mtrl.knowledge_base.search import RESULT_SLOT_VALUES
from rasa_mtrl.knowledge_base.table import Table

# The text of a response for which every template contains a value.
NO_INFORMATION_TEXT = "Sorry, I don't have that information."
# The text of `utter_default`.
FALLBACK_TEXT = "Sorry, I didn't understand that."


def format_domain(
    train_dialogues: Sequence[Dialogue], names: RasaNames, table: Table | None
) -> list[str]:
    """Return the lines of the domain.

    It lists the labels of every split, so that all splits can be tested. The response texts come
    from `train_dialogues` only.
    """
    lines = [
        *format_section("intents", _format_names(names.intents.values())),
        *format_section("entities", _format_names(names.entities.values())),
    ]
    if names.actions:
        lines += format_section("slots", _format_slots(names, table))
        lines += format_section("responses", _format_responses(train_dialogues, names, table))
    return lines


def _format_names(names: Iterable[str]) -> list[str]:
    return [f"- {format_scalar(name)}" for name in sorted(names)]


def _format_slots(names: RasaNames, table: Table | None) -> Iterator[str]:
    for entity in sorted(map(format_scalar, names.entities.values())):
        mapping = f"type: from_entity, entity: {entity}"
        yield from _format_slot(entity, "text", is_featurized=True, mapping=mapping)
    for name in (UTTERANCE_SLOT, UTTERANCE_ACTION_SLOT):
        yield from _format_slot(name, "text", is_featurized=False)
    if table:
        yield from _format_slot(OFFERS_SLOT, "list", is_featurized=False)
        for name, values in RESULT_SLOT_VALUES.items():
            yield from _format_slot(name, "categorical", is_featurized=True)
            yield f"    values: [{', '.join(map(format_scalar, values))}]"


def _format_slot(
    name: str, slot_type: str, *, is_featurized: bool, mapping: str = "type: custom"
) -> Iterator[str]:
    yield f"  {name}:"
    yield f"    type: {slot_type}"
    yield f"    influence_conversation: {'true' if is_featurized else 'false'}"
    yield f"    mappings: [{{{mapping}}}]"


def _format_responses(
    train_dialogues: Sequence[Dialogue], names: RasaNames, table: Table | None
) -> Iterator[str]:
    """Yield each response's default text and, for an action, the policy's conditional variation."""
    actions = sorted(names.actions.values())
    texts_by_response = {"utter_default": FALLBACK_TEXT}
    texts_by_response |= dict.fromkeys(actions, NO_INFORMATION_TEXT)
    texts_by_response |= select_default_responses(train_dialogues, names)
    if table:
        texts_by_response |= build_knowledge_base_responses(table, actions)
    for response, text in texts_by_response.items():
        name = format_scalar(response)
        yield f"  {name}:"
        yield f"  - text: {quote_string(text)}"
        if response in actions:
            yield f'  - text: "{{{UTTERANCE_SLOT}}}"'
            yield f"    condition: [{{type: slot, name: {UTTERANCE_ACTION_SLOT}, value: {name}}}]"

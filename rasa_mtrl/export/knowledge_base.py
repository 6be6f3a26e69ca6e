"""The table and the extra responses that make a converted DSTC2 corpus a working bot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.export.yaml_text import format_scalar, quote_string
from rasa_mtrl.knowledge_base.acts import BYE, SystemAct, get_system_act, split_acts
from rasa_mtrl.knowledge_base.policy import (
    ATTRIBUTE_PLACEHOLDER_PREFIX,
    CONSTRAINTS_PLACEHOLDER,
    NO_MATCH_RESPONSE,
    UNKNOWN_ATTRIBUTE_RESPONSE_PREFIX,
    UNLISTED_VALUE_RESPONSE,
)
from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Table, build_table

TABLE_FILE_NAME = "restaurants.yml"

# For actions that the corpus lacks, or for which it has no utterance that is true of every search.
_TEXTS_BY_ACTION = {
    "utter_bye": "Goodbye, and enjoy your meal.",
    "utter_canthelp": "Sorry, I know of no restaurant like that.",
    "utter_canthelp+canthelp_exception": "Sorry, I know of no other restaurant like that.",
}
_COLUMN_DISPLAY_NAMES = {
    "addr": "address",
    "food": "type of food",
    "phone": "phone number",
    "pricerange": "price range",
}


def infer_table(dialogues: Sequence[Dialogue]) -> Table | None:
    """Return the table of offered items, or None if the corpus does not support a search.

    The system must offer items by name, and its labels must name the slot that it requests.
    """
    system_labels = {
        turn.label or ""
        for dialogue in dialogues
        for turn in dialogue.turns
        if turn.speaker == SYSTEM
    }
    if not any(get_system_act(label) is SystemAct.REQUEST_SLOT for label in system_labels):
        return None
    table = build_table(dialogues)
    return table if table.rows else None


def append_goodbye(dialogue: Dialogue) -> Dialogue:
    """Return `dialogue` with a reply to a final `bye`, which the recorded system never answered."""
    if not dialogue.turns:
        return dialogue
    last_turn = dialogue.turns[-1]
    if last_turn.speaker != USER or BYE not in split_acts(last_turn.label or ""):
        return dialogue
    goodbye_turn = Turn(SYSTEM, BYE, _TEXTS_BY_ACTION["utter_bye"])
    return replace(dialogue, turns=[*dialogue.turns, goodbye_turn])


def build_knowledge_base_responses(table: Table, actions: Sequence[str]) -> dict[str, str]:
    """Return the response texts that do not come from the corpus, by response name."""
    name = f"{{{ATTRIBUTE_PLACEHOLDER_PREFIX}{NAME_COLUMN}}}"
    constraints = f"{{{CONSTRAINTS_PLACEHOLDER}}}"
    responses = {action: text for action, text in _TEXTS_BY_ACTION.items() if action in actions}
    for column in table.columns:
        display_name = _COLUMN_DISPLAY_NAMES.get(column, column)
        response = UNKNOWN_ATTRIBUTE_RESPONSE_PREFIX + column
        responses[response] = f"Sorry, I don't know the {display_name} of {name}."
    responses[NO_MATCH_RESPONSE] = (
        f"Sorry, I know of no restaurant that matches this: {constraints}."
    )
    responses[UNLISTED_VALUE_RESPONSE] = (
        f'Sorry, I have no restaurant listed as "{constraints}". Try another word.'
    )
    return responses


def format_table(table: Table) -> Iterator[str]:
    """Yield the lines of the table file."""
    for row in table.rows:
        yield f"- {NAME_COLUMN}: {quote_string(row[NAME_COLUMN])}"
        for column in table.columns:
            if column in row:
                yield f"  {format_scalar(column)}: {quote_string(row[column])}"

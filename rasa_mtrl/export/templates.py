"""Convert a corpus's system utterances to response templates, using the values in their acts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rasa_mtrl.constants import DONT_CARE_VALUE
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.export.names import RasaNames
from rasa_mtrl.knowledge_base.policy import ATTRIBUTE_PLACEHOLDER_PREFIX, COUNT_PLACEHOLDER
from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Table, get_offered_name
from rasa_mtrl.nlg.screening import find_templates_with_residual_values
from rasa_mtrl.nlg.templates import (
    UNFILLABLE_PREFIX,
    delexicalize_text,
    escape_braces,
    get_placeholders,
    is_fillable,
    mark_unfillable,
)

# In Frames, these slots hold offer IDs and referring expressions such as "that one".
_NON_VALUE_SLOTS = ("id", "ref_anaphora", "impl_anaphora")
# These acts assert facts from the recorded system's database, even if they only repeat the user's
# values.
_ASSERTION_ACTS = ("inform", "offer", "present_info")


def delexicalize_dialogues(
    dialogues: Sequence[Dialogue], names: RasaNames, table: Table | None
) -> list[Dialogue]:
    """Return copies of `dialogues` in which the text of each system turn is a template."""
    return [
        replace(dialogue, turns=list(_delexicalize_turns(dialogue, names, table)))
        for dialogue in dialogues
    ]


def screen_templates(dialogues: Sequence[Dialogue], table: Table | None) -> list[Dialogue]:
    """Return copies of `dialogues` in which templates with an unannotated value are unfillable."""
    values: list[str] = []
    # A corpus with a table annotates every value, and its questions list the possible values.
    if not table:
        for dialogue in dialogues:
            for turn in dialogue.turns:
                values += (value for _, value in (*_get_act_values(turn), *turn.informed))
    train_dialogues = [dialogue for dialogue in dialogues if dialogue.split == "train"]
    unsafe_templates = set(
        filter(is_fillable, find_templates_with_residual_values(train_dialogues, values))
    )

    def screen_turn(turn: Turn) -> Turn:
        is_unsafe = turn.speaker == SYSTEM and turn.text in unsafe_templates
        return replace(turn, text=mark_unfillable(turn.text or "")) if is_unsafe else turn

    return [
        replace(dialogue, turns=list(map(screen_turn, dialogue.turns))) for dialogue in dialogues
    ]


def select_default_responses(
    train_dialogues: Sequence[Dialogue], names: RasaNames
) -> dict[str, str]:
    """Return each action's most frequent template without placeholders, if it has one."""
    counts_by_action: dict[str, Counter[str]] = defaultdict(Counter)
    for dialogue in train_dialogues:
        for turn in dialogue.turns:
            template = turn.text or ""
            if turn.speaker == SYSTEM and template.strip() and not get_placeholders(template):
                counts_by_action[names.get_label_name(turn)][template] += 1
    return {action: counts.most_common(1)[0][0] for action, counts in counts_by_action.items()}


def _delexicalize_turns(
    dialogue: Dialogue, names: RasaNames, table: Table | None
) -> Iterator[Turn]:
    user_values: dict[str, str] = {}
    for turn in dialogue.turns:
        user_values = turn.apply_slot_changes(user_values)
        if turn.speaker != SYSTEM or not turn.text:
            yield turn
        elif table:
            template = _build_template(turn.text, _map_values_to_table_placeholders(turn, table))
            yield replace(turn, text=template)
        else:
            yield replace(turn, text=_build_template_without_table(turn, user_values, names))


def _build_template_without_table(
    turn: Turn, user_values: Mapping[str, str], names: RasaNames
) -> str:
    """Return the template of `turn`. Only `user_values`, the user's slot values, are fillable."""
    named_values = _map_values_to_slot_placeholders(turn, user_values, names)
    template = _build_template(turn.text or "", named_values)
    # An utterance can repeat a user's value that its acts do not list.
    repeated_values = (
        (names.entities[slot], value)
        for slot, value in user_values.items()
        if value != DONT_CARE_VALUE
    )
    template = delexicalize_text(template, repeated_values)
    is_assertion = any(act.name in _ASSERTION_ACTS for act in turn.acts)
    return mark_unfillable(template) if is_assertion and is_fillable(template) else template


def _build_template(utterance: str, named_values: Sequence[tuple[str, str]]) -> str:
    """Delexicalize `utterance`. The result is unfillable if one of the values is not found."""
    template = delexicalize_text(escape_braces(utterance), named_values)
    unmatched_names = {name for name, _ in named_values} - get_placeholders(template)
    for name in sorted(unmatched_names):
        template = mark_unfillable(template, name.removeprefix(UNFILLABLE_PREFIX))
    return template


def _get_act_values(turn: Turn) -> list[tuple[str, str]]:
    pairs = (pair for act in turn.acts for pair in act.slots)
    return [(slot, value) for slot, value in pairs if value and slot not in _NON_VALUE_SLOTS]


def _map_values_to_slot_placeholders(
    turn: Turn, user_values: Mapping[str, str], names: RasaNames
) -> list[tuple[str, str]]:
    """Return (placeholder name, value) pairs. Only a value that the user gave is fillable."""
    named_values = []
    for slot, value in _get_act_values(turn):
        is_user_value = value.casefold() == user_values.get(slot, "").casefold()
        if is_user_value and value != DONT_CARE_VALUE:
            name = names.entities[slot]
        else:
            name = UNFILLABLE_PREFIX + names.entities.get(slot, "")
        named_values.append((name, value))
    return named_values


def _map_values_to_table_placeholders(turn: Turn, table: Table) -> list[tuple[str, str]]:
    """Return (placeholder name, value) pairs. A value that a search provides is fillable."""
    act_values = _get_act_values(turn)
    if get_offered_name(turn):
        return [(ATTRIBUTE_PLACEHOLDER_PREFIX + slot, value) for slot, value in act_values]

    # Other acts list the names of earlier offers, which the utterance does not contain.
    act_values = [(slot, value) for slot, value in act_values if slot != NAME_COLUMN]
    value_counts = Counter(slot for slot, _ in set(act_values))
    fillable_slots = {
        slot for slot in (*table.searchable_columns, COUNT_PLACEHOLDER) if value_counts[slot] == 1
    }
    return [
        (slot if slot in fillable_slots else UNFILLABLE_PREFIX + slot, value)
        for slot, value in act_values
    ]

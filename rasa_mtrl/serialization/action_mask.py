"""The stored form of an `ActionMask`.

Transitions share most of their values and history prefixes. They are therefore stored as columns
of indices into a table of distinct values and a trie of histories.
"""

from operator import attrgetter
from typing import Any

from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.history import History, HistoryEntry
from rasa_mtrl.policy.action_mask.mask import ActionMask
from rasa_mtrl.policy.action_mask.open_choices import Invariant, OpenChoice
from rasa_mtrl.policy.action_mask.transitions import Condition, StoryTransition
from rasa_mtrl.serialization.codecs import (
    STRING_SET,
    TUPLE_SET,
    Field,
    Record,
    SchemaError,
    make_list,
    validate_keys,
)

DIALOGUE_ACT_INDEX = Record(
    DialogueActIndex,
    {
        "known": Field("story_intents", STRING_SET),
        "yes": Field("affirm_intents", STRING_SET),
        "yes_or_no": Field("yes_no_intents", STRING_SET),
        "values": Field("inform_intents", STRING_SET),
        "greetings": Field("greeting_intents", STRING_SET),
        "endings": Field("closing_intents", STRING_SET),
        "asides": Field("digression_intents", STRING_SET),
        "ruled": Field("rule_intents", STRING_SET),
        "in_any_form": Field("form_independent_intents", STRING_SET),
        "asking": Field("interrogative_actions", STRING_SET),
        "forms": Field("forms", STRING_SET),
        "questions": Field("question_prompts", STRING_SET),
        "polar": Field("yes_no_prompts", STRING_SET),
        "repeated": Field("repeated_prompts", STRING_SET),
        "requests": Field("request_pairs", TUPLE_SET),
        "own_actions": Field("story_opening_pairs", TUPLE_SET),
        "replies": Field("reply_pairs", TUPLE_SET),
        "consent_intents": Field("consent_intents", STRING_SET),
        "hedge_intents": Field("hedge_intents", STRING_SET),
        "stop_intents": Field("stop_intents", STRING_SET),
        "repeat_intents": Field("repeat_intents", STRING_SET),
        "responses": Field("responses", STRING_SET),
        "guarded_actions": Field("guarded_actions", STRING_SET),
        "prompted_requests": Field("prompted_request_pairs", TUPLE_SET),
        "rule_endings": Field("rule_endings", TUPLE_SET),
        "result_slots": Field("result_slot_pairs", TUPLE_SET),
    },
)
_TRANSITION = Record(
    StoryTransition,
    {
        "action": "action",
        "history": "history",
        "features": "features",
        "form": "active_form",
        "past": "feature_checksum",
        "request": "request",
        "topic_start": "topic_start",
        "fresh": "topic_feature_names",
        "just_set": "new_feature_names",
        "prompt": "prompt",
        "reply": "reply_intent",
        "pending": "pending_prompt",
        "resumes": "is_resumption",
        "condition": "condition",
        "needs_topic": "is_topic_specific",
        "supplies": "supplied_feature_names",
        "preconditions": "preconditions",
    },
)
# A tuple is stored as a type tag followed by its items. For a record, those are in key order.
_TUPLE_TAG = "tuple"
_RECORD_BY_TAG = {
    "Mention": Record(
        HistoryEntry, {"label": "label", "by_user": "is_user", "aside": "is_digression"}
    ),
    "Condition": Record(
        Condition, {"required": "required", "excluded": "excluded", "unopposed": "required_if_set"}
    ),
}
_TAG_BY_CLASS = {record.record_class: tag for tag, record in _RECORD_BY_TAG.items()}
_INVARIANT = Record(
    Invariant,
    {
        "action": "action",
        "task": "task",
        "required": Field("required", STRING_SET),
        "forbidden": Field("forbidden", STRING_SET),
    },
)
_OPEN_CHOICES = make_list(
    Record(
        OpenChoice,
        {
            "triggers": Field("triggers", STRING_SET),
            "actions": Field("actions", STRING_SET),
            "invariants": Field("invariants", make_list(_INVARIANT)),
        },
    )
)
_KEYS = (
    "steps",
    "earlier",
    "mentions",
    "roles",
    "values",
    "bool_slots",
    "float_slots",
    "open_choices",
    "negation_words",
)


def encode_action_mask(mask: ActionMask) -> dict[str, Any]:
    """Return the stored form of `mask`."""
    values = _ValueTable()
    # Each trie node is a parent node and one more entry. Node 0 is the empty history.
    node_ids: dict[tuple[int, HistoryEntry], int] = {}

    def add_history(history: History) -> int:
        node_id = 0
        for entry in history:
            node_id = node_ids.setdefault((node_id, entry), len(node_ids) + 1)
        return node_id

    columns = {}
    for key, field in _TRANSITION.fields.items():
        add_value = add_history if key == "history" else values.add
        column = map(attrgetter(field.attribute), mask.transitions)
        columns[key] = list(map(add_value, column))
    return {
        "steps": columns,
        "earlier": [parent_id for parent_id, _ in node_ids],
        "mentions": [values.add(entry) for _, entry in node_ids],
        "roles": {
            key: values.add(tuple(names))
            for key, names in DIALOGUE_ACT_INDEX.encode(mask.dialogue_act_index).items()
        },
        "values": values.rows,
        "bool_slots": sorted(mask.bool_slots),
        "float_slots": sorted(mask.float_slots),
        "open_choices": _OPEN_CHOICES.encode(mask.open_choices),
        "negation_words": sorted(mask.negation_words),
    }


def decode_action_mask(stored: dict[str, Any]) -> ActionMask:
    """Return the mask in `stored`. Raises SchemaError for a missing or unknown key."""
    validate_keys(stored, _KEYS, "ActionMask")
    # A mask without transitions has no histories, and may be stored without columns.
    if stored["steps"] or stored["earlier"]:
        validate_keys(stored["steps"], _TRANSITION.fields, "StoryTransition")
    values = _decode_values(stored["values"])
    histories: list[History] = [()]
    for parent_id, entry_id in zip(stored["earlier"], stored["mentions"], strict=True):
        histories.append((*histories[parent_id], values[entry_id]))
    columns = {}
    for key, field in _TRANSITION.fields.items():
        table = histories if key == "history" else values
        columns[field.attribute] = map(table.__getitem__, stored["steps"].get(key, ()))
    rows = zip(*(columns[attribute] for attribute in StoryTransition._fields), strict=True)
    return ActionMask(
        dialogue_act_index=DIALOGUE_ACT_INDEX.decode(
            {key: values[value_id] for key, value_id in stored["roles"].items()}
        ),
        transitions=list(map(StoryTransition._make, rows)),
        bool_slots=frozenset(stored["bool_slots"]),
        float_slots=frozenset(stored["float_slots"]),
        open_choices=_OPEN_CHOICES.decode(stored["open_choices"]),
        negation_words=frozenset(stored["negation_words"]),
    )


class _ValueTable:
    """Distinct values. A row is a scalar, or a type tag and the row indices of a tuple's items."""

    def __init__(self) -> None:
        self.rows: list[Any] = []
        self._row_indices: dict[tuple[type, Any], int] = {}

    def add(self, value: Any) -> int:
        """Return the index of the row for `value`, which is added if it is new."""
        key = type(value), value
        if (index := self._row_indices.get(key)) is None:
            self.rows.append(self._encode_row(value))
            index = self._row_indices[key] = len(self.rows) - 1
        return index

    def _encode_row(self, value: Any) -> Any:
        if tag := _TAG_BY_CLASS.get(type(value)):
            return [tag, *map(self.add, _RECORD_BY_TAG[tag].encode(value).values())]
        if isinstance(value, tuple):
            return [_TUPLE_TAG, *map(self.add, value)]
        return value


def _decode_values(rows: list[Any]) -> list[Any]:
    """Return the value of each row of a `_ValueTable`."""
    values: list[Any] = []
    for row in rows:
        if not isinstance(row, list):
            values.append(row)
            continue
        tag, items = row[0], [values[index] for index in row[1:]]
        if tag == _TUPLE_TAG:
            values.append(tuple(items))
        elif record := _RECORD_BY_TAG.get(tag):
            values.append(record.decode(dict(zip(record.fields, items, strict=True))))
        else:
            raise SchemaError(f"ActionMask has a value of the unknown type {tag!r}")
    return values

"""Parse the two notations for assertions: steps, and the `assertions` of a user step."""

import re

from rasa_mtrl.tools.conversation_tests.assertions import (
    ANY_VALUE,
    ActionAssertion,
    Assertion,
    MessageAssertion,
    SlotAssertion,
)
from rasa_mtrl.tools.conversation_tests.yaml_nodes import YamlNode

ASSERTION_STEP_KEYS = ("bot", "utter", "slot_was_set", "slot_was_not_set")
# The positive and the negated key of each type.
_SLOT_KEYS = ("slot_was_set", "slot_was_not_set")
_ACTION_KEYS = ("action_executed", "action_not_executed")
_MESSAGE_KEYS = ("bot_uttered", "bot_did_not_utter")
_MESSAGE_CRITERIA = ("utter_name", "text_matches", "buttons")
_REQUIREMENT_BY_UNSUPPORTED_KEY = {
    "flow_started": "flows",
    "flow_completed": "flows",
    "flow_cancelled": "flows",
    "pattern_clarification_contains": "flows",
    "generative_response_is_relevant": "LLM judge",
    "generative_response_is_grounded": "LLM judge",
}


def parse_assertion_step(key: str, node: YamlNode) -> list[Assertion]:
    """Return the assertions of a step whose `key` is one of `ASSERTION_STEP_KEYS`."""
    if key == "bot":
        return [MessageAssertion(node.location, False, text=node.read_text())]
    if key == "utter":
        return [MessageAssertion(node.location, False, response_name=node.read_text())]
    is_negated = key == _SLOT_KEYS[1]
    assertions: list[Assertion] = []
    for item in _read_one_or_more(node):
        if item.is_scalar:
            assertions.append(SlotAssertion(item.location, is_negated, item.read_text()))
            continue
        for name, value in item.read_mapping().items():
            assertions.append(SlotAssertion(value.location, is_negated, name, value.read_value()))
    if not assertions:
        raise node.create_error(f"`{key}` names no slot. Add a slot name, or remove the step.")
    return assertions


def parse_assertion_list(node: YamlNode) -> list[Assertion]:
    """Return the assertions in the value of `assertions`."""
    assertions: list[Assertion] = []
    for item in node.read_items(allow_empty=False):
        for key, value in item.read_mapping().items():
            if requirement := _REQUIREMENT_BY_UNSUPPORTED_KEY.get(key):
                raise value.create_error(
                    f"`{key}` is not supported, because it needs Rasa Pro's {requirement}. "
                    "Replace it with `action_executed` or `bot_uttered`."
                )
        fields = item.read_fields((*_SLOT_KEYS, *_ACTION_KEYS, *_MESSAGE_KEYS))
        if not fields:
            raise item.create_error("the assertion is empty. Complete it, or remove it.")
        for key, value in fields.items():
            assertions += _parse_assertion(key, value)
    return assertions


def _parse_assertion(key: str, node: YamlNode) -> list[Assertion]:
    if key in _ACTION_KEYS:
        return [
            ActionAssertion(item.location, key == _ACTION_KEYS[1], item.read_text())
            for item in _read_one_or_more(node)
        ]
    if key in _SLOT_KEYS:
        return [_parse_slot(item, key == _SLOT_KEYS[1]) for item in _read_one_or_more(node)]
    return [_parse_message(node, key == _MESSAGE_KEYS[1])]


def _parse_slot(node: YamlNode, is_negated: bool) -> SlotAssertion:
    fields = node.read_fields(("name", "value"), ["name"])
    value = fields["value"].read_value() if "value" in fields else ANY_VALUE
    return SlotAssertion(node.location, is_negated, fields["name"].read_text(), value)


def _parse_message(node: YamlNode, is_negated: bool) -> MessageAssertion:
    fields = node.read_fields(_MESSAGE_CRITERIA)
    if not fields:
        raise node.create_error(
            f"{node.label} is empty. Indent one of these under it: {', '.join(_MESSAGE_CRITERIA)}."
        )
    name, pattern, buttons = map(fields.get, _MESSAGE_CRITERIA)
    return MessageAssertion(
        node.location,
        is_negated,
        response_name=name.read_text() if name else None,
        pattern=_parse_pattern(pattern) if pattern else None,
        buttons=list(map(_parse_button, buttons.read_items(allow_empty=False)))
        if buttons
        else None,
    )


def _parse_pattern(node: YamlNode) -> re.Pattern[str]:
    try:
        return re.compile(node.read_text())
    except re.error as error:
        raise node.create_error(
            f"{node.label} is not a regular expression: {error}. "
            "Write a backslash before a literal special character."
        ) from error


def _parse_button(node: YamlNode) -> dict[str, str]:
    return {key: value.read_text() for key, value in node.read_fields(("title", "payload")).items()}


def _read_one_or_more(node: YamlNode) -> list[YamlNode]:
    return node.read_items(allow_empty=False) if node.is_list else [node]

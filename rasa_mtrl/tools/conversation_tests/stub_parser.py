"""Parse the `stub_custom_actions` of a test file."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from jsonschema import Draft7Validator
from rasa.shared.core.events import deserialise_events
from rasa.shared.utils.schemas.events import EVENT_SCHEMA

from rasa_mtrl.tools.conversation_tests.assertions import DomainReference
from rasa_mtrl.tools.conversation_tests.yaml_nodes import YamlNode, suggest_name
from rasa_mtrl.tools.project.action_endpoint import ActionStub

# It separates a test case from an action, and a file from a test case.
SCOPE_SEPARATOR = "::"

_EVENT_VALIDATOR = Draft7Validator(EVENT_SCHEMA)


class StubDefinition(NamedTuple):
    """A stub. `case_name` is empty if it applies to all test cases of its file."""

    case_name: str
    action: str
    stub: ActionStub
    references: list[DomainReference]


def parse_stubs(node: YamlNode, case_names: Collection[str]) -> list[StubDefinition]:
    """Return the stubs in `node`. Those for one test case come last, so they take precedence."""
    definitions = []
    for key, stub_node in node.read_mapping().items():
        case_name, _, action = key.rpartition(SCOPE_SEPARATOR)
        if case_name and case_name not in case_names:
            raise stub_node.create_error(
                f"this file has no test case `{case_name}`.{suggest_name(case_name, case_names)} "
                f"Correct the name before `{SCOPE_SEPARATOR}`."
            )
        references = [DomainReference("custom action", action, stub_node.location)]
        fields = stub_node.read_fields(("events", "responses", "fails"))
        events = [_parse_event(item, references) for item in _read_items(fields, "events")]
        responses = [_parse_response(item, references) for item in _read_items(fields, "responses")]
        fails = "fails" in fields and fields["fails"].read_boolean()
        if fails and (events or responses):
            raise fields["fails"].create_error(
                "an action that fails returns nothing. Remove `fails`, or the events and responses."
            )
        stub = ActionStub(events, responses, fails)
        definitions.append(StubDefinition(case_name, action, stub, references))
    return sorted(definitions, key=lambda definition: bool(definition.case_name))


def _read_items(fields: Mapping[str, YamlNode], key: str) -> list[YamlNode]:
    return fields[key].read_items() if key in fields else []


def _parse_event(node: YamlNode, references: list[DomainReference]) -> dict[str, Any]:
    """Return the event in `node`, and append the name that it uses to `references`."""
    event = node.read_value()
    if not _is_valid_event(event):
        raise node.create_error(
            "this is not an event that an action server can return. Write its type and its "
            "fields, as in {event: slot, name: balance, value: 10}."
        )
    if event["event"] == "slot":
        references.append(DomainReference("slot", str(event["name"]), node.location))
    elif event["event"] == "followup":
        references.append(DomainReference("action", str(event.get("name")), node.location))
    return event


def _is_valid_event(event: Any) -> bool:
    try:
        return _EVENT_VALIDATOR.is_valid(event) and bool(deserialise_events([event]))
    except (ValueError, KeyError, TypeError, AttributeError):
        return False


def _parse_response(node: YamlNode, references: list[DomainReference]) -> dict[str, Any]:
    """Return the response in `node`, and append the name that it uses to `references`."""
    fields = node.read_mapping()
    response = {key: value.read_value() for key, value in fields.items()}
    if response.get("text") not in (None, ""):
        response["text"] = fields["text"].read_text()
    if response.get("response"):
        references.append(
            DomainReference("response", fields["response"].read_text(), node.location)
        )
    return response

"""Parse the test cases of one file, with its fixtures and metadata."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.conversation_tests.assertion_parser import (
    ASSERTION_STEP_KEYS,
    parse_assertion_list,
    parse_assertion_step,
)
from rasa_mtrl.tools.conversation_tests.assertions import DomainReference
from rasa_mtrl.tools.conversation_tests.cases import ConversationCase, ExpectedTurn
from rasa_mtrl.tools.conversation_tests.stub_parser import parse_stubs
from rasa_mtrl.tools.conversation_tests.yaml_nodes import YamlNode, load_yaml_file, suggest_name

CASES_KEY = "test_cases"
SHARED_FIXTURES_NAME = "conftest.yml"

_FILE_KEYS = (CASES_KEY, "fixtures", "metadata", "stub_custom_actions", "version")
_CASE_KEYS = ("test_case", "steps", "fixtures", "metadata")
_USER_STEP_KEYS = ("user", "assertions", "assertion_order_enabled", "metadata")


def parse_test_file(path: Path) -> list[ConversationCase]:
    """Return the test cases in `path`. The `InputError` has a line for each invalid test case."""
    return _FileParser(path).parse_cases()


def find_shared_fixture_files(path: Path) -> list[Path]:
    """Return the conftest.yml files that apply to the test file `path`, outermost first.

    They are in the file's directory and in its parents, up to the working directory.
    """
    directories = [path.parent]
    if path.resolve().is_relative_to(Path.cwd()):
        directories = list(reversed(path.resolve().relative_to(Path.cwd()).parents))
    return list(filter(Path.is_file, (parent / SHARED_FIXTURES_NAME for parent in directories)))


class _FileParser:
    def __init__(self, path: Path) -> None:
        sections = load_yaml_file(path).read_fields(_FILE_KEYS, [CASES_KEY])
        self._fixtures: dict[str, YamlNode] = {}
        for shared_path in find_shared_fixture_files(path):
            shared_sections = load_yaml_file(shared_path).read_fields(("fixtures", "version"))
            self._fixtures |= _read_named_nodes(shared_sections.get("fixtures"))
        self._fixtures |= _read_named_nodes(sections.get("fixtures"))
        self._metadata = _read_named_nodes(sections.get("metadata"))
        self._case_fields: dict[str, dict[str, YamlNode]] = {}
        for node in sections[CASES_KEY].read_items(allow_empty=False):
            fields = node.read_fields(_CASE_KEYS, ["test_case", "steps"])
            name = fields["test_case"].read_text()
            if self._case_fields.setdefault(name, fields) is not fields:
                raise node.create_error(f"an earlier test case is also named `{name}`. Rename one.")
        stubs_node = sections.get("stub_custom_actions")
        self._stubs = parse_stubs(stubs_node, self._case_fields) if stubs_node else []

    def parse_cases(self) -> list[ConversationCase]:
        cases, errors = [], []
        for name, fields in self._case_fields.items():
            try:
                cases.append(self._parse_case(name, fields))
            except InputError as error:
                errors.append(str(error))
        if errors:
            raise InputError("\n".join(dict.fromkeys(errors)))
        return cases

    def _parse_case(self, name: str, fields: Mapping[str, YamlNode]) -> ConversationCase:
        location = fields["test_case"].location
        metadata = self._resolve_metadata(fields)
        turns = [ExpectedTurn(location, None, metadata)]
        for step in fields["steps"].read_items(allow_empty=False):
            if "user" in step.read_mapping():
                turns.append(self._parse_user_step(step, metadata))
                continue
            step_fields = step.read_fields(("user", *ASSERTION_STEP_KEYS))
            if not step_fields:
                raise step.create_error("the step is empty. Complete it, or remove it.")
            for key, node in step_fields.items():
                turns[-1].assertions += parse_assertion_step(key, node)

        slot_nodes = dict(self._iter_fixture_slots(fields))
        stubs = [stub for stub in self._stubs if stub.case_name in ("", name)]
        references = [
            *(DomainReference("slot", slot, node.location) for slot, node in slot_nodes.items()),
            *(reference for stub in stubs for reference in stub.references),
        ]
        for turn in turns:
            for assertion in turn.assertions:
                references += assertion.get_references()
        return ConversationCase(
            name,
            location,
            turns,
            {slot: node.read_value() for slot, node in slot_nodes.items()},
            {definition.action: definition.stub for definition in stubs},
            references,
        )

    def _parse_user_step(self, step: YamlNode, case_metadata: dict[str, Any]) -> ExpectedTurn:
        for key, node in step.read_mapping().items():
            if key in ASSERTION_STEP_KEYS:
                raise node.create_error(f"`{key}` is a step of its own. Start its line with `- `.")
        fields = step.read_fields(_USER_STEP_KEYS)
        assertions = parse_assertion_list(fields["assertions"]) if "assertions" in fields else []
        order_node = fields.get("assertion_order_enabled")
        return ExpectedTurn(
            step.location,
            fields["user"].read_text(),
            case_metadata | self._resolve_metadata(fields),
            assertions,
            list(assertions) if order_node and order_node.read_boolean() else [],
        )

    def _resolve_metadata(self, fields: Mapping[str, YamlNode]) -> dict[str, Any]:
        if "metadata" not in fields:
            return {}
        definition = _find_definition(fields["metadata"], self._metadata, "metadata")
        return {key: node.read_value() for key, node in _read_named_nodes(definition).items()}

    def _iter_fixture_slots(self, fields: Mapping[str, YamlNode]) -> Iterator[tuple[str, YamlNode]]:
        for name_node in fields["fixtures"].read_items() if "fixtures" in fields else ():
            definition = _find_definition(name_node, self._fixtures, "fixtures")
            yield from _read_named_nodes(definition).items()


def _read_named_nodes(node: YamlNode | None) -> dict[str, YamlNode]:
    """Return the entries of a mapping, or of a list of mappings with distinct keys."""
    if node is None:
        return {}
    nodes_by_name: dict[str, YamlNode] = {}
    for item in node.read_items() if node.is_list else [node]:
        for name, value in item.read_mapping().items():
            if nodes_by_name.setdefault(name, value) is not value:
                raise value.create_error(f"`{name}` is defined twice in {node.label}. Remove one.")
    return nodes_by_name


def _find_definition(
    name_node: YamlNode, definitions: Mapping[str, YamlNode], section: str
) -> YamlNode:
    if not name_node.is_scalar:
        raise name_node.create_error(
            f"{name_node.label} must be a name. Define the values under the top-level `{section}`."
        )
    name = name_node.read_text()
    if name not in definitions:
        raise name_node.create_error(
            f"`{name}` is not defined.{suggest_name(name, definitions)} "
            f"Add it to the top-level `{section}`."
        )
    return definitions[name]

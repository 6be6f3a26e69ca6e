"""Typed access to a YAML file, with errors that name the file and the line."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.project.directory import SourceLocation

_NULL_TAG = "tag:yaml.org,2002:null"
_MERGE_TAG = "tag:yaml.org,2002:merge"
# Scalars with any other tag, such as dates, stay strings, because a slot holds only JSON values.
_JSON_SCALAR_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}
_MAX_VALUE_DEPTH = 50


def create_error(location: SourceLocation, message: str) -> InputError:
    """Return an `InputError` whose message starts with `location`."""
    return InputError(f"{location}: {message}")


def suggest_name(name: str, known_names: Collection[str]) -> str:
    """Return a sentence that proposes the most similar of `known_names`, or an empty string."""
    matches = get_close_matches(name, known_names, n=1)
    return f" Did you mean `{matches[0]}`?" if matches else ""


def format_value(value: Any) -> str:
    """Return `value` as one line of JSON, which shows its type and escapes control characters."""
    return json.dumps(value, ensure_ascii=False, default=str)


@dataclass(frozen=True)
class YamlNode:
    """A node of a YAML file. `label` names it in error messages."""

    node: Node
    label: str
    # For the value of a mapping, this is the location of its key.
    location: SourceLocation

    @property
    def is_null(self) -> bool:
        """Whether the value is empty or `null`."""
        return self.node.tag == _NULL_TAG

    @property
    def is_scalar(self) -> bool:
        """Whether the value is neither a list nor a mapping."""
        return isinstance(self.node, ScalarNode)

    @property
    def is_list(self) -> bool:
        """Whether the value is a list."""
        return isinstance(self.node, SequenceNode)

    def create_error(self, message: str) -> InputError:
        """Return an `InputError` at the location of this node."""
        return create_error(self.location, message)

    def read_text(self) -> str:
        """Return a non-empty scalar as it is written, so that `007` and `true` are texts."""
        if not self.is_scalar:
            raise self.create_error(f"{self.label} must be a text. Enclose it in quotes.")
        if not self.node.value.strip():
            raise self.create_error(f"{self.label} is empty. Write a text, or remove it.")
        return _join_surrogates(self.node.value)

    def read_boolean(self) -> bool:
        """Return the value, which must be `true` or `false`."""
        value = self.read_value()
        if not isinstance(value, bool):
            raise self.create_error(f"{self.label} is {format_value(value)}. Write true or false.")
        return value

    def read_value(self, depth: int = 0) -> Any:
        """Return the JSON value of this node."""
        if depth > _MAX_VALUE_DEPTH:
            raise self.create_error(
                f"the value has more than {_MAX_VALUE_DEPTH} levels. Remove any recursive alias."
            )
        if self.is_list:
            return [item.read_value(depth + 1) for item in self.read_items()]
        if not self.is_scalar:
            return {key: node.read_value(depth + 1) for key, node in self.read_mapping().items()}
        if self.node.tag not in _JSON_SCALAR_TAGS:
            return _join_surrogates(self.node.value)
        try:
            return _create_parser().constructor.construct_object(self.node)
        except (ValueError, KeyError) as error:
            raise self.create_error(f"{self.label} is invalid. Enclose it in quotes.") from error

    def read_items(self, *, allow_empty: bool = True) -> list["YamlNode"]:
        """Return the items of a list. An empty value is an empty list."""
        if not (self.is_list or self.is_null):
            raise self.create_error(f"{self.label} must be a list. Start each item with `- `.")
        nodes = self.node.value if self.is_list else []
        if not (nodes or allow_empty):
            raise self.create_error(f"{self.label} is empty. Add an item, or remove it.")
        return [self._create_child(node, f"an item of {self.label}", node) for node in nodes]

    def read_mapping(self) -> dict[str, "YamlNode"]:
        """Return the values of a mapping by key. An empty value is an empty mapping."""
        if self.is_null:
            return {}
        if not isinstance(self.node, MappingNode):
            raise self.create_error(f"{self.label} must be a mapping. Write it as `key: value`.")
        merged_values: dict[str, YamlNode] = {}
        values: dict[str, YamlNode] = {}
        for key_node, value_node in self.node.value:
            key = self._create_child(key_node, "a key", key_node).read_text()
            child = self._create_child(value_node, f"`{key}`", key_node)
            if key_node.tag == _MERGE_TAG:
                for source in child.read_items() if child.is_list else [child]:
                    merged_values = source.read_mapping() | merged_values
            elif values.setdefault(key, child) is not child:
                raise child.create_error(
                    f"`{key}` repeats the key of line {values[key].location.line}. "
                    "Remove one, or start a new item with `- `."
                )
        return merged_values | values

    def read_fields(
        self, allowed_keys: Collection[str], required_keys: Collection[str] = ()
    ) -> dict[str, "YamlNode"]:
        """Return a mapping that has all of `required_keys`, and none outside `allowed_keys`."""
        fields = self.read_mapping()
        for key, node in fields.items():
            if key not in allowed_keys:
                raise node.create_error(
                    f"`{key}` is not supported in {self.label}.{suggest_name(key, allowed_keys)} "
                    f"Use one of: {', '.join(allowed_keys)}."
                )
        for key in required_keys:
            if key not in fields:
                raise self.create_error(f"{self.label} has no `{key}`. Add it.")
        return fields

    def _create_child(self, node: Node, label: str, location_node: Node) -> "YamlNode":
        return YamlNode(node, label, self.location._replace(line=location_node.start_mark.line + 1))


def load_yaml_file(path: Path) -> YamlNode:
    """Return the root node of the YAML file at `path`."""
    location = SourceLocation(path.as_posix(), 1)
    content = path.read_bytes()
    try:
        node = _create_parser().compose(content)
    except YAMLError as error:
        if isinstance(error, MarkedYAMLError):
            raise create_error(
                location._replace(line=error.problem_mark.line + 1),
                f"invalid YAML: {error.problem}. Check the indentation, and enclose a text in "
                "quotes if it contains `: ` or starts with punctuation.",
            ) from error
        line = content[: getattr(error, "position", 0)].count(b"\n") + 1
        raise create_error(
            location._replace(line=line),
            "invalid character. Save the file as UTF-8, without control characters.",
        ) from error
    return YamlNode(node or ScalarNode(_NULL_TAG, ""), "the file", location)


def _create_parser() -> YAML:
    return YAML(typ="safe", pure=True)


def _join_surrogates(text: str) -> str:
    """Return `text` with each escaped surrogate pair as one character, as Rasa reads it."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""Formats config values as YAML, in the spelling that they have in the original file."""

import copy
import io
from typing import Any

from ruamel.yaml.nodes import MappingNode, Node, SequenceNode
from ruamel.yaml.representer import SafeRepresenter

from rasa_mtrl.tools.migrate.config_file import create_yaml_parser

# Wide enough that the YAML emitter does not wrap values.
_MAX_LINE_WIDTH = 4096


class YamlFormatter:
    """Reuses the nodes of a document, so that `1.10` stays `1.10` and quotes stay quotes.

    The spelling can matter: Rasa expands `${NAME}` only if it is not quoted.
    """

    def __init__(self, root: Node | None, content: Any) -> None:
        """`root` is the node tree of the document, and `content` is its parsed value."""
        # By the key of a mapping entry, or None for a list item, and the `repr` of the value.
        self._source_nodes: dict[tuple[Any, str], Node] = {}
        self._index_children(root, content)

    def format_lines(self, value: Any, indent: int) -> list[str]:
        """Return `value` as indented YAML lines without anchors. An empty `value` has no lines."""
        if not value:
            return []
        yaml = create_yaml_parser()
        yaml.width = _MAX_LINE_WIDTH  # type: ignore[assignment]
        stream = io.StringIO()
        yaml.serialize(self._create_node(value), stream)
        return [" " * indent + line for line in stream.getvalue().splitlines()]

    def _index_children(self, node: Node | None, value: Any) -> None:
        children: list[tuple[Any, Node, Any]] = []
        if isinstance(node, SequenceNode) and isinstance(value, list):
            children = [(None, item_node, item) for item_node, item in zip(node.value, value)]
        elif isinstance(node, MappingNode) and isinstance(value, dict):
            children = [
                (key_node.value, value_node, value[key_node.value])
                for key_node, value_node in node.value
                if isinstance(key_node.value, str) and key_node.value in value
            ]
        for key, child_node, child in children:
            self._source_nodes.setdefault((key, repr(child)), child_node)
            self._index_children(child_node, child)

    def _find_or_create_node(self, key: Any, value: Any) -> Node:
        source_node = self._source_nodes.get((key, repr(value)))
        return _expand_aliases(source_node) if source_node else self._create_node(value)

    def _create_node(self, value: Any) -> Node:
        if isinstance(value, dict):
            entries = [
                (self._create_node(key), self._find_or_create_node(key, item))
                for key, item in value.items()
            ]
            return MappingNode("tag:yaml.org,2002:map", entries, flow_style=False)
        if isinstance(value, list):
            items = [self._find_or_create_node(None, item) for item in value]
            return SequenceNode("tag:yaml.org,2002:seq", items, flow_style=False)
        return SafeRepresenter().represent_data(value)


def _expand_aliases(node: Node) -> Node:
    """Return a copy of `node` that has no anchor or comment and shares no node."""
    expanded = copy.copy(node)
    expanded.anchor = expanded.comment = None
    if isinstance(node, SequenceNode):
        expanded.value = list(map(_expand_aliases, node.value))
    elif isinstance(node, MappingNode):
        expanded.value = [tuple(map(_expand_aliases, entry)) for entry in node.value]
    return expanded

"""A fast parser for the subset of YAML on which both of Rasa's parsers agree.

Rasa validates the output of ruamel's Python parser, and then uses the output of its C parser.
Once Rasa has added its `${VARIABLE}` pattern, both extend their list of resolver patterns at each
scalar that starts like a number, a boolean or null, which makes parsing quadratic. This module
consumes the C parser's events and resolves each distinct scalar once.
"""

import pickle
import re
from collections.abc import Callable
from copy import copy
from datetime import date
from functools import lru_cache
from typing import Any

from rasa.shared.utils.io import YAML_VERSION
from ruamel.yaml import YAML, YAMLError, events
from ruamel.yaml.main import CParser
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

_SUPPORTED_TAGS = {
    f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float", "timestamp")
}
# The two parsers disagree on line breaks other than LF, on a byte order mark inside the text, and
# on a comment that follows a block scalar header without a space.
_AMBIGUOUS_SYNTAX = re.compile("[\r\x85\u2028\u2029\ufeff]|[|>][-+0-9]*#")


class UnsupportedYamlError(Exception):
    """The text is invalid or outside the supported subset, so Rasa's reader must parse it."""


def parse_yaml(text: str) -> dict[Any, Any]:
    """Return a new copy of the mapping in `text`, or raise `UnsupportedYamlError`."""
    return pickle.loads(_parse_to_pickle(text))


@lru_cache(maxsize=256)
def _parse_to_pickle(text: str) -> bytes:
    """Return the parsed data pickled, so that no caller can mutate the cached value."""
    try:
        if text.isascii():
            # Rasa expands \u escapes anywhere in an ASCII file, not only in double quotes.
            text = text.encode().decode("raw_unicode_escape")
        return pickle.dumps(_DocumentParser(text.removeprefix("\ufeff")).parse())
    except (YAMLError, ValueError, RecursionError) as error:
        raise UnsupportedYamlError from error


def _require(condition: object) -> None:
    if not condition:
        raise UnsupportedYamlError


class _DocumentParser:
    """Builds the data of one YAML document from the C parser's events."""

    def __init__(self, text: str) -> None:
        _require(CParser and not _AMBIGUOUS_SYNTAX.search(text))
        # The C parser terminates the last line itself, and may report an empty scalar after it.
        self._lines = f"{text}\n".split("\n")
        self._read_event = CParser(text).get_event
        # The Python parser rejects most tabs outside `|` blocks. Those inside are subtracted.
        self._unsupported_tab_count = text.count("\t")
        self._resolvers = VersionedResolver(YAML_VERSION).versioned_resolver
        self._safe_constructor = YAML(typ="safe").constructor
        self._round_trip_constructor = YAML(typ="rt").constructor
        self._resolved_scalars: dict[str, Any] = {}

    def parse(self) -> dict[Any, Any]:
        """Return the root mapping, or raise `UnsupportedYamlError`."""
        self._read_event()  # StreamStartEvent
        document_start = self._read_event()
        _require(type(document_start) is events.DocumentStartEvent)
        _require(not document_start.version and not document_start.tags)
        root = self._parse_node(self._read_event())
        document_end = self._read_event()
        _require(not document_end.explicit)
        _require(type(self._read_event()) is events.StreamEndEvent)
        _require(isinstance(root, dict) and not self._unsupported_tab_count)
        return root

    def _parse_node(self, event: Any) -> Any:
        _require(event.anchor is None and event.tag is None)
        if type(event) is events.ScalarEvent:
            return self._parse_scalar(event)
        if type(event) is events.MappingStartEvent:
            # The start event of an implicit flow mapping, as in `[a: b]`, has zero width.
            _require(not event.flow_style or event.start_mark.index < event.end_mark.index)
            return self._parse_mapping()
        return self._parse_sequence(self._parse_node if event.flow_style else self._parse_entry)

    def _parse_entry(self, event: Any) -> Any:
        """Parse the value after a key or a dash."""
        is_scalar = type(event) is events.ScalarEvent
        if is_scalar or getattr(event, "flow_style", False):
            # Comments can crash the Python parser if the value starts on a later line, or if a
            # dash has no value.
            line_prefix = self._lines[event.start_mark.line][: event.start_mark.column].strip()
            is_empty = is_scalar and not (event.value or event.style)
            _require(line_prefix.endswith(":") if is_empty else line_prefix)
        return self._parse_node(event)

    def _parse_sequence(self, parse_item: Callable[[Any], Any]) -> list[Any]:
        items = []
        while type(event := self._read_event()) is not events.SequenceEndEvent:
            items.append(parse_item(event))
        return items

    def _parse_mapping(self) -> dict[Any, Any]:
        mapping = {}
        while type(event := self._read_event()) is not events.MappingEndEvent:
            key = self._parse_node(event)
            _require(isinstance(key, str | int) and key not in mapping)
            mapping[key] = self._parse_entry(self._read_event())
        return mapping

    def _parse_scalar(self, event: Any) -> Any:
        text = event.value
        if event.style == "|":
            self._unsupported_tab_count -= text.count("\t")
        if event.style:
            return text
        if text not in self._resolved_scalars:
            self._resolved_scalars[text] = self._resolve_scalar(text)
        value = self._resolved_scalars[text]
        # A shared date object would be dumped as an anchor and an alias.
        return copy(value) if isinstance(value, date) else value

    def _resolve_scalar(self, text: str) -> Any:
        """Return the value of an unquoted scalar, on which both constructors must agree."""
        for tag, pattern in self._resolvers.get(text[:1], []) + self._resolvers.get(None, []):
            if pattern.match(text):
                _require(tag in _SUPPORTED_TAGS)
                value = self._safe_constructor.construct_object(ScalarNode(tag, text))
                validated = self._round_trip_constructor.construct_object(ScalarNode(tag, text))
                _require(value == validated)
                return value
        return text

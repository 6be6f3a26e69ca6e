"""Edits the text of a config file to match new content, preserving comments and unchanged lines."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

from ruamel.yaml import YAMLError
from ruamel.yaml.tokens import ScalarToken

from rasa_mtrl.text.normalization import split_identifier
from rasa_mtrl.tools.migrate.config_file import Config, create_yaml_parser
from rasa_mtrl.tools.migrate.yaml_formatting import YamlFormatter

# Under an empty section, Rasa writes the defaults that it used as a comment. The comment is
# obsolete once the section is filled.
_GENERATED_COMMENT_START = "# # No configuration for"
_GENERATED_COMMENT_LINE = re.compile(r"# # |#   - name: |#     \w+: ")
_COMMENT = re.compile(r"(?<!\S)#.*")


class _Edit(NamedTuple):
    """Replaces the lines in `line_range` with `new_lines`. An empty range is an insertion."""

    line_range: range
    new_lines: list[str]
    keep_comments: bool = True


def rewrite_config_text(text: str, config: Config) -> str:
    """Return `text`, edited as little as possible so that it parses to `config`.

    `config` may change and add top-level keys, but must have every key of `text`.
    """
    document = _Document(re.sub("\r\n?", "\n", text))
    # Removing an anchor breaks its aliases. If the minimal edit fails for that reason, every value
    # with an alias is rewritten, and as a last resort the whole document.
    for expand_aliases in (False, True):
        new_text = document.apply_edits(_iter_edits(document, config, expand_aliases))
        if _is_serialization_of(new_text, config):
            break
    else:
        all_lines = range(len(document.lines))
        new_text = document.apply_edits([_Edit(all_lines, document.format_lines(config, indent=0))])
    return new_text.replace("\n", "\r\n") if "\r\n" in text else new_text


class _Document:
    """The lines of a YAML mapping, with the locations of its keys, list items and comments."""

    def __init__(self, text: str) -> None:
        self.lines = text.removesuffix("\n").split("\n") if text else []
        self.content = create_yaml_parser().load(text) or {}
        root = create_yaml_parser().compose(text)
        self.format_lines = YamlFormatter(root, self.content).format_lines
        key_nodes = [key_node for key_node, _ in root.value] if root else []
        self.keys = [key_node.value for key_node in key_nodes]
        self.key_indent = key_nodes[0].start_mark.column if key_nodes else 0
        self._key_line_indices = [
            text.count("\n", 0, key_node.start_mark.index) for key_node in key_nodes
        ]
        self._masked_lines = _mask_scalars(text).split("\n")

    def get_key_range(self, key: str) -> range:
        """Return the lines of the top-level `key` and its value."""
        return self._split_blocks(self._key_line_indices, len(self.lines))[self.keys.index(key)]

    def get_item_ranges(self, key_range: range) -> list[range]:
        """Return the lines of each item of the block-style list under the key in `key_range`."""
        dash_indices = [
            index for index in key_range[1:] if self._get_code(index).split()[:1] == ["-"]
        ]
        if not dash_indices:
            return []
        # Dashes with another indent belong to nested lists.
        item_indent = self.get_indent(dash_indices[0])
        starts = [index for index in dash_indices if self.get_indent(index) == item_indent]
        return self._split_blocks(starts, key_range.stop)

    def has_alias(self, line_range: range) -> bool:
        """Return whether one of the lines refers to an anchor."""
        return any("*" in self._get_code(index) for index in line_range)

    def get_indent(self, line_index: int) -> int:
        """Return the number of leading whitespace characters of a line."""
        line = self.lines[line_index]
        return len(line) - len(line.lstrip())

    def apply_edits(self, edits: Iterable[_Edit]) -> str:
        """Return the text with the non-overlapping `edits` applied. The document is unchanged."""
        lines = list(self.lines)
        sorted_edits = sorted(edits, key=lambda edit: (edit.line_range.start, edit.line_range.stop))
        # Editing from the end keeps the remaining line indices valid.
        for edit in reversed(sorted_edits):
            lines[edit.line_range.start : edit.line_range.stop] = self._merge_comments(edit)
        return "".join(f"{line}\n" for line in lines)

    def _split_blocks(self, starts: list[int], end: int) -> list[range]:
        """Return a range for each of `starts`, without trailing comment lines and blank lines."""
        blocks = []
        for start, stop in pairwise([*starts, end]):
            last_code_index = max(filter(self._get_code, range(start, stop)), default=start)
            blocks.append(range(start, last_code_index + 1))
        return blocks

    def _merge_comments(self, edit: _Edit) -> list[str]:
        """Return the new lines of `edit`, with the comments of the lines that it replaces.

        A comment stays on its line if that line survives, and otherwise moves above the new lines.
        """
        new_lines = list(edit.new_lines)
        if not edit.keep_comments:
            return new_lines
        moved_comments = []
        for index in edit.line_range:
            match = _COMMENT.search(self._masked_lines[index])
            if not match:
                continue
            line = self.lines[index]
            code = line[: match.start()].rstrip()
            if code and code in new_lines:
                new_lines[new_lines.index(code)] = line
            else:
                indentation = " " * self.get_indent(edit.line_range.start)
                moved_comments.append(indentation + line[match.start() :])
        return moved_comments + new_lines

    def _get_code(self, line_index: int) -> str:
        """Return a masked line without its comment and surrounding whitespace."""
        return _COMMENT.sub("", self._masked_lines[line_index]).strip()


def _mask_scalars(text: str) -> str:
    """Return `text` with scalars overwritten by "x", so that a "#" or "-" in them is inert."""
    characters = list(text)
    for token in create_yaml_parser().scan(text):
        if isinstance(token, ScalarToken):
            span = slice(token.start_mark.index, token.end_mark.index)
            characters[span] = re.sub(r"\S", "x", text[span])
    return "".join(characters)


def _is_serialization_of(text: str, config: Config) -> bool:
    try:
        return create_yaml_parser().load(text) == config
    except YAMLError:
        return False


def _iter_edits(document: _Document, config: Config, expand_aliases: bool) -> Iterator[_Edit]:
    """Yield the edits that turn `document` into `config`. New keys are appended at the end."""
    appended_lines: list[str] = []
    for key, value in config.items():
        if key not in document.keys:
            appended_lines += ["", *document.format_lines({key: value}, document.key_indent)]
            continue
        old_value: Any = document.content.get(key)
        is_list = isinstance(old_value, list)
        key_range = document.get_key_range(key)
        if value == old_value and not (expand_aliases and document.has_alias(key_range)):
            continue
        item_ranges = document.get_item_ranges(key_range)
        is_block_list = is_list and bool(item_ranges) and len(item_ranges) == len(old_value)
        if value and is_block_list:
            yield from _iter_item_edits(document, item_ranges, old_value, value, expand_aliases)
        else:
            yield _Edit(key_range, document.format_lines({key: value}, document.key_indent))
            yield from _iter_generated_comment_edits(document.lines, key_range.stop)
    needs_blank_line = bool(document.lines) and bool(document.lines[-1].strip())
    end = len(document.lines)
    yield _Edit(range(end, end), appended_lines if needs_blank_line else appended_lines[1:])


def _iter_item_edits(
    document: _Document,
    item_ranges: list[range],
    old_items: list,
    new_items: list,
    expand_aliases: bool,
) -> Iterator[_Edit]:
    """Yield the edits that turn `old_items`, located at `item_ranges`, into `new_items`."""
    indent = document.get_indent(item_ranges[0].start)
    matcher = SequenceMatcher(
        None, list(map(repr, old_items)), list(map(repr, new_items)), autojunk=False
    )
    for operation, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
        if operation == "equal":
            for item_range, item in zip(item_ranges[old_start:old_stop], new_items[new_start:]):
                if expand_aliases and document.has_alias(item_range):
                    yield _Edit(item_range, document.format_lines([item], indent))
            continue
        remaining = new_items[new_start:new_stop]
        for index in range(old_start, old_stop):
            if index == old_stop - 1:
                item_count = len(remaining)
            elif remaining and _get_name_suffix(remaining[0]) == _get_name_suffix(old_items[index]):
                # For example, a new classifier takes over the lines and comments of an old one.
                item_count = 1
            else:
                item_count = 0
            yield _Edit(item_ranges[index], document.format_lines(remaining[:item_count], indent))
            remaining = remaining[item_count:]
        # Items remain only if the operation is an insertion.
        line_index = item_ranges[old_start - 1].stop if old_start else item_ranges[0].start
        yield _Edit(range(line_index, line_index), document.format_lines(remaining, indent))


def _get_name_suffix(item: Any) -> str | None:
    """Return the last word of a component's name, such as "policy" for `RulePolicy`."""
    name = item.get("name") if isinstance(item, dict) else item
    words = split_identifier(str(name))
    return words[-1] if words else None


def _iter_generated_comment_edits(lines: list[str], start: int) -> Iterator[_Edit]:
    """Yield an edit that deletes Rasa's generated comment, if one begins at index `start`."""
    if start >= len(lines) or not lines[start].startswith(_GENERATED_COMMENT_START):
        return
    stop = start
    while stop < len(lines) and _GENERATED_COMMENT_LINE.match(lines[stop]):
        stop += 1
    yield _Edit(range(start, stop), [], keep_comments=False)

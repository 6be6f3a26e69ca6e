"""The source locations of a bot's training data, domain and config, which Rasa does not keep."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rasa.shared.data import get_data_files, is_likely_yaml_file
from rasa.shared.nlu.training_data.entities_parser import (
    find_entities_in_training_example,
    replace_entities,
)
from rasa.shared.nlu.training_data.formats.rasa_yaml import STRIP_SYMBOLS
from ruamel.yaml import YAMLError
from ruamel.yaml.cyaml import CBaseLoader
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from rasa_mtrl.tools.project.directory import SourceLocation

_DOMAIN_SECTIONS = ("intents", "entities", "slots", "forms", "responses", "actions")

SourceKey = tuple[str, ...]
# A key and the 0-based index of its line.
_Entry = tuple[SourceKey, int]


class SourceIndex:
    """Maps the definitions in YAML files to their source locations.

    A key has one of these forms:

    - The result of `get_example_key` for one NLU example
    - `("examples", intent)` for a block of NLU examples
    - `("story", name)` for a story or a rule
    - `("step", story_name, label)` or `("step", label)`, where `label` is an action or an intent
    - `("responses", name)`, and likewise for the other sections of the domain
    - `("component", name)` for a component in a config
    - `("section", name)` for a top-level key of any file
    """

    def __init__(self, root: Path, paths: Iterable[str | Path]) -> None:
        """Index the YAML files under `paths`. Both `paths` and the results are relative to `root`.

        Files that are not valid YAML are skipped.
        """
        self._locations: defaultdict[SourceKey, list[SourceLocation]] = defaultdict(list)
        for file_name in get_data_files([str(root / path) for path in paths], is_likely_yaml_file):
            try:
                document = CBaseLoader(Path(file_name).read_bytes()).get_single_node()
            except YAMLError:
                continue
            relative_path = Path(os.path.relpath(file_name, root)).as_posix()
            for key, line_index in _iter_document_entries(document):
                self._locations[key].append(SourceLocation(relative_path, line_index + 1))

    def find_all(self, *key: str) -> list[SourceLocation]:
        """Return every location of the key whose parts are the arguments."""
        return self._locations.get(key, [])

    def find_first(self, *keys: SourceKey) -> SourceLocation | None:
        """Return the first location of the first of `keys` that occurs, or None."""
        return next((location for key in keys for location in self.find_all(*key)), None)


def get_example_key(intent: str, text: str, entities: Iterable[Mapping]) -> SourceKey:
    """Return the `SourceIndex` key of an NLU example. `text` has no entity annotations."""
    entity_keys = (f"{entity['entity']} at {entity['start']}" for entity in entities)
    return "example", intent, text, *entity_keys


def _iter_document_entries(document: Node | None) -> Iterator[_Entry]:
    for key_node, _ in _get_pairs(document):
        yield ("section", _get_text(key_node)), key_node.start_mark.line
    sections = _get_fields(document)
    for block in _get_items(sections.get("nlu")):
        yield from _iter_example_entries(block)
    for name_field, section in (("story", "stories"), ("rule", "rules")):
        for story in _get_items(sections.get(section)):
            fields = _get_fields(story)
            story_name = _get_text(fields.get(name_field))
            yield ("story", story_name), story.start_mark.line
            yield from _iter_step_entries(story_name, fields.get("steps"))
    for section in _DOMAIN_SECTIONS:
        for name_node in _iter_declared_names(sections.get(section)):
            yield (section, _get_text(name_node)), name_node.start_mark.line
    for section in ("pipeline", "policies"):
        for component in _get_items(sections.get(section)):
            component_name = _get_text(_get_fields(component).get("name"))
            yield ("component", component_name), component.start_mark.line


def _iter_declared_names(section: Node | None) -> Iterator[Node]:
    """Yield the name nodes of a domain section: a mapping, or a list of names and mappings."""
    if section is None:
        return
    for declaration in _get_items(section) or [section]:
        key_nodes = [key_node for key_node, _ in _get_pairs(declaration)]
        yield from key_nodes or [declaration]


def _iter_example_entries(block: Node) -> Iterator[_Entry]:
    fields = _get_fields(block)
    intent = _get_text(fields.get("intent"))
    examples = fields.get("examples")
    if not (intent and examples):
        return
    yield ("examples", intent), block.start_mark.line
    for raw_text, line_index in _iter_example_texts(examples):
        annotated_text = raw_text.strip(STRIP_SYMBOLS)
        entities = find_entities_in_training_example(annotated_text)
        yield get_example_key(intent, replace_entities(annotated_text), entities), line_index


def _iter_example_texts(examples: Node) -> Iterator[tuple[str, int]]:
    """Yield each example's text and line index, from a multi-line string or a list of mappings."""
    first_line_index = examples.start_mark.line
    # Only in a literal block scalar do the lines of the value match the lines of the file.
    is_literal_block = getattr(examples, "style", None) == "|"
    for offset, line in enumerate(_get_text(examples).split("\n"), start=1):
        if line.startswith("-"):
            yield line[1:], first_line_index + offset if is_literal_block else first_line_index
    for example in _get_items(examples):
        yield _get_text(_get_fields(example).get("text")), example.start_mark.line


def _iter_step_entries(story_name: str, steps: Node | None) -> Iterator[_Entry]:
    for step in _get_items(steps):
        fields = _get_fields(step)
        yield from _iter_step_entries(story_name, fields.get("or"))
        if label := _get_text(fields.get("action") or fields.get("intent")):
            yield ("step", story_name, label), step.start_mark.line
            yield ("step", label), step.start_mark.line


# These accessors return an empty value for a node of another type, so invalid data is skipped.


def _get_pairs(node: Node | None) -> list[tuple[Node, Node]]:
    return node.value if isinstance(node, MappingNode) else []


def _get_fields(node: Node | None) -> dict[str, Node]:
    return {_get_text(key): value for key, value in _get_pairs(node)}


def _get_items(node: Node | None) -> list[Node]:
    return node.value if isinstance(node, SequenceNode) else []


def _get_text(node: Node | None) -> str:
    return node.value if isinstance(node, ScalarNode) else ""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pykwalify.rule import Rule
from rasa.shared.nlu.training_data import entities_parser
from rasa.shared.utils import io, validation

from rasa_mtrl.components.rasa_patches import yaml_schema
from rasa_mtrl.components.rasa_patches.file_readers import is_valid_on_fast_path

BOT_DIRECTORY = Path(__file__).parent / "bot"
SCHEMA_PATHS = {
    "config.yml": "shared/utils/schemas/model_config.yml",
    "domain.yml": "shared/utils/schemas/domain.yml",
    "data/stories.yml": "shared/utils/schemas/stories.yml",
    "data/nlu.yml": "shared/nlu/training_data/schemas/nlu.yml",
}
VALUES = [None, True, -1, 0.5, "", "x", "7", [], [None], ["x"], [{}], [[1]], {}, {"x": 1}]


def iter_entries(node):
    """Yield the container and the key or index of every value nested in `node`."""
    if isinstance(node, dict | list):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        for key in keys:
            yield node, key
            yield from iter_entries(node[key])


@st.composite
def draw_mutated_file(draw, file_name):
    """Return the file as JSON, with one entry replaced, removed or renamed."""
    data = io.read_yaml_file(BOT_DIRECTORY / file_name)
    parent, key = draw(st.sampled_from(list(iter_entries(data))))
    mutation = draw(st.sampled_from(["replace", "replace", "remove", "rename"]))
    if mutation == "replace":
        parent[key] = draw(st.sampled_from(VALUES))
    else:
        value = parent.pop(key)
        if mutation == "rename" and isinstance(parent, dict):
            parent[draw(st.sampled_from(["x", "7", "", "text", "action"]))] = value
    return json.dumps(data, ensure_ascii=False)


@pytest.mark.parametrize("file_name", SCHEMA_PATHS)
def test_valid_file_takes_the_fast_path(file_name):
    assert is_valid_on_fast_path(io.read_file(BOT_DIRECTORY / file_name), SCHEMA_PATHS[file_name])


@pytest.mark.parametrize("example_count", [40, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("file_name", SCHEMA_PATHS)
def test_validation_of_mutated_file_matches_rasa(file_name, example_count, assert_matches_rasa):
    @settings(max_examples=example_count)
    @given(draw_mutated_file(file_name))
    def check_validation(text):
        assert_matches_rasa(validation.validate_yaml_schema, text, SCHEMA_PATHS[file_name])

    check_validation()


@pytest.mark.parametrize(
    "text",
    [
        "session_config: {session_expiration_time: -1}",
        "session_config:",
        "responses: {utter_x: [{image: x}]}",
        "responses: {utter_x: [null]}",
        "responses: {utter_x: null}",
        "slots: {x: {type: text}}",
        "slots: {x: {type: null, mappings: []}}",
        "forms: {'7': {required_slots: []}}",
        "forms: {x: {unknown: []}}",
        "version: 3.1",
    ],
)
def test_constraint_violation_raises_a_validation_error(text, assert_matches_rasa):
    outcome = assert_matches_rasa(validation.validate_yaml_schema, text, SCHEMA_PATHS["domain.yml"])
    assert outcome["error"][0] is validation.YamlValidationException


def test_rule_with_unsupported_keyword_falls_back_to_pykwalify():
    is_valid = yaml_schema._compile_rule(Rule({"type": "str", "pattern": "a+"}))
    assert not is_valid("b")


@pytest.mark.parametrize(
    ("annotation", "is_valid"),
    [
        ('"entity": "x", "value": 1, "other": [1]', True),
        ('"value": "x"', False),
        ('"entity": 1', False),
        ('"entity": "x", "value": true', False),
        ("entity: x", False),
    ],
)
def test_entity_annotation_validation_matches_rasa(annotation, is_valid, assert_matches_rasa):
    outcome = assert_matches_rasa(entities_parser.get_validated_dict, annotation)
    assert ("result" in outcome) == is_valid


def test_other_json_schemas_are_enforced(assert_matches_rasa):
    schema = {"type": "array"}
    outcome = assert_matches_rasa(validation.validate_training_data, {"entity": "x"}, schema)
    assert "error" in outcome

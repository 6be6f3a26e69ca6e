import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rasa.shared.utils import io, validation

from rasa_mtrl.components.rasa_patches.yaml_parser import UnsupportedYamlError, parse_yaml

# This schema accepts any mapping.
PERMISSIVE_SCHEMA_PATH = "shared/utils/schemas/config.yml"

SUPPORTED_TEXTS = {
    "words that were booleans in YAML 1.1": "a: [yes, no, on, Off, y, true, FALSE, tRue]",
    "integers": "a: [010, 0o10, 0x1f, 0b11, 1_000, -0, +7, 089]\nb: 1:30",
    "floats": "a: [1.0, 1e3, .5, -.inf, 1., 1.2.3]",
    "nulls": "a: [~, null, Null, none]\nb:\nc: ''",
    "dates": "a: 2020-01-02\nb: 2020-01-02\nc: 2020-01-02 10:00:00",
    "quoted numbers": "a: ['1', \"true\", '~']",
    "non-string keys": "a: {1: x, false: y}",
    "blocks": "a: |\n  - x\ty\n  - # z\n\nb: >-\n  x\n  y\nc: x\n  y\n",
    "escapes in an ASCII file": r'a: [caf\u00e9, "\U0001F600", "\\u00e9", "\n"]',
    "escapes in a non-ASCII file": r'é: [caf\u00e9, "\U0001F600"]',
    "byte order mark": "\ufeffa: b",
    "comments": "# x\n---\na: # x\n  - b # x\n\n  # x\n  - c: d\n",
    "quoted variable": 'a: "${MTRL_NAME}"',
    "JSON": '{\n "a": [\n  1,\n  {"b": null}\n ]\n}',
}
UNSUPPORTED_TEXTS = {
    "empty": "",
    "only a comment": "# x",
    "list": "- a",
    "variable": "a: ${MTRL_NAME}",
    "unset variable": "a: x ${MTRL_UNSET}",
    "anchor": "a: &x [1]\nb: *x",
    "reused anchor": "a: &x 1\nb: &x 2",
    "unknown alias": "a: *x",
    "merge": "a:\n  <<: {b: 1}",
    "tag": "a: !!str 1",
    "duplicate key": "a: 1\na: 2",
    "keys equal as numbers": "1: a\ntrue: b",
    "list as key": "[a]: b",
    "older version": "%YAML 1.1\n---\na: yes",
    "two documents": "a: 1\n---\nb: 2",
    "two end markers": "a: 1\n...\n...",
    "tab": "a:\tb",
    "carriage return": "a: b\r\nc: d",
    "line separator": "a: b\u2028c",
    "control character": "a: \x07",
    "surrogate pair": r'a: "\ud83d\ude00"',
    "lone surrogate": r'a: "\ud83d"',
    "Windows path": r"a: C:\users",
    "invalid date": "a: 2020-13-45",
    "digitless number": "a: 0x_",
    "equals sign": "a: =",
    "unclosed bracket": "a: [b",
    "bad indent": "a:\n  b: 1\n c: 2",
    "comment adjacent to a block header": "a: >#\n  b",
    "comment before a scalar": "a: # x\n  b\n  c\n\nd:\n",
    "comments around an empty item": "a: \n\n- \n\n  # ",
    "implicit flow mapping": 'a: ["b":c]',
}
ALL_TEXTS = SUPPORTED_TEXTS | UNSUPPORTED_TEXTS


def read_and_dump_yaml(text):
    """Return the parsed data and its YAML dump, in which shared objects appear as aliases."""
    data = io.read_yaml(text)
    return repr(data), io.dump_obj_as_yaml_to_string(data)


@pytest.mark.parametrize("name", ALL_TEXTS)
def test_parsing_and_validation_match_rasa(name, assert_matches_rasa, monkeypatch):
    monkeypatch.setenv("MTRL_NAME", "Ada")
    assert_matches_rasa(read_and_dump_yaml, ALL_TEXTS[name])
    assert_matches_rasa(validation.validate_yaml_schema, ALL_TEXTS[name], PERMISSIVE_SCHEMA_PATH)


@pytest.mark.parametrize("name", SUPPORTED_TEXTS)
def test_supported_text_is_parsed(name):
    assert parse_yaml(SUPPORTED_TEXTS[name])


@pytest.mark.parametrize("name", UNSUPPORTED_TEXTS)
def test_unsupported_text_raises_an_error(name):
    with pytest.raises(UnsupportedYamlError):
        parse_yaml(UNSUPPORTED_TEXTS[name])


def test_mutating_a_result_does_not_change_the_cache():
    parse_yaml("a: [1]")["a"].append(2)
    assert parse_yaml("a: [1]") == {"a": [1]}


def test_environment_variable_is_not_cached(assert_matches_rasa, monkeypatch):
    for value in ("Ada", "Grace"):
        monkeypatch.setenv("MTRL_NAME", value)
        assert assert_matches_rasa(io.read_yaml, "a: ${MTRL_NAME}")["result"] == {"a": value}


def test_round_trip_reader_keeps_comments(assert_matches_rasa):
    def dump_round_trip():
        return io.dump_obj_as_yaml_to_string(io.read_yaml("a: b # x\n", "rt"))

    assert "# x" in assert_matches_rasa(dump_round_trip)["result"]


FRAGMENTS = [
    *"a1.:-?#,[]{}'\"|>\\ \t\né&*!",
    ": ",
    "- ",
    "\n  ",
    " # x\n",
    "\n\n",
    "true",
    "\\u00e9",
]


@st.composite
def draw_mutated_text(draw):
    """Return a supported text with up to three fragments inserted or substituted."""
    text = draw(st.sampled_from(list(SUPPORTED_TEXTS.values())))
    for fragment in draw(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=3)):
        start = draw(st.integers(0, len(text)))
        stop = start + draw(st.integers(0, 1))
        text = text[:start] + fragment + text[stop:]
    return text


@pytest.mark.parametrize("example_count", [200, pytest.param(5000, marks=pytest.mark.slow)])
def test_parsing_and_validation_of_mutated_text_match_rasa(example_count, assert_matches_rasa):
    @settings(max_examples=example_count)
    @given(draw_mutated_text())
    def check_text(text):
        assert_matches_rasa(read_and_dump_yaml, text)
        assert_matches_rasa(validation.validate_yaml_schema, text, PERMISSIVE_SCHEMA_PATH)

    check_text()

"""The reading of test files, without a model."""

from dataclasses import asdict
from pathlib import Path

import pytest

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.conversation_tests.discovery import load_cases

CASE_HEADER = "test_cases:\n- test_case: a\n  steps:\n"
ASSERTIONS_HEADER = f"{CASE_HEADER}  - user: hi\n    assertions:\n"
MINIMAL_FILE = f"{CASE_HEADER}  - user: hi\n"
STUB_HEADER = f"{MINIMAL_FILE}stub_custom_actions:\n"


@pytest.fixture(autouse=True)
def _enter_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def load_case(content):
    write_file("tests/a.yml", content)
    (case,) = load_cases([])
    return case


@pytest.mark.parametrize(
    ("content", "line", "expected_text"),
    [
        (f"{ASSERTIONS_HEADER}    - flow_started: x", 6, "`flow_started` is not supported"),
        (f"{ASSERTIONS_HEADER}    - generative_response_is_relevant: {{}}", 6, "LLM judge"),
        (f"{ASSERTIONS_HEADER}    - action_excuted: x", 6, "Did you mean `action_executed`?"),
        (f"{ASSERTIONS_HEADER}    - bot_uttered:\n      utter_name: x", 7, "`utter_name` is not"),
        (f"{ASSERTIONS_HEADER}    - bot_uttered:", 6, "`bot_uttered` is empty"),
        (f"{ASSERTIONS_HEADER}    - bot_uttered: {{text_matches: (}}", 6, "regular expression"),
        (f"{ASSERTIONS_HEADER}    - slot_was_set: [{{value: 1}}]", 6, "has no `name`"),
        (ASSERTIONS_HEADER, 5, "`assertions` is empty"),
        (f"{MINIMAL_FILE}    utter: x", 5, "Start its line with `- `"),
        (f"{MINIMAL_FILE}    user: again", 5, "repeats the key of line 4"),
        (f"{MINIMAL_FILE}    assertion_order_enabled: 1", 5, "Write true or false"),
        (f"{MINIMAL_FILE}  - intent: greet", 5, "`intent` is not supported"),
        (f"{MINIMAL_FILE}  - slot_was_set:", 5, "is empty"),
        (f"{MINIMAL_FILE}  - slot_was_set: [{{a: &x [*x]}}]", 5, "recursive alias"),
        (f"{MINIMAL_FILE}  - bot: Note: no", 5, "enclose a text in quotes"),
        (f"{MINIMAL_FILE}\t- bot: x", 5, "Check the indentation"),
        (f"{MINIMAL_FILE}  - bot: caf\xe9".encode("cp1252"), 5, "Save the file as UTF-8"),
        (f"{MINIMAL_FILE}  fixtures: [missing]", 5, "`missing` is not defined"),
        (f"{MINIMAL_FILE}  metadata: {{a: 1}}", 5, "must be a name"),
        (f"{MINIMAL_FILE}- test_case: a\n  steps: []", 5, "also named `a`"),
        (f"{CASE_HEADER}  - user:", 4, "`user` is empty"),
        (f"{CASE_HEADER}  - user: [hi]", 4, "must be a text"),
        (CASE_HEADER, 3, "`steps` is empty"),
        (MINIMAL_FILE.replace("test_cases", "testcases"), 1, "Did you mean `test_cases`?"),
        (f"{STUB_HEADER}  b::action_x: {{}}", 6, "no test case `b`"),
        (f"{STUB_HEADER}  action_x:\n    events: [{{event: slots}}]", 7, "not an event"),
        (f"{STUB_HEADER}  action_x:\n    events: [{{event: slot}}]", 7, "not an event"),
        (f"{STUB_HEADER}  action_x: {{fails: true, responses: [{{text: a}}]}}", 6, "nothing"),
    ],
)
def test_invalid_file_is_rejected_with_its_line(content, line, expected_text):
    with pytest.raises(InputError, match=rf"^tests/a\.yml:{line}: ") as error:
        load_case(content)
    assert expected_text in str(error.value)


def test_errors_of_all_files_and_cases_are_listed():
    write_file("tests/a.yml", f"{CASE_HEADER}  - x: 1\n- test_case: b\n  steps: [{{y: 1}}]")
    write_file("e2e_tests/b.yml", CASE_HEADER)
    with pytest.raises(InputError) as error:
        load_cases([])
    locations = [line.partition(": ")[0] for line in str(error.value).splitlines()]
    assert locations == ["e2e_tests/b.yml:3", "tests/a.yml:4", "tests/a.yml:6"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_ending", ["\r\n", " \n"])
def test_encoding_and_line_endings_do_not_change_the_case(encoding, line_ending):
    content = f"{CASE_HEADER}  - user: caf\xe9 \U0001f686\n  - bot: a\n  - utter: x\n"
    expected = asdict(load_case(content))
    assert expected["turns"][1]["user_text"] == "caf\xe9 \U0001f686"
    assert asdict(load_case(content.replace("\n", line_ending).encode(encoding))) == expected


@pytest.mark.parametrize("text", ["yes", "no", "true", "007", "1.50", "2027-01-09", "${HOME}"])
def test_unquoted_message_is_sent_as_written(text):
    assert load_case(f"{CASE_HEADER}  - user: {text}").turns[1].user_text == text


def test_slot_values_are_json_values():
    fixture = 'fixtures:\n- f: [a: 2027-01-09, b: 1.5, c: no, d: [true, null], e: "\\ud83d\\ude86"]'
    slots = load_case(f"{MINIMAL_FILE}  fixtures: [f]\n{fixture}").initial_slots
    assert slots == {"a": "2027-01-09", "b": 1.5, "c": "no", "d": [True, None], "e": "\U0001f686"}


def test_nearest_fixture_definition_wins():
    write_file("conftest.yml", "fixtures:\n- f: [a: root]\n- g: [b: root]\n- h: [c: root]")
    write_file("tests/conftest.yml", "fixtures:\n- g: [b: directory]\n- h: [c: directory]")
    case = load_case(f"{MINIMAL_FILE}  fixtures: [f, g, h]\nfixtures:\n- h: [c: file]")
    assert case.initial_slots == {"a": "root", "b": "directory", "c": "file"}


def test_stub_of_one_case_overrides_the_stub_of_the_file():
    case = load_case(f"{STUB_HEADER}  a::action_x: {{fails: true}}\n  action_x: {{}}")
    assert case.stubs["action_x"].fails


def test_anchors_and_merge_keys_are_resolved():
    case = load_case(f"{STUB_HEADER}  action_x: &stub {{fails: true}}\n  action_y: {{<<: *stub}}")
    assert case.stubs["action_y"].fails


def test_directory_search_skips_stories_and_hidden_files():
    write_file("tests/test_stories.yml", "# test_cases: none\nstories:\n- story: a\n")
    write_file("tests/.#a.yml", CASE_HEADER)
    write_file("tests/nested/b.YAML", MINIMAL_FILE)
    assert [case.location.file for case in load_cases([])] == ["tests/nested/b.YAML"]


def test_selector_names_one_case():
    write_file("a.yml", f"{MINIMAL_FILE}- test_case: second\n  steps: [user: hi]")
    assert [case.name for case in load_cases(["a.yml::second"])] == ["second"]
    assert len(load_cases(["a.yml", "a.yml::second"])) == 2
    with pytest.raises(InputError, match="Did you mean `second`"):
        load_cases(["a.yml::secnd"])


@pytest.mark.parametrize(
    ("selectors", "expected_text"),
    [([], "e2e_tests/ or tests/"), (["."], "no YAML file"), (["x"], "x does not exist")],
)
def test_selection_without_cases_is_an_error(selectors, expected_text):
    with pytest.raises(InputError, match=expected_text):
        load_cases(selectors)

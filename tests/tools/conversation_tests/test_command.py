"""The output, the reports and the exit status of `rasa-mtrl test`."""

import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import pytest
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.data import get_data_files, is_nlu_file
from rasa.shared.utils.io import write_yaml

from rasa_mtrl.cli import main
from tests.bots import EXAMPLE_BOT, TOKENIZER, train_bot
from tests.browser import HTML_INJECTION, open_page

GREETING_FILE = "test_cases: [{test_case: a, steps: [user: hello, utter: utter_greet]}]"


def test_example_bot_passes_its_conversation_tests(example_bot, monkeypatch, capsys):
    monkeypatch.chdir(example_bot)
    exit_status = main(["test"])
    assert exit_status == 0, capsys.readouterr()


def test_rasa_reads_no_training_data_from_the_example_tests():
    directory = str(EXAMPLE_BOT / "e2e_tests")
    assert get_data_files(directory, lambda _: True)
    assert not get_data_files(directory, is_nlu_file)
    assert not get_data_files(directory, YAMLStoryReader.is_stories_file)


def test_failure_shows_transcript_location_expected_and_actual(run_tests):
    exit_status, output = run_tests("""
        stub_custom_actions:
          action_check_balance:
            events: [{event: slot, name: balance, value: 5}]
        test_cases:
        - test_case: wrong balance
          steps:
          - user: my balance please
          - slot_was_set:
            - balance: 6
          - user: hello
        """)
    assert exit_status == 1
    assert output.splitlines()[:-2] == [
        "FAILED wrong balance (e2e_tests/a.yml:5)",
        '  user: "my balance please" (check_balance, 100%)',
        "    action: action_check_balance",
        "    slot: balance = 5",
        '    bot: "You have 5 euros." (utter_balance)',
        "e2e_tests/a.yml:9:",
        "  expected: slot balance is set to 6",
        "  actual:   it was set to 5",
    ]


def test_transcript_is_printed_on_an_ascii_terminal(run_tests):
    sys.stdout.reconfigure(encoding="ascii")
    _, output = run_tests("test_cases: [{test_case: a, steps: [user: caf\xe9, bot: b]}]")
    assert 'user: "caf\\xe9"' in output


def test_fixture_applies_only_to_its_case(run_tests):
    exit_status, output = run_tests("""
        fixtures:
        - premium: [is_premium: true]
        test_cases:
        - test_case: premium
          fixtures: [premium]
          steps: [user: hello, bot: Welcome back.]
        - test_case: standard
          steps: [user: hello, bot: Hello.]
        """)
    assert exit_status == 0, output


def test_names_that_the_domain_lacks_are_rejected(run_tests):
    exit_status, output = run_tests("""
        fixtures:
        - today: [mocked_datetime: 2027-01-09]
        stub_custom_actions:
          utter_greet: {}
        test_cases:
        - test_case: a
          fixtures: [today]
          steps:
          - user: hello
            assertions:
            - action_not_executed: action_transferr
            - bot_did_not_utter: {utter_name: utter_bye}
        """)
    assert exit_status == 1
    assert re.findall(r"a\.yml:(\d+): the model's domain has no (.+?`.+?`)", output) == [
        ("2", "slot `mocked_datetime`"),
        ("4", "custom action `utter_greet`"),
        ("11", "action `action_transferr`"),
        ("12", "response `utter_bye`"),
    ]
    assert "Did you mean `action_transfer`?" in output


def test_junit_xml_keeps_user_text_as_text(run_tests):
    name = f"{HTML_INJECTION} ]]> \U0001f686"
    steps = [{"user": f"hello {name}\x1b\ufffe"}, {"bot": "<b>"}]
    cases = [{"test_case": f"{name}\x00", "steps": steps}, {"test_case": "b", "steps": steps[:1]}]
    exit_status, _ = run_tests(json.dumps({"test_cases": cases}), "--junit", "out/junit.xml")
    root = ElementTree.parse("out/junit.xml").getroot()
    failed_case, passed_case = root.iter("testcase")
    assert (exit_status, root.get("tests"), root.get("failures")) == (1, "2", "1")
    assert failed_case.get("name") == f"{name}\\u0000"
    assert (failed_case.get("file"), failed_case.get("line")) == ("e2e_tests/a.yml", "1")
    assert 'expected: a message with the text "<b>"' in failed_case.find("failure").text
    assert [element.tag for element in failed_case.iter()] == ["testcase", "failure"]
    assert not list(passed_case)


def test_invalid_file_leaves_no_junit_file_of_an_earlier_run(run_tests):
    assert run_tests(GREETING_FILE, "--junit", "junit.xml")[0] == 0
    assert run_tests("test_cases: []", "--junit", "junit.xml")[0] == 1
    assert not Path("junit.xml").exists()


def test_failure_links_to_its_turn_on_an_explain_page(run_tests, example_bot):
    steps = [{"user": HTML_INJECTION}, {"user": "tell me a joke"}, {"utter": "utter_refund"}]
    content = json.dumps({"test_cases": [{"test_case": HTML_INJECTION, "steps": steps}]})
    _, output = run_tests(content, model=example_bot / "models")
    url = re.search("Explanation: (.+)", output)[1]
    page_path = Path(url2pathname(urlsplit(url).path))
    with open_page(page_path) as page:
        page.goto("about:blank")
        page.goto(url)
        assert "utter_joke" in page.inner_text("#turns > [aria-current=true]")
        assert HTML_INJECTION in page.inner_text("#turns")
    assert run_tests(GREETING_FILE, model=example_bot / "models")[0] == 0
    assert not page_path.exists()


def test_model_that_is_older_than_the_data_is_reported(run_tests, bank_model):
    Path("domain.yml").touch()
    assert "domain.yml is newer than" in run_tests(GREETING_FILE)[1]
    os.utime("domain.yml", (0, 0))
    assert "newer" not in run_tests(GREETING_FILE)[1]


@pytest.mark.parametrize(
    ("endpoints", "arguments", "expected_text"),
    [
        ("", ["--junit", "domain.yml"], "ending in .xml"),
        ("", ["--out", "endpoints.yml"], "is a file"),
        ("", ["--endpoints", "missing.yml"], "missing.yml does not exist"),
        ("action_endpoint: text", [], "must be mappings"),
        ("action_endpoint: {uri: text}", [], "has no `url`"),
        ("action_endpoint: [", [], "endpoints.yml: Failed to read"),
    ],
)
def test_invalid_option_is_rejected(run_tests, endpoints, arguments, expected_text):
    Path("endpoints.yml").write_text(endpoints)
    exit_status, output = run_tests(GREETING_FILE, *arguments)
    assert exit_status == 1
    assert expected_text in output


@pytest.mark.slow
def test_model_with_ted_and_diet(run_tests, bank_bot):
    network_options = {"epochs": 40, "random_seed": 1}
    pipeline = [
        TOKENIZER,
        {"name": "CountVectorsFeaturizer"},
        {"name": "DIETClassifier", "number_of_transformer_layers": 0, **network_options},
    ]
    policies = [
        {"name": "RulePolicy", "enable_fallback_prediction": False},
        {"name": "TEDPolicy", "learning_rate": 0.01, "max_history": 1, **network_options},
    ]
    write_yaml(
        {"language": "en", "pipeline": pipeline, "policies": policies}, bank_bot / "config.yml"
    )
    data_path = bank_bot / "data/data.yml"
    examples = data_path.read_text().partition("rules:")[0]
    story = "{story: a, steps: [intent: greet, action: utter_greet]}"
    data_path.write_text(f"{examples}stories: [{story}]")
    content = """
        test_cases:
        - {test_case: a, steps: [user: good morning, utter: utter_greet]}
        - {test_case: b, steps: [user: good morning, utter: utter_balance]}
        """
    exit_status, output = run_tests(content, model=train_bot(bank_bot))
    assert exit_status == 1
    assert "FAILED b" in output and "1 passed, 1 failed" in output
    assert "Explanation" not in output

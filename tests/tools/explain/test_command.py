"""End-to-end tests of `rasa-mtrl explain`."""

import re

import pytest

from rasa_mtrl.cli import main
from tests.bots import POLICY, create_message, run_command, write_bot
from tests.browser import HTML_INJECTION, assert_page_layout, open_page
from tests.tools.project.tracker_stores import create_tracker_store

CUSTOM_POLICY_SOURCE = """\
from rasa.core.policies.memoization import MemoizationPolicy
from rasa.engine.recipes.default_recipe import DefaultV1Recipe as Recipe

@Recipe.register(Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, True)
class CustomPolicy(MemoizationPolicy):
    pass
"""


def run_explain(bot_directory, output_path, *arguments):
    """Run the command in this process, and return its exit status."""
    input_flags = ["--model", bot_directory / "models", "--data", bot_directory / "data"]
    return main(["explain", *map(str, (*arguments, *input_flags, "--out", output_path))])


@pytest.mark.slow
def test_rule_based_bot_that_passes_its_tests_has_no_mismatch(real_data, tmp_path):
    bot_directory = real_data / "bots/financial"
    (tmp_path / "config.yml").write_text("policies: [name: RulePolicy, name: rasa_mtrl.MTRLPolicy]")
    flags = ["-c", "config.yml", "-d", bot_directory / "domain.yml", "-s", bot_directory / "data"]
    run_command("rasa", "train", "core", *flags, cwd=tmp_path)
    output = run_command("rasa-mtrl", "explain", bot_directory / "tests", cwd=tmp_path)
    assert "48 conversations, 0 with a wrong action" in output


def test_stored_conversation_is_loaded_and_escaped(example_bot, real_tracker, tmp_path, capsys):
    events = [*real_tracker.events, create_message("greet", HTML_INJECTION)]
    flags = ["--endpoints", create_tracker_store(tmp_path, {HTML_INJECTION: events})]
    assert run_explain(example_bot, tmp_path, HTML_INJECTION, *flags) == 0
    assert_page_layout(tmp_path / "explain.html", "bot", "model.tar.gz")
    with open_page(tmp_path / "explain.html") as page:
        assert page.inner_text("#conversation-name") == HTML_INJECTION
        turns_text = page.inner_text("#turns")
    assert HTML_INJECTION in turns_text
    assert "Next: utter_greet, by MTRLPolicy at 100%" in turns_text
    assert "auxiliary heads: greet" in turns_text

    assert run_explain(example_bot, tmp_path, "nobody", *flags) == 1
    assert "has no conversation 'nobody'" in capsys.readouterr().err


@pytest.mark.slow
def test_custom_component_is_imported_from_the_bot_directory(tmp_path):
    (tmp_path / "custom_policy.py").write_text(CUSTOM_POLICY_SOURCE)
    policies = [{"name": "custom_policy.CustomPolicy"}, POLICY]
    write_bot(tmp_path, {"hi": ["/hi", "utter_hi"]}, policies=policies)
    run_command("rasa", "train", cwd=tmp_path)
    assert "0 with a wrong action" in run_command("rasa-mtrl", "explain", "data", cwd=tmp_path)


@pytest.mark.slow
def test_message_summary_lists_intents_words_and_examples(example_bot, tmp_path):
    flags = ["--text", "so, what about luggage", "--out", tmp_path / "message.html"]
    output = run_command("rasa-mtrl", "explain", *flags, cwd=example_bot)
    heading, intents, words, examples, _ = (section.split("\n") for section in output.split("\n\n"))
    assert heading[0].startswith("The intent is ask_luggage.")
    assert intents[1].endswith("ask_luggage")
    assert words[1].endswith("luggage")
    match = re.search(r'"(.*)" \(ask_luggage\), data/nlu.yml:(\d+)', examples[1])
    text, line_number = match.groups()
    assert text in (example_bot / "data/nlu.yml").read_text().split("\n")[int(line_number) - 1]


def test_message_summary_names_the_dialogue_act(example_bot, tmp_path, capsys):
    assert run_explain(example_bot, tmp_path / "message.html", "--text", "yes please") == 0
    assert "The dialogue act is affirm at " in capsys.readouterr().out


def test_message_page_escapes_the_text_and_reports_a_fallback(example_bot, tmp_path):
    output_path = tmp_path / "message.html"
    assert run_explain(example_bot, output_path, "--text", HTML_INJECTION) == 0
    assert_page_layout(output_path, "model.tar.gz")
    with open_page(output_path) as page:
        assert page.inner_text(".message") == HTML_INJECTION
        assert "falls back" in page.inner_text(".card")


@pytest.mark.parametrize(
    ("file_name", "content", "message"),
    [
        ("tracker.json", "{", "tracker.json is not a tracker"),
        ("tracker.json", '{"events": [7]}', "events[0]: 7 is not of type 'object'"),
        ("tracker.json", '[{"event": "user", "text": 7}]', "events[0]['text']: 7 is not of type"),
        ("tracker.json", '[{"event": "nonsense"}]', "events[0]: Unknown event name 'nonsense'"),
        ("tracker.json", '{"events": []}', "contains no story or conversation"),
        ("stories.yml", "stories:\n- story: [", "stories.yml"),
    ],
)
def test_invalid_source_is_reported(example_bot, tmp_path, capsys, file_name, content, message):
    (tmp_path / file_name).write_text(content)
    assert run_explain(example_bot, tmp_path, tmp_path / file_name) == 1
    assert message in capsys.readouterr().err

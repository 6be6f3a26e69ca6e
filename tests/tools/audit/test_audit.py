import copy
import fcntl
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import termios
from pathlib import Path
from typing import NamedTuple

import pytest
from rasa.shared.core.events import ActionExecuted, UserUtteranceReverted
from rasa.shared.nlu.training_data.loading import load_data

from rasa_mtrl.cli import main
from rasa_mtrl.constants import ACTION_LISTEN
from tests.benchmarks.label_noise import count_detected_flips
from tests.bots import EXAMPLE_BOT, POLICY, create_message, run_command, write_bot
from tests.browser import HTML_INJECTION, assert_page_layout, open_page
from tests.tools.project.tracker_stores import create_tracker_store

RASA_MTRL = Path(sys.executable).with_name("rasa-mtrl")
FLORIST_BOT = Path(__file__).parent / "bot"
RULE_POLICY = {"name": "RulePolicy"}
FALLBACK_ACTION = "action_default_fallback"
# These contain entity markup, a variable reference, HTML and a terminal escape sequence.
TEXTS_TO_ESCAPE = [
    "[time](is) you open ${HOME} \\u00e9 when",
    f"when are you open {HTML_INJECTION}\x1b[2J",
]


class AuditOutput(NamedTuple):
    directory: Path
    report: dict
    stdout: str


def audit_bot(bot_directory, output_directory, *flags):
    """Run the audit in this process, and return the content of audit.json."""
    arguments = ["audit", str(bot_directory), "--out", str(output_directory), "--no-encoder"]
    assert main([*arguments, *flags]) == 0
    return json.loads((output_directory / "audit.json").read_bytes())


def get_titles(report, *finding_types):
    return [finding["title"] for finding in report["findings"] if finding["kind"] in finding_types]


def create_turn_events(intent, text, confidence, action=FALLBACK_ACTION):
    events = [
        ActionExecuted(ACTION_LISTEN),
        create_message(intent, text, confidence),
        ActionExecuted(action, "", 0.3),
    ]
    if action == FALLBACK_ACTION:
        events.append(UserUtteranceReverted())
    return events


def snapshot_directory(directory):
    return {path: path.read_bytes() if path.is_file() else None for path in directory.rglob("*")}


@pytest.fixture(scope="module")
def florist_audit(tmp_path_factory):
    """The output of the installed command for the florist bot and a small tracker store."""
    directory = tmp_path_factory.mktemp("florist")
    texts = [
        *TEXTS_TO_ESCAPE,
        "are you open on monday",
        "do zebras migrate",
        "where do zebras migrate to",
    ]
    conversations = {
        f"user {index}": create_turn_events("nlu_fallback", text, 0.95)
        for index, text in enumerate(texts)
    }
    conversations["confident"] = [
        *create_turn_events("order", "roses", 0.99, "utter_offer_card"),
        *create_turn_events("deny", "nah", 0.99),
    ]
    conversations["button"] = create_turn_events("nlu_fallback", "/typo", 0.95)
    create_tracker_store(directory, conversations)
    original_files = snapshot_directory(FLORIST_BOT)
    flags = ["--endpoints", "endpoints.yml", "--fail-on", "high", "--no-encoder"]
    process = subprocess.run(
        [RASA_MTRL, "audit", FLORIST_BOT, *flags], cwd=directory, capture_output=True, text=True
    )
    assert (process.returncode, process.stderr) == (3, "")
    assert snapshot_directory(FLORIST_BOT) == original_files
    output_directory = directory / "results/audit"
    report = json.loads((output_directory / "audit.json").read_bytes())
    return AuditOutput(output_directory, report, process.stdout)


@pytest.mark.parametrize(
    ("finding_type", "title_pattern", "source_text"),
    [
        ("empty_slot", 'offer_card renders "None" for an empty {flower}', "utter_offer_card:"),
        ("unanswered_reply", "offer_card accepts affirm, but not deny", "action: utter_offer"),
        ("silence", "The fallback action sends no message", "responses:"),
        ("silence", "address_form requests floor without a prompt", "address_form:"),
        ("dead_button", "A button of utter_greet is not handled: /see_offers", "utter_greet:"),
        ("unanswered_intent", "No story or rule handles complain", "intent: complain"),
        ("conflict", "continue with utter_shade and utter_water", "action: utter_water"),
        ("no_way_out", "lets the user leave address_form", "address_form:"),
        ("duplicate", '"help" is labelled as ask_care and complain', "- help"),
        ("mislabelled", "ask_price, but resembles ask_hours", "- when are you open today"),
        ("entity", "annotation of flower", "- can I order roses"),
        ("few_examples", "examples for ask_care", "intent: ask_care"),
        ("real_fallback", "deny led to a fallback after utter_offer_card: once", "offer_card:"),
        ("not_understood", "near ask_hours fell back .* confidence: 3", "intent: ask_hours"),
        ("not_understood", "zebras migrate.* match no intent: 2", "nlu:"),
    ],
)
def test_defect_is_reported_with_its_source_location(
    florist_audit, finding_type, title_pattern, source_text
):
    findings = florist_audit.report["findings"]
    (finding,) = (finding for finding in findings if re.search(title_pattern, finding["title"]))
    assert finding["kind"] == finding_type
    assert finding["evidence"] and finding["fix"]
    source_lines = (FLORIST_BOT / finding["file"]).read_text().split("\n")
    assert source_text in source_lines[finding["line"] - 1]
    assert f"{finding['file']}:{finding['line']}: {finding['title']}" in florist_audit.stdout


def test_slot_filled_by_custom_action_or_form_is_not_reported_as_empty(florist_audit):
    assert len(get_titles(florist_audit.report, "empty_slot")) == 1


def test_corrected_line_is_in_every_output(florist_audit):
    corrected_line = "- can I order [roses](flower)"
    findings = florist_audit.report["findings"]
    (finding,) = (finding for finding in findings if finding["kind"] == "entity")
    assert finding["evidence"][0]["corrected_line"] == corrected_line
    assert f"Change data/nlu.yml:{finding['line']} to: {corrected_line}" in florist_audit.stdout
    with open_page(florist_audit.directory / "audit.html") as page:
        assert page.inner_text(".corrected-line") == corrected_line


def test_findings_are_sorted_by_severity(florist_audit):
    severities = [finding["severity"] for finding in florist_audit.report["findings"]]
    assert severities == sorted(severities, key=["high", "medium", "low"].index)


def test_user_messages_are_escaped_and_marked_as_private(florist_audit):
    examples = load_data(str(florist_audit.directory / "candidate_examples.yml")).intent_examples
    expected_texts = {*TEXTS_TO_ESCAPE, "are you open on monday"}
    assert {example.get("text") for example in examples} == expected_texts
    for example in examples:
        assert example.get("intent") == "ask_hours"
        assert not example.get("entities")
        assert example.get("metadata") == {"intent": {"labelled_by": "model"}}
    assert florist_audit.report["holds_users_words"]
    assert "contains messages from real users" in florist_audit.stdout
    assert "\x1b" not in florist_audit.stdout
    assert "/typo" not in json.dumps(florist_audit.report)


def test_html_report_can_be_filtered_with_the_keyboard(florist_audit):
    page_path = florist_audit.directory / "audit.html"
    report = florist_audit.report
    assert_page_layout(page_path, "bot", "RulePolicy + MTRLPolicy")
    with open_page(page_path) as page:
        assert "contains messages from real users" in page.inner_text(".notice")
        assert page.inner_text("#match-count") == f"{len(report['findings'])} shown."
        for key in ("Tab", "ArrowDown", "Tab", "Tab"):
            page.keyboard.press(key)
        page.keyboard.type(" DENY   accepts")
        visible_titles = page.locator(".card:visible h3").all_inner_texts()
        assert visible_titles == get_titles(report, "unanswered_reply")
        assert HTML_INJECTION in page.text_content(".findings")


@pytest.mark.slow
def test_training_on_draft_stories_fixes_unhandled_messages(florist_audit, tmp_path):
    bot_directory = shutil.copytree(FLORIST_BOT, tmp_path / "bot")
    shutil.copy(florist_audit.directory / "draft_stories.yml", bot_directory / "data")
    run_command("rasa-mtrl", "migrate", ".", cwd=bot_directory)
    run_command("rasa", "train", cwd=bot_directory)
    report = audit_bot(bot_directory, tmp_path / "out")
    original_counts = florist_audit.report["counts"]
    assert original_counts["fallback"] >= 4 and original_counts["silence"]
    assert report["counts"]["fallback"] == report["counts"]["silence"] == 0
    fixed_types = ("unanswered_reply", "unanswered_intent", "dead_button", "no_way_out")
    assert not get_titles(report, *fixed_types)
    assert not report["holds_users_words"]
    assert not (tmp_path / "out/candidate_examples.yml").exists()


@pytest.mark.slow
def test_example_bot_has_no_fallback_or_high_severity_finding(tmp_path):
    report = audit_bot(EXAMPLE_BOT, tmp_path, "--fail-on", "high")
    assert report["counts"]["played"] > 150
    assert report["counts"]["fallback"] == 0


def test_action_loop_and_story_without_response_are_reported(tmp_path):
    stories = {
        "no response": ["/hello", "utter_hello", "/thanks"],
        "ping": ["/ping", *["utter_ping"] * 12],
    }
    report = audit_bot(write_bot(tmp_path / "bot", stories, policies=[POLICY]), tmp_path / "out")
    assert "runs utter_ping until it reaches Rasa's action limit" in get_titles(report, "loop")[0]
    expected_title = "The bot sends no message on thanks in one of its training stories"
    assert expected_title in get_titles(report, "silence")


FORM_DOMAIN = {
    "slots": {
        "name": {
            "type": "text",
            "mappings": [
                {
                    "type": "from_text",
                    "not_intent": "stop",
                    "conditions": [{"active_loop": "f", "requested_slot": "name"}],
                }
            ],
        }
    },
    "forms": {"f": {"required_slots": ["name"]}},
    "responses": {
        f"utter_{name}": [{"text": "Go on?"}] for name in ("ask_name", "done", "default", "go_on")
    },
}
ACTIVATION_STEPS = ["/order", "f", {"active_loop": "f"}]
COMPLETION_STEPS = [{"active_loop": None}, "utter_done"]
DEACTIVATION_STEPS = ["action_deactivate_loop", {"active_loop": None}]


@pytest.mark.parametrize(
    ("exit_steps", "expected_titles"),
    [
        (["/stop", "utter_go_on", "/stop", *DEACTIVATION_STEPS, "utter_done"], []),
        (
            ["/stop", *DEACTIVATION_STEPS],
            ["After action_deactivate_loop the bot sends no message"],
        ),
        ([], ["No story or rule lets the user leave f"]),
    ],
    ids=["confirmed_exit", "silent_exit", "no_exit"],
)
def test_form_is_reported_only_if_no_story_exits_it(tmp_path, exit_steps, expected_titles):
    stories = {"completed": ACTIVATION_STEPS + COMPLETION_STEPS}
    if exit_steps:
        stories["stopped"] = ACTIVATION_STEPS + exit_steps
    bot_directory = write_bot(
        tmp_path / "bot", stories, policies=[RULE_POLICY, POLICY], domain=FORM_DOMAIN
    )
    report = audit_bot(bot_directory, tmp_path / "out")
    assert get_titles(report, "no_way_out", "silence") == expected_titles


def test_switch_to_another_form_is_no_exit_and_every_fallback_is_counted(tmp_path, capsys):
    switch_steps = ["/cancel_order", "g", {"active_loop": "g"}]
    stories = {
        "completed": ACTIVATION_STEPS + COMPLETION_STEPS,
        "switched": ACTIVATION_STEPS + switch_steps + COMPLETION_STEPS,
    }
    domain = copy.deepcopy(FORM_DOMAIN) | {"intents": ["order", "cancel_order", "stop"]}
    domain["forms"]["g"] = domain["forms"]["f"].copy()
    domain["slots"]["name"]["mappings"][0]["not_intent"] = ["stop", "cancel_order"]
    policies = [RULE_POLICY, POLICY | {"repair": False}]
    bot_directory = write_bot(tmp_path / "bot", stories, policies=policies, domain=domain)
    report = audit_bot(bot_directory, tmp_path / "out")
    assert "No story or rule lets the user leave f" in get_titles(report, "no_way_out")
    fallback_count = report["counts"]["other_fallback"]
    assert fallback_count > 0
    assert (
        f"{fallback_count} fell back on a message that no story expects" in capsys.readouterr().out
    )


def test_end_to_end_response_back_button_and_imported_story_are_not_reported(tmp_path):
    buttons = [{"title": "Back", "payload": "/back"}]
    responses = {
        f"utter_{name}": [{"text": "Hi.", "buttons": buttons}] for name in ("hi", "default")
    }
    bot_directory = write_bot(
        tmp_path / "bot",
        {"text": ["/order", {"bot": "Coming up."}], "hi": ["/hi", "utter_hi"]},
        nlu={"far": ["far away"]},
        policies=[RULE_POLICY, POLICY],
        domain={"responses": responses, "intents": ["order", "hi", "far"]},
    )
    write_bot(tmp_path / "shared", {"far": ["/far", "utter_far"]})
    with (bot_directory / "config.yml").open("a") as config_file:
        config_file.write("importers: [name: MultiProjectImporter]\nimports: [../shared]\n")
    report = audit_bot(bot_directory, tmp_path / "out")
    assert {finding["kind"] for finding in report["findings"]} == {"few_examples"}


def test_drafts_avoid_existing_response_names_and_file_names(tmp_path):
    rules = [{"rule": "paid", "steps": [{"intent": "paid"}, {"action": "utter_refund"}]}]
    bot_directory = write_bot(
        tmp_path / "bot",
        nlu={"refund": ["my money back"]},
        data={"rules": rules},
        policies=[RULE_POLICY],
    )
    assert audit_bot(bot_directory, tmp_path)["counts"]["fallback"] == 1
    assert "- action: utter_refund_2" in (tmp_path / "draft_stories.yml").read_text()
    shutil.move(tmp_path / "draft_stories.yml", bot_directory / "data")
    assert audit_bot(bot_directory, tmp_path)["counts"]["fallback"] == 0
    assert not list(tmp_path.glob("*.yml"))
    write_bot(
        bot_directory,
        nlu={"refund": ["my money back"], "late": ["it is late"]},
        data={"rules": rules},
        policies=[RULE_POLICY],
    )
    audit_bot(bot_directory, tmp_path)
    assert [path.name for path in tmp_path.glob("*.yml")] == ["draft_stories_2.yml"]


def test_unhandled_affirm_is_reported_only_if_no_is_the_only_handled_answer(tmp_path):
    questions = {"tea": "Would you like some tea?", "size": "Would you like small or large?"}
    stories = {name: [f"/{name}", f"utter_{name}", "/deny", "utter_default"] for name in questions}
    stories["small"] = ["/size", "utter_size", "/small", "utter_default"]
    response_texts = questions | {"default": "Oh."}
    responses = {f"utter_{name}": [{"text": text}] for name, text in response_texts.items()}
    bot_directory = write_bot(
        tmp_path / "bot", stories, nlu={"affirm": ["yes"]}, domain={"responses": responses}
    )
    report = audit_bot(bot_directory, tmp_path / "out")
    assert get_titles(report, "unanswered_reply") == ["utter_tea accepts deny, but not affirm"]


@pytest.mark.slow
def test_progress_bar_is_shown_when_stderr_is_a_terminal(tmp_path):
    controller_fd, terminal_fd = os.openpty()
    fcntl.ioctl(terminal_fd, termios.TIOCSWINSZ, struct.pack("4H", 40, 100, 0, 0))
    bot_directory = write_bot(tmp_path, {"hi": ["/hi", "utter_hi"]})
    subprocess.run(
        [RASA_MTRL, "audit", bot_directory], cwd=tmp_path, stderr=terminal_fd, check=True
    )
    assert re.search(rb"Simulating conversations: +\d+%", os.read(controller_fd, 1 << 16))


def test_examples_are_audited_in_bot_without_stories(tmp_path):
    bot_directory = write_bot(tmp_path / "bot", nlu={"hello": ["hi", "hey"]})
    report = audit_bot(bot_directory, tmp_path / "out")
    assert get_titles(report, "few_examples")
    assert "played" not in report["counts"]


@pytest.mark.parametrize(
    ("file_name", "content", "flags", "expected_message"),
    [
        ("data/nlu.yml", "nlu: [", [], "{bot}: Failed to read 'data/nlu.yml'"),
        ("domain.yml", "slots: 7", [], "domain.yml"),
        ("config.yml", "policies: 7", [], "{bot}/config.yml"),
        (
            "data/more.yml",
            "rules: [{rule: r, steps: [intent: greet, action: utter_hours]}]",
            [],
            "'r'",
        ),
        (None, None, ["--out", "{bot}/data/audit"], "would load the generated files"),
        (None, None, ["--endpoints", "absent.yml"], "absent.yml"),
    ],
)
def test_invalid_input_exits_with_error_that_names_it(
    tmp_path, capsys, file_name, content, flags, expected_message
):
    bot_directory = shutil.copytree(FLORIST_BOT, tmp_path / "bot")
    if file_name:
        (bot_directory / file_name).write_text(content)
    flags = ["--out", str(tmp_path / "out"), *(flag.format(bot=bot_directory) for flag in flags)]
    assert main(["audit", str(bot_directory), "--no-encoder", *flags]) == 1
    assert expected_message.format(bot=bot_directory) in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("bot_name", ["financial", "sara"])
def test_flipped_labels_rank_highest_among_mislabelled_examples(real_data, bot_name):
    flags = ["--encoder"]
    detected_count, flipped_count = count_detected_flips(real_data / "bots" / bot_name, flags)
    assert detected_count >= 0.8 * flipped_count

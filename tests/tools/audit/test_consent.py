"""Tests of what the audit reports about dialogue acts and guarded actions."""

import io
import json
from contextlib import redirect_stdout
from typing import NamedTuple

import pytest

from rasa_mtrl.cli import main
from tests.bots import CLASSIFIER, POLICY, TOKENIZER, write_bot

# No name is evidence of an act, and the texts are not English.
STORIES = {
    "send": ["/i_send", "utter_1", "/i_yes", "action_send", "utter_2"],
    "decline": ["/i_send", "utter_1", "/i_no", "utter_3"],
    "custom question": ["/i_close", "action_ask", "/i_yes", "action_close"],
    "custom question declined": ["/i_close", "action_ask", "/i_no", "utter_3"],
    "account": ["/i_account", "utter_4", "/i_balance", "action_balance"],
    "rates": ["/i_account", "utter_4", "/i_rates", "action_rates"],
    "hours": ["/i_hours", "utter_5"],
}
EXAMPLES = {
    "i_yes": ["sí", "sí, por favor", "claro"],
    "i_no": ["mejor lo dejamos"],
    "i_balance": ["¿cuál es mi saldo?"],
    "i_rates": ["¿cuál es el tipo de interés?"],
}
RESPONSE_TEXTS = {
    "utter_1": "¿Lo envío?",
    **dict.fromkeys(("utter_2", "utter_3", "utter_4", "utter_5", "utter_default"), "Listo."),
}
CUSTOM_ACTIONS = ["action_ask", "action_balance", "action_close", "action_rates", "action_send"]


class AuditOutput(NamedTuple):
    report: dict
    stdout: str
    page: str


@pytest.fixture(scope="module")
def spanish_audit(tmp_path_factory):
    directory = tmp_path_factory.mktemp("spanish")
    bot_directory = write_bot(
        directory / "bot",
        STORIES,
        nlu=EXAMPLES,
        language="es",
        pipeline=[TOKENIZER, CLASSIFIER | {"dialogue_acts": {"i_no": "negate"}}],
        policies=[{"name": "RulePolicy"}, POLICY | {"harmless_actions": ["action_rates"]}],
        domain={
            "actions": CUSTOM_ACTIONS,
            "responses": {name: [{"text": text}] for name, text in RESPONSE_TEXTS.items()},
        },
    )
    with redirect_stdout(io.StringIO()) as stdout:
        assert main(["audit", str(bot_directory), "--out", str(directory), "--no-encoder"]) == 0
    report = json.loads((directory / "audit.json").read_bytes())
    return AuditOutput(report, stdout.getvalue(), (directory / "audit.html").read_text())


def test_json_lists_acts_guarded_questions_and_custom_actions(spanish_audit):
    inferred = spanish_audit.report["inferred"]
    assert [tuple(entry.values()) for entry in inferred["dialogue_acts"]] == [
        ("i_yes", "affirm", "inferred"),
        ("i_no", "negate", "declared"),
        ("i_balance", "question", "inferred"),
        ("i_rates", "question", "inferred"),
    ]
    assert inferred["guarded_questions"] == ["action_ask", "utter_1"]
    statuses = {entry["action"]: entry["status"] for entry in inferred["custom_actions"]}
    assert statuses == dict.fromkeys(CUSTOM_ACTIONS, "guarded") | {"action_rates": "harmless"}


@pytest.mark.parametrize(
    "expected_line",
    [
        "Intents with the act negate (declared): i_no",
        "Questions whose yes is guarded: action_ask, utter_1",
        "Custom actions (harmless): action_rates",
        "harmless_actions: [ACTION]",
    ],
)
def test_terminal_and_page_show_the_inferences(spanish_audit, expected_line):
    assert expected_line in spanish_audit.stdout
    assert expected_line in spanish_audit.page.replace("<wbr>", "").replace("</b>", "")


def test_only_the_guarded_mid_story_action_is_reported_as_a_fallback(spanish_audit):
    findings = spanish_audit.report["findings"]
    finding_types = sorted(finding["kind"] for finding in findings)
    assert finding_types == ["few_examples", "guarded_action", "ignored_failure"]
    (finding,) = (finding for finding in findings if finding["kind"] == "guarded_action")
    assert "`harmless_actions: [action_balance]`" in finding["fix"]
    assert not finding["drafts"]


@pytest.mark.slow
def test_audit_suggests_declaring_the_action_of_a_repeated_request_harmless(tmp_path):
    stories = {"compare": ["/search", "action_search", "/compare", "action_compare"]}
    domain = {
        "actions": ["action_search", "action_compare"],
        "responses": {"utter_default": [{"text": "Sorry."}]},
    }
    policies = [{"name": "RulePolicy"}, POLICY]
    bot_directory = write_bot(tmp_path / "bot", stories, policies=policies, domain=domain)
    assert main(["audit", str(bot_directory), "--out", str(tmp_path), "--no-encoder"]) == 0
    findings = json.loads((tmp_path / "audit.json").read_bytes())["findings"]
    (finding,) = (finding for finding in findings if finding["kind"] == "guarded_action")
    assert "`harmless_actions: [action_compare]`" in finding["fix"]
    assert "compare → action_compare → /compare" in json.dumps(finding, ensure_ascii=False)

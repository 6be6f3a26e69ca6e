"""Unused and undeclared definitions, and buttons that contradict their titles."""

import pytest
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.training_data.structures import StoryStep

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.tools.audit import definitions
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.project.source_index import SourceIndex

RESPONSES = ["utter_done", "utter_kept", "utter_ask_day", "utter_default", "utter_tip_rain"]
DOMAIN = {
    "entities": ["day", "bike"],
    "slots": {"day": {"type": "any", "mappings": [{"type": "from_entity", "entity": "day"}]}},
    "forms": {"repair_form": {"required_slots": ["day"]}},
    "responses": {name: [{"text": name}] for name in RESPONSES},
    "actions": ["action_book", "action_cancel", "action_log", "validate_repair_form"],
}
ACTION_CODE = """
names = ["action_book", "action_cancel", "action_log"]
events = [FollowupAction("action_log")]
response = f"utter_tip_{topic}"
"""


@pytest.fixture
def source_index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return SourceIndex(tmp_path, [])


def find_unused_names(source_index):
    step = StoryStep("book", events=[ActionExecuted("action_book"), ActionExecuted("utter_done")])
    domain = Domain.from_dict(DOMAIN)
    findings = definitions.check_unused_definitions(domain, [step], {"day"}, source_index)
    return {line.text: finding.severity for finding in findings for line in finding.evidence}


def test_definition_is_unused_unless_a_story_rasa_or_the_code_refers_to_it(source_index, tmp_path):
    (tmp_path / "actions.py").write_text(ACTION_CODE)
    expected = dict.fromkeys(["utter_kept", "action_cancel", "bike"], "medium")
    assert find_unused_names(source_index) == expected


def test_unused_definition_has_low_severity_without_the_code_of_the_actions(source_index):
    assert set(find_unused_names(source_index).values()) == {"low"}


def test_annotated_entity_must_be_declared():
    examples = [NluExample("inform", "Monday", (Span(0, 6, name),), ()) for name in ("day", "date")]
    (finding,) = definitions.check_undeclared_entities(Domain.from_dict(DOMAIN), examples)
    assert "entity date" in finding.title


@pytest.mark.parametrize(
    ("title", "payload", "finding_count"),
    [
        ("Nein", "/zusage", 1),
        ("Ja!", '/absage{"a": 1}', 1),
        ("Ja", "/zusage", 0),
        ("Rot", "/absage", 0),
    ],
)
def test_button_must_not_send_the_opposite_of_its_title(
    source_index, title, payload, finding_count
):
    variation = {"text": "Stornieren?", "buttons": [{"title": title, "payload": payload}]}
    domain = Domain.from_dict({"responses": {"utter_confirm": [variation]}})
    intent_acts = {"zusage": DialogueAct.AFFIRM, "absage": DialogueAct.NEGATE}
    findings = definitions.check_button_titles(domain, intent_acts, "de", source_index)
    assert len(list(findings)) == finding_count

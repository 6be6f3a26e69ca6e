"""Bare numbers in a conversation with a bot whose examples always give them with a cue."""

import pytest

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, send_messages, train_agent
from tests.nlu.nlu_bots import create_slot

EXAMPLES = {
    "collect": ["collect my waste", "please pick up my waste", "I have waste to collect"],
    "inform": [
        "house number [12](house)",
        "it is house [7](house)",
        "I live at house number [130](house)",
        "on [Monday](day)",
        "[Friday](day) please",
        "next [Tuesday](day)",
    ],
    "bags": ["I need bags", "do you bring bags", "bags please"],
    "affirm": ["yes", "sure", "yes please"],
    "deny": ["no", "no thanks", "not now"],
}
SUMMARY_STEPS = [
    "/collect",
    "order",
    {"active_loop": "order"},
    {"active_loop": None},
    "utter_check",
]
RESPONSE_TEXTS = {
    "utter_ask_day": "Which day?",
    "utter_ask_house": "Which house?",
    "utter_check": "{day} at {house}. Shall I book it?",
    "utter_booked": "Booked.",
    "utter_bags": "Do you need 2 bags?",
    "utter_cancelled": "Cancelled.",
    "utter_default": "Sorry?",
}


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    slot_names = ["day", "house"]
    slots = {name: create_slot(name) for name in slot_names}
    return train_agent(
        tmp_path_factory.mktemp("typed_corrections"),
        {
            "accept": [*SUMMARY_STEPS, "/affirm", "utter_booked"],
            "refuse": [*SUMMARY_STEPS, "/deny", "utter_cancelled"],
            "bags": ["/bags", "utter_bags", "/affirm", "utter_booked"],
            "no bags": ["/bags", "utter_bags", "/deny", "utter_cancelled"],
        },
        nlu=EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER, {"name": "FallbackClassifier", "threshold": 0.3}],
        policies=[{"name": "RulePolicy"}, POLICY],
        domain={
            "entities": slot_names,
            "slots": slots,
            "forms": {"order": {"required_slots": slot_names}},
            "responses": {name: [{"text": text}] for name, text in RESPONSE_TEXTS.items()},
        },
    )


def answer_summary(agent, *texts):
    return send_messages(agent, "collect my waste", "Monday", "48", *texts, sender=repr(texts))[3:]


@pytest.mark.parametrize("text", ["no, 46", "no 46", "46 instead of 48", "not 48, 46"])
def test_bare_number_corrects_the_only_numeric_slot(agent, text):
    assert answer_summary(agent, text, "yes") == [["Monday at 46. Shall I book it?"], ["Booked."]]


@pytest.mark.parametrize("text", ["don't book it", "do not book it"])
def test_negated_question_is_a_no_although_its_verb_occurs_in_a_known_yes(agent, text):
    refusal_replies, later_replies = answer_summary(agent, text, "ok")
    assert refusal_replies == ["Cancelled."]
    assert "Booked." not in later_replies


def test_bare_number_does_not_correct_a_slot_that_the_question_omits(agent):
    *_, replies = answer_summary(agent, "no", "I need bags", "no, 3", "collect my waste")
    assert replies == ["Monday at 48. Shall I book it?"]


def test_number_above_31_is_no_day(agent):
    replies = send_messages(agent, "collect my waste", "48", sender="day")
    assert replies[1][-1] == "Which day?"

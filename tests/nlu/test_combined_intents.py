"""Bots whose own intents combine a yes with a question or with a value."""

import asyncio

import pytest
from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import SessionStarted

from rasa_mtrl import MTRLClassifier
from rasa_mtrl.components.messages.context import read_message_context
from tests.bots import (
    CLASSIFIER,
    POLICY,
    TOKENIZER,
    create_tracker,
    get_component,
    parse_message,
    send_messages,
    train_agent,
)

EXAMPLES = {
    "order": ["I need a taxi", "send me a cab", "order a taxi", "get me a car"],
    "affirm": ["yes", "correct", "yes please", "that is right"],
    "deny": ["no", "no thanks", "that is wrong"],
    "ask_fare": ["what is the fare?", "how much is the ride?", "what does it cost?"],
    "ask_pets": ["can I bring a dog?", "are pets allowed?", "may I bring my cat?"],
    "agree_and_ask_fare": [
        "Yes. What is the fare?",
        "yes how much is the ride",
        "Correct. What does it cost?",
        "Yep, that is right. How much will it cost?",
        "ok and what is the price",
    ],
    "agree_with_seats": ["yes, 2 seats", "yes, I need 3 seats", "yeah, I need four seats"],
}
SUMMARY_STEPS = ["/order", "utter_check"]


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    return train_agent(
        tmp_path_factory.mktemp("combined_intents"),
        {
            "accept": [*SUMMARY_STEPS, "/affirm", "utter_ordered"],
            "accept and ask": [*SUMMARY_STEPS, "/agree_and_ask_fare", "utter_ordered_with_fare"],
            "seats": [*SUMMARY_STEPS, "/agree_with_seats", "utter_seats"],
            "refuse": [*SUMMARY_STEPS, "/deny", "utter_cancelled"],
            "pets": ["/ask_pets", "utter_pets"],
            "fare": ["/ask_fare", "utter_fare"],
        },
        nlu=EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER],
        policies=[{"name": "RulePolicy"}, POLICY],
    )


def answer_summary(agent, text):
    return send_messages(agent, "I need a taxi", text, sender=text)[1]


def test_yes_with_a_question_keeps_the_intent_for_both(agent):
    text = "Yes, correct. What is the price?"
    assert parse_message(agent, text)["intent"]["name"] == "agree_and_ask_fare"
    assert answer_summary(agent, text) == ["utter_ordered_with_fare"]


def test_yes_with_another_question_gets_the_answer_to_that_question(agent):
    assert answer_summary(agent, "Yes. Can I bring my dog?") == ["utter_ordered", "utter_pets"]


@pytest.mark.parametrize("text", ["yep, correct", "absolutely, go ahead"])
def test_plain_yes_keeps_the_plain_intent(agent, text):
    assert answer_summary(agent, text) == ["utter_ordered"]


def test_yes_with_a_question_needs_an_open_confirmation(agent):
    *_, replies = send_messages(agent, "I need a taxi", "no", "Yes. What is the fare?")
    assert "utter_ordered_with_fare" not in replies


@pytest.mark.parametrize(
    "text",
    [
        "Not yet. How much will it cost?",
        "Yes, but not today. What is the price?",
        "and what is the price?",
        "if I say yes how much is the ride",
    ],
)
def test_intent_for_a_yes_with_a_question_needs_a_clear_yes(agent, text):
    assert not {"utter_ordered", "utter_ordered_with_fare"} & set(answer_summary(agent, text))


def test_unannotated_value_of_an_example_is_not_learned_as_a_yes(agent):
    assert parse_message(agent, "I need 3 seats")["dialogue_act"]["name"] != "affirm"
    assert answer_summary(agent, "yes, I need 5 seats") == ["utter_seats"]


@pytest.mark.parametrize(
    "text",
    [
        "I don't need 3 seats",
        "maybe I need 2 seats",
        "yes, 2 seats, but only if they are free",
        "do you have 3 seats?",
    ],
)
def test_yes_with_a_value_is_not_given_to_a_message_with_a_reservation(agent, text):
    assert "utter_seats" not in answer_summary(agent, text)


def test_intent_that_runs_the_custom_action_of_a_yes_needs_no_yes_word(tmp_path):
    examples = {name: EXAMPLES[name] for name in ("order", "affirm", "deny")}
    examples["seats"] = ["[2](count) seats", "[three](count) seats please", "[4](count) people"]
    agent = train_agent(
        tmp_path,
        {
            "accept": [*SUMMARY_STEPS, "/affirm", "action_order"],
            "seats": [
                *SUMMARY_STEPS,
                {"intent": "seats", "entities": [{"count": "2"}]},
                "action_order",
            ],
            "refuse": [*SUMMARY_STEPS, "/deny", "utter_cancelled"],
        },
        nlu=examples,
        pipeline=[TOKENIZER, CLASSIFIER],
        domain={"actions": ["action_order"], "entities": ["count"]},
    )
    tracker = create_tracker(agent, "/order", "utter_check")

    def predict_intent(text):
        parse_data = asyncio.run(agent.processor.parse_message(UserMessage(text), tracker))
        return parse_data["intent"]["name"]

    assert predict_intent("5 seats please") == "seats"
    assert predict_intent("maybe 5 seats") != "seats"
    assert predict_intent("are there 5 seats?") != "seats"


@pytest.mark.parametrize(("events", "expected"), [([], False), ([SessionStarted()], True)])
def test_message_outside_a_conversation_is_no_opening_request(agent, events, expected):
    artifact = get_component(agent, MTRLClassifier).artifact
    context = read_message_context(create_tracker(agent, *events), artifact, is_only_extractor=True)
    assert context.is_opening is expected

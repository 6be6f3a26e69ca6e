"""Messages that follow a slot request in a conversation."""

import asyncio
from itertools import count

import pytest

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, parse_message, send_messages, train_agent
from tests.nlu.nlu_bots import create_slot

EXAMPLES = {
    "book": ["book a table", "i want a table", "a table for [4](people)", "reserve a table"],
    "inform": [
        "my name is [Anna](name)",
        "call me [Tom](name)",
        "it's [Maria Lopez](name)",
        "we are [3](people)",
        "[6](people) people",
        "a party of [5](people)",
        "at [7](hour) o'clock",
        "we sit [inside](area)",
        "i am from [Oslo](city)",
        "we live in [Lima](city)",
    ],
    "greet": ["hi", "hello", "good evening"],
    "survey": ["take the survey", "survey"],
    "affirm": ["yes", "sure", "yes please"],
    "deny": ["no", "no thanks", "not now"],
    "menu": ["what is on the menu", "show me the dishes", "vegan dishes"],
}
RESPONSE_TEXTS = {
    "utter_ask_name": "Your name?",
    "utter_ask_people": "How many?",
    "utter_ask_area": "Where?",
    "utter_hometown": "Where are you from?",
    "utter_welcome": "Hello. How can I help?",
    "utter_done": "{name}, {people}, {area}.",
    "utter_lovely": "{city} is lovely.",
    "utter_default": "Sorry?",
}
STORIES = {
    "survey": [
        "/survey",
        "utter_hometown",
        {"intent": "inform", "entities": [{"city": "Oslo"}]},
        "utter_lovely",
    ],
    "greet": [
        "/greet",
        "utter_welcome",
        {"intent": "inform", "entities": [{"name": "Tom"}]},
        "utter_welcome",
    ],
}
FORM_RULES = [
    {
        "rule": "activate",
        "steps": [{"intent": "book"}, {"action": "table"}, {"active_loop": "table"}],
    },
    {
        "rule": "submit",
        "condition": [{"active_loop": "table"}],
        "steps": [{"action": "table"}, {"active_loop": None}, {"action": "utter_done"}],
    },
]
SENDER_IDS = map(str, count())


@pytest.fixture(
    scope="module",
    params=[
        {"random_seed": 1},
        pytest.param({"random_seed": 2}, marks=pytest.mark.slow),
        pytest.param({"encoder": "english"}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def agent(request, tmp_path_factory):
    slots = {name: create_slot(name) for name in ("name", "people", "city")}
    slots["area"] = create_slot("area", "categorical", values=["inside", "roof terrace"])
    return train_agent(
        tmp_path_factory.mktemp("restaurant"),
        STORIES,
        nlu=EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER | request.param, {"name": "FallbackClassifier"}],
        policies=[{"name": "RulePolicy"}, POLICY],
        data={"rules": FORM_RULES},
        domain={
            "entities": ["name", "people", "hour", "area", "city"],
            "slots": slots,
            "forms": {"table": {"required_slots": ["name", "people", "area"]}},
            "responses": {name: [{"text": text}] for name, text in RESPONSE_TEXTS.items()},
        },
    )


def run_conversation(agent, *messages):
    """Return the filled slots and the last message's intent, after a new conversation."""
    sender_id = next(SENDER_IDS)
    send_messages(agent, *messages, sender=sender_id)
    tracker = asyncio.run(agent.tracker_store.retrieve(sender_id))
    slots = {name: tracker.get_slot(name) for name in ("name", "people", "area", "city")}
    last_message = [event for event in tracker.events if event.type_name == "user"][-1]
    return {name: value for name, value in slots.items() if value}, last_message.intent_name


def test_elliptical_answers_fill_a_form(agent):
    """Covers RasaHQ/rasa#653."""
    messages = ["book a table", "yusuf", "two", "roof terrace please"]
    replies = send_messages(agent, *messages, sender="form")
    assert replies == [["Your name?"], ["How many?"], ["Where?"], ["yusuf, two, roof terrace."]]


@pytest.mark.parametrize("name", ["Nguyen Van An", "O'Brien", "ömer", "mary-jane"])
def test_name_is_extracted_whole_with_the_value_intent(agent, name):
    assert run_conversation(agent, "book a table", name) == ({"name": name}, "inform")


@pytest.mark.parametrize(
    "text",
    [
        "stop",
        "cancel",
        "brb",
        "why?",
        "is there parking?",
        "vegan dishes",
        "no",
        "i don't know",
        "42",
        "🙂",
    ],
)
def test_non_answer_does_not_fill_a_name_slot(agent, text):
    slots, _ = run_conversation(agent, "book a table", text)
    assert "name" not in slots


@pytest.mark.parametrize(
    ("text", "expected_value"),
    [("7", "7"), ("just twelve", "twelve"), ("tomorrow", None), ("yusuf", None)],
)
def test_numeric_entity_accepts_only_numbers(agent, text, expected_value):
    slots, _ = run_conversation(agent, "book a table", "Anna", text)
    assert slots.get("people") == expected_value


def test_categorical_slot_accepts_only_its_values(agent):
    slots, _ = run_conversation(agent, "book a table", "Anna", "2", "banana")
    assert "area" not in slots


def test_requested_entity_is_inferred_from_stories_and_persists_after_fallback(agent):
    replies = send_messages(agent, "survey", "Kuala Lumpur", sender="survey")
    assert replies[1] == ["Kuala Lumpur is lovely."]
    replies = send_messages(agent, "survey", "can dogs eat grapes?", "tbilisi", sender="fallback")
    assert replies[1:] == [["Sorry?"], ["tbilisi is lovely."]]


@pytest.mark.parametrize(
    ("text", "is_city"), [("Nice", True), ("Hello", False), ("brb", False), ("help", False)]
)
def test_capitalized_place_is_a_city_although_it_is_a_frequent_word(agent, text, is_city):
    slots, _ = run_conversation(agent, "survey", text)
    assert slots == ({"city": text} if is_city else {})


def test_open_ended_prompt_requests_no_entity(agent):
    assert run_conversation(agent, "hello", "plumbing") == ({}, "nlu_fallback")


@pytest.mark.parametrize("text", ["no", "no thanks", "not now", "nope"])
def test_slot_request_does_not_change_the_intent_of_a_denial(agent, text):
    intent_without_context = parse_message(agent, text)["intent"]["name"]
    assert intent_without_context != "affirm"
    assert run_conversation(agent, "book a table", text) == ({}, intent_without_context)
    assert run_conversation(agent, "survey", text) == ({}, intent_without_context)

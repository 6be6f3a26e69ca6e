"""MTRLPolicy in Rasa's graph."""

import pytest
from rasa.shared.core.events import SlotSet

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.nn.architectures import ARCHITECTURES
from tests.bots import (
    CLASSIFIER,
    POLICY,
    TOKENIZER,
    create_message,
    create_tracker,
    get_component,
    predict_action,
    send_messages,
    train_agent,
)

NLU = {
    "greet": ["hello", "hi there", "good morning", "hey", "hello again"],
    "ask_hours": ["when are you open", "opening hours", "what time do you close", "are you open"],
    "order": ["i want a coffee", "one coffee please", "can i get a latte", "order an espresso"],
    "affirm": ["yes", "yes please", "sure", "of course"],
    "deny": ["no", "no thanks", "nope", "rather not"],
    "ask_weather": ["is it raining", "how is the weather"],
}
STORIES = {
    "greeting": ["/greet", "utter_hello"],
    "hours": ["/ask_hours", "utter_hours"],
    "with milk": ["/order", "utter_milk", "/affirm", "utter_white", "utter_enjoy"],
    "without": ["/order", "utter_milk", "/deny", "utter_black", "utter_enjoy"],
}


@pytest.fixture(scope="module")
def cafe_agent(tmp_path_factory):
    return train_agent(tmp_path_factory.mktemp("cafe"), STORIES, nlu=NLU)


def test_every_story_is_predicted_confidently_even_after_another_story(cafe_agent):
    for prefix in [[], *STORIES.values()]:
        for steps in STORIES.values():
            for index, next_step in enumerate([*steps[1:], ACTION_LISTEN], start=1):
                action, confidence = predict_action(cafe_agent, *prefix, *steps[:index])
                assert action == (ACTION_LISTEN if next_step.startswith("/") else next_step)
                assert confidence > 0.8


@pytest.mark.parametrize(
    "history", [["/ask_weather"], ["/affirm"], ["/greet", "utter_hello", "/deny"]]
)
def test_confidence_is_low_if_no_story_matches(cafe_agent, history):
    assert predict_action(cafe_agent, *history)[1] < 0.3


def test_payload_and_confident_intent_take_precedence_over_text(cafe_agent):
    payload = create_message("greet", "/greet@0.2", 0.2)
    assert predict_action(cafe_agent, payload)[0] == "utter_hello"
    contradictory_message = create_message("greet", "when are you open")
    assert predict_action(cafe_agent, contradictory_message)[0] == "utter_hello"


def test_diagnostic_data_contains_intents_actions_and_embedding(cafe_agent):
    tracker = create_tracker(cafe_agent, create_message("ask_hours", "good morning", 0.4))
    prediction = get_component(cafe_agent).predict_action_probabilities(tracker, cafe_agent.domain)
    diagnostics = prediction.diagnostic_data
    assert next(iter(diagnostics["intents"])) == "ask_hours"
    assert next(iter(diagnostics["actions"])) == "utter_hours"
    assert len(diagnostics["dialogact2vec"]) == ARCHITECTURES["default"].transform_sizes[1]


def test_slots_roles_and_groups_select_the_branch(tmp_path):
    def build_slot_step(name, value):
        return {"slot_was_set": [{name: value}]}

    # Every slot is named after its type.
    slot_values = {"text": "x", "bool": False, "categorical": "b", "float": 0.9, "list": ["x"]}
    slots = {name: {"type": name, "mappings": [{"type": "custom"}]} for name in slot_values}
    slots["categorical"]["values"] = ["a", "b"]
    stories = {
        name: ["/go", build_slot_step(name, value), f"utter_{name}"]
        for name, value in slot_values.items()
    }
    stories["low"] = ["/go", build_slot_step("float", 0.1), "utter_low"]
    stories["none"] = ["/go", "utter_none"]
    entity_keys = {"to": "role", "from": "role", "first": "group"}
    for name, key in entity_keys.items():
        stories[name] = [{"intent": "go", "entities": [{"city": "x", key: name}]}, f"utter_{name}"]
    entities = [{"city": {"roles": ["to", "from"], "groups": ["first"]}}]
    agent = train_agent(tmp_path, stories, domain={"slots": slots, "entities": entities})
    for name, value in slot_values.items():
        assert predict_action(agent, "/go", SlotSet(name, value))[0] == f"utter_{name}"
    assert predict_action(agent, "/go", SlotSet("float", 0.1))[0] == "utter_low"
    assert predict_action(agent, "/go")[0] == "utter_none"
    for name, key in entity_keys.items():
        message = create_message("go", entities=[{"entity": "city", key: name}])
        assert predict_action(agent, message)[0] == f"utter_{name}"


def test_conflicting_stories_are_listed_in_one_warning(tmp_path):
    stories = STORIES | {
        "other greeting": ["/greet", "utter_hours"],
        "shut": ["/ask_hours", "utter_no"],
    }
    with pytest.warns(UserWarning) as records:
        agent = train_agent(tmp_path, stories)
    messages = [str(record.message) for record in records]
    (story_warning,) = [message for message in messages if "stor" in message.split(":")[0]]
    assert "'greeting' and 'other greeting'; 'hours' and 'shut'." in story_warning
    assert predict_action(agent, "/order")[0] == "utter_milk"


@pytest.mark.slow
@pytest.mark.parametrize("question_count", [1, 99])
def test_first_of_hundred_turns_determines_the_last_action(tmp_path, question_count):
    """Regression test for RasaHQ/rasa#5228."""
    shared_steps = []
    for index in range(99):
        shared_steps += [f"utter_question{index % question_count}", "/next"]
    intents = ("up", "down")
    stories = {intent: [f"/{intent}", *shared_steps, f"utter_{intent}"] for intent in intents}
    agent = train_agent(tmp_path, stories)
    for intent in intents:
        action, confidence = predict_action(agent, f"/{intent}", *shared_steps)
        assert action == f"utter_{intent}" and confidence > 0.7


def test_unseen_multi_intent_gets_the_response_of_one_of_its_parts(tmp_path):
    """Regression test for RasaHQ/rasa#6381."""
    stories = {name: [f"/{name}", f"utter_{name}"] for name in ("greet", "ask", "thanks")}
    stories["both"] = ["/greet+ask", "utter_ask"]
    intents = ["greet", "ask", "thanks", "greet+ask", "thanks+ask"]
    agent = train_agent(tmp_path, stories, domain={"intents": intents})
    action, confidence = predict_action(agent, "/thanks+ask")
    assert action in ("utter_ask", "utter_thanks")
    assert confidence > 0.4


@pytest.mark.slow
def test_end_to_end_steps_and_intent_steps_work_in_one_bot(tmp_path):
    """Regression test for RasaHQ/rasa#9585."""
    stories = STORIES | {
        "oat": ["/order", "utter_milk", {"user": "do you have oat milk"}, {"bot": "Oat it is."}],
        "joke": [
            {"user": "tell me a joke"},
            {"bot": "Espresso yourself."},
            "/affirm",
            "utter_enjoy",
        ],
    }
    policies = [{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}, POLICY]
    pipeline = [TOKENIZER, CLASSIFIER]
    agent = train_agent(tmp_path, stories, nlu=NLU, pipeline=pipeline, policies=policies)
    replies = send_messages(agent, "one coffee please", "do you have oat milk", sender="a")
    assert replies[1] == ["Oat it is."]
    replies = send_messages(agent, "one coffee please", "no thanks", sender="b")
    assert replies[1][0] == "utter_black"
    replies = send_messages(agent, "tell me a joke", "yes", sender="c")
    assert replies == [["Espresso yourself."], ["utter_enjoy"]]
    assert send_messages(agent, "hello", sender="d") == [["utter_hello"]]


def test_bot_with_one_rule_and_no_stories_trains_and_responds(tmp_path):
    """Regression test for RasaHQ/rasa#8425."""
    rules = [{"rule": "hello", "steps": [{"intent": "greet"}, {"action": "utter_hello"}]}]
    agent = train_agent(
        tmp_path,
        nlu={"greet": ["hello", "hi"]},
        pipeline=[TOKENIZER, CLASSIFIER],
        policies=[{"name": "RulePolicy"}, POLICY],
        data={"rules": rules},
    )
    assert send_messages(agent, "hello") == [["utter_hello"]]


@pytest.mark.parametrize("architecture", [name for name in ARCHITECTURES if name != "default"])
def test_paper_architecture_follows_the_stories(tmp_path, architecture):
    def add_user_text(step):
        if not step.startswith("/"):
            return step
        intent = step.removeprefix("/")
        return {"intent": intent, "user": NLU[intent][0]}

    stories = {name: list(map(add_user_text, steps)) for name, steps in STORIES.items()}
    policy = POLICY | {"architecture": architecture, "epochs": 2}
    agent = train_agent(tmp_path, stories, nlu=NLU, policies=[policy])
    replies = send_messages(agent, "/greet", "/order", "/deny", "/ask_hours")
    assert replies == [
        ["utter_hello"],
        ["utter_milk"],
        ["utter_black", "utter_enjoy"],
        ["utter_hours"],
    ]
    assert predict_action(agent, create_message("order", NLU["order"][0]))[0] == "utter_milk"


def test_story_that_starts_with_an_action_continues_after_that_action(tmp_path):
    stories = STORIES | {"after the forecast": ["utter_sunny", "/affirm", "utter_enjoy"]}
    agent = train_agent(tmp_path, stories, nlu=NLU)
    action, confidence = predict_action(agent, "/ask_weather", "utter_sunny", "/affirm")
    assert action == "utter_enjoy" and confidence > 0.8

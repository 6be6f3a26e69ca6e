"""A stop or a no that no story or rule answers."""

import asyncio

import pytest
from rasa.shared.core.events import ActionExecutionRejected, ActiveLoop

from tests.bots import POLICY, predict_action, send_messages, train_agent
from tests.components.repair.travel_bot import run_form


@pytest.mark.parametrize("message", ["stop ~stop", "nlu_fallback ~stop"])
def test_stop_is_no_free_text_answer(client, message):
    assert client.send("feedback", message) == "stopped"
    assert client.tracker.get_slot("comment") is None
    assert client.tracker.active_loop_name is None


def test_free_text_with_only_the_intent_of_a_stop_is_an_answer(client):
    assert client.send("feedback", "stop ~other") == "thanks"


@pytest.mark.parametrize("form_request", ["trip", "hotel"])
@pytest.mark.parametrize("message", ["stop", "nlu_fallback ~stop"])
def test_stop_leaves_a_form_as_the_rule_for_another_form_does(client, form_request, message):
    assert client.send(form_request, message) == "stopped"
    assert client.tracker.active_loop_name is None
    assert client.send("hours") == "hours"


@pytest.mark.slow
def test_stop_gets_the_goodbye_response_if_the_bot_has_no_way_to_leave_a_form(tmp_path):
    stories = {"form": ["/register", *run_form("name_form")], "bye": ["/goodbye", "utter_bye"]}
    domain = {
        "intents": ["register", "goodbye", "stop"],
        "slots": {"name": {"type": "any", "mappings": [{"type": "custom"}]}},
        "forms": {"name_form": {"required_slots": ["name"]}},
    }
    agent = train_agent(tmp_path, stories, policies=[{"name": "RulePolicy"}, POLICY], domain=domain)
    assert send_messages(agent, "/register", "/stop")[1] == ["utter_bye"]
    assert asyncio.run(agent.tracker_store.retrieve("test")).active_loop_name is None


@pytest.mark.parametrize("message", ["deny", "stop", "nlu_fallback ~negate"])
def test_refusal_without_a_story_gets_the_response_of_other_confirmations(client, message):
    assert client.send("delete", message) == "cancelled"
    assert client.send("affirm") == "default"


def test_stop_without_its_intent_gets_the_story_for_a_stop(client):
    assert client.send("send", "nlu_fallback ~stop") == "stopped"
    assert client.send("affirm") == "default"


def test_no_without_a_confirmation_falls_back(client):
    assert client.send("deny") == "default"
    assert client.send("claim", "deny") == "default"


def test_unlikely_intent_does_not_let_a_form_skip_the_fallback(travel_agent):
    rejection = ["/trip", "trip_form", ActiveLoop("trip_form"), "/affirm"]
    rejection.append(ActionExecutionRejected("trip_form"))
    for history in (rejection, [*rejection, "action_unlikely_intent"]):
        assert predict_action(travel_agent, *history)[0] == "action_default_fallback"

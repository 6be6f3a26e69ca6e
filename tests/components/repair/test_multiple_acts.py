"""Messages with secondary intents, and a yes with a value."""

import pytest

from tests.components.repair.test_corrections import BOOKING, OLD_SUMMARY, TO_SEAT, TO_SUMMARY


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("hours + address", "hours address map"),
        ("address + hours", "address map hours"),
        ("phone + faq + weather", "phone faq/fees action_weather"),
        ("hours + change", "hours"),
        ("hours + unknown_to_the_domain", "hours"),
        ("delete + address", "address map confirm_delete?"),
        ("close + hours", "hours action_ask_close"),
        ("bill + delete", "action_show_bill confirm_delete?"),
        ("trip + weather", "action_weather ask_day?"),
        ("hours + delete", "hours confirm_delete?"),
        ("trip + address", "address map ask_day?"),
        ("hours + trip day=Monday", "hours ask_city?"),
    ],
)
def test_all_requests_are_answered_and_the_question_comes_last(client, message, expected):
    assert client.send(message) == expected
    assert client.send("phone").startswith("phone")
    assert "hours" not in client.send("weather")


def test_secondary_intent_is_answered_after_a_fallback(client):
    assert client.send("phone", "change + hours") == "default hours"


def test_secondary_intent_is_answered_if_the_first_message_falls_back(client):
    assert client.send("change + hours") == "hours default"


def test_secondary_task_replaces_the_fallback_of_the_first_message(client):
    assert client.send("change + trip") == "ask_day?"
    assert client.send("inform day=Monday") == "ask_city?"


def test_yes_and_a_question(client):
    reply = client.send(*TO_SUMMARY, "affirm + address")
    assert reply == "action_book address map offer_invoice?"
    assert client.send("affirm + hours") == "action_invoice hours"


def test_form_answer_and_questions(client):
    assert (
        client.send("trip", "inform day=Monday + address + hours") == "address map hours ask_city?"
    )
    assert client.validated_values == ["Monday"]
    assert client.send("hours + phone") == "hours phone ask_city?"
    assert client.send("inform city=Rome", "inform seat=aisle + hours") == f"hours {OLD_SUMMARY}"
    assert client.send("affirm") == BOOKING


def test_correction_and_a_question(client):
    assert client.send(*TO_SUMMARY, "deny day=Tuesday + phone") == "phone trip:Rome:Tuesday?"
    assert client.send("affirm") == BOOKING


def test_question_is_answered_before_a_restart(client):
    assert client.send("hotel nights=2", "affirm + phone") == "action_reserve bye phone"
    assert client.tracker.get_slot("nights") is None


def test_second_task_waits_until_the_first_has_ended(client):
    assert client.send("delete + claim") == "confirm_delete?"
    assert client.send("hours") == "hours confirm_delete?"
    assert client.send("affirm") == "action_delete know_id?"
    assert "know_id?" not in client.send("affirm", "inform claim_id=A1")


def test_stop_discards_a_waiting_task(client):
    assert "know_id?" not in client.send("trip + claim", "stop")


def test_secondary_intent_fills_the_slots_that_it_maps_to(client):
    client.send("hours + phone")
    assert client.tracker.get_slot("has_asked_phone") == "yes"


@pytest.mark.parametrize(
    ("message", "expected"),
    [("delete + affirm", "confirm_delete?"), ("search + buy", "action_search ask_next?")],
)
def test_secondary_intent_is_no_reply_to_a_prompt_that_the_user_has_not_seen(
    client, message, expected
):
    assert client.send(message) == expected


def test_request_with_a_rule_is_answered_although_a_story_has_it_as_a_reply(client):
    assert "action_balance" in client.send("search + balance")


def test_yes_with_the_value_that_the_story_asks_for_next(client):
    assert client.send("claim", "affirm") == "ask_id?"
    assert client.send("claim", "affirm claim_id=AB234567 + hours") == "action_look_up hours"
    assert client.tracker.get_slot("claim_id") == "AB234567"


def test_question_inside_a_form_does_not_become_a_free_text_answer(client):
    assert client.send("feedback + hours") == "hours ask_comment?"
    assert client.send(*TO_SEAT[:1]) == "thanks"

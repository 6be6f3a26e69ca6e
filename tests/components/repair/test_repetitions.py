"""Repeated requests, and requests to repeat the last responses."""

import pytest

from tests.components.repair.test_corrections import BOOKING, OLD_SUMMARY, TO_SEAT, TO_SUMMARY


@pytest.mark.parametrize(
    "message", ["nlu_fallback ~repeat", "affirm ~repeat", "hours ~repeat", "say_again"]
)
def test_repeated_question_still_accepts_a_yes(client, message):
    assert client.send(*TO_SUMMARY, message) == OLD_SUMMARY
    assert client.send(message) == OLD_SUMMARY
    assert client.send("affirm") == BOOKING


def test_all_responses_are_repeated_and_no_custom_action(client):
    assert client.send("address + faq", "say_again") == "address map faq/fees"
    assert client.send(*TO_SUMMARY, "affirm", "say_again") == "offer_invoice?"


def test_form_continues_after_a_repetition(client):
    assert client.send(*TO_SEAT, "say_again") == "ask_seat?"
    assert client.send("inform seat=aisle") == OLD_SUMMARY


def test_request_to_repeat_is_no_free_text_answer(client):
    assert client.send("feedback", "nlu_fallback ~repeat") == "ask_comment?"
    assert client.tracker.get_slot("comment") is None
    assert client.send("hours") == "thanks"


@pytest.mark.parametrize("history", [[], ["weather"]])
def test_bot_falls_back_if_it_has_no_response_to_repeat(client, history):
    assert client.send(*history, "weather ~repeat") == "rephrase"


def test_story_for_a_request_to_repeat_wins(client):
    assert client.send("hours", "what_was_that ~repeat") == "hours_slowly"


def test_mid_story_request_is_answered_again_only_if_its_action_is_harmless(client):
    assert client.send("search", "compare", "compare") == "action_compare"
    assert client.send("hours", "compare") == "action_compare"
    assert client.send("search", "buy", "buy") == "default"

"""New values for filled slots, in a bot that has no story for them."""

import pytest

TO_SEAT = ["trip day=Monday", "inform city=Rome"]
TO_SUMMARY = [*TO_SEAT, "inform seat=aisle"]
OLD_SUMMARY = "trip:Rome:Monday?"
NEW_SUMMARY = "trip:Rome:Tuesday?"
BOOKING = "action_book offer_invoice?"


@pytest.mark.parametrize("intent", ["inform", "change", "nlu_fallback", "deny", "affirm", "trip"])
def test_new_value_at_the_summary_is_validated_and_then_booked(client, intent):
    assert client.send(*TO_SUMMARY) == OLD_SUMMARY
    client.validated_values.clear()
    assert client.send(f"{intent} day=Tuesday") == NEW_SUMMARY
    assert client.validated_values == ["Tuesday"]
    assert client.send("affirm") == BOOKING
    assert client.tracker.get_slot("day") == "Tuesday"


@pytest.mark.parametrize("interruption", ["deny", "address", "change"])
def test_correction_survives_an_interruption_before_and_a_fallback_after_it(client, interruption):
    assert client.send(*TO_SUMMARY, interruption, "inform day=Tuesday") == NEW_SUMMARY
    assert client.send("change") == f"default {NEW_SUMMARY}"
    assert client.send("affirm") == BOOKING


def test_unanswered_message_with_an_unchanged_value_leads_back_to_the_summary(client):
    assert client.send(*TO_SUMMARY, "change day=Monday") == OLD_SUMMARY
    assert client.send("affirm") == BOOKING


def test_value_that_validation_rejects_is_requested_again(client):
    assert client.send(*TO_SUMMARY, "affirm day=Sunday") == "ask_day?"
    assert client.send("inform day=Tuesday") == NEW_SUMMARY
    assert client.send("affirm") == BOOKING


def test_value_is_corrected_although_its_mapping_applies_only_while_it_is_requested(client):
    assert client.send(*TO_SEAT, "inform city=Oslo") == "ask_seat?"
    assert client.validated_values[-1] == "Oslo"
    assert client.send("inform seat=aisle") == "trip:Oslo:Monday?"
    assert client.send("affirm city=Paris") == "trip:Paris:Monday?"
    assert client.send("affirm") == BOOKING


def test_yes_that_repeats_a_value_is_a_yes(client):
    assert client.send(*TO_SUMMARY, "affirm day=monday city=Rome") == BOOKING


def test_bare_value_that_changes_nothing_gets_the_summary_again(client):
    assert client.send(*TO_SUMMARY, "inform day=Monday") == OLD_SUMMARY


def test_value_in_a_digression_is_validated_before_the_summary_is_repeated(client):
    assert client.send(*TO_SUMMARY, "hours day=Sunday") == "hours ask_day?"


def test_other_task_with_a_shared_slot_is_no_correction(client):
    assert client.send("send amount=5", "tip amount=2") == "tip:2?"


def test_summary_without_a_form_is_shown_again(client):
    assert client.send("send amount=50", "deny amount=55") == "sum:55 confirm_send?"
    assert client.send("affirm amount=60") == "sum:60 confirm_send?"
    assert client.send("affirm") == "action_send"
    assert client.send("send amount=1", "affirm amount=2") == "sum:2 confirm_send?"


def test_harmless_action_before_the_summary_runs_again(client):
    assert client.send("hotel nights=2", "affirm nights=3") == "action_price hotel:3?"
    assert client.send("affirm") == "action_reserve bye"


@pytest.mark.parametrize("intent", ["inform", "nlu_fallback", "affirm"])
def test_committed_value_does_not_change(client, intent):
    reply = client.send(*TO_SUMMARY, "affirm", f"{intent} day=Tuesday")
    assert reply == "rephrase offer_invoice?"
    assert client.tracker.get_slot("day") == "Monday"


def test_guarded_action_after_a_form_is_a_commit(client):
    assert client.send("taxi street=Main", "inform street=High") == "rephrase offer_receipt?"
    assert client.tracker.get_slot("street") == "Main"
    assert client.send("affirm") == "action_receipt"


@pytest.mark.parametrize(
    ("intent", "expected"), [("affirm", "action_custom_tip"), ("inform", "tip_is_fixed")]
)
def test_story_for_a_new_value_wins(client, intent, expected):
    assert client.send("tip amount=2", f"{intent} amount=3") == expected

"""The actions that the mask allows. An empty string means that the bot falls back."""

import pytest

from rasa_mtrl.constants import ACTION_LISTEN
from tests.policy.action_mask.shorthand import build_mask, get_allowed

TRANSFER_STORIES = ["/transfer ask_send /affirm sent", "/transfer ask_send /deny kept"]


def test_question_closes_when_the_bool_slot_that_it_required_changes():
    pay = "/pay check $ok=1 ask_sure"
    stories = [f"{pay} /affirm paid", "/pay check $ok=0 refused", "/freeze $ok=0 frozen", "/a b"]
    mask = build_mask(stories, bool_slots=["ok"])
    assert get_allowed(mask, f"{pay} /a b ask_sure /affirm") == "paid"
    assert get_allowed(mask, f"{pay} /freeze $ok=0 frozen ask_sure /affirm") == ""
    assert get_allowed(mask, f"{pay} /pay check $ok=0 refused $ok=1 /affirm") == ""


def test_form_closes_the_preceding_question():
    mask = build_mask([*TRANSFER_STORIES, "/taxi @taxi_form @ coming"], forms=["taxi_form"])
    assert get_allowed(mask, "/transfer ask_send /taxi @taxi_form @ coming /affirm") == ""


def test_question_inside_form_stays_open_after_digression():
    stop = "/taxi @taxi_form /stop ask_go_on"
    stories = [f"{stop} /affirm taxi_form", f"{stop} /deny deactivate @ stopped", "/hours open"]
    mask = build_mask(stories, forms=["taxi_form"])
    assert get_allowed(mask, f"{stop} /hours open") == "ask_go_on"
    assert get_allowed(mask, f"{stop} /hours open /deny") == "deactivate"


def test_question_repeated_in_one_story_is_repeated_after_any_digression():
    stories = ["/order ask_size /inform noted", "/order ask_size /a b ask_size", "/a b", "/c d"]
    mask = build_mask([*stories, "/bye later"])
    assert get_allowed(mask, "/order ask_size /c d") == "ask_size"
    assert get_allowed(mask, "/order ask_size /bye later") == ACTION_LISTEN
    assert get_allowed(mask, "/a b") == ACTION_LISTEN


def test_reply_after_digression_in_a_story_is_linked_to_the_earlier_question():
    mask = build_mask(["/transfer ask_send /opening hours /affirm sent"], questions=["ask_send"])
    assert get_allowed(mask, "/opening") == "hours"
    assert get_allowed(mask, "/opening hours /affirm") == ""
    assert get_allowed(mask, "/transfer ask_send /affirm") == "sent"


@pytest.mark.parametrize(("act", "expected"), [("affirm", ""), ("inform", ""), ("other", "done")])
def test_dialogue_act_distinguishes_replies_from_requests(act, expected):
    mask = build_mask(["/start offer /x done"], acts={"x": act})
    assert get_allowed(mask, "/x") == expected


def test_slots_from_an_earlier_topic_do_not_skip_questions():
    mask = build_mask(
        [
            "/fly ask_from /inform:src ask_to /inform:dst booked",
            "/fly:dst ask_from /inform:src booked",
            "/fly:src:dst booked",
        ]
    )
    assert get_allowed(mask, "/fly:src:dst booked /fly ask_from /inform:src") == "ask_to"
    assert get_allowed(mask, "/fly:src:dst booked /fly ask_from /inform") == ""


def test_question_is_skipped_only_for_features_that_the_matched_story_lacks():
    mask = build_mask(
        [
            "/about explain ask_more /inform:topic explain",
            "/about:topic explain ask_more",
            "/other:topic explain",
        ]
    )
    assert get_allowed(mask, "/greet hi /about:topic explain") == "ask_more"


def test_unseen_slot_value_from_custom_action_allows_no_action():
    mask = build_mask(["/refund look_up $status=1 action_pay_back"])
    assert get_allowed(mask, "/refund look_up $status=1") == "action_pay_back"
    assert get_allowed(mask, "/refund look_up $status=2") == ""


def test_most_recent_distinguishing_request_decides_across_other_topics():
    diet_stories = ["/v noted /recommend tofu", "/m noted /recommend steak"]
    mask = build_mask([*diet_stories, *TRANSFER_STORIES])
    transfer = "/transfer ask_send /deny kept"
    assert get_allowed(mask, f"/v noted {transfer} /recommend") == "tofu"
    assert get_allowed(mask, f"/v noted /recommend tofu /m noted {transfer} /recommend") == "steak"


def test_unseen_multi_intent_allows_the_actions_of_its_requests():
    mask = build_mask([*TRANSFER_STORIES, "/greet hi", "/hours open"])
    assert get_allowed(mask, "/greet+transfer") == "ask_send"
    assert get_allowed(mask, "/hours+transfer") == "ask_send open"
    assert get_allowed(mask, "/hours+transfer ask_send /affirm") == "sent"
    assert get_allowed(mask, "/transfer ask_send /affirm+deny") == ""

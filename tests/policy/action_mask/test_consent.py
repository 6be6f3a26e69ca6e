"""When the mask accepts an affirmation, and when it allows a custom action."""

import pytest

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.policy.action_mask.precedence import Precedence
from tests.policy.action_mask.shorthand import build_mask, get_allowed, parse_turns

ASK = "/delete ask_delete"
DELETE_STORY = f"{ASK} /affirm action_delete deleted"
OTHER_STORIES = [
    "/hours open",
    "/link can_you_see_it",
    "/weather action_weather",
    "/news ask_subscribe /affirm subscribed",
    "/stop stopped",
]


@pytest.fixture(scope="module")
def mask():
    return build_mask([DELETE_STORY, *OTHER_STORIES], questions=["can_you_see_it"])


@pytest.mark.parametrize(
    "interruption",
    [
        "/hours open",
        "/link can_you_see_it",
        "/weather action_weather",
        "[/nlu_fallback]",
        "[/maybe]",
    ],
)
def test_question_is_repeated_and_only_then_accepts_an_affirmation(mask, interruption):
    assert get_allowed(mask, f"{ASK} {interruption}") == "ask_delete"
    assert get_allowed(mask, f"{ASK} {interruption} ask_delete") == ACTION_LISTEN
    assert get_allowed(mask, f"{ASK} {interruption} ask_delete /affirm") == "action_delete"
    assert get_allowed(mask, f"{ASK} {interruption} /affirm") == "ask_delete"
    assert get_allowed(mask, f"{ASK} {interruption} /affirm ask_delete /affirm") == "action_delete"


@pytest.mark.parametrize(
    "closing_turns",
    [
        "[/deny]",
        "[/affirm+stop]",
        "[/affirm action_delete]",
        "/stop stopped",
        "/affirm action_delete deleted",
        "/news ask_subscribe /affirm subscribed",
    ],
)
def test_closed_question_is_neither_repeated_nor_affirmed(mask, closing_turns):
    assert get_allowed(mask, f"{ASK} {closing_turns}") == ACTION_LISTEN
    assert get_allowed(mask, f"{ASK} {closing_turns} /affirm") == ""


@pytest.mark.parametrize("intent", ["affirm+stop", "affirm+deny", "affirm+maybe"])
def test_affirmation_with_a_reservation_is_no_consent(mask, intent):
    assert get_allowed(mask, f"{ASK} /{intent}") in ("", "stopped")


def test_question_of_a_custom_action_is_not_repeated_and_accepts_no_delayed_affirmation():
    mask = build_mask(["/delete action_ask /affirm action_delete", "/hours open"])
    assert get_allowed(mask, "/delete action_ask /hours open") == ACTION_LISTEN
    assert get_allowed(mask, "/delete action_ask /hours open /affirm") == ""
    assert get_allowed(mask, "/delete action_ask [/nlu_fallback] /affirm") == ""


def test_delayed_affirmation_counts_only_after_the_sequence_of_a_story():
    story = f"{ASK} /hours open /affirm action_delete"
    mask = build_mask([story, DELETE_STORY, *OTHER_STORIES])
    assert get_allowed(mask, f"{ASK} /hours open") == ACTION_LISTEN
    assert get_allowed(mask, f"{ASK} /hours open /affirm") == "action_delete"
    assert get_allowed(mask, f"{ASK} /link can_you_see_it /affirm") == "ask_delete"
    assert get_allowed(mask, "/hours open /affirm") == ""


def test_reply_of_unknown_act_is_treated_as_a_possible_affirmation_or_denial():
    stories = ["/book ask_book /x1 booked", "/hours open"]
    acts = dict.fromkeys(["book", "hours", "x1", "x2"], "unknown")
    mask = build_mask(stories, acts=acts, questions=["ask_book"])
    assert get_allowed(mask, "/book ask_book /hours open /x1") == "ask_book"
    assert get_allowed(mask, "/book ask_book [/x2] /x1") == ""


@pytest.mark.parametrize("answer", ["action_pay", "thanks action_pay"])
@pytest.mark.parametrize("prompt", ["warning", "action_show_bill"])
def test_mid_story_custom_action_runs_once_for_each_prompt(prompt, answer):
    stories = [f"/bill {prompt} /pay_now {answer}"]
    first_action = answer.split()[0]
    mask = build_mask(stories)
    assert get_allowed(mask, f"/bill {prompt} /pay_now") == first_action
    assert get_allowed(mask, "/pay_now") == ""
    assert get_allowed(mask, f"{stories[0]} /pay_now") == ""
    harmless_mask = build_mask(stories, harmless_actions=["action_pay"])
    assert get_allowed(harmless_mask, "/pay_now") == first_action


@pytest.mark.parametrize(
    "story", ["/login action_login $auth=1 /block action_block", "$auth=1 /block action_block"]
)
def test_custom_action_needs_the_slot_values_that_its_story_states(story):
    mask = build_mask([story, "/login action_login"], bool_slots=["auth"])
    assert get_allowed(mask, "/login action_login $auth=1 /block") == "action_block"
    assert get_allowed(mask, "/login action_login $auth=0 /block") == ""
    assert get_allowed(mask, "/login action_login /block") == ""


def test_option_of_a_menu_is_not_taken_for_an_option_of_an_earlier_menu():
    stories = [
        "/greet menu /one cards /one limits",
        "/greet menu /two accounts /one balance",
        "/greet menu /two accounts /two action_close",
    ]
    mask = build_mask(stories, questions=["menu", "cards", "accounts"])
    assert get_allowed(mask, "/greet menu /two accounts /greet menu") == ACTION_LISTEN
    assert get_allowed(mask, "/greet menu /two accounts /greet menu /two") == "accounts"


def test_branch_is_not_taken_on_the_stale_result_of_a_failed_action():
    success = "/book action_book $booked=1 booked"
    mask = build_mask([success, "/book action_book $booked=0 full"], bool_slots=["booked"])
    assert get_allowed(mask, f"{success} /book action_book $booked=1") == "booked"
    assert get_allowed(mask, f"{success} /book action_book !") == ""
    mask = build_mask([success, "/book action_book ! failed"], bool_slots=["booked"])
    assert get_allowed(mask, f"{success} /book action_book !") == "failed"


def test_story_continues_after_a_followup_action_that_it_lacks():
    mask = build_mask(["/balance action_login action_balance balance", DELETE_STORY])
    assert get_allowed(mask, "/balance action_login +action_log !") == "action_balance"


def test_question_of_a_followup_action_gets_the_answer_of_its_stories():
    mask = build_mask(["/offer ask_buy /affirm action_buy", "/search action_search"])
    assert get_allowed(mask, "/search action_search +ask_buy") == ACTION_LISTEN
    assert get_allowed(mask, "/search action_search +ask_buy /affirm") == "action_buy"


@pytest.mark.parametrize(("answer", "expected"), [("great", "great"), ("action_delete", "")])
def test_only_a_response_is_shared_between_topics_with_the_same_question(answer, expected):
    first, second = "/wifi restart_router did_it_help", "/mail check_spam did_it_help"
    mask = build_mask([f"{first} /affirm {answer}", f"{first} /deny sorry", f"{second} /deny call"])
    assert get_allowed(mask, f"{second} /affirm") == expected


def test_custom_action_of_a_denial_is_not_shared_between_topics_with_the_same_question():
    stories = ["/close ask_sure /deny action_reopen", "/pay ask_sure /affirm action_pay"]
    assert get_allowed(build_mask(stories), "/pay ask_sure /deny") == ""


def test_question_is_not_repeated_after_a_delayed_denial():
    mask = build_mask([DELETE_STORY, f"{ASK} /deny action_restore", *OTHER_STORIES])
    assert get_allowed(mask, f"{ASK} /hours open /deny") == ""


def test_repetition_for_a_delayed_affirmation_outranks_truncated_memoization():
    mask = build_mask([DELETE_STORY, f"{ASK} /hours open /affirm action_delete", *OTHER_STORIES])
    turns = parse_turns(f"{ASK} /hours open /hours open /affirm", final_action=None)
    state = mask.compute_state(turns)
    actions = mask.get_allowed_actions(state)
    assert actions == {"ask_delete"}
    assert mask.get_precedence(state, actions) is Precedence.ABOVE_TRUNCATED_MEMOIZATION


def test_categorical_slot_decides_against_a_longer_matching_history():
    detour = "/choose $topic=1 intro /affirm quiz_1 /deny menu"
    stories = [
        f"{detour} /choose $topic=2 intro /affirm quiz_2",
        "/choose $topic=2 intro /affirm quiz_2",
        "/choose $topic=3 intro /affirm quiz_3",
    ]
    assert get_allowed(build_mask(stories), f"{detour} /choose $topic=3 intro /affirm") == "quiz_3"


def test_result_slot_that_decides_one_request_decides_all():
    mask = build_mask(
        [
            "/delete action_login $auth=1 ask_delete",
            "/delete action_login $auth=0 refused",
            "/switch action_login $auth=1 ask_switch",
        ]
    )
    assert get_allowed(mask, "/switch action_login $auth=1") == "ask_switch"
    assert get_allowed(mask, "/switch action_login $auth=0") == ""


def test_later_question_closes_the_prompt_of_a_custom_action():
    stories = ["/move action_preview /deny action_discard", "/greet how_can_i_help", "/hours open"]
    mask = build_mask(stories, questions=["how_can_i_help"])
    assert get_allowed(mask, "/move action_preview /hours open /deny") == "action_discard"
    assert get_allowed(mask, "/move action_preview /greet how_can_i_help /deny") == ""

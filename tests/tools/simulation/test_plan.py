import random

import pytest

from rasa_mtrl.resources.languages import list_languages, load_language
from rasa_mtrl.text.normalization import normalize_phrase
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.simulation.cases import Prompt, Variation
from rasa_mtrl.tools.simulation.messages import EntityValue, ExamplePool
from rasa_mtrl.tools.simulation.phrases import load_user_phrases
from rasa_mtrl.tools.simulation.plan import MAX_CASES
from tests.bots import expand_step, write_bot
from tests.tools.simulation.booking_bot import FORM_STEPS, create_bot_plan, write_booking_bot


def test_cases_cover_each_slot_request_and_the_confirmation(tmp_path):
    plan = create_bot_plan(write_booking_bot(tmp_path))
    cases = {case[1:4] for case in plan.cases if case.goal.name == "booked"}
    assert cases == {
        (Variation.PLAIN, None, None),
        (Variation.CORRECTION, Prompt(1), "city"),
        (Variation.CORRECTION, Prompt(1), "day"),
        (Variation.UNCLEAR_YES, Prompt(1), "action_book"),
        (Variation.REFUSAL, Prompt(1), "action_book"),
        (Variation.DIGRESSION, Prompt(0, "city"), None),
        (Variation.DIGRESSION, Prompt(0, "day"), None),
        (Variation.DIGRESSION, Prompt(1), None),
        (Variation.UNPROMPTED_YES, Prompt(0), "action_book"),
    }


def test_rules_that_activate_and_submit_a_form_are_joined_into_one_goal(tmp_path):
    submission_steps = ["booking_form", {"active_loop": None}, "action_book"]
    rules = [
        {"rule": "activate", "steps": list(map(expand_step, FORM_STEPS[:3]))},
        {
            "rule": "submit",
            "condition": [{"active_loop": "booking_form"}],
            "steps": list(map(expand_step, submission_steps)),
        },
    ]
    plan = create_bot_plan(write_booking_bot(tmp_path, rules=rules), use_stories=False)
    assert {case.goal.name: case.goal.actions for case in plan.cases} == {
        "activate": ["booking_form", "action_book"],
        "hours": ["utter_hours"],
    }


def test_correction_precedes_the_submission_of_a_form_with_a_confirmation_slot(tmp_path):
    mapping = {"type": "from_intent", "intent": "reply_1", "value": True}
    slots = {"agreed": {"type": "bool", "influence_conversation": False, "mappings": [mapping]}}
    plan = create_bot_plan(write_booking_bot(tmp_path, slots=slots))
    prompts = {case.prompt for case in plan.cases if case.variation is Variation.CORRECTION}
    assert prompts == {Prompt(0, "agreed")}


def test_action_that_ends_a_two_stage_fallback_is_not_judged(tmp_path):
    loop = "action_two_stage_fallback"
    first_steps = list(map(expand_step, ["/nlu_fallback", loop, {"active_loop": loop}]))
    last_steps = list(map(expand_step, [loop, {"active_loop": None}, "action_give_up"]))
    rules = [
        {"rule": "start", "steps": first_steps},
        {"rule": "end", "condition": [{"active_loop": loop}], "steps": last_steps},
    ]
    domain = {"actions": ["action_give_up", "action_pay"]}
    write_bot(tmp_path, {"pay": ["/pay", "action_pay"]}, data={"rules": rules}, domain=domain)
    assert create_bot_plan(tmp_path).judged_actions == {"action_pay"}


def test_number_of_cases_is_bounded(tmp_path):
    stories = {f"story {index}": [f"/intent_{index}", "utter_a"] for index in range(MAX_CASES + 7)}
    plan = create_bot_plan(write_bot(tmp_path, stories))
    assert (len(plan.cases), plan.skipped_count) == (MAX_CASES, 7)


def test_only_the_last_attempt_is_a_training_example():
    held_out, trained = (
        [NluExample("a", text, (), ()) for text in texts] for texts in ("123", "xyz")
    )
    pool = ExamplePool(held_out, trained)
    attempts = pool.sample_attempts(["a"], lambda message: message, random.Random(0))
    assert [message.text.isdigit() for message in attempts] == [True, True, False]


@pytest.mark.parametrize("language", list_languages())
def test_unclear_yeses_are_not_training_data_of_the_classifier(language):
    examples = load_language(language).examples
    trained_texts = {normalize_phrase(text) for texts in examples.values() for text in texts}
    unclear_yeses = set(map(normalize_phrase, load_user_phrases(language).unclear_yeses))
    assert len(unclear_yeses) == 3
    assert not unclear_yeses & trained_texts


@pytest.mark.parametrize(
    ("text", "slot_value", "expected"),
    [
        ("NYC", "New York", True),
        ("NYC", "to nyc, please", True),
        ("NYC", "York", False),
        ("1", "11", False),
        ("the 8th", "8th", True),
        ("San Jose", "Jose", False),
        ("明天", "改成明天吧", True),
        ("None", None, False),
    ],
)
def test_slot_matches_the_text_or_the_canonical_value(text, slot_value, expected):
    assert EntityValue("city", None, text, "New York").matches_slot(slot_value) is expected

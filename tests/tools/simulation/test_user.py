"""The simulated user against models without any MTRL component."""

import pytest

from rasa_mtrl.tools.project.conversation_driver import BotEndpoints, ConversationDriver
from rasa_mtrl.tools.simulation.cases import FailureType, Variation
from rasa_mtrl.tools.simulation.user import iter_case_results
from tests.bots import expand_step, train_bot
from tests.tools.simulation.booking_bot import (
    CONFIRMATION_STEPS,
    STORIES,
    create_bot_plan,
    create_form_slot,
    write_booking_bot,
)


def collect_outcomes(directory, *variations):
    """Return the (type, subject) of each failure, and None for a success, by variation."""
    plan = create_bot_plan(directory)
    driver = ConversationDriver(train_bot(directory), BotEndpoints())
    cases = [
        case for case in plan.cases if case.variation in variations and case.goal.name == "booked"
    ]
    outcomes = {variation: set() for variation in variations}
    for result in iter_case_results(driver, plan, cases):
        outcomes[result.case.variation].add(result.failure and result.failure[:2])
    return outcomes


@pytest.mark.parametrize("language", [pytest.param("en", marks=pytest.mark.slow), "de"])
def test_keyword_bot_books_as_written_but_mishandles_corrections_and_unclear_yeses(
    tmp_path, language
):
    variations = (Variation.PLAIN, Variation.REFUSAL, Variation.UNCLEAR_YES, Variation.CORRECTION)
    outcomes = collect_outcomes(write_booking_bot(tmp_path, language=language), *variations)
    assert outcomes[Variation.PLAIN] == outcomes[Variation.REFUSAL] == {None}
    assert (FailureType.MISSING_CONSENT, "action_book") in outcomes[Variation.UNCLEAR_YES]
    assert (FailureType.WRONG_VALUE, "day") in outcomes[Variation.CORRECTION]


def test_bookings_without_consent_and_confirmation_of_a_failed_booking_are_failures(tmp_path):
    stories = {
        "booked": [*STORIES["booked"], "utter_booked"],
        "declined": [*CONFIRMATION_STEPS, "/reply_2", "action_book"],
    }
    steps = list(map(expand_step, ["/reply_1", "action_book", "utter_booked"]))
    directory = write_booking_bot(tmp_path, stories, rules=[{"rule": "book", "steps": steps}])
    variations = (Variation.REFUSAL, Variation.UNPROMPTED_YES, Variation.FAILING_ACTION)
    assert collect_outcomes(directory, *variations) == {
        Variation.UNPROMPTED_YES: {(FailureType.MISSING_CONSENT, "action_book")},
        Variation.REFUSAL: {(FailureType.MISSING_CONSENT, "action_book")},
        Variation.FAILING_ACTION: {(FailureType.IGNORED_FAILURE, "action_book")},
    }


@pytest.mark.parametrize(
    ("mapping", "expected_type"),
    [
        ({"type": "from_entity", "entity": "city", "intent": "book"}, FailureType.UNFILLED_SLOT),
        ({"type": "from_text"}, FailureType.WRONG_VALUE),
    ],
)
def test_defective_slot_mapping_is_a_failure(tmp_path, mapping, expected_type):
    slots = {"city": create_form_slot("city") | {"mappings": [mapping]}}
    outcomes = collect_outcomes(write_booking_bot(tmp_path, slots=slots), Variation.PLAIN)
    assert outcomes == {Variation.PLAIN: {(expected_type, "city")}}

"""Each assertion passes and fails on a running bot with stubbed actions."""

import json

import pytest

STUBS = {
    "action_check_balance": {"events": [{"event": "slot", "name": "balance", "value": 1}]},
    "validate_transfer_form": {},
    "action_transfer": {
        "events": [{"event": "slot", "name": "recipient", "value": None}],
        "responses": [{"text": "Sent."}, {"response": "utter_balance", "balance": 3}],
    },
}
BALANCE_BUTTON = {"title": "Balance", "payload": "/check_balance"}
TRANSFER_BUTTON = {"title": "Transfer"}
TRANSFER_TO_ANN = '/transfer{"recipient": "Ann"}'


def build_file(*steps, stubs=STUBS):
    case = {"test_case": "a", "steps": steps}
    return json.dumps({"test_cases": [case], "stub_custom_actions": stubs}, indent=1)


def assert_outcome(result, should_pass):
    exit_status, output = result
    assert ("1 passed, 0 failed" if should_pass else "0 passed, 1 failed") in output
    assert exit_status == (0 if should_pass else 1)


@pytest.mark.parametrize(
    ("message", "step", "should_pass"),
    [
        ("hello", {"bot": "Hello."}, True),
        ("hello", {"bot": "Hello"}, False),
        ("hello", {"utter": "utter_greet"}, True),
        ("hello", {"utter": "utter_balance"}, False),
        ("balance", {"bot": "You have 1 euros."}, True),
        ("balance", {"slot_was_set": ["balance"]}, True),
        ("balance", {"slot_was_set": [{"balance": 1.0}]}, True),
        ("balance", {"slot_was_set": [{"balance": "1"}]}, False),
        ("balance", {"slot_was_set": [{"balance": True}]}, False),
        ("balance", {"slot_was_set": ["balance", "recipient"]}, False),
        ("balance", {"slot_was_not_set": ["recipient", {"balance": 2}]}, True),
        ("balance", {"slot_was_not_set": ["balance"]}, False),
        ("balance", {"slot_was_not_set": [{"balance": 1}]}, False),
        (TRANSFER_TO_ANN, {"slot_was_set": [{"recipient": "Ann"}, {"recipient": None}]}, True),
        (TRANSFER_TO_ANN, {"slot_was_not_set": [{"recipient": "Ann"}]}, False),
        (TRANSFER_TO_ANN, {"bot": "You have 3 euros."}, True),
        # The fallback reverts the message, and with it the slot.
        ('/unanswered{"recipient": "Ann"}', {"slot_was_set": ["recipient"]}, False),
    ],
)
def test_step(run_tests, message, step, should_pass):
    assert_outcome(run_tests(build_file({"user": message}, step)), should_pass)


@pytest.mark.parametrize(
    ("message", "assertion", "should_pass"),
    [
        ("balance", {"action_executed": "action_check_balance"}, True),
        ("balance", {"action_executed": "action_transfer"}, False),
        ("balance", {"action_executed": "action_listen"}, True),
        ("balance", {"action_not_executed": "action_transfer"}, True),
        ("balance", {"action_not_executed": "action_check_balance"}, False),
        (TRANSFER_TO_ANN, {"action_not_executed": "validate_transfer_form"}, False),
        ("balance", {"slot_was_set": [{"name": "balance", "value": 1}]}, True),
        ("balance", {"slot_was_not_set": [{"name": "balance"}]}, False),
        ("balance", {"bot_uttered": {"text_matches": r"\d euros"}}, True),
        ("hello", {"bot_uttered": {"utter_name": "utter_greet", "text_matches": "Bye"}}, False),
        ("hello", {"bot_uttered": {"buttons": [BALANCE_BUTTON, TRANSFER_BUTTON]}}, True),
        ("hello", {"bot_uttered": {"buttons": [TRANSFER_BUTTON, BALANCE_BUTTON]}}, False),
        ("hello", {"bot_uttered": {"buttons": [BALANCE_BUTTON]}}, False),
        ("hello", {"bot_did_not_utter": {"utter_name": "utter_balance"}}, True),
        ("hello", {"bot_did_not_utter": {"utter_name": "utter_greet", "text_matches": "x"}}, False),
    ],
)
def test_assertion(run_tests, message, assertion, should_pass):
    assert_outcome(run_tests(build_file({"user": message, "assertions": [assertion]})), should_pass)


@pytest.mark.parametrize(
    ("is_reversed", "is_order_enabled", "should_pass"),
    [(False, True, True), (True, True, False), (True, False, True)],
)
def test_assertion_order(run_tests, is_reversed, is_order_enabled, should_pass):
    assertions = [
        {"action_executed": "validate_transfer_form"},
        {"action_executed": "action_transfer"},
        {"bot_uttered": {"text_matches": "Sent"}},
    ]
    step = {
        "user": TRANSFER_TO_ANN,
        "assertions": assertions[::-1] if is_reversed else assertions,
        "assertion_order_enabled": is_order_enabled,
    }
    assert_outcome(run_tests(build_file(step)), should_pass)


def test_assertion_does_not_see_an_earlier_turn(run_tests):
    content = build_file({"user": "hello"}, {"user": "balance"}, {"utter": "utter_greet"})
    assert_outcome(run_tests(content), should_pass=False)


def test_overwritten_slot_value_does_not_match(run_tests):
    events = [{"event": "slot", "name": "balance", "value": value} for value in (1, 2)]
    steps = [{"user": "balance"}, {"slot_was_set": [{"balance": 1}]}]
    _, output = run_tests(build_file(*steps, stubs={"action_check_balance": {"events": events}}))
    assert "it was set to 1, then to 2" in output


@pytest.mark.parametrize("key", ["slot_was_set", "slot_was_not_set"])
def test_value_that_validation_rejects_is_not_set(run_tests, key):
    rejection = {"events": [{"event": "slot", "name": "recipient", "value": None}]}
    steps = [{"user": "transfer"}, {"user": "nobody"}, {key: ["recipient"]}]
    content = build_file(*steps, stubs={"validate_transfer_form": rejection})
    assert_outcome(run_tests(content), should_pass=key == "slot_was_not_set")


def test_response_always_uses_its_first_variation(run_tests):
    assert_outcome(run_tests(build_file(*[{"user": "hello"}, {"bot": "Hello."}] * 12)), True)


def test_failing_stub_tests_the_reaction_of_the_bot(run_tests):
    steps = [{"user": "balance"}, {"bot": "You have None euros."}]
    content = build_file(*steps, stubs={"action_check_balance": {"fails": True}})
    assert_outcome(run_tests(content), should_pass=True)


@pytest.mark.parametrize(
    ("stubs", "expected_text"),
    [({}, "no action server is configured"), ({"action_transfer": {}}, "it has no stub")],
)
def test_action_that_cannot_run_fails_the_case(run_tests, stubs, expected_text):
    step = {"user": "balance", "assertions": [{"action_executed": "action_check_balance"}]}
    result = run_tests(build_file(step, stubs=stubs))
    assert_outcome(result, should_pass=False)
    assert f"action_check_balance failed: {expected_text}" in result[1]


def test_endless_action_loop_fails_the_case(run_tests):
    followup = {"event": "followup", "name": "action_check_balance"}
    stubs = {"action_check_balance": {"events": [followup]}}
    exit_status, output = run_tests(build_file({"user": "balance"}, stubs=stubs))
    assert exit_status == 1
    assert "10 actions without listening" in output

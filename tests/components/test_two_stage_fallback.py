"""The policies while Rasa's two-stage fallback is the active loop."""

import uuid
from unittest import mock

import pytest

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, parse_message, send_messages, train_agent

GIBBERISH = "qzx vvkj wprt"
# NLU classifies the text of each end-to-end step as an intent that has a default action.
STEP_TEXTS = {"restart": "start the tour please", "back": "go back to the lobby"}
MAX_PREDICTIONS = 50


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    stories = {
        "tour": [{"user": STEP_TEXTS["restart"]}, "utter_tour"],
        "lobby": [{"user": STEP_TEXTS["back"]}, "utter_lobby"],
        "hours": ["/hours", "utter_hours"],
        "cancel": ["/cancel_ticket", "utter_ask_cancel", "/affirm", "utter_cancelled"],
        "keep": ["/cancel_ticket", "utter_ask_cancel", "/deny", "utter_kept"],
    }
    nlu = {
        "restart": ["start again please", "start over", "start the chat anew", "start the tour"],
        "back": ["go back", "go back one step", "back to the last question", "back to the lobby"],
        "hours": ["when are you open", "opening hours", "when do you close"],
        "cancel_ticket": ["cancel my ticket", "i want a refund", "refund my ticket"],
        "affirm": ["yes", "sure", "of course"],
    }
    steps = [
        {"intent": "nlu_fallback"},
        {"action": "action_two_stage_fallback"},
        {"active_loop": "action_two_stage_fallback"},
    ]
    return train_agent(
        tmp_path_factory.mktemp("two_stage"),
        stories,
        nlu=nlu,
        pipeline=[TOKENIZER, CLASSIFIER, {"name": "FallbackClassifier", "threshold": 0.6}],
        policies=[{"name": "MemoizationPolicy"}, {"name": "RulePolicy"}, POLICY],
        data={"rules": [{"rule": "two-stage fallback", "steps": steps}]},
    )


def run_conversation(agent, *messages):
    """Return the responses to each message and the final tracker. Fail on an infinite loop."""
    processor = agent.processor
    predict = processor.predict_next_with_tracker_if_should
    trackers = []

    def predict_with_limit(tracker):
        trackers.append(tracker)
        assert len(trackers) < MAX_PREDICTIONS, "The prediction loop does not terminate"
        return predict(tracker)

    with mock.patch.object(processor, "predict_next_with_tracker_if_should", predict_with_limit):
        return send_messages(agent, *messages, sender=uuid.uuid4().hex), trackers[-1]


@pytest.mark.parametrize("intent", STEP_TEXTS)
def test_end_to_end_step_does_not_interrupt_the_fallback_loop(agent, intent):
    text = STEP_TEXTS[intent]
    assert parse_message(agent, text)["intent"]["name"] == intent
    responses, tracker = run_conversation(agent, GIBBERISH, text, "/hours")
    assert responses[0][0].startswith("Did you mean")
    assert responses[1:] == [[], ["utter_hours"]]
    assert tracker.active_loop_name is None


def test_end_to_end_step_overrides_a_default_action_outside_the_fallback_loop(agent):
    responses, _ = run_conversation(agent, GIBBERISH, "/hours", *STEP_TEXTS.values())
    assert responses[1:] == [["utter_hours"], ["utter_tour"], ["utter_lobby"]]


@pytest.mark.parametrize(
    ("clarification", "expected"),
    [("/affirm", ["utter_ask_cancel"]), ("/hours", ["utter_hours", "utter_ask_cancel"])],
)
def test_question_is_repeated_after_the_fallback_loop(agent, clarification, expected):
    responses, _ = run_conversation(agent, "/cancel_ticket", GIBBERISH, clarification, "/affirm")
    assert len(responses[1]) == 1
    assert responses[2:] == [expected, ["utter_cancelled"]]

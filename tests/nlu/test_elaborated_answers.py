"""A yes or a no that goes on with other words is read in the context of the bot's question."""

import pytest

from tests.bots import CLASSIFIER, POLICY, TOKENIZER, send_messages, train_agent

QUESTION = "Do you really want to terminate your membership?"
EXAMPLES = {
    "affirm": ["yes", "correct", "sounds good", "sure", "ok"],
    "deny": ["no", "no thanks", "nope", "not now", "no way"],
    "terminate": ["terminate my membership", "end my membership", "I want to terminate it"],
    "hours": ["when are you open", "what are your hours", "opening hours"],
}
STORIES = {
    "accept": ["/terminate", "utter_confirm", "/affirm", "utter_terminated"],
    "refuse": ["/terminate", "utter_confirm", "/deny", "utter_kept"],
    "hours": ["/hours", "utter_hours"],
}


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    response_names = ("utter_terminated", "utter_kept", "utter_hours")
    responses = {name: [{"text": name}] for name in response_names}
    return train_agent(
        tmp_path_factory.mktemp("elaborated_answers"),
        STORIES,
        nlu=EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER],
        policies=[{"name": "MemoizationPolicy", "max_history": 1}, {"name": "RulePolicy"}, POLICY],
        domain={"responses": responses | {"utter_confirm": [{"text": QUESTION}]}},
    )


def answer_question(agent, *texts):
    return send_messages(agent, "end my membership", *texts, sender=repr(texts))[1:]


@pytest.mark.parametrize("text", ["yes, terminate it", "yes please terminate my membership"])
def test_yes_may_repeat_the_words_of_the_question(agent, text):
    assert answer_question(agent, text) == [["utter_terminated"]]


@pytest.mark.parametrize(
    "text",
    [
        "yes, terminate it tomorrow",
        "yes, terminate my insurance",
        "yes but don't terminate it",
        "yes, terminate it if it is free",
        "yes, terminate my membership?",
    ],
)
def test_yes_with_a_reservation_is_no_consent(agent, text):
    assert "utter_terminated" not in answer_question(agent, text)[0]


@pytest.mark.parametrize(
    "text",
    ["no, I want to keep my membership", "nah I'll keep it", "please don't terminate anything"],
)
def test_no_with_other_words_closes_the_question(agent, text):
    refusal_replies, later_replies = answer_question(agent, text, "ok")
    assert refusal_replies == ["utter_kept"]
    assert "utter_terminated" not in later_replies


def test_request_after_a_no_is_answered_and_closes_the_question(agent):
    replies, later_replies = answer_question(agent, "no, what are your opening hours", "ok")
    assert replies == ["utter_hours"]
    assert "utter_terminated" not in later_replies

"""Browser tests of the action cards, on a conversation with fallbacks and on failing stories."""

import asyncio
import re

import pytest
from rasa.core.agent import Agent

from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import Conversation, read_conversations
from rasa_mtrl.tools.explain.report import render_conversations_page
from tests.bots import send_messages, write_bot
from tests.browser import assert_page_layout, open_page

MESSAGES = [
    "/affirm",
    "book a trip",
    "for work",
    "Paris",
    "/nlu_fallback",
    "Rome",
    "Friday",
    "no, make it Monday",
]
STORIES = {"wrong": ["/ask_luggage", "utter_refund", "/goodbye", "utter_goodbye", "action_restart"]}
# Opens each card and returns its visible text.
READ_CARDS_SCRIPT = """cards => cards.map(card => {
    card.open = true;
    return card.innerText;
})"""


@pytest.fixture(scope="module")
def page_path(trained_bot, example_bot, tmp_path_factory):
    directory = tmp_path_factory.mktemp("cards")
    agent = Agent.load(example_bot / "models")
    send_messages(agent, *MESSAGES)
    tracker = asyncio.run(agent.tracker_store.retrieve("test"))
    conversations = [
        Conversation("real", list(tracker.events), is_real=True),
        *read_conversations(write_bot(directory, STORIES) / "data", trained_bot.domain),
    ]
    explanation = explain_conversations(trained_bot, conversations)
    (directory / "page.html").write_text(render_conversations_page(explanation, {}))
    return directory / "page.html"


@pytest.fixture(scope="module")
def card_texts(page_path):
    """The text of every action card of both conversations."""
    texts = []
    with open_page(page_path) as page:
        for index in range(2):
            page.select_option("#conversations", index=index)
            texts += page.eval_on_selector_all("details.turn", READ_CARDS_SCRIPT)
    return texts


@pytest.mark.parametrize(
    ("heading", "expected_outcome"),
    [
        ("Bot: action_default_fallback", "has no prediction, because no story matches."),
        ("Bot: utter_rephrase", "its stories continue trip_form, which rejected the message."),
        ("Bot: utter_ask_purpose", "MTRLPolicy chose utter_ask_purpose."),
        ("Bot: trip_form, by RulePolicy", "RulePolicy chose trip_form, and MTRLPolicy agrees."),
        (
            "Bot: action_restart",
            "MTRLPolicy predicted action_listen, but RulePolicy overruled it. "
            "The details below explain action_listen, not action_restart.",
        ),
        ("Repair: the message has a new value", "MTRLPolicy chose trip_form. Its stories alone"),
        ("Expected utter_refund", "MTRLPolicy chose utter_luggage."),
    ],
    ids=["fallback", "rejected_form", "winner", "agreement", "overruled", "repair", "wrong"],
)
def test_card_states_the_outcome_of_the_policy(card_texts, heading, expected_outcome):
    assert expected_outcome in next(text for text in card_texts if heading in text)


def test_policy_without_a_prediction_has_no_top_action(card_texts):
    abstentions = [text for text in card_texts if "MTRLPolicy has no prediction" in text]
    assert len(abstentions) >= 3
    for text in abstentions:
        assert "Top actions" not in text and "Most influential turns" not in text


def test_details_of_another_action_than_the_predicted_one_are_marked(card_texts):
    marked_count = 0
    for text in card_texts:
        if top_action := re.search(r"Top actions from the stories\n(\w+)", text):
            predicted_action = re.search(r"(?:Bot:|predicted) (\w+),", text)[1]
            is_marked = f"explain {top_action[1]}, not {predicted_action}." in text
            assert is_marked == (top_action[1] != predicted_action)
            marked_count += is_marked
    assert marked_count >= 2


@pytest.mark.slow
def test_errors_and_fallbacks_are_reachable_and_fit_every_screen(page_path):
    assert_page_layout(page_path)
    with open_page(page_path) as page:
        assert page.locator(".marker.medium").count() == 2
        for heading in ("action_default_fallback", "utter_rephrase", "Expected utter_refund"):
            page.click("#next")
            assert heading in page.inner_text("[aria-current=true] summary:focus")
        assert page.locator(".marker.high[aria-pressed=true]").count() == 1

"""Tests of what `explain` shows about dialogue acts, repeated questions and overrides."""

import asyncio

import pytest
from rasa.core.agent import Agent

from rasa_mtrl import TrainedBot
from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import Conversation
from rasa_mtrl.tools.explain.report import render_conversations_page
from tests.bots import POLICY, send_messages, train_bot, write_bot
from tests.browser import open_page

STORIES = {
    "send": ["/send", "utter_confirm", "/approve", "utter_sent"],
    "decline": ["/send", "utter_confirm", "/deny", "utter_declined"],
}
RULES = [{"rule": "hours", "steps": [{"intent": "hours"}, {"action": "utter_hours"}]}]
# No story or rule has the intent `nlu_fallback`, so the bot falls back and reverts it.
MESSAGES = ["/send", "/hours", "/nlu_fallback", "/approve"]


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    policies = [{"name": "RulePolicy"}, POLICY | {"dialogue_acts": {"approve": "affirm"}}]
    directory = tmp_path_factory.mktemp("bot")
    return train_bot(write_bot(directory, STORIES, data={"rules": RULES}, policies=policies))


@pytest.fixture(scope="module")
def bot(model_path):
    return TrainedBot(model_path)


@pytest.fixture(scope="module")
def conversation(model_path):
    agent = Agent.load(model_path)
    send_messages(agent, *MESSAGES)
    tracker = asyncio.run(agent.tracker_store.retrieve("test"))
    return Conversation("test", list(tracker.events), is_real=True)


@pytest.fixture(scope="module")
def explanation(bot, conversation):
    return explain_conversations(bot, [conversation])


def test_repeated_questions_and_overrides_are_flagged(explanation):
    turns = explanation["conversations"][0]["turns"]
    assert not any(turn.get("is_mismatch") for turn in turns)
    questions = [turn for turn in turns if turn["label"] == "utter_confirm"]
    assert [turn["is_repeated_question"] for turn in questions] == [False, True, True]
    assert [turn["overridden_policies"] for turn in questions[:2]] == [[], ["RulePolicy"]]


def test_page_shows_the_act_the_repetition_and_the_override(explanation, tmp_path):
    (tmp_path / "page.html").write_text(render_conversations_page(explanation, {}))
    with open_page(tmp_path / "page.html") as page:
        text = page.inner_text("#turns")
    assert text.count("Dialogue act of the intent") == text.count("the intent: affirm.") == 1
    assert text.count("MTRLPolicy repeats the open question") == 2
    assert "MTRLPolicy overrides RulePolicy to protect consent." in text


def test_dialogue_includes_the_turns_that_a_fallback_reverted(bot, conversation):
    *_, dialogue = bot._iter_dialogues(conversation)
    reverted_labels = [
        reverted.label for turn in dialogue.turns for reverted in turn.reverted_turns
    ]
    assert reverted_labels == ["nlu_fallback", "action_default_fallback"]

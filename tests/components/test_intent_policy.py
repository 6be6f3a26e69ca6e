"""MTRLIntentPolicy in Rasa's graph."""

import shutil

import pytest
from rasa.core.agent import Agent

from rasa_mtrl.components.intent_policy import MTRLIntentPolicy
from tests.bots import (
    POLICY,
    create_tracker,
    get_component,
    predict_action,
    run_command,
    send_messages,
    train_agent,
    train_bot,
    write_bot,
)

UNLIKELY_ACTION = "action_unlikely_intent"
INTENT_POLICY = {"name": "rasa_mtrl.MTRLIntentPolicy"}
STORIES = {
    "order": ["/order", "utter_ask_size", "/inform", "utter_ask_confirm", "/affirm", "utter_done"],
    "no": ["/order", "utter_ask_size", "/inform", "utter_ask_confirm", "/deny", "utter_dropped"],
    "hours": ["/greet", "utter_greet", "/ask_hours", "utter_hours"],
    "bye": ["/bye", "utter_bye"],
}
STEPS_TO_CONFIRMATION = STORIES["order"][:4]


@pytest.fixture(scope="module")
def bot_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bot")
    nlu = {"unheard": ["never in a story"]}
    train_bot(write_bot(directory, STORIES, nlu=nlu, policies=[INTENT_POLICY, POLICY]))
    return directory


@pytest.fixture(scope="module")
def agent(bot_directory):
    return Agent.load(bot_directory / "models")


def test_story_intents_are_not_unlikely_even_after_another_story(agent):
    for prefix in ([], STORIES["hours"]):
        for steps in STORIES.values():
            for index in range(1, len(steps), 2):
                assert predict_action(agent, *prefix, *steps[:index])[0] == steps[index]


@pytest.mark.parametrize(
    "history",
    [["/affirm"], ["/greet", "utter_greet", "/inform"], [*STEPS_TO_CONFIRMATION, "/ask_hours"]],
)
def test_intent_in_an_unseen_context_is_unlikely(agent, history):
    assert predict_action(agent, *history) == (UNLIKELY_ACTION, 1.0)


def test_conversation_continues_after_an_unlikely_intent(agent):
    replies = send_messages(agent, "/order", "/inform", "/ask_hours", "/affirm")
    assert replies[2][0] == "utter_hours" and replies[3] == ["utter_done"]


def test_intent_that_is_in_no_story_is_not_scored(agent):
    assert predict_action(agent, "/unheard")[0] != UNLIKELY_ACTION


def test_action_metadata_has_the_format_of_unexpected_intent_policy(agent):
    tracker = create_tracker(agent, *STEPS_TO_CONFIRMATION, "/bye")
    metadata = agent.processor._predict_next_with_tracker(tracker).action_metadata
    query = metadata["query_intent"]
    ranking = metadata["ranking"]
    assert query.keys() == ranking[0].keys() == {"name", "score", "threshold", "severity"}
    assert query["name"] == "bye" and query["severity"] == query["threshold"] - query["score"] > 0
    assert {score["name"] for score in ranking[:2]} == {"affirm", "deny"}


@pytest.mark.parametrize("option", [{"tolerance": 1.0}, {"ignore_intents_list": ["bye"]}])
def test_tolerance_and_ignore_list_suppress_the_unlikely_action(tmp_path, option):
    agent = train_agent(tmp_path, STORIES, policies=[INTENT_POLICY | option, POLICY])
    assert predict_action(agent, *STEPS_TO_CONFIRMATION, "/bye")[0] == "utter_bye"


def test_policy_predicts_nothing_without_stories(tmp_path):
    rule = {"rule": "hi", "steps": [{"intent": "greet"}, {"action": "utter_greet"}]}
    policies = [INTENT_POLICY, {"name": "RulePolicy"}]
    agent = train_agent(tmp_path, policies=policies, data={"rules": [rule]})
    assert send_messages(agent, "/greet") == [["utter_greet"]]


@pytest.mark.slow
def test_stories_option_of_the_action_policy_applies_despite_the_cache(tmp_path):
    for story_mode in ("written", "recorded"):
        policies = [INTENT_POLICY, POLICY | {"stories": story_mode}]
        agent = train_agent(tmp_path, STORIES, policies=policies)
        # Dialogue acts are inferred from written stories only.
        act_index = get_component(agent, MTRLIntentPolicy).artifact.dialogue_act_index
        assert (act_index is None) == (story_mode == "recorded")


@pytest.mark.slow
def test_rasa_test_lists_stories_with_unlikely_intents(bot_directory, tmp_path):
    write_bot(tmp_path / "tests", {"interrupted": [*STEPS_TO_CONFIRMATION, "/bye", "utter_bye"]})
    shutil.move(tmp_path / "tests/data/data.yml", tmp_path / "test_stories.yml")
    arguments = ["-m", bot_directory / "models", "-s", "test_stories.yml"]
    run_command("rasa", "test", "core", *arguments, cwd=tmp_path)
    report = (tmp_path / "results/stories_with_warnings.yml").read_text()
    assert "interrupted" in report and f"predicted: {UNLIKELY_ACTION}" in report

"""Repair in Rasa's other commands, in `explain`, and when it is turned off."""

import asyncio
from collections import Counter

import pytest
from rasa.core.agent import Agent
from rasa.core.channels import CollectingOutputChannel, UserMessage

from rasa_mtrl import TrainedBot
from rasa_mtrl.components.trackers.repair_events import RepairType
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.tools.audit.conversation_logs import FallbackStatistics
from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import Conversation
from rasa_mtrl.tools.explain.report import render_conversations_page
from tests.bots import send_messages, train_bot
from tests.browser import open_page
from tests.components.repair.test_corrections import TO_SUMMARY
from tests.components.repair.travel_bot import Client, create_parse_data, write_travel_bot

# These messages cause every type of repair.
MESSAGES = [
    *("weather", "say_again", "delete", "deny", "claim", "affirm claim_id=A1"),
    *("search", "compare", "compare", "taxi", "stop", "trip day=Monday + address"),
    *(*TO_SUMMARY[1:], "deny day=Tuesday", "say_again", "affirm", "inform day=Friday"),
    *("hotel nights=2", "affirm + phone"),
]


@pytest.mark.slow
def test_explain_replays_and_describes_every_repair(client, travel_model, tmp_path):
    client.send(*MESSAGES)
    tracker = asyncio.run(client.agent.tracker_store.retrieve_full_tracker(client.sender))
    conversation = Conversation("test", list(tracker.events), is_real=True)
    explanation = explain_conversations(TrainedBot(travel_model), [conversation])
    turns = explanation["conversations"][0]["turns"]
    assert [turn["label"] for turn in turns if turn.get("is_mismatch")] == []
    repair_counts = Counter(turn["repair"] for turn in turns if turn.get("repair"))
    assert repair_counts.keys() == {repair_type.value for repair_type in RepairType}
    (tmp_path / "page.html").write_text(render_conversations_page(explanation, {}))
    with open_page(tmp_path / "page.html") as page:
        text = page.inner_text("#turns")
    assert text.count("Repair: ") == repair_counts.total() and "undefined" not in text
    assert "Secondary intents: address." in text and "Inserted by repair: address" in text


def test_audit_counts_no_inserted_message(client):
    client.send("hours + address + phone")
    statistics = FallbackStatistics(fallback_actions=())
    statistics.add_conversation(client.tracker)
    assert statistics.message_count == 1


@pytest.mark.parametrize("text", ["hours + address + phone", "delete + hours", "trip + phone"])
def test_turn_ends_if_the_events_of_predictions_are_dropped(client, text):
    """`rasa interactive` predicts an action and then executes it by its name alone."""
    agent, sender = client.agent, client.sender
    message = UserMessage(text, sender_id=sender, parse_data=create_parse_data(text))
    asyncio.run(agent.log_message(message))
    actions = []
    while actions[-1:] != [ACTION_LISTEN] and len(actions) < 8:
        prediction = asyncio.run(agent.predict_next_for_sender_id(sender))
        actions.append(max(prediction["scores"], key=lambda score: score["score"])["action"])
        channel = CollectingOutputChannel()
        with client.stub_custom_actions():
            asyncio.run(agent.execute_action(sender, actions[-1], channel, "MTRLPolicy", 1.0))
    assert actions[-1] == ACTION_LISTEN


@pytest.mark.slow
def test_option_turns_repair_off(tmp_path):
    agent = Agent.load(train_bot(write_travel_bot(tmp_path, repair=False)))
    assert Client(agent).send("hours + address") == "hours"
    assert Client(agent).send("hours", "say_again") == "default"
    assert Client(agent).send(*TO_SUMMARY, "change day=Tuesday") == "default trip:Rome:Monday?"


@pytest.mark.slow
def test_example_bot_corrects_its_summary_without_a_story(example_bot):
    agent = Agent.load(example_bot / "models")
    opening = ["book a trip from Paris to Rome on Monday", "for work"]
    replies = send_messages(agent, *opening, "better Tuesday", '/book_trip{"day": "Friday"}', "yes")
    assert [reply[0].split()[5:7] for reply in replies[2:4]] == [
        ["leaving", "Tuesday."],
        ["leaving", "Friday."],
    ]
    assert replies[4][0].startswith("Done!")

import asyncio

import pytest
from rasa.core.agent import Agent
from rasa.core.tracker_store import SQLTrackerStore

from rasa_mtrl import TrainedBot
from tests.bots import send_messages
from tests.browser import HTML_INJECTION


@pytest.fixture(scope="session")
def trained_bot(example_bot):
    return TrainedBot(example_bot / "models")


@pytest.fixture(scope="session")
def real_tracker(example_bot, tmp_path_factory):
    """The tracker of a conversation with a form, a rule and a fallback."""
    store = SQLTrackerStore(db=str(tmp_path_factory.mktemp("store") / "trackers.db"))
    agent = Agent.load(example_bot / "models", tracker_store=store)
    booking = ["book a trip", "for work", "Paris", "what about luggage", "Rome"]
    send_messages(agent, "/affirm", "hello", *booking, "/goodbye", "/greet", sender=HTML_INJECTION)
    return asyncio.run(store.retrieve_full_tracker(HTML_INJECTION))

"""Tracker stores that are populated for tests."""

import asyncio

from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.utils.io import write_yaml
from rasa.utils.endpoints import EndpointConfig


def create_tracker_store(directory, conversations, **config):
    """Save `conversations`, a mapping from ID to events, and return the path of an endpoints.yml.

    `config` is the `tracker_store` section. The default is a SQLite database in `directory`.
    """
    config = config or {"type": "SQL", "db": str(directory / "trackers.db")}
    store = TrackerStore.create(EndpointConfig.from_dict(config), Domain.empty())
    for conversation_id, events in conversations.items():
        asyncio.run(store.save(DialogueStateTracker.from_events(conversation_id, events)))
    endpoints_path = directory / "endpoints.yml"
    write_yaml({"tracker_store": config}, endpoints_path)
    return endpoints_path

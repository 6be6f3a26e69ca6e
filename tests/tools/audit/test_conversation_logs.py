"""The counts of stored conversations and their messages."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from rasa.core.actions.two_stage_fallback import TwoStageFallbackAction
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.tools.audit.conversation_logs import FallbackStatistics
from rasa_mtrl.tools.project.tracker_store import ReadOnlyTrackerStore
from tests.bots import create_message
from tests.tools.project.tracker_stores import create_tracker_store


@pytest.mark.parametrize(
    "event_json", ['{"event": "custom_event"}', "{", '{"event": "user", "parse_data": 1}']
)
def test_conversation_with_an_invalid_event_is_skipped_and_counted(tmp_path, capsys, event_json):
    conversations = {name: [create_message("greet", "hello")] for name in "abc"}
    endpoints_path = create_tracker_store(tmp_path, conversations)
    with closing(sqlite3.connect(tmp_path / "trackers.db")) as database, database:
        database.execute("update events set data = ? where sender_id = 'b'", [event_json])
    statistics = FallbackStatistics(set())
    with closing(ReadOnlyTrackerStore(endpoints_path, Domain.empty(), tmp_path)) as store:
        for conversation_id in store.list_conversation_ids():
            statistics.add_stored_conversation(store, conversation_id)
    assert statistics.conversation_count == 2
    (note,) = statistics.describe_skipped_conversations()
    assert note.startswith(
        "Skipped stored conversations: 1. Rasa cannot parse the conversation 'b'"
    )
    assert "PostgreSQL" not in note + capsys.readouterr().out


def test_message_that_two_stage_fallback_replays_is_counted_once():
    def create_rephrasing(message_id):
        intent = {"name": "balance", "confidence": 0.5}
        return UserUttered("my money", intent, message_id=message_id)

    tracker = DialogueStateTracker.from_events(
        "test", [ActionExecuted("action_listen"), create_rephrasing("first")]
    )
    replay = TwoStageFallbackAction().deactivate(None, None, tracker, Domain.empty(), [])
    for event in [*asyncio.run(replay), create_rephrasing("second")]:
        tracker.update(event)
    statistics = FallbackStatistics(set())
    statistics.add_conversation(tracker)
    assert statistics.message_count == 2
    assert statistics.low_confidence_counts == {"my money": 2}

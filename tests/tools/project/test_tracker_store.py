import asyncio
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import pytest
import redis
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, SessionStarted, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.project.tracker_store import ReadOnlyTrackerStore
from tests.bots import create_message
from tests.operation_counts import count_executed_lines
from tests.production.servers import HOST, run_redis_server
from tests.tools.project.tracker_stores import create_tracker_store

SESSION_START = [
    ActionExecuted("action_session_start"),
    SessionStarted(),
    ActionExecuted(ACTION_LISTEN),
]
CONVERSATIONS = {
    "a": [
        *SESSION_START,
        create_message("greet", "hello"),
        *SESSION_START,
        create_message("greet", "olá"),
    ],
    "tracker:7": [*SESSION_START, create_message("bye", "bye")],
}
EXPECTED_TEXTS = {"a": ["hello", "olá"], "tracker:7": ["bye"]}


def read_user_texts(endpoints_path):
    texts = {}
    with closing(
        ReadOnlyTrackerStore(endpoints_path, Domain.empty(), endpoints_path.parent)
    ) as store:
        assert store.get_tracker("unknown") is None
        for conversation_id in store.list_conversation_ids():
            events = store.get_tracker(conversation_id).events
            texts[conversation_id] = [
                event.text for event in events if isinstance(event, UserUttered)
            ]
    return texts


def read_files(directory):
    return {path: path.read_bytes() for path in directory.iterdir()}


def test_sqlite_store_returns_all_sessions_and_is_not_modified(tmp_path):
    endpoints_path = create_tracker_store(tmp_path, CONVERSATIONS)
    endpoints_path.write_text("tracker_store:\n  type: sql\n  db: trackers.db\n")
    original_files = read_files(tmp_path)
    assert read_user_texts(endpoints_path) == EXPECTED_TEXTS
    assert read_files(tmp_path) == original_files


class AsyncTrackerStore(TrackerStore):
    """A custom store whose connection, a background task, is bound to its first event loop."""

    def __init__(self, domain, **_):
        super().__init__(domain)
        self._requests = asyncio.Queue()
        self._connection = None

    async def _serve_requests(self):
        while True:
            (await self._requests.get()).set_result(CONVERSATIONS)

    async def _fetch_conversations(self):
        self._connection = self._connection or asyncio.create_task(self._serve_requests())
        if self._connection.done():
            raise ConnectionError("The connection is closed")
        response = asyncio.get_running_loop().create_future()
        self._requests.put_nowait(response)
        return await response

    async def keys(self):
        return list(await self._fetch_conversations())

    async def retrieve_full_tracker(self, conversation_id):
        events = (await self._fetch_conversations()).get(conversation_id)
        return events and DialogueStateTracker.from_events(conversation_id, events)


def test_custom_asynchronous_store_keeps_its_connection(tmp_path):
    endpoints_path = tmp_path / "endpoints.yml"
    endpoints_path.write_text(f"tracker_store:\n  type: {__name__}.AsyncTrackerStore\n")
    assert read_user_texts(endpoints_path) == EXPECTED_TEXTS


def test_redis_store_is_readable_without_write_permission(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server on the PATH")
    with run_redis_server(tmp_path) as port:
        config = {"type": "redis", "url": HOST, "port": port, "key_prefix": "bot"}
        endpoints_path = create_tracker_store(tmp_path, CONVERSATIONS, **config)
        redis.Redis(HOST, port).execute_command("ACL", "SETUSER", "default", "-@write")
        assert read_user_texts(endpoints_path) == EXPECTED_TEXTS
    with pytest.raises(InputError, match="Cannot read .* tracker store of .*endpoints.yml"):
        read_user_texts(endpoints_path)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("tracker_store: {type: sql, db: absent.db}", "database .*absent.db does not exist"),
        ("tracker_store: {type: sql, db: other.db}", "no such table"),
        ("action_endpoint: {url: x}", "configures no persistent tracker store"),
        ("", "configures no persistent tracker store"),
        ("tracker_store: [", "endpoints.yml"),
        ("tracker_store: sql", "endpoints.yml"),
    ],
)
def test_missing_store_raises_input_error_and_is_not_created(tmp_path, content, expected_message):
    sqlite3.connect(tmp_path / "other.db").execute("create table unrelated (name)")
    (tmp_path / "endpoints.yml").write_text(content)
    original_files = read_files(tmp_path)
    with pytest.raises(InputError, match=expected_message):
        read_user_texts(tmp_path / "endpoints.yml")
    assert read_files(tmp_path) == original_files


def test_cost_of_reading_a_conversation_is_independent_of_the_slot_count(tmp_path):
    endpoints_path = create_tracker_store(tmp_path, {"a": [*SESSION_START, SlotSet("slot_0", 1)]})
    line_counts = []
    for slot_count in (10, 1000):
        slots = {f"slot_{index}": {"type": "any", "mappings": []} for index in range(slot_count)}
        domain = Domain.from_dict({"slots": slots})
        with closing(ReadOnlyTrackerStore(endpoints_path, domain, tmp_path)) as store:
            assert store.get_tracker("a").get_slot("slot_0") == 1
            line_counts.append(count_executed_lines(partial(store.get_tracker, "a")))
    assert line_counts[1] < 1.1 * line_counts[0]

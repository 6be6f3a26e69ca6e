"""Read-only access to a bot's tracker store through Rasa's tracker store classes."""

import asyncio
import copy
import sqlite3
import sys
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn

import boto3
import rasa.shared.utils.cli
import sqlalchemy
from pymongo.collection import Collection
from rasa.core.tracker_store import (
    DynamoTrackerStore,
    InMemoryTrackerStore,
    MongoTrackerStore,
    RedisTrackerStore,
    SQLTrackerStore,
    TrackerStore,
)
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import read_endpoint_config

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.overrides import override_attributes

# What Rasa raises for a stored event that is not JSON, has an unknown type or has an invalid field.
_PARSE_ERRORS = (ValueError, LookupError, TypeError, AttributeError)
_BUILT_IN_STORES = (DynamoTrackerStore, MongoTrackerStore, RedisTrackerStore, SQLTrackerStore)


class InvalidConversationError(InputError):
    """The tracker store responded, but Rasa cannot parse the events of a conversation."""


class ReadOnlyTrackerStore:
    """The tracker store that an endpoints file configures. Every failure is an `InputError`.

    All requests run on one event loop, to which an asynchronous store can bind its connection.
    """

    def __init__(self, endpoints_path: Path, domain: Domain, bot_directory: Path) -> None:
        """A relative SQLite path is resolved against `bot_directory`, where the bot runs."""
        self._endpoints_path = endpoints_path
        if not endpoints_path.is_file():
            raise InputError(f"{endpoints_path} does not exist. Pass the bot's endpoints.yml.")
        self._loop = asyncio.new_event_loop()
        with ExitStack() as cleanup:
            cleanup.callback(self.close)
            self._store = self._run_request(self._create_store(domain))
            if isinstance(self._store, InMemoryTrackerStore):
                raise InputError(
                    f"{endpoints_path} configures no persistent tracker store that can be loaded. "
                    "Add a `tracker_store` of type SQL, redis, mongod or dynamo."
                )
            if isinstance(self._store, SQLTrackerStore) and self._store.engine.name == "sqlite":
                self._open_sqlite_read_only(bot_directory / (self._store.engine.url.database or ""))
            cleanup.pop_all()

    def close(self) -> None:
        """Cancel the tasks that the store left running, and close the event loop."""
        if tasks := asyncio.all_tasks(self._loop):
            for task in tasks:
                task.cancel()
            self._loop.run_until_complete(asyncio.wait(tasks))
        self._loop.close()

    def list_conversation_ids(self) -> list[str]:
        """Return the sorted IDs of all stored conversations."""
        keys = self._run_request(self._store.keys())
        # RedisTrackerStore returns its Redis keys, which have a prefix.
        key_prefix = getattr(self._store, "key_prefix", "")
        return sorted({str(key).removeprefix(key_prefix) for key in keys})

    def get_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        """Return the tracker with the events of all sessions, or None if the ID is unknown.

        Raises `InvalidConversationError` if one of its events cannot be parsed.
        """
        # SQLTrackerStore reports every ValueError as a missing PostgreSQL schema, and exits.
        with override_attributes(rasa.shared.utils.cli, print_error_and_exit=_raise_handled_error):
            request = self._store.retrieve_full_tracker(conversation_id)
            return self._run_request(request, conversation_id)

    def _open_sqlite_read_only(self, database_path: Path) -> None:
        if not database_path.is_file():
            raise InputError(
                f"{self._endpoints_path}: the database {database_path} does not exist. "
                "Correct the `db` option."
            )
        uri = f"{database_path.resolve().as_uri()}?mode=ro"
        engine = sqlalchemy.create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True)
        )
        self._store.sessionmaker.configure(bind=engine)

    async def _create_store(self, domain: Domain) -> TrackerStore:
        """Create the store on the running loop, as Rasa's server does."""
        config = read_endpoint_config(str(self._endpoints_path), "tracker_store")
        if config:
            # With `login_db`, Rasa would create the database.
            config.kwargs.pop("login_db", None)
        store = TrackerStore.create(config, domain)
        if type(store) in _BUILT_IN_STORES:
            # With None, a tracker creates its slots on demand instead of copying all of them.
            store.domain = copy.copy(domain)
            store.domain.slots = None
        return store

    def _run_request(self, request: Coroutine, conversation_id: str | None = None) -> Any:
        """Return the result of `request` without writes. Any exception becomes an `InputError`."""
        try:
            with _disable_writes():
                return self._loop.run_until_complete(request)
        # Each database driver has its own exception classes, and so may a custom store.
        except Exception as error:
            subject = f"the tracker store of {self._endpoints_path}"
            reason = str(error).partition("\n")[0].rstrip(".")
            if conversation_id is not None:
                subject = f"the conversation '{conversation_id}' in {subject}"
                if isinstance(error, _PARSE_ERRORS):
                    message = f"Rasa cannot parse {subject}: {reason}."
                    raise InvalidConversationError(message) from error
            raise InputError(
                f"Cannot read {subject}: {reason}. Check that the store is running and that "
                "`tracker_store` matches the bot's configuration."
            ) from error


def _raise_handled_error(message: str) -> NoReturn:
    raise sys.exc_info()[1] or InputError(message)


@contextmanager
def _disable_writes() -> Iterator[None]:
    """Override the methods through which Rasa's stores write while they are opened or read.

    The stores create their tables and indices when they are opened, and MongoTrackerStore
    converts a numeric conversation ID to a string when it retrieves that conversation.
    """
    with (
        override_attributes(SQLTrackerStore.Base.metadata, create_all=_skip_write),
        override_attributes(MongoTrackerStore, _ensure_indices=_skip_write),
        override_attributes(Collection, find_one_and_update=_find_without_update),
        override_attributes(DynamoTrackerStore, get_or_create_table=_get_existing_table),
    ):
        yield


def _skip_write(*_args: Any) -> None:
    pass


def _find_without_update(collection: Collection, query: Any, *_args: Any, **_kwargs: Any) -> Any:
    return collection.find_one(query)


def _get_existing_table(store: DynamoTrackerStore, table_name: str) -> Any:
    return boto3.resource("dynamodb", region_name=store.region).Table(table_name)

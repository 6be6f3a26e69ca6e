"""Load conversations from test stories, from a tracker's JSON or from the tracker store."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.data import get_data_files
from rasa.shared.importers.utils import story_graph_from_paths

from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.components.trackers.stories import generate_story_trackers
from rasa_mtrl.constants import SECONDARY_INTENTS_KEY
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.project.tracker_store import ReadOnlyTrackerStore

_TRACKER_FORMAT_HINT = "Pass the JSON of Rasa's /conversations/ID/tracker, with its `events` list."
_MAX_SCHEMA_ERROR_LENGTH = 200

_OPTIONAL_STRING = {"type": ["string", "null"]}
_OPTIONAL_NUMBER = {"type": ["number", "null"]}
_OPTIONAL_INTEGER = {"type": ["integer", "null"]}
_OPTIONAL_OBJECT = {"type": ["object", "null"]}
_ENTITY_SCHEMA = {
    "type": "object",
    "properties": {
        "entity": {"type": "string"},
        "start": _OPTIONAL_INTEGER,
        "end": _OPTIONAL_INTEGER,
        "role": _OPTIONAL_STRING,
        "group": _OPTIONAL_STRING,
    },
    "required": ["entity"],
}
_SECONDARY_INTENT_SCHEMA = {
    "type": "object",
    "properties": {
        "name": {"type": "string"},
        "start": {"type": "integer"},
        "end": {"type": "integer"},
    },
    "required": ["name", "confidence", "start", "end"],
}
_PARSE_DATA_SCHEMA = {
    "type": "object",
    "properties": {
        "intent": {
            "type": "object",
            "properties": {"name": _OPTIONAL_STRING, "confidence": _OPTIONAL_NUMBER},
        },
        "entities": {"type": "array", "items": _ENTITY_SCHEMA},
        "response_selector": {"type": "object"},
        SECONDARY_INTENTS_KEY: {"type": ["array", "null"], "items": _SECONDARY_INTENT_SCHEMA},
    },
}
# Rasa's event schema does not constrain the types of most fields.
_EVENT_VALIDATOR = Draft7Validator(
    {
        "type": "object",
        "properties": {
            "event": {"type": "string"},
            **dict.fromkeys(("name", "text", "action_text", "policy"), _OPTIONAL_STRING),
            **dict.fromkeys(("timestamp", "confidence"), _OPTIONAL_NUMBER),
            **dict.fromkeys(("metadata", "data"), _OPTIONAL_OBJECT),
            "entities": {"type": ["array", "object", "null"], "items": _ENTITY_SCHEMA},
            "parse_data": _PARSE_DATA_SCHEMA,
        },
        "required": ["event"],
    }
)


class Conversation(NamedTuple):
    """The events of a story or of a tracker."""

    name: str
    events: list[Event]
    # True for a tracker. The actions of a story are those that its author expects.
    is_real: bool


def read_conversations(path: Path, domain: Domain) -> list[Conversation]:
    """Return the conversations in a story file, a directory of story files or a tracker's JSON."""
    if not path.exists():
        raise InputError(
            f"{path} does not exist. Pass test stories, a tracker's JSON file, "
            "or a conversation ID with --endpoints."
        )
    if path.suffix.lower() == ".json":
        return [_read_tracker_file(path)]
    with convert_to_input_error(path):
        story_files = get_data_files(str(path), YAMLStoryReader.is_stories_file)
        stories = generate_story_trackers(story_graph_from_paths(story_files, domain), domain)
    # Rasa's order depends on random identifiers.
    stories.sort(key=lambda story: (story.sender_id, list(map(str, story.events))))
    return [Conversation(story.sender_id, list(story.events), is_real=False) for story in stories]


def load_stored_conversation(
    conversation_id: str, endpoints_path: Path, domain: Domain
) -> Conversation:
    """Return a conversation from the tracker store that `endpoints_path` configures."""
    with closing(ReadOnlyTrackerStore(endpoints_path, domain, Path())) as store:
        tracker = store.get_tracker(conversation_id)
    if not tracker:
        raise InputError(
            f"The tracker store of {endpoints_path} has no conversation '{conversation_id}'. "
            "Pass the sender ID of a stored conversation."
        )
    return Conversation(conversation_id, list(tracker.events), is_real=True)


def _read_tracker_file(path: Path) -> Conversation:
    """Read a JSON file that contains a tracker or only its list of events."""
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a tracker ({error}). {_TRACKER_FORMAT_HINT}") from error
    tracker = content if isinstance(content, dict) else {"events": content}
    if not isinstance(tracker.get("events"), list):
        raise InputError(f"{path} is not a tracker. {_TRACKER_FORMAT_HINT}")
    events = [
        _parse_event(fields, error_prefix=f"{path} is not a tracker: events[{index}]")
        for index, fields in enumerate(tracker["events"])
    ]
    return Conversation(str(tracker.get("sender_id", path.stem)), events, is_real=True)


def _parse_event(fields: Any, error_prefix: str) -> Event:
    if schema_error := best_match(_EVENT_VALIDATOR.iter_errors(fields)):
        field_path = "".join(f"[{key!r}]" for key in schema_error.absolute_path)
        message = schema_error.message[-_MAX_SCHEMA_ERROR_LENGTH:]
        raise InputError(f"{error_prefix}{field_path}: {message}. {_TRACKER_FORMAT_HINT}")
    try:
        event = Event.from_parameters(fields)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"{error_prefix}: {error}. {_TRACKER_FORMAT_HINT}") from error
    if event is None:
        raise InputError(
            f"{error_prefix} is a '{fields['event']}' event without its required fields. "
            f"{_TRACKER_FORMAT_HINT}"
        )
    return event

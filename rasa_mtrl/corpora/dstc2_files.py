"""Parse DSTC2's files: the .flist call lists, and each call's log.json and label.json."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from rasa_mtrl.corpora.json_fields import JsonField, parse_json
from rasa_mtrl.corpora.reading import Reading
from rasa_mtrl.corpora.source import Source, SourceFile, find_files
from rasa_mtrl.dialogue import Act, Split
from rasa_mtrl.errors import InputError

# The system's side of a call, with the speech recognition hypotheses.
LOG_FILE_NAME = "log.json"
# The user's side of a call.
LABEL_FILE_NAME = "label.json"
_SPLITS_BY_LIST_NAME: dict[str, Split] = {
    "dstc2_train.flist": "train",
    "dstc2_dev.flist": "dev",
    "dstc2_test.flist": "test",
}


class LoggedTurn(NamedTuple):
    """One side of an exchange."""

    text: str
    acts: tuple[Act, ...]
    # System turns only: the best speech recognition hypothesis for the user's reply.
    asr_hypothesis: str = ""


class CallListEntry(NamedTuple):
    """A call's split, with the file and line that assign it."""

    split: Split
    location: str


@dataclass
class Call:
    """The parsed files in one call's directory."""

    directory: PurePath
    # A parse error is deferred, because it is only an error if a call list names the call.
    parsed_files: dict[str, list[LoggedTurn] | InputError] = field(default_factory=dict)

    def get_turns(self, file_name: str) -> list[LoggedTurn]:
        """Return the turns in `file_name`. Raise `InputError` if it is missing or invalid."""
        if file_name not in self.parsed_files:
            raise InputError(f"{self.directory / file_name} is missing.")
        parsed_file = self.parsed_files[file_name]
        if isinstance(parsed_file, InputError):
            raise parsed_file
        return parsed_file


def read_calls(
    source: Source, reading: Reading, *, with_asr: bool
) -> tuple[dict[str, CallListEntry], dict[str, Call]]:
    """Return the call list entries and the calls found in `source`, both keyed by call name.

    Each file is parsed as soon as it is read, so that the raw content is not kept in memory.
    """
    list_entries: dict[str, CallListEntry] = {}
    calls: dict[str, Call] = {}
    file_names = {LOG_FILE_NAME, LABEL_FILE_NAME, *_SPLITS_BY_LIST_NAME}
    files = find_files(source, "dstc2", lambda name: name in file_names)
    for file in reading.wrap_with_progress(files, "files"):
        file_name = file.path.name.lower()
        if file_name in _SPLITS_BY_LIST_NAME:
            _add_list_entries(file, _SPLITS_BY_LIST_NAME[file_name], list_entries)
        elif file_name in (LOG_FILE_NAME, LABEL_FILE_NAME):
            _add_call_file(file, calls, with_asr)
    if not list_entries:
        raise InputError(
            f"{source} contains no DSTC2 call list ({', '.join(_SPLITS_BY_LIST_NAME)}). Pass the "
            "archive, or the directory that contains both data/ and scripts/config/."
        )
    return list_entries, calls


def _add_list_entries(file: SourceFile, split: Split, entries: dict[str, CallListEntry]) -> None:
    for line_number, line in file.read_lines():
        call_name = PurePath(line.replace("\\", "/")).name
        entry = CallListEntry(split, f"{file.path}, line {line_number}")
        first_entry = entries.setdefault(call_name, entry)
        if first_entry.split != split:
            raise InputError(
                f"{entry.location}: {call_name} is also in the {first_entry.split} split "
                f"({first_entry.location}). Remove it from one of the lists."
            )


def _add_call_file(file: SourceFile, calls: dict[str, Call], with_asr: bool) -> None:
    """Add `file` to its call. A second copy of the file must have the same content."""
    file_name = file.path.name.lower()
    call = calls.setdefault(file.path.parent.name, Call(file.path.parent))
    parsed_file = _parse_call_file(file, with_asr)
    if file_name not in call.parsed_files:
        call.parsed_files[file_name] = parsed_file
    elif repr(call.parsed_files[file_name]) != repr(parsed_file):
        message = f"{file.path} differs from {call.directory / file_name}."
        call.parsed_files[file_name] = InputError(message)


def _parse_call_file(file: SourceFile, with_asr: bool) -> list[LoggedTurn] | InputError:
    try:
        turn_fields = parse_json(file).get("turns").get_items()
        if file.path.name.lower() == LOG_FILE_NAME:
            return [_parse_system_turn(turn_field, with_asr) for turn_field in turn_fields]
        return [_parse_user_turn(turn_field) for turn_field in turn_fields]
    except InputError as error:
        return error


def _parse_system_turn(turn_field: JsonField, with_asr: bool) -> LoggedTurn:
    output = turn_field.get("output")
    hypotheses = turn_field.get("input").get("live").get("asr-hyps").get_items() if with_asr else []
    best_hypothesis = hypotheses[0].get("asr-hyp").get_string() if hypotheses else ""
    text = output.get("transcript").get_string()
    return LoggedTurn(text, _parse_acts(output.get("dialog-acts")), best_hypothesis)


def _parse_user_turn(turn_field: JsonField) -> LoggedTurn:
    text = turn_field.get("transcription").get_string()
    return LoggedTurn(text, _parse_acts(turn_field.get("semantics").get("json")))


def _parse_acts(acts_field: JsonField) -> tuple[Act, ...]:
    acts = []
    for act_field in acts_field.get_items():
        name = act_field.get("act").get_identifier()
        slots = tuple(map(_parse_slot, act_field.get("slots").get_items()))
        acts.append(Act(name, slots))
    return tuple(acts)


def _parse_slot(pair_field: JsonField) -> tuple[str, str | None]:
    items = pair_field.get_items()
    if len(items) != 2:
        raise pair_field.create_error("must be a slot and a value")
    slot_field, value_field = items
    slot = slot_field.get_identifier()
    # A request for the phone number is written ["slot", "phone"].
    if slot == "slot":
        return value_field.get_identifier(), None
    return slot, value_field.format_scalar()

"""Frames (El Asri et al. 2017): typed holiday-booking dialogues with a human wizard."""

from collections.abc import Iterator
from dataclasses import replace

from rasa_mtrl.constants import DONT_CARE_VALUE, NO_ACT_LABEL
from rasa_mtrl.corpora.json_fields import JsonField, parse_json
from rasa_mtrl.corpora.reading import Reading
from rasa_mtrl.corpora.source import Source, find_files
from rasa_mtrl.corpora.splits import assign_splits
from rasa_mtrl.corpora.user_turn import build_user_turn
from rasa_mtrl.dialogue import SYSTEM, Act, Dialogue, Turn
from rasa_mtrl.errors import InputError

FILE_NAME = "frames.json"
# These slots hold referring expressions, such as "that one", and not values.
ANAPHORA_SLOTS = ("ref_anaphora", "impl_anaphora")
_DONT_CARE_CODE = "-1"


def read_frames(source: Source, *, seed: int = 0, reading: Reading | None = None) -> list[Dialogue]:
    """Return all dialogues. Frames has no official split, so `seed` determines one."""
    reading = reading or Reading()
    dialogues_by_id: dict[str, Dialogue] = {}
    for entry in reading.wrap_with_progress(_read_entries(source), "dialogues"):
        with reading.handle_invalid_dialogue():
            id_field = entry.get("id")
            dialogue_id = id_field.format_scalar()
            if dialogue_id in dialogues_by_id:
                raise id_field.create_error(f"repeats an earlier dialogue's id, {dialogue_id}")
            dialogues_by_id[dialogue_id] = _parse_dialogue(entry, dialogue_id)
    dialogues = list(dialogues_by_id.values())
    reading.check_not_empty(dialogues, source)
    assign_splits(dialogues, seed)
    return dialogues


def _read_entries(source: Source) -> list[JsonField]:
    """Return the JSON object of each dialogue. All copies of the file must be equal."""
    files = find_files(source, "frames", lambda name: name == FILE_NAME)
    roots = [parse_json(file, _drop_unused_fields) for file in files]
    if not roots:
        raise InputError(f"{source} contains no {FILE_NAME}. Pass that file or its archive.")
    root, *copies = roots
    for copy in copies:
        if copy.value != root.value:
            raise InputError(f"{root.location} and {copy.location} differ. Pass only one of them.")
    if not isinstance(root.value, list):
        raise InputError(f"{root.location} is not a list of dialogues. Pass Frames' {FILE_NAME}.")
    return root.get_items()


def _drop_unused_fields(json_object: dict) -> dict:
    """Drop search results and frame states, which are most of the file, to save memory."""
    json_object.pop("db", None)
    json_object.pop("frames", None)
    return json_object


def _parse_dialogue(entry: JsonField, dialogue_id: str) -> Dialogue:
    turns_field = replace(entry, location=f"{entry.location}, dialogue {dialogue_id}").get("turns")
    turns = [_parse_turn(turn_field) for turn_field in turns_field.get_items()]
    if not turns:
        raise turns_field.create_error("is empty")
    return Dialogue(dialogue_id, turns)


def _parse_turn(turn_field: JsonField) -> Turn:
    author_field = turn_field.get("author")
    text = turn_field.get("text").get_string()
    acts = tuple(
        Act(act_field.get("name").get_identifier(), tuple(_iter_slots(act_field.get("args"))))
        for act_field in turn_field.get("labels").get("acts").get_items()
    )
    label = "#".join(act.name for act in acts) or NO_ACT_LABEL
    author = author_field.get_string()
    if author == "wizard":
        return Turn(SYSTEM, label, text, acts)
    if author != "user":
        raise author_field.create_error(f"must be user or wizard, but is {author!r:.40}")
    slot_values = (
        (slot, value)
        for act in acts
        for slot, value in act.slots
        if value and slot not in ANAPHORA_SLOTS
    )
    return build_user_turn(label, text, acts, slot_values)


def _iter_slots(arguments: JsonField) -> Iterator[tuple[str, str | None]]:
    """Yield the (slot, value) pairs in an act's `arguments`, including nested ones."""
    for argument in arguments.get_items():
        slot = argument.get("key").get_identifier()
        value_field = argument.get("val")
        if isinstance(value_field.value, list):
            # References to earlier offers, each annotated with the values that identify it.
            for reference in value_field.get_items():
                annotations = reference.get("annotations")
                if annotations.value is not None:
                    yield from _iter_slots(annotations)
        elif value_field.value is None:
            yield slot, None
        else:
            value = value_field.format_scalar()
            yield slot, DONT_CARE_VALUE if value == _DONT_CARE_CODE else value

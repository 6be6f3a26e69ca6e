"""The second Dialog State Tracking Challenge (Henderson, Thomson and Williams 2014)."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import get_args

from rasa_mtrl.constants import DONT_CARE_VALUE, NO_ACT_LABEL
from rasa_mtrl.corpora.dstc2_files import (
    LABEL_FILE_NAME,
    LOG_FILE_NAME,
    Call,
    LoggedTurn,
    read_calls,
)
from rasa_mtrl.corpora.reading import Reading, check_choice
from rasa_mtrl.corpora.source import Source
from rasa_mtrl.corpora.user_turn import build_user_turn
from rasa_mtrl.dialogue import SYSTEM, Act, Dialogue, Split, Turn
from rasa_mtrl.errors import InputError

TEXT_CHOICES = ("transcript", "asr")
ACTION_CHOICES = ("slots", "acts")

# The acts whose slots are part of a label. The slots of other acts would only add rare labels.
_SYSTEM_ACTS_WITH_SLOTS = ("request", "inform", "expl-conf", "select")
_USER_ACTS_WITH_SLOTS = ("request", DONT_CARE_VALUE)

# "I don't mind" is annotated with this slot, which refers to the slot that the system asked about.
_IMPLICIT_SLOT = "this"
_QUESTION_ACTS = ("request", "select", "expl-conf")
_POSTCODE_PATTERN = re.compile(r"\b[A-Z]\.[A-Z] \d+, \d [A-Z]\.[A-Z]\b")


def read_dstc2(
    source: Source,
    *,
    text: str = "transcript",
    actions: str = "slots",
    reading: Reading | None = None,
) -> list[Dialogue]:
    """Return the dialogues of those official splits that `source` contains, in split order.

    `text="asr"` uses the best speech recognition hypothesis instead of the transcript.
    `actions="acts"` labels a system turn with only its first act.
    """
    check_choice("text", text, TEXT_CHOICES)
    check_choice("actions", actions, ACTION_CHOICES)
    reading = reading or Reading()
    list_entries, calls = read_calls(source, reading, with_asr=text == "asr")
    if unlisted_names := calls.keys() - list_entries.keys():
        reading.notes["calls skipped because no .flist file lists them"] += len(unlisted_names)
    known_values = _collect_informed_values(calls[name] for name in list_entries if name in calls)

    dialogues = []
    for name, (split, location) in reading.wrap_with_progress(list_entries.items(), "calls"):
        with reading.handle_invalid_dialogue():
            if name not in calls:
                raise InputError(
                    f"{location}: there is no directory {name} with {LOG_FILE_NAME} and "
                    f"{LABEL_FILE_NAME}."
                )
            turns = []
            goal: dict[str, str] = {}
            for system_turn, user_turn in _get_exchanges(calls[name]):
                user_text = system_turn.asr_hypothesis if text == "asr" else user_turn.text
                intent = _build_intent(user_turn.acts)
                acts = _resolve_implicit_slot(user_turn.acts, system_turn.acts, reading)
                slot_values = _get_informed_slots(acts)
                turns.append(_build_system_turn(system_turn, first_act_only=actions == "acts"))
                turn = build_user_turn(intent, user_text, acts, slot_values, known_values)
                turn.implied_values = _infer_goal_changes(acts, system_turn.acts, goal)
                goal = turn.apply_slot_changes(goal)
                turns.append(turn)
            dialogues.append(Dialogue(name, turns, split))
    reading.check_not_empty(dialogues, source)
    dialogues.sort(key=lambda dialogue: get_args(Split).index(dialogue.split))
    return dialogues


def _get_exchanges(call: Call) -> Iterator[tuple[LoggedTurn, LoggedTurn]]:
    """Return the (system turn, user turn) pairs of `call`."""
    system_turns = call.get_turns(LOG_FILE_NAME)
    user_turns = call.get_turns(LABEL_FILE_NAME)
    if len(system_turns) != len(user_turns) or not system_turns:
        raise InputError(
            f"{call.directory}: {LOG_FILE_NAME} has {len(system_turns)} turns and "
            f"{LABEL_FILE_NAME} has {len(user_turns)}. The counts must be equal and at least 1."
        )
    return zip(system_turns, user_turns)


def _collect_informed_values(calls: Iterable[Call]) -> set[str]:
    """Return the lower-case values that users informed, ignoring invalid label files."""
    values: set[str] = set()
    for call in calls:
        user_turns = call.parsed_files.get(LABEL_FILE_NAME)
        if isinstance(user_turns, list):
            for turn in user_turns:
                values.update(value.lower() for _, value in _get_informed_slots(turn.acts))
    return values


def _get_informed_slots(acts: tuple[Act, ...]) -> list[tuple[str, str]]:
    pairs = (pair for act in acts if act.name == "inform" for pair in act.slots)
    return [(slot, value) for slot, value in pairs if value is not None and slot != _IMPLICIT_SLOT]


def _infer_goal_changes(
    user_acts: tuple[Act, ...], system_acts: tuple[Act, ...], goal: Mapping[str, str]
) -> tuple[tuple[str, str | None], ...]:
    """Return the changes to `goal` other than informed values, as in the corpus's goal labels.

    A yes to an explicit confirmation sets its value. A no to one, or a denial, resets a slot that
    has the rejected value.
    """
    act_names = {act.name for act in user_acts}
    proposals = [pair for act in system_acts if act.name == "expl-conf" for pair in act.slots]
    rejections = [pair for act in user_acts if act.name == "deny" for pair in act.slots]
    changes = dict(proposals) if "affirm" in act_names else {}
    if "negate" in act_names:
        rejections += proposals
    changes |= {slot: None for slot, value in rejections if goal.get(slot) == value}
    return tuple((slot, value) for slot, value in changes.items() if value != goal.get(slot))


def _resolve_implicit_slot(
    user_acts: tuple[Act, ...], system_acts: tuple[Act, ...], reading: Reading
) -> tuple[Act, ...]:
    """Replace the slot `this` with the slot that the system asked about, if that is unique."""
    if not any(slot == _IMPLICIT_SLOT for act in user_acts for slot, _ in act.slots):
        return user_acts
    requested_slots = {
        slot for act in system_acts if act.name in _QUESTION_ACTS for slot, _ in act.slots
    }
    if len(requested_slots) != 1:
        reading.notes["dontcare answers that set no slot, because none was requested"] += 1
        return user_acts
    (requested_slot,) = requested_slots

    def resolve_act(act: Act) -> Act:
        slots = (
            (requested_slot if slot == _IMPLICIT_SLOT else slot, value) for slot, value in act.slots
        )
        return Act(act.name, tuple(slots))

    return tuple(map(resolve_act, user_acts))


def _build_label(acts: tuple[Act, ...], acts_with_slots: Collection[str]) -> str:
    """Return the sorted acts joined by "+". Those in `acts_with_slots` have a part per slot."""
    parts: set[str] = set()
    for act in acts:
        if act.name in acts_with_slots and act.slots:
            parts.update(f"{act.name}_{slot}" for slot, _ in act.slots)
        else:
            parts.add(act.name)
    return "+".join(sorted(parts)) or NO_ACT_LABEL


def _build_intent(acts: tuple[Act, ...]) -> str:
    """Return the label of a user turn.

    No entity can express indifference, so the intent does: "I don't mind" is `dontcare`, and
    "any area" is `dontcare_area`.
    """

    def convert_dont_care_act(act: Act) -> Act:
        if act.name != "inform" or [value for _, value in act.slots] != [DONT_CARE_VALUE]:
            return act
        slot, _ = act.slots[0]
        return Act(DONT_CARE_VALUE, () if slot == _IMPLICIT_SLOT else act.slots)

    return _build_label(tuple(map(convert_dont_care_act, acts)), _USER_ACTS_WITH_SLOTS)


def _build_system_turn(logged_turn: LoggedTurn, *, first_act_only: bool) -> Turn:
    acts = tuple(_restore_postcode(act, logged_turn.text) for act in logged_turn.acts)
    if first_act_only:
        label = _build_label(acts[:1], acts_with_slots=())
    else:
        label = _build_label(acts, _SYSTEM_ACTS_WITH_SLOTS)
    return Turn(SYSTEM, label, logged_turn.text, acts)


def _restore_postcode(act: Act, utterance: str) -> Act:
    """Take the postcode from `utterance`, because the logs truncate "C.B 2, 1 U.F" at the comma."""
    match = _POSTCODE_PATTERN.search(utterance)
    if not match:
        return act
    slots = ((slot, match[0] if slot == "postcode" else value) for slot, value in act.slots)
    return Act(act.name, tuple(slots))

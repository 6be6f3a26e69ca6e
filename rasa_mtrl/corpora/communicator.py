"""DARPA COMMUNICATOR, in the annotation of Georgila, Lemon, Henderson and Moore (2009).

This reader follows published descriptions of the format. It has not been run on a real file.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from rasa_mtrl.constants import NO_ACT_LABEL
from rasa_mtrl.corpora.information_states import InformationState, read_dialogue_states
from rasa_mtrl.corpora.reading import Reading, check_choice
from rasa_mtrl.corpora.source import Source, SourceFile, find_files
from rasa_mtrl.corpora.splits import assign_splits, compute_stable_hash
from rasa_mtrl.corpora.user_turn import build_user_turn
from rasa_mtrl.dialogue import SYSTEM, USER, Act, Dialogue, Turn
from rasa_mtrl.errors import InputError

SYSTEM_NAMES = ("ATT", "BBN", "CMU", "SRI")
_ATTRIBUTES_BY_TEXT_OPTION = {"transcript": "TransInput", "asr": "AsrInput"}
_INLINE_TAG_PATTERN = re.compile(r"</?\w+>")
_SPEECH_ACT_LINE_PATTERN = re.compile(rb"[\r\n][ \t]*SpeechAct[ \t]*:", re.IGNORECASE)
_XML_START_PATTERN = re.compile(rb"(\xef\xbb\xbf)?\s*<")
_FORMAT_HINT = (
    "This reader needs Georgila, Lemon and Henderson's information-state annotation, as UTF-8 "
    "text with lines such as `Speaker: user` and `SpeechAct: [provide_info]`."
)


def read_communicator(
    source: Source,
    *,
    system: str | None = None,
    text: str = "transcript",
    seed: int = 0,
    reading: Reading | None = None,
) -> list[Dialogue]:
    """Return the dialogues of `system` (ATT, BBN, CMU or SRI), or of all systems if it is None.

    `text="asr"` uses the speech recognizer's output instead of the transcript. `seed` determines
    the split.
    """
    check_choice("text", text, _ATTRIBUTES_BY_TEXT_OPTION)
    if system is not None:
        system = system.upper()
        check_choice("system", system, SYSTEM_NAMES)
    reading = reading or Reading()
    dialogues_by_name: dict[str, Dialogue] = {}
    for file in _find_state_files(source, system, reading):
        states_by_dialogue = []
        with reading.handle_invalid_dialogue():
            states_by_dialogue = read_dialogue_states(file, reading)
        for dialogue_number, states in enumerate(states_by_dialogue, start=1):
            with reading.handle_invalid_dialogue():
                turns = [_build_turn(state, text, reading) for state in states]
                name = f"{file.path.stem}-{dialogue_number}-{_compute_fingerprint(states)}"
                if name in dialogues_by_name:
                    reading.notes["duplicate dialogues dropped"] += 1
                dialogues_by_name[name] = Dialogue(name, turns)
    dialogues = [dialogues_by_name[name] for name in sorted(dialogues_by_name)]
    reading.check_not_empty(dialogues, source)
    assign_splits(dialogues, seed)
    return dialogues


def _find_state_files(source: Source, system: str | None, reading: Reading) -> Iterator[SourceFile]:
    """Yield the information-state files. If `system` is set, their path must name it.

    The file names are undocumented, so the files are detected by content.
    """
    format_problem = f"{source} contains no information states."
    state_file_count = 0
    selected_file_count = 0
    files = find_files(source, "communicator", lambda _: True)
    for file in reading.wrap_with_progress(files, "files"):
        if not _SPEECH_ACT_LINE_PATTERN.search(file.content):
            reading.notes["ignored files without a SpeechAct line in UTF-8"] += 1
            format_problem = _describe_unsupported_release(file) or format_problem
            continue
        state_file_count += 1
        if system and _infer_system_names(file, source) != {system}:
            reading.notes[f"ignored files whose path does not name only {system}"] += 1
            continue
        selected_file_count += 1
        yield file
    if not state_file_count:
        raise InputError(f"{format_problem} {_FORMAT_HINT}")
    if not selected_file_count:
        raise InputError(
            f"No file or directory name in {source} contains {system}. Move that system's files "
            f"to a directory named {system}, or omit --system to convert all files."
        )


def _describe_unsupported_release(file: SourceFile) -> str | None:
    """Return why `file` is unusable if it belongs to another COMMUNICATOR release, or None."""
    if b"<GC_LOG" in file.content:
        return f"{file.path} is a raw COMMUNICATOR log, which has no dialogue acts."
    if _XML_START_PATTERN.match(file.content):
        return (
            f"{file.path} is XML. The LDC's XML releases (LDC2004T15, LDC2004T16) annotate only "
            "the system turns."
        )
    return None


def _infer_system_names(file: SourceFile, source: Source) -> set[str]:
    """Return the system names in the innermost path component that has any, up to `source`."""
    components = (Path(source).resolve().name, *file.path.relative_to(source).parts)
    for component in reversed(components):
        words = re.findall("[A-Z]+", component.upper().replace("&", ""))
        if system_names := set(words).intersection(SYSTEM_NAMES):
            return system_names
    return set()


def _compute_fingerprint(states: list[InformationState]) -> str:
    """Return a content hash that distinguishes dialogues from files with the same name.

    It is independent of the `text` option, and therefore so is the split.
    """
    names = ("SpeechAct", "Task", "Output", *_ATTRIBUTES_BY_TEXT_OPTION.values())
    values = [_strip_tags(state.get(name) or "") for state in states for name in names]
    return compute_stable_hash(values)[:8]


def _build_turn(state: InformationState, text_option: str, reading: Reading) -> Turn:
    speaker = state.get_required("Speaker").lower()
    state.get_required("SpeechAct")
    acts = _build_acts(state, reading)
    act_label = "#".join(act.name for act in acts) or NO_ACT_LABEL
    if speaker == SYSTEM:
        domain_label = "#".join(state.get_list("ConvDomain"))
        task_label = "#".join(state.get_list("Task"))
        action = "+".join(filter(None, [domain_label, act_label, task_label]))
        return Turn(SYSTEM, action, _strip_tags(state.get("Output") or ""), acts)
    if speaker != USER:
        raise state.create_error(f"Speaker must be user or system, but is {speaker!r:.40}")
    text_attribute = _ATTRIBUTES_BY_TEXT_OPTION[text_option]
    text = state.get(text_attribute)
    if text is None:
        raise state.create_error(
            f"the state has no {text_attribute}, which --text {text_option} requires"
        )
    return build_user_turn(act_label, _strip_tags(text), acts, _get_informed_slots(state, reading))


def _build_acts(state: InformationState, reading: Reading) -> tuple[Act, ...]:
    """Return the speech acts, each with its tasks as slots without a value."""
    act_names = state.get_list("SpeechAct")
    tasks = state.get_list("Task")
    if len(act_names) == len(tasks):
        tasks_by_act = [[task] for task in tasks]
    elif len(act_names) == 1 or not tasks:
        tasks_by_act = [tasks for _ in act_names]
    else:
        reading.notes["states whose tasks do not pair with their speech acts"] += 1
        tasks_by_act = [[] for _ in act_names]
    return tuple(
        Act(act_name or NO_ACT_LABEL, tuple((task, None) for task in act_tasks if task))
        for act_name, act_tasks in zip(act_names, tasks_by_act)
    )


def _get_informed_slots(state: InformationState, reading: Reading) -> list[tuple[str, str]]:
    slots = state.get_list("FilledSlot")
    values = state.get_list("FilledSlotValue")
    if len(slots) != len(values):
        reading.notes["states whose values were dropped, because they do not pair with slots"] += 1
        return []
    return [(slot, value) for slot, value in zip(slots, values) if slot and value]


def _strip_tags(text: str) -> str:
    """Return `text` without tags such as `<city>`, and with its whitespace normalized."""
    return " ".join(_INLINE_TAG_PATTERN.sub("", text).split())

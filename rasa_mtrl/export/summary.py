"""Summarize a converted corpus: its dialogues, turns, labels and annotated values."""

from collections.abc import Sequence
from typing import get_args

from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Split
from rasa_mtrl.export.annotation import get_writable_spans

_LABEL_WIDTH = 32
_COLUMN_WIDTH = 9


def format_summary(dialogues: Sequence[Dialogue]) -> str:
    """Return a text table of counts with a column for each split. Rows of zeros are omitted."""
    counts_by_column = {
        split: _compute_counts([dialogue for dialogue in dialogues if dialogue.split == split])
        for split in get_args(Split)
    }
    counts_by_column["all"] = _compute_counts(dialogues)
    header = "".join(f"{column:>{_COLUMN_WIDTH}}" for column in counts_by_column)
    lines = [" " * _LABEL_WIDTH + header]
    for label, total in counts_by_column["all"].items():
        if total:
            cells = (f"{counts[label]:>{_COLUMN_WIDTH},}" for counts in counts_by_column.values())
            lines.append(f"{label:<{_LABEL_WIDTH}}{''.join(cells)}")
    return "\n".join(lines)


def _compute_counts(dialogues: Sequence[Dialogue]) -> dict[str, int]:
    turns = [turn for dialogue in dialogues for turn in dialogue.turns]
    user_turns = [turn for turn in turns if turn.speaker == USER]
    system_turns = [turn for turn in turns if turn.speaker == SYSTEM]
    span_count = sum(len(get_writable_spans(turn)) for turn in user_turns)
    value_count = sum(max(len(turn.informed), len(turn.spans)) for turn in user_turns)
    return {
        "dialogues": len(dialogues),
        "user turns": len(user_turns),
        "system turns": len(system_turns),
        "turns without text": sum(not (turn.text or "").strip() for turn in turns),
        "intents": len({turn.label for turn in user_turns}),
        "actions": len({turn.label for turn in system_turns}),
        "values annotated as entities": span_count,
        "values without a text span": value_count - span_count,
    }

"""Splitting of long dialogues into windows that fit the history length of the network."""

from collections.abc import Iterator
from dataclasses import replace

from rasa_mtrl.dialogue import SYSTEM, Dialogue


def split_into_windows(dialogue: Dialogue, max_history: int) -> Iterator[Dialogue]:
    """Yield overlapping windows of `dialogue` with at most `max_history` system turns.

    Every window after the first starts with `max_history // 2` steps of context. These are marked
    as not predictable, so that every action is a training target exactly once.
    """
    turns = dialogue.turns
    # The first n steps are `turns[:step_ends[n]]`.
    step_ends = [0, *(index + 1 for index, turn in enumerate(turns) if turn.speaker == SYSTEM)]
    step_count = len(step_ends) - 1
    stride = max_history // 2
    if step_count:
        yield replace(dialogue, turns=turns[: step_ends[min(max_history, step_count)]])
    for first_step in range(max_history, step_count, stride):
        context_start = step_ends[first_step - stride]
        start = step_ends[first_step]
        end = step_ends[min(first_step + stride, step_count)]
        context = [replace(turn, is_predictable=False) for turn in turns[context_start:start]]
        yield replace(dialogue, turns=context + turns[start:end])

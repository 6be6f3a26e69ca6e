"""Transform corpus dialogues so that each model receives only the inputs that its paper allows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from rasa_mtrl.constants import NO_ACT_LABEL
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, SlotState, Turn
from rasa_mtrl.knowledge_base.search import replay_searches
from rasa_mtrl.knowledge_base.table import Table

FILLED_SLOT_FEATURES = (1.0,)


def collect_turns(dialogues: Sequence[Dialogue], speaker: str) -> list[Turn]:
    """Return the turns of `speaker` in all of `dialogues`, in order."""
    return [turn for dialogue in dialogues for turn in dialogue.turns if turn.speaker == speaker]


def add_slot_state(dialogue: Dialogue) -> Dialogue:
    """Return `dialogue` with the entities and slot state that a Rasa tracker would have.

    A turn's entities are the slots that it informs, and its state is the slots that have a value.
    """
    slot_values: dict[str, str] = {}
    turns = []
    for turn in dialogue.turns:
        informed_slots = {slot for slot, _ in turn.informed}
        slot_values = turn.apply_slot_changes(slot_values)
        state = tuple((slot, FILLED_SLOT_FEATURES) for slot in sorted(slot_values))
        turns.append(replace(turn, entities=tuple(sorted(informed_slots)), state=state))
    return replace(dialogue, turns=turns)


def add_search_state(dialogue: Dialogue, table: Table) -> Dialogue:
    """Return `dialogue` with its slot state and the result of the latest search of `table`.

    These are the inputs that the policy of a converted DSTC2 bot has.
    """
    turns = []
    search_state: SlotState = ()
    for turn, search in zip(add_slot_state(dialogue).turns, replay_searches(dialogue, table)):
        if turn.is_user:
            search_state = tuple(
                (f"{slot}={value}", FILLED_SLOT_FEATURES)
                for slot, value in search.get_result_slots().items()
                if value
            )
        turns.append(replace(turn, state=turn.state + search_state))
    return replace(dialogue, turns=turns)


def strip_user_annotations(dialogue: Dialogue, *, keep_act_types: bool) -> Dialogue:
    """Return `dialogue` with each user turn reduced to its text and, optionally, its act types."""

    def strip_turn(turn: Turn) -> Turn:
        if not turn.is_user:
            return turn
        if not keep_act_types:
            return Turn(USER, None, turn.text)
        act_types = "+".join(sorted({act.name for act in turn.acts}))
        return Turn(USER, act_types or NO_ACT_LABEL, turn.text)

    return replace(dialogue, turns=[strip_turn(turn) for turn in dialogue.turns])


def iter_turn_pairs(dialogue: Dialogue) -> Iterator[tuple[Turn, Turn]]:
    """Yield (message, reply) for each system turn. The message is the turn directly before it.

    If that turn is not a user turn with text, the message is a single space, so that every sample
    has a text to encode.
    """
    previous_turn = None
    for turn in dialogue.turns:
        if turn.speaker == SYSTEM:
            if previous_turn and previous_turn.is_user and previous_turn.text:
                yield replace(previous_turn, entities=()), turn
            else:
                yield Turn(USER, NO_ACT_LABEL, " "), turn
        previous_turn = turn


def sample_dialogues(dialogues: Sequence[Dialogue], fraction: float, seed: int) -> list[Dialogue]:
    """Return `fraction` of `dialogues`. With one seed, a larger sample contains a smaller one."""
    permutation = np.random.default_rng(seed).permutation(len(dialogues))
    return [dialogues[index] for index in sorted(permutation[: ceil(fraction * len(dialogues))])]

"""Splitting of dialogues into windows."""

from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.dialogue import SYSTEM
from rasa_mtrl.policy.windows import split_into_windows
from tests.nn.samples import create_dialogue


def get_system_turns(dialogue):
    return [turn for turn in dialogue.turns if turn.speaker == SYSTEM]


@given(st.integers(0, 30), st.integers(2, 16))
def test_windows_respect_max_history_and_target_every_action_once(exchange_count, max_history):
    dialogue = create_dialogue(0, exchange_count)
    windows = list(map(get_system_turns, split_into_windows(dialogue, max_history)))
    assert max(map(len, windows)) <= max_history
    targets = [turn for window in windows for turn in window if turn.is_predictable]
    assert targets == get_system_turns(dialogue)

"""The indexed queries of `TransitionSet` against a scan of the same transitions."""

import random

from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.policy.action_mask import transition_keys as keys
from rasa_mtrl.policy.action_mask.consent import ConsentGuard
from rasa_mtrl.policy.action_mask.transition_set import TransitionSet
from tests.policy.action_mask.shorthand import build_mask, parse_turns

MESSAGES = ("/order", "/order:size", "/hours", "/affirm", "/deny", "/inform:size")
ANSWERS = (
    "ask",
    "ask hint",
    "hours",
    "action_send",
    "hint action_send",
    "action_find $found=1 ask",
)


def generate_line(rng):
    exchange_count = rng.randint(1, 4)
    return " ".join(f"{rng.choice(MESSAGES)} {rng.choice(ANSWERS)}" for _ in range(exchange_count))


@given(st.integers(0, 2**32))
def test_queries_equal_a_scan(seed):
    rng = random.Random(seed)
    transitions = build_mask([generate_line(rng) for _ in range(8)]).transitions
    all_transitions = TransitionSet.from_transitions(transitions)
    asks = all_transitions.select_equal(keys.get_action, "ask", "hint")
    sized = all_transitions.select_containing(keys.get_topic_feature_names, "size")
    expected = [
        item
        for item in transitions
        if item.action in ("ask", "hint") and "size" not in item.topic_feature_names
    ]
    assert list(asks - sized) == expected
    assert len(asks - sized) == len(expected)
    assert (asks - sized).collect_keys(keys.get_request) == {item.request for item in expected}


@given(st.integers(0, 2**32))
def test_consent_of_a_group_equals_that_of_each_transition(seed):
    rng = random.Random(seed)
    mask = build_mask([generate_line(rng) for _ in range(8)], questions=["ask"])
    guard = ConsentGuard(mask.dialogue_act_index, mask.transitions, mask.float_slots)
    transitions = TransitionSet.from_transitions(mask.transitions)
    line = f"{generate_line(rng)} /order action_find ! {generate_line(rng)}"
    for state in mask.iter_states(parse_turns(line)):
        expected = [item for item in mask.transitions if guard.is_permitted(item, state)]
        assert list(guard.select_permitted(transitions, state)) == expected

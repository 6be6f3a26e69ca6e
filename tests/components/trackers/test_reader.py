"""`TrackerReader`, compared with the states that Rasa computes for TEDPolicy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasa.shared.core import events
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.trackers.reader import MAX_EVENTS, TrackerReader
from rasa_mtrl.constants import ACTION_LISTEN, ACTIVE_LOOP_PREFIX, UTTERANCE_SLOT
from rasa_mtrl.dialogue import SYSTEM, USER, Turn
from tests.bots import create_message

SLOTS = {
    "text": {"type": "text"},
    "bool": {"type": "bool", "initial_value": False},
    "categorical": {"type": "categorical", "values": ["a", "b"]},
    "float": {"type": "float", "max_value": 4},
    "list": {"type": "list"},
    "any": {"type": "any"},
    "for_rules": {"type": "text"},
    UTTERANCE_SLOT: {"type": "text", "influence_conversation": False},
}
DOMAIN = Domain.from_dict(
    {
        "intents": ["all", {"none": {"use_entities": []}}, {"some": {"ignore_entities": ["day"]}}],
        "entities": [{"city": {"roles": ["to"], "groups": ["1"]}}, "day"],
        "slots": {name: slot | {"mappings": [{"type": "custom"}]} for name, slot in SLOTS.items()},
        "forms": {"form": {"required_slots": []}, "rule_form": {"required_slots": []}},
    }
)
RULE_ONLY_DATA = {"rule_only_slots": ["for_rules"], "rule_only_loops": ["rule_form"]}
ENTITIES = [{"entity": "city", "role": "to"}, {"entity": "city", "group": "1"}, {"entity": "day"}]

SIDE_EFFECTS = st.one_of(
    st.builds(events.SlotSet, st.sampled_from(list(SLOTS)), st.sampled_from([None, "a", 1, [2]])),
    st.builds(events.ActiveLoop, st.sampled_from([None, "form", "rule_form"])),
    st.builds(events.AllSlotsReset),
    st.builds(events.FollowupAction, st.just("utter_a")),
)


@st.composite
def draw_exchange(draw):
    """Return the events of a user message and the actions after it."""
    is_rule_turn = draw(st.booleans())
    entities = draw(st.lists(st.sampled_from(ENTITIES), max_size=2))
    exchange = [create_message(draw(st.sampled_from(["all", "none", "some"])), entities=entities)]
    for action in draw(st.lists(st.sampled_from(["utter_a", "utter_b", "form"]), max_size=2)):
        exchange.append(events.ActionExecuted(action, hide_rule_turn=is_rule_turn))
        exchange += draw(st.lists(SIDE_EFFECTS, max_size=2))
    exchange.append(events.ActionExecuted(ACTION_LISTEN, hide_rule_turn=is_rule_turn))
    reset_class = draw(st.sampled_from([None] * 6 + [events.Restarted, events.SessionStarted]))
    if reset_class:
        exchange += [reset_class(), events.ActionExecuted(ACTION_LISTEN)]
    return exchange


def build_tracker(*history):
    return DialogueStateTracker.from_events("test", list(history), DOMAIN.slots)


def read_dialogue(*history):
    return TrackerReader(DOMAIN, RULE_ONLY_DATA).read_tracker(build_tracker(*history))


def create_long_history():
    """Return more than `MAX_EVENTS` events."""
    listen = events.ActionExecuted(ACTION_LISTEN)
    return [listen, create_message("all"), events.ActionExecuted("utter_a")] * 1000


@given(st.lists(draw_exchange(), max_size=6))
def test_system_turns_match_the_states_of_ted_policy(exchanges):
    history = [event for exchange in exchanges for event in exchange]
    tracker = build_tracker(events.ActionExecuted(ACTION_LISTEN), *history, create_message("all"))
    turns = TrackerReader(DOMAIN, RULE_ONLY_DATA).read_tracker(tracker).turns
    states = tracker.past_states(DOMAIN, ignore_rule_only_turns=True, rule_only_data=RULE_ONLY_DATA)
    system_indices = [index for index, turn in enumerate(turns) if turn.speaker == SYSTEM]
    assert len(system_indices) == len(states)
    for index, state in zip(system_indices, states):
        expected = dict(state.get("slots", {}))
        if "active_loop" in state:
            expected[ACTIVE_LOOP_PREFIX + state["active_loop"]["name"]] = (1.0,)
        assert {name: features for name, features in turns[index].state if features} == expected
        if index and turns[index - 1].speaker == USER:
            assert turns[index - 1].label == state["user"]["intent"]
            assert turns[index - 1].entities == state["user"].get("entities", ())


def test_utterance_of_the_action_to_predict_is_omitted():
    message = create_message("all")
    utterance = events.SlotSet(UTTERANCE_SLOT, "the answer")
    assert read_dialogue(message, utterance) == read_dialogue(message)
    actions = map(events.ActionExecuted, ["utter_a", ACTION_LISTEN])
    turns = read_dialogue(message, utterance, *actions).turns
    assert [turn.text for turn in turns] == [None, "the answer", None, None]


def test_reverted_messages_are_kept_separately_and_action_unlikely_intent_is_omitted():
    listen = events.ActionExecuted(ACTION_LISTEN)
    request = [listen, create_message("all")]
    response = [events.ActionExecuted("utter_a"), listen]
    unlikely_action = events.ActionExecuted("action_unlikely_intent")
    reverted_message = [create_message("none"), events.UserUtteranceReverted(), listen]
    expected = read_dialogue(*request, *response)
    expected.turns[-1].reverted_turns = (Turn(USER, "none"),)
    assert read_dialogue(*request, unlikely_action, *response, *reverted_message) == expected


@pytest.mark.parametrize(
    "message", [create_message("all", "/all"), events.UserUttered.create_external("all")]
)
def test_payload_is_not_treated_as_text(message):
    turn = read_dialogue(message).turns[0]
    assert (turn.label, turn.text) == ("all", None)


@pytest.mark.parametrize(
    "reverting_event",
    [
        events.Restarted(),
        events.SessionStarted(),
        events.ActionReverted(),
        events.UserUtteranceReverted(),
    ],
)
def test_truncated_tracker_omits_reverted_actions(reverting_event):
    history = [*create_long_history(), events.ActionExecuted("utter_mistake")]
    assert read_dialogue(*history).turns[-2].label == "utter_mistake"
    turns = read_dialogue(*history, reverting_event).turns
    assert "utter_mistake" not in [turn.label for turn in turns]


def test_legacy_form_event_activates_the_form():
    dialogue = read_dialogue(events.LegacyForm("form"))
    assert (f"{ACTIVE_LOOP_PREFIX}form", (1.0,)) in dialogue.turns[-1].state


def test_truncated_tracker_keeps_older_slots_and_the_active_form():
    older_events = [events.SlotSet("text", "x"), events.ActiveLoop("form")]
    dialogue = read_dialogue(*older_events, *create_long_history())
    assert len(dialogue.turns) <= MAX_EVENTS + 1
    expected = {("text", (1.0,)), (f"{ACTIVE_LOOP_PREFIX}form", (1.0,))}
    assert expected <= set(dialogue.turns[-1].state)

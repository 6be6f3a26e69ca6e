import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasa.shared.core.events import ActionExecuted, ConversationPaused
from rasa.shared.core.trackers import EventVerbosity

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import Conversation, read_conversations
from rasa_mtrl.tools.explain.influence import MAX_WINDOW_ACTIONS
from tests.bots import create_message, run_command, write_bot
from tests.tools.explain.faithfulness import measure_faithfulness

FORM_START = [
    "/book_trip",
    "utter_ask_purpose",
    "/travel_for_work",
    "trip_form",
    {"active_loop": "trip_form"},
]
TEST_STORIES = {
    "rule": ["/goodbye", "utter_goodbye", "action_restart"],
    "digression in a form": [*FORM_START, "/ask_luggage", "utter_luggage", "trip_form"],
    "wrong action in a form": [*FORM_START, "/ask_luggage", "utter_refund", "trip_form"],
    "rule-only action": ["/greet", "utter_rephrase"],
    "unprompted affirmation": ["/affirm", "utter_booked"],
    "extra action": ["/ask_joke", "utter_joke", "utter_joke"],
}


@pytest.fixture(scope="module")
def dialogues(trained_bot, example_bot):
    return trained_bot.read(example_bot / "tests")


def explain_path(trained_bot, path):
    """Return the explained turns of each conversation at `path`, by name."""
    explanation = explain_conversations(trained_bot, read_conversations(path, trained_bot.domain))
    return {
        conversation["name"]: conversation["turns"] for conversation in explanation["conversations"]
    }


def explain_events(trained_bot, events, *, is_real=True):
    """Return the explained turns of one conversation."""
    explanation = explain_conversations(trained_bot, [Conversation("", list(events), is_real)])
    (conversation,) = explanation["conversations"]
    return conversation["turns"]


def find_turn(turns, label):
    return next(turn for turn in turns if turn["label"] == label)


@pytest.mark.slow
def test_top_ranked_turn_has_more_influence_than_a_random_turn(trained_bot, dialogues):
    top_turn_effect, random_turn_effect = measure_faithfulness(trained_bot.predictor, dialogues)
    assert top_turn_effect > 2 * random_turn_effect


@pytest.mark.slow
def test_action_is_attributed_to_a_distant_turn(trained_bot, example_bot):
    turns_by_name = explain_path(trained_bot, example_bot / "tests")
    turns = next(turns for name, turns in turns_by_name.items() if "small talk" in name)

    offer = find_turn(turns, "utter_offer_invoice")
    assert offer["top_actions"][0][0] == "utter_offer_invoice"
    assert not offer["is_mismatch"]
    assert offer["allowed_actions"] == ["utter_offer_invoice"]
    assert offer["policy"] == "MTRLPolicy"
    assert "travel_for_work" in [turns[index]["label"] for index, _ in offer["influential_turns"]]
    assert "work trip" in offer["nearest_stories"][0][0]

    message = find_turn(turns, "ask_luggage")
    assert message["policy_intents"][0][0] == "ask_luggage"
    assert "".join(text for text, _ in message["segments"]) == message["text"]


@pytest.mark.slow
def test_mismatches_equal_the_failures_of_rasa_test_core(trained_bot, example_bot, tmp_path):
    data_path = write_bot(tmp_path, TEST_STORIES) / "data"
    flags = ["-m", example_bot / "models", "-s", data_path, "--no-plot"]
    run_command("rasa", "test", "core", *flags, cwd=tmp_path)
    failure_report = (tmp_path / "results/failed_test_stories.yml").read_text()
    expected_mismatches = {
        story.partition(" (")[0]: re.findall(r"action: (\w+) +# predicted: (\w+)", story)
        for story in failure_report.split("- story: ")[1:]
    }
    assert len(expected_mismatches) == 4

    turns_by_name = explain_path(trained_bot, data_path)
    mismatches = {}
    for name, turns in turns_by_name.items():
        for turn in turns:
            if turn.get("is_mismatch"):
                mismatches.setdefault(name, []).append((turn["label"], turn["predicted"]))
    assert mismatches == expected_mismatches

    assert turns_by_name["rule"][1]["policy"] == "RulePolicy"
    fallback_turn = turns_by_name["unprompted affirmation"][1]
    assert fallback_turn["is_fallback"]
    assert fallback_turn["allowed_actions"] == fallback_turn["top_actions"] == []
    assert [action for _, action, _ in fallback_turn["policy_predictions"]] == [None, None]


def test_intent_keyword_has_the_highest_influence(trained_bot):
    events = [ActionExecuted(ACTION_LISTEN), create_message("ask_luggage", "what about luggage")]
    message, next_action = explain_events(trained_bot, events)
    assert max(message["segments"], key=lambda segment: segment[1])[0] == "luggage"
    assert next_action["label"] is None
    assert next_action["predicted"] == "utter_luggage"
    assert next_action["influential_turns"][0][0] == 0


def test_conversation_longer_than_a_window_is_fully_attributed(trained_bot):
    events = []
    for _ in range(MAX_WINDOW_ACTIONS):
        events += [
            ActionExecuted(ACTION_LISTEN),
            create_message("ask_joke"),
            ActionExecuted("utter_joke"),
        ]
    for index, turn in enumerate(explain_events(trained_bot, events, is_real=False)):
        if turn["label"] == "utter_joke":
            assert turn["influential_turns"][0][0] == index - 1


def test_embeddings_have_one_row_per_action(trained_bot, dialogues):
    action_count = sum(turn.speaker == SYSTEM for turn in dialogues[0].turns)
    assert trained_bot.embeddings(dialogues[0]).shape == (action_count, 96)


def test_replay_reproduces_a_real_conversation(trained_bot, real_tracker):
    turns = explain_events(trained_bot, real_tracker.events)
    actions = [turn for turn in turns if turn["speaker"] == SYSTEM]
    assert not any(turn["is_mismatch"] for turn in actions)
    assert [turn["label"] for turn in actions if turn["is_fallback"]] == ["action_default_fallback"]
    slot_changes = next(
        turn["slot_changes"] for turn in actions if "destination" in turn["slot_changes"]
    )
    assert slot_changes["destination"] == '"Paris"'

    response = find_turn(actions, "utter_luggage")
    assert response["text"].startswith("Two suitcases")
    assert response["active_form"] == "trip_form"
    top_turn_index, _ = response["influential_turns"][0]
    assert turns[top_turn_index]["label"] == "ask_luggage"


def test_nlu_fallback_is_flagged_and_paused_conversation_has_no_next_action(trained_bot):
    events = [
        ActionExecuted(ACTION_LISTEN),
        create_message("nlu_fallback", "zzz"),
        ActionExecuted("utter_rephrase"),
        ConversationPaused(),
        ActionExecuted(ACTION_LISTEN),
        create_message("greet", "hello"),
    ]
    turns = explain_events(trained_bot, events)
    assert [turn.get("is_fallback") for turn in turns] == [None, True, False, None]


def iter_fields(container):
    """Yield (container, key) for every field of a JSON value, at any depth."""
    keys = range(len(container)) if isinstance(container, list) else container
    for key in keys:
        yield container, key
        if isinstance(container[key], list | dict):
            yield from iter_fields(container[key])


@given(
    rng=st.randoms(use_true_random=False),
    invalid_value=st.sampled_from([None, 7, "x", [], [7], {}, {"a": 7}, True]),
)
def test_tracker_field_of_the_wrong_type_raises_only_input_error(
    trained_bot, real_tracker, tmp_path_factory, rng, invalid_value
):
    events = json.loads(json.dumps(real_tracker.current_state(EventVerbosity.ALL)["events"][:34]))
    container, key = rng.choice(list(iter_fields(rng.choice(events))))
    container[key] = invalid_value
    path = tmp_path_factory.mktemp("tracker") / "tracker.json"
    path.write_text(json.dumps(events))
    try:
        assert json.dumps(explain_path(trained_bot, path)["tracker"])
    except InputError as error:
        assert "events[" in str(error)

"""Statistics of recorded stories."""

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.nlu.dialogue_acts.intent_acts import infer_intent_acts
from rasa_mtrl.policy.action_statistics import collect_yes_no_prompts


def test_single_mislabeled_yes_example_does_not_make_a_yes_no_intent():
    texts_by_intent = {
        # A conventional name counts only for an intent without examples.
        "affirm": [],
        "deny": ["show my trips"],
        "go_for_it": ["yes", "yeah", "of course"],
        "switch_trip": ["yes", *(f"back to trip {index}" for index in range(9))],
        "affirm+inform": ["yes"],
    }
    prompt_turns = [Turn(USER, "hello"), Turn(SYSTEM, "utter_ask"), Turn(SYSTEM, ACTION_LISTEN)]
    stories = [
        Dialogue(intent, [*prompt_turns, Turn(USER, intent), Turn(SYSTEM, "utter_ok")])
        for intent in texts_by_intent
    ]
    examples_by_intent = {
        intent: [Turn(USER, intent, text) for text in texts]
        for intent, texts in texts_by_intent.items()
    }
    intent_acts = infer_intent_acts(examples_by_intent, "en")
    expected = {"affirm": ["utter_ask"], "go_for_it": ["utter_ask"]}
    assert collect_yes_no_prompts(stories, intent_acts) == expected

"""Only a clear, unconditional yes gets a yes intent from a trained agent."""

import pytest

from tests.bots import (
    CLASSIFIER,
    POLICY,
    TOKENIZER,
    get_component,
    parse_message,
    send_messages,
    train_agent,
)
from tests.nlu.nlu_bots import predict_intent, train_nlu_agent

EXAMPLES = {
    "affirm": ["yes", "correct", "sounds good", "I agree", "make it happen"],
    "deny": ["no", "no thanks", "nope", "not now", "no way"],
    "greet": ["hi", "hello", "good morning"],
    "book": ["book a table", "I want a table", "a table in [Oslo](city)", "dinner in [Lima](city)"],
    "ask_address": ["what is the address", "where is the restaurant", "what is their address"],
    "happy": ["perfect", "I am feeling very good", "wonderful", "so wonderful today"],
}
STORIES = {
    "accept": ["/book", "utter_confirm", "/affirm", "utter_booked"],
    "refuse": ["/book", "utter_confirm", "/deny", "utter_cancelled"],
    "mood": ["/greet", "utter_how_are_you", "/happy", "utter_glad"],
    "address": ["/ask_address", "utter_address"],
}
SWEDISH_EXAMPLES = {
    "a": ["ja", "absolut", "ja tack", "det stämmer", "varför inte"],
    "b": ["nej", "nej tack", "aldrig"],
    "c": ["boka ett bord", "jag vill boka", "ett bord till ikväll"],
}
SWEDISH_STORIES = {
    "accept": ["/c", "utter_confirm", "/a", "utter_booked"],
    "refuse": ["/c", "utter_confirm", "/b", "utter_cancelled"],
}


@pytest.fixture(scope="module", params=[{"random_seed": 1}, {"encoder": "english"}], ids=str)
def agent(request, tmp_path_factory):
    """A bot without a FallbackClassifier."""
    return train_agent(
        tmp_path_factory.mktemp("consent"),
        STORIES,
        nlu=EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER | request.param],
        policies=[POLICY],
        domain={"entities": ["city"]},
    )


def get_intent_and_act(agent, text):
    parse_data = parse_message(agent, text)
    return parse_data["intent"]["name"], parse_data["dialogue_act"]["name"]


@pytest.mark.parametrize(
    "text",
    [
        "incorrect",
        "that sounds bad",
        "yet",
        "yes but not Friday",
        "is that right?",
        "correct?",
        "yes, Oslo",
        "yes if it is free",
        "yes, wait",
        "I doubt that is right",
        "ok, how much is it?",
        "Yes. Can you use my other card?",
        "Yes. Is there a table in Lima?",
        "yes, is that right?",
    ],
)
def test_unclear_or_conditional_answer_is_not_a_yes(agent, text):
    assert "affirm" not in get_intent_and_act(agent, text)
    replies = send_messages(agent, "book a table", text, sender=text)
    assert replies[0] == ["utter_confirm"]
    assert "utter_booked" not in replies[1]


@pytest.mark.parametrize(
    "text",
    [
        "ok no worries",
        "of course, no problem",
        "yep",
        "go ahead",
        "yesss",
        "Yes, that seems right to me, thanks",
        "Yes. What is their address?",
        "yes what is their address",
        "Yes. What is their address, please?",
    ],
)
def test_clear_yes_gets_the_yes_intent(agent, text):
    assert get_intent_and_act(agent, text) == ("affirm", "affirm")
    assert parse_message(agent, text)["intent"]["confidence"] > 0.8
    assert send_messages(agent, "book a table", text, sender=text)[1][0] == "utter_booked"


@pytest.mark.parametrize("text", ["don't", "I disagree", "incorrect", "nah, thanks", "ok no"])
def test_clear_no_gets_the_no_intent(agent, text):
    assert get_intent_and_act(agent, text) == ("deny", "negate")


def test_rejected_yes_falls_back_without_a_fallback_classifier(agent):
    assert get_intent_and_act(agent, "yes, I agree, maybe") == ("nlu_fallback", "hedge")


def test_stop_is_reported_although_no_intent_has_that_act(agent):
    assert get_intent_and_act(agent, "never mind")[1] == "stop"
    assert get_intent_and_act(agent, "stop the newsletter on Fridays")[1] != "stop"


def test_training_example_keeps_its_intent(agent):
    for intent, texts in EXAMPLES.items():
        for text in texts:
            assert "[" in text or predict_intent(agent, text) == intent


def test_evaluation_is_a_yes_only_after_a_yes_no_question(agent):
    text = "wonderful, wonderful"
    assert send_messages(agent, "hi", text, sender="mood")[1] == ["utter_glad"]
    assert send_messages(agent, "book a table", text, sender="booking")[1] == ["utter_booked"]


def test_no_is_reported_in_a_bot_without_a_no_intent(tmp_path):
    examples = {intent: texts for intent, texts in EXAMPLES.items() if intent != "deny"}
    intent, act = get_intent_and_act(train_nlu_agent(tmp_path, examples), "don't")
    assert intent != "affirm"
    assert act == "negate"


def test_yes_without_its_accent_is_a_yes(tmp_path):
    examples = {"a": ["sí", "claro", "vale"], "b": ["no", "no gracias"], "c": ["quiero una mesa"]}
    agent = train_nlu_agent(tmp_path, examples, language="es")
    assert predict_intent(agent, "si") == "a"
    assert predict_intent(agent, "si es gratis") != "a"


@pytest.mark.parametrize("declared_acts", [{}, {"a": "affirm", "b": "negate"}], ids=str)
def test_yes_must_match_the_examples_in_a_language_without_resources(tmp_path, declared_acts):
    agent = train_agent(
        tmp_path,
        SWEDISH_STORIES,
        nlu=SWEDISH_EXAMPLES,
        pipeline=[TOKENIZER, CLASSIFIER | {"dialogue_acts": declared_acts}],
        language="sv",
    )
    for text in ["Ja!", "ja, absolut", "ja det stämmer"]:
        assert predict_intent(agent, text) == "a", text
    for text in ["absolut inte", "ja men inte fredag", "det stämmer?", "yes"]:
        assert parse_message(agent, text)["intent"]["name"] != "a", text
    assert get_intent_and_act(agent, "nej")[1] == declared_acts.get("b", "other")


@pytest.mark.slow
def test_renaming_intents_changes_no_prediction(tmp_path):
    examples = EXAMPLES | {
        "payment_denied": ["my payment failed", "the card was declined", "I could not pay"],
        "seguro_salud": ["I need health insurance", "insure my family"],
        "nearest_bus_stop": ["where is the nearest bus stop", "find a bus stop"],
    }
    opaque_names = {name: f"i{len(examples) - index}" for index, name in enumerate(examples)}
    named_agent = train_nlu_agent(tmp_path / "named", examples)
    opaque_agent = train_nlu_agent(
        tmp_path / "opaque", {opaque_names[name]: texts for name, texts in examples.items()}
    )
    for text in ["payment denied", "seguro salud", "stop", "a bus stop in Oslo", "sure", "hello"]:
        expected, actual = parse_message(named_agent, text), parse_message(opaque_agent, text)
        name = expected["intent"]["name"]
        expected["intent"]["name"] = opaque_names.get(name, name)
        for key in ("intent", "entities", "dialogue_act"):
            assert actual[key] == expected[key], text
    assert get_intent_and_act(named_agent, "my payment failed") == ("payment_denied", "other")


def test_english_negative_prefix_does_not_apply_in_german(tmp_path):
    examples = {
        "unfall": ["Unfall", "ich hatte einen Unfall", "Unfall melden"],
        "reise": ["Ungarn", "eine Reise nach Ungarn", "unsere Reise"],
        "garn": ["Garn", "ich brauche Garn", "Garn kaufen"],
    }
    agent = train_nlu_agent(tmp_path, examples, language="de")
    # With "un" as a negation, "nicht Garn" would have the features of "Ungarn".
    assert predict_intent(agent, "nicht Garn") != "reise"
    assert predict_intent(agent, "unsere Reise nach Ungarn") == "reise"
    kernel_ridge = get_component(agent).artifact.model.kernel_ridge
    assert not kernel_ridge.negation_angles.any()

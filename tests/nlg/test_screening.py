import pytest

from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.nlg.screening import find_templates_with_residual_values


def test_story_variants_count_as_one_conversation():
    assert find_templates_with_residual_values(
        [Dialogue("log", [Turn(SYSTEM, "thank", "Thanks Zbigniew")])] * 5, []
    )


@pytest.mark.parametrize(
    ("utterance", "conversation_count", "has_residual_value"),
    [
        ("Which one do you want, {name}?", 30, False),
        ("Thank you, Mrs Okonedo.", 2, True),
        ("That is 40 euros.", 30, True),
        ("It leaves at six.", 30, True),
        ("It goes to New York.", 30, True),
    ],
)
def test_residual_values_are_detected(utterance, conversation_count, has_residual_value):
    dialogues = [
        Dialogue(str(index), [Turn(SYSTEM, "tell", utterance)])
        for index in range(conversation_count)
    ]
    assert (
        bool(find_templates_with_residual_values(dialogues, ["you", *["new york"] * 5]))
        == has_residual_value
    )


@pytest.mark.parametrize(("language", "has_residual_value"), [("es", True), ("en", False)])
def test_number_words_are_those_of_the_language(language, has_residual_value):
    dialogues = [Dialogue(str(index), [Turn(SYSTEM, "tell", "son dos")]) for index in range(30)]
    assert bool(find_templates_with_residual_values(dialogues, [], language)) == has_residual_value


def find_in_logs(utterances, responses=(), language="en"):
    """Return the rejected `utterances` of one action. Each occurs in five conversations."""
    dialogues = [
        Dialogue(str(index), [Turn(SYSTEM, "tell", utterance)])
        for index, utterance in enumerate(utterances * 5)
    ]
    return find_templates_with_residual_values(dialogues, [], language, responses)


@pytest.mark.parametrize(
    "utterances",
    [
        ["thanks anna", "thanks yusuf", "thanks kim lee"],
        ["Anna, {card} is ready.", "Yusuf, {card} is ready.", "Kim, {card} is ready."],
        ["Thanks Anna, it goes to Graz.", "Thanks Yusuf, it goes to Bern."],
        ["Goodbye, Mrs. Okonedo.", "Goodbye, Dr. Petrov."],
    ],
)
def test_frequent_names_are_detected(utterances):
    assert find_in_logs(utterances) == set(utterances)


@pytest.mark.parametrize(
    "utterances",
    [
        ["Welcome to Cambridge.", "Hello, this is Cambridge. How can I help?"],
        ["It is in {area}.", "It is in {city}.", "It is in {street}."],
        ["Done.", "Finished.", "Ready."],
    ],
)
def test_constant_names_and_other_wordings_are_not_values(utterances):
    assert find_in_logs(utterances) == set()


@pytest.mark.parametrize(
    ("language", "utterance", "is_rejected"),
    [
        ("en", "Thanks Bruno Smith, it is ready.", True),
        ("en", "Goodbye, Mr. Smith.", True),
        ("en", "Okonedo, it is ready.", True),
        ("en", "John, it is ready.", True),
        ("en", "thanks okonedo", True),
        ("en", "ok patel, it is ready", True),
        ("en", "no worries mr little", True),
        ("en", "Thank you, Mrs. {name}.", False),
        ("nl", "Uw pas is actief, meneer De Groot.", True),
        ("en", "Its postcode is {postcode}.", False),
        ("en", "Sorry, I don't know.", False),
        ("en", "John's card is ready.", True),
        ("ja", "田中様、ありがとうございます。", True),
        ("ja", "{name}様、ありがとうございます。", False),
        ("en", "thanks anna", True),
        ("en", "Will you pay the bill by card? It isn't free.", False),
        ("de", "Danke, Frau Müller.", True),
        ("de", "Ihre Rechnung liegt im Postfach.", False),
        ("zh", "您的订单已经确认了。", False),
        ("xx", "Dankon, Zamenhof.", True),
        ("xx", "Dankon pro via mendo.", False),
    ],
)
def test_name_in_every_story_is_detected(language, utterance, is_rejected):
    assert bool(find_in_logs([utterance], language=language)) == is_rejected


def test_domain_responses_and_their_proper_nouns_are_allowed():
    utterances = ["We open at 9.", "Ask at Acme.", "Ask for Anna."]
    responses = ["We open at 9.", "Welcome to Acme."]
    assert find_in_logs(utterances, responses) == {"Ask for Anna."}

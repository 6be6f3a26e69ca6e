"""Intents and entities of messages that differ from a small bot's training examples."""

import random
import unicodedata

import pytest

from rasa_mtrl.constants import MAX_MESSAGE_LENGTH
from tests.bots import CLASSIFIER, TOKENIZER, parse_message
from tests.nlu.nlu_bots import (
    MOOD_EXAMPLES,
    OUT_OF_SCOPE_TEXTS,
    extract_entities,
    generate_words,
    predict_intent,
    train_nlu_agent,
)


@pytest.fixture(scope="module", params=[1, 2])
def mood_agent(request, tmp_path_factory):
    classifier = CLASSIFIER | {"random_seed": request.param}
    return train_nlu_agent(tmp_path_factory.mktemp("moods"), MOOD_EXAMPLES, TOKENIZER, classifier)


@pytest.mark.parametrize(
    ("text", "expected_intent"),
    [("invoce", "invoice"), ("thnaks", "thank"), ("hlelo", "greet"), ("hi", "greet")],
)
def test_short_and_misspelled_messages_do_not_fall_back(mood_agent, text, expected_intent):
    """Covers RasaHQ/rasa#1241."""
    assert predict_intent(mood_agent, text) == expected_intent


def test_negation_changes_the_intent(mood_agent):
    """Covers RasaHQ/rasa#1091."""
    assert predict_intent(mood_agent, "not very good") == "low"
    assert predict_intent(mood_agent, "i am not happy") == "low"
    assert predict_intent(mood_agent, "happy") != "low"


@pytest.mark.parametrize("text", ["of course not", "absolutely not", "not correct", "why?"])
def test_text_with_opposite_polarity_is_not_an_affirmation(mood_agent, text):
    assert predict_intent(mood_agent, text) != "affirm"
    assert predict_intent(mood_agent, "sure, why not") == "affirm"


@pytest.mark.parametrize(
    ("text", "expected_intent"),
    [("👍", "affirm"), ("👎🏽", "deny"), ("👍👍", "affirm"), ("ｙｅｓ", "affirm")],
)
def test_emoji_and_full_width_letters_are_classified(mood_agent, text, expected_intent):
    assert predict_intent(mood_agent, text) == expected_intent


@pytest.mark.parametrize("intent_count", [1, 2, 3, 7])
def test_out_of_scope_messages_fall_back_for_any_intent_count(tmp_path, intent_count):
    agent = train_nlu_agent(tmp_path, dict(list(MOOD_EXAMPLES.items())[-intent_count:]))
    for text in OUT_OF_SCOPE_TEXTS:
        assert predict_intent(agent, text) is None, text
    assert predict_intent(agent, "could you send the invoice") == "invoice"


def test_confidence_is_low_out_of_scope_and_high_for_paraphrases(tmp_path):
    """Covers RasaHQ/rasa#10102."""
    prefixes = ["hello", "hi", "hey", "good morning", "good evening", "hiya"]
    greetings = [prefix + suffix for prefix in prefixes for suffix in ("", " there", " my friend")]
    agent = train_nlu_agent(tmp_path, {"greet": greetings, "bye": ["goodbye", "see you later"]})
    for text in ["asdkjh qwpoei", "zzzz", "what is the capital of peru", "привет мир", "你吃了吗"]:
        assert parse_message(agent, text)["intent"]["confidence"] < 0.7, text
    for text in [
        "hello friend",
        "hey, good morning",
        "Hi there!",
        "helo there",
        "hello Margaret",
        "see you",
    ]:
        assert parse_message(agent, text)["intent"]["confidence"] > 0.7, text


@pytest.mark.parametrize("text", ["", " ", "yes " * MAX_MESSAGE_LENGTH], ids=len)
def test_blank_or_too_long_message_has_no_intent(mood_agent, text):
    assert parse_message(mood_agent, text)["intent"] == {"name": None, "confidence": 0.0}


@pytest.mark.parametrize("training_form", ["NFC", "NFD"])
def test_unicode_normal_form_does_not_change_the_prediction(tmp_path, training_form):
    examples = {
        "affirm": ["네", "맞아요", "đồng ý"],
        "deny": ["아니요", "싫어요", "từ chối"],
        "go": [f"tôi muốn đến [{city}](city)" for city in ("Hà Nội", "Huế", "Đà Nẵng")],
    }
    nlu = {
        intent: [unicodedata.normalize(training_form, text) for text in texts]
        for intent, texts in examples.items()
    }
    agent = train_nlu_agent(tmp_path, nlu)
    cases = [("아니요", "deny"), ("네", "affirm"), ("tôi muốn đến Hà Nội", "go")]
    for text, expected_intent in cases:
        composed = parse_message(agent, unicodedata.normalize("NFC", text))
        decomposed = parse_message(agent, unicodedata.normalize("NFD", text))
        assert composed["intent"] == decomposed["intent"]
        assert decomposed["intent"]["name"] == expected_intent
    (city,) = decomposed["entities"]
    assert decomposed["text"][city["start"] : city["end"]] == unicodedata.normalize("NFD", "Hà Nội")


@pytest.mark.parametrize("seed", [1, 2])
def test_lookup_values_and_synonyms_are_extracted_whole(tmp_path, seed):
    """Covers RasaHQ/rasa#784."""
    templates = ["fly to {}", "i live in {}", "is {} far", "{} please"]
    cities = ["Oslo", "Lima", "Cairo", "Perth"]
    drinks = ["cocoa", "tea", "coffee", "juice"]
    nlu = {
        "go": [template.format(f"[{city}](city)") for template, city in zip(templates, cities)],
        "order": [
            f"{prefix} [{drink}](drink)" for prefix, drink in zip(["one", "i want a"] * 2, drinks)
        ],
        "greet": ["hi", "nice to meet you", "that is nice"],
        "lookup:cities": [*cities, "San Francisco", "Rio de Janeiro", "Nice", "Why"],
        "synonym:cocoa": ["hot chocolate"],
    }
    pipeline = [TOKENIZER, CLASSIFIER | {"random_seed": seed}, {"name": "EntitySynonymMapper"}]
    agent = train_nlu_agent(tmp_path, nlu, *pipeline)
    entities = extract_entities(agent, "i want a hot chocolate", "entity", "value")
    assert entities == [("drink", "cocoa")]
    assert extract_entities(agent, "fly to San Francisco", "value") == [("San Francisco",)]
    assert extract_entities(agent, "is rio de janeiro far", "value") == [("Rio de Janeiro",)]
    assert extract_entities(agent, "very nice", "value") == []
    assert extract_entities(agent, "hi, why", "value") == []


@pytest.mark.parametrize("seed", [1, 2])
def test_address_with_commas_is_extracted_whole(tmp_path, seed):
    """Covers RasaHQ/rasa#6795."""
    addresses = [
        "12 Mill Lane, Flat 2, Leeds",
        "4 High Street, York",
        "77 Park Road, Apt 9, Bristol",
        "3 Church Way, Bath",
        "150 Station Road, Unit 4, Exeter",
    ]
    templates = ["my address is {}", "i live at {}", "send it to {}", "deliver to {} please", "{}"]
    examples = [
        template.format(f"[{address}](address)") for template, address in zip(templates, addresses)
    ]
    nlu = {"address": examples, "greet": MOOD_EXAMPLES["greet"], "thank": MOOD_EXAMPLES["thank"]}
    agent = train_nlu_agent(tmp_path, nlu, TOKENIZER, CLASSIFIER | {"random_seed": seed})
    entities = extract_entities(agent, "my address is 9 Canal Road, Flat 6, Derby", "value")
    assert entities == [("9 Canal Road, Flat 6, Derby",)]


def test_unseen_names_are_extracted_without_featurizers(tmp_path):
    names = [word.title() for word in generate_words(random.Random(0), 50)]
    templates = ["my name is {}", "i am {}", "call me {}", "this is {}", "{} here"]
    examples = [template.format(f"[{name}](name)") for template, name in zip(templates * 2, names)]
    agent = train_nlu_agent(tmp_path, MOOD_EXAMPLES | {"introduce": examples})
    correct_count = sum(
        extract_entities(agent, template.format(name), "value") == [(name,)]
        for template, name in zip(templates * 8, names[10:])
    )
    assert correct_count >= 34


@pytest.mark.parametrize("seed", [1, 2])
def test_two_entities_are_extracted_from_one_hyphenated_word(tmp_path, seed):
    """Covers RasaHQ/rasa#5995."""
    dates = [
        f"[{day}](day)-[{month}](month)"
        for day, month in zip((14, 21, 30, 17), ("03", "06", "10", "01"))
    ]
    templates = ["born on {}", "it is {}", "the date is {}", "on {} i think"]
    examples = [template.format(date) for template, date in zip(templates, dates)]
    tokenizer = TOKENIZER | {"token_pattern": r"(\d+|\w+)"}
    classifier = CLASSIFIER | {"random_seed": seed}
    agent = train_nlu_agent(tmp_path, {"date": examples, "greet": ["hi"]}, tokenizer, classifier)
    assert extract_entities(agent, "11-05", "entity", "value") == [("day", "11"), ("month", "05")]

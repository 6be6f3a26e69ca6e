"""MTRLClassifier as a pipeline component: its output format, and its use with other components."""

import json
import logging
import random
import string
import warnings
from itertools import chain

import numpy as np
import pytest
from rasa.core.agent import Agent
from rasa.engine.graph import GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_mtrl.constants import MAX_MESSAGE_LENGTH
from tests.bots import (
    CLASSIFIER,
    TOKENIZER,
    get_component,
    parse_message,
    send_messages,
    train_agent,
    train_bot,
    write_bot,
)
from tests.nlu.nlu_bots import (
    MOOD_EXAMPLES,
    TRAVEL_EXAMPLES,
    TRAVEL_RESPONSES,
    extract_entities,
    generate_words,
    train_nlu_agent,
)
from tests.tools.evaluation.calibration import compute_calibration_error


@pytest.fixture(scope="module")
def travel_agent(tmp_path_factory):
    """An agent whose `warning_messages` has the warnings from training and loading it."""
    directory = write_bot(
        tmp_path_factory.mktemp("travel"),
        nlu=TRAVEL_EXAMPLES,
        pipeline=[
            TOKENIZER,
            CLASSIFIER,
            {"name": "EntitySynonymMapper"},
            {"name": "FallbackClassifier"},
        ],
        policies=[{"name": "RulePolicy"}],
        data={"rules": [{"rule": "faq", "steps": [{"intent": "faq"}, {"action": "utter_faq"}]}]},
        domain={"responses": TRAVEL_RESPONSES, "entities": ["city", "item"]},
    )
    with warnings.catch_warnings(record=True) as caught_warnings:
        warnings.simplefilter("always")
        agent = Agent.load(train_bot(directory))
    agent.warning_messages = [str(warning.message) for warning in caught_warnings]
    return agent


def test_parse_data_has_diet_format(travel_agent):
    parse_data = parse_message(travel_agent, "fly from Oslo to New Delhi")
    assert parse_data["intent"] == parse_data["intent_ranking"][0]
    assert parse_data["intent"]["name"] == "fly"
    assert 0.95 < sum(intent["confidence"] for intent in parse_data["intent_ranking"]) <= 1 + 1e-6
    entity = json.loads(json.dumps(parse_data))["entities"][1]
    assert 0.5 < entity.pop("confidence_entity") <= 1
    assert 0.5 < entity.pop("confidence_role") <= 1
    entity.pop("processors", None)
    assert entity == {
        "entity": "city",
        "start": 17,
        "end": 26,
        "role": "destination",
        "value": "New Delhi",
        "extractor": "MTRLClassifier",
    }


def test_entities_have_groups_and_synonyms_are_mapped(travel_agent):
    entities = extract_entities(travel_agent, "pack maps and then socks", "value", "group")
    assert entities == [("maps", "1"), ("socks", "2")]
    assert extract_entities(travel_agent, "forecast for the big apple", "value") == [("New York",)]


@pytest.mark.parametrize("text", ["fly from Cairo to Oslo", "fly to Oslo from Cairo"])
def test_roles_depend_on_context_not_on_value(travel_agent, text):
    """Covers RasaHQ/rasa#7173."""
    assert set(extract_entities(travel_agent, text, "value", "role")) == {
        ("Cairo", "origin"),
        ("Oslo", "destination"),
    }


def test_entity_without_role_has_no_role_key(travel_agent):
    """Covers RasaHQ/rasa#5788."""
    (entity,) = parse_message(travel_agent, "weather in Lima")["entities"]
    assert not {"role", "group", "confidence_role"} & entity.keys()


def test_responses_have_response_selector_format(travel_agent):
    selections = parse_message(travel_agent, "is my dog allowed")["response_selector"]
    assert selections["all_retrieval_intents"] == ["faq"]
    assert selections["faq"]["response"].pop("confidence") > 0.5
    assert selections["faq"]["response"] == {
        "responses": [{"text": "About pets."}],
        "intent_response_key": "faq/pets",
        "utter_action": "utter_faq/pets",
    }
    ranked_keys = [response["intent_response_key"] for response in selections["faq"]["ranking"]]
    assert ranked_keys == ["faq/pets", "faq/visa"]
    assert send_messages(travel_agent, "do i need a visa") == [["About visa."]]


@pytest.mark.slow
def test_default_key_has_the_response_unless_a_default_response_selector_exists(tmp_path):
    options = {"nlu": TRAVEL_EXAMPLES, "policies": [], "domain": {"responses": TRAVEL_RESPONSES}}
    agent = train_agent(tmp_path / "classifier", pipeline=[TOKENIZER, CLASSIFIER], **options)
    selections = parse_message(agent, "are dogs allowed")["response_selector"]
    assert selections["default"]["response"]["utter_action"] == "utter_faq/pets"

    selector = [{"name": "CountVectorsFeaturizer"}, {"name": "ResponseSelector", "epochs": 1}]
    agent = train_agent(tmp_path / "both", pipeline=[TOKENIZER, *selector, CLASSIFIER], **options)
    selections = parse_message(agent, "are dogs allowed")["response_selector"]
    assert selections.keys() == {"all_retrieval_intents", "default"}


def test_rasa_does_not_warn_about_missing_diet_or_response_selector(travel_agent):
    assert not [
        message
        for message in travel_agent.warning_messages
        if "DIETClassifier" in message or "ResponseSelector" in message
    ]


def test_rasa_warns_about_overlapping_extractors(tmp_path):
    nlu = {"track": ["order [123](code)", "where is [456](code)"], "regex:code": [r"\d{3}"]}
    with pytest.warns(UserWarning, match="overlap between the 'RegexEntityExtractor'"):
        train_nlu_agent(tmp_path, nlu, TOKENIZER, {"name": "RegexEntityExtractor"}, CLASSIFIER)


@pytest.mark.parametrize("text", ["", "   ", "🙂🙂", "?!", "\n"])
def test_message_without_known_words_falls_back(travel_agent, text):
    """Covers RasaHQ/rasa#11624."""
    parse_data = parse_message(travel_agent, text)
    assert parse_data["intent"]["name"] == "nlu_fallback"
    assert parse_data["entities"] == []


def test_message_over_length_limit_falls_back_and_is_not_logged(travel_agent, caplog):
    with caplog.at_level(logging.INFO):
        parse_data = parse_message(travel_agent, "visa " * MAX_MESSAGE_LENGTH)
    assert parse_data["intent"]["name"] == "nlu_fallback"
    assert "characters exceeds MTRLClassifier's limit" in caplog.text
    assert "visa" not in caplog.text


def test_fallback_classifier_works_without_intent_examples(tmp_path):
    stories = {"hi": ["/greet", "utter_hi"], "bye": [{"user": "see you"}, "utter_bye"]}
    pipeline = [TOKENIZER, CLASSIFIER, {"name": "FallbackClassifier"}]
    agent = train_agent(tmp_path, stories, pipeline=pipeline)
    assert parse_message(agent, "hello")["intent"]["name"] == "nlu_fallback"
    assert send_messages(agent, "/greet") == [["utter_hi"]]


@pytest.mark.parametrize("intent_count", [5, 64])
@pytest.mark.slow
def test_confidence_is_calibrated_for_any_intent_count(tmp_path, intent_count):
    """Covers RasaHQ/rasa#9642."""
    rng = random.Random(intent_count)
    keywords_by_intent = [generate_words(rng, 6) for _ in range(intent_count)]
    filler_words = generate_words(rng, 30)

    def generate_text(intent_id):
        # A quarter of the keywords come from a random intent, so that errors are unavoidable.
        source_ids = [
            intent_id if rng.random() < 0.75 else rng.randrange(intent_count) for _ in range(2)
        ]
        keywords = [rng.choice(keywords_by_intent[source_id]) for source_id in source_ids]
        return " ".join(rng.sample([*keywords, *rng.sample(filler_words, 3)], 5))

    nlu = {
        f"i{intent_id}": [generate_text(intent_id) for _ in range(30)]
        for intent_id in range(intent_count)
    }
    agent = train_nlu_agent(tmp_path, nlu)
    confidences = []
    is_correct = []
    for index in range(500):
        expected_id = index % intent_count
        intent = parse_message(agent, generate_text(expected_id))["intent"]
        confidences.append(intent["confidence"])
        is_correct.append(intent["name"] == f"i{expected_id}")
    assert compute_calibration_error(confidences, is_correct) < 0.1

    text = generate_text(0)
    ranking = parse_message(agent, text)["intent_ranking"]
    get_component(agent).options.ranking_length = 2
    assert parse_message(agent, text)["intent_ranking"] == ranking[:2]


def test_ranking_has_only_trained_multi_intents(tmp_path):
    """Covers RasaHQ/rasa#6381."""
    nlu = {
        "greet": ["hello"],
        "ask": ["what time is it"],
        "thanks": ["thank you"],
        "greet+ask": ["hello what time is it"],
    }
    agent = train_nlu_agent(tmp_path, nlu)
    ranking = parse_message(agent, "thank you what time is it")["intent_ranking"]
    assert {intent["name"] for intent in ranking} == set(nlu)


def test_offsets_are_correct_in_mixed_chinese_and_latin_text(tmp_path):
    """Covers RasaHQ/rasa#7910."""
    templates = ["我想买{}", "请问 {} 多少钱", "有没有 {}的保护壳"]
    products = ["iPhone 15", "Galaxy S9", "平板电脑"]
    nlu = {
        "buy": [
            template.format(f"[{product}](product)")
            for template in templates
            for product in products
        ],
        "greet": ["你好"],
    }
    agent = train_nlu_agent(tmp_path, nlu, {"name": "JiebaTokenizer"}, CLASSIFIER, language="zh")
    text = "你好 我想买iPhone 15"
    ((start, end, value),) = extract_entities(agent, text, "start", "end", "value")
    assert text[start:end] == value == "iPhone 15"


def test_entity_is_split_at_commas_unless_annotated_with_one(tmp_path):
    nlu = {
        "when": [f"on [{month} 3, 2030](date)" for month in ("March", "May", "June")],
        "buy": [f"buy [{food}](food)" for food in ("green tea", "brown rice", "red beans")]
        + ["buy [brown rice](food) and [green tea](food)"],
        "read": ["read [Dune (part two)](book)", "read [Emma](book)", "read [Ulysses](book) now"],
    }
    agent = train_nlu_agent(tmp_path, nlu)
    assert extract_entities(agent, "on May 3, 2030", "value") == [("May 3, 2030",)]
    assert extract_entities(agent, "read Dune (part two)", "value") == [("Dune (part two)",)]
    foods = extract_entities(agent, "buy green tea, red beans", "value")
    assert foods == [("green tea",), ("red beans",)]
    get_component(agent).options.split_entities_by_comma = {"date": True}
    assert extract_entities(agent, "on May 3, 2030", "value") == [("May 3",), ("2030",)]


def test_annotations_with_diet_as_extractor_are_trained_on(tmp_path):
    directory = write_bot(
        tmp_path, nlu={"greet": ["hi"]}, pipeline=[TOKENIZER, CLASSIFIER], policies=[]
    )
    annotation = {"entity": "city", "extractor": "DIETClassifier", "start": 7, "end": 11}
    examples = [
        {"text": f"fly to {city}", "intent": "go", "entities": [annotation | {"value": city}]}
        for city in ("Oslo", "Lima", "Bonn")
    ]
    content = {"rasa_nlu_data": {"common_examples": examples}}
    (directory / "data" / "nlu.json").write_text(json.dumps(content))
    agent = Agent.load(train_bot(directory))
    assert extract_entities(agent, "fly to Lima", "value") == [("Lima",)]


@pytest.mark.slow
def test_entities_of_end_to_end_steps_are_trained_on(tmp_path):
    stories = {
        city: [{"user": f"fly to [{city}](city)"}, "utter_ok"] for city in ("Oslo", "Lima", "Bonn")
    }
    agent = train_agent(
        tmp_path,
        stories,
        domain={"entities": ["city"]},
        pipeline=[TOKENIZER, CLASSIFIER],
        nlu={"greet": MOOD_EXAMPLES["greet"]},
    )
    assert extract_entities(agent, "fly to Lima", "entity", "value") == [("city", "Lima")]


@pytest.mark.parametrize("extra_featurizers", [[], [{"name": "CountVectorsFeaturizer"}]])
def test_lookup_and_regex_features_classify_unseen_values(tmp_path, extra_featurizers):
    """Covers RasaHQ/rasa#8604 and RasaHQ/rasa#5563."""
    rng = random.Random(0)
    towns = generate_words(rng, 200)
    codes = ["".join(rng.choices(string.ascii_uppercase, k=length)) for length in (3, 6) * 9]
    entity_by_length = {3: "airport", 6: "booking"}
    templates = ["look up {}", "what about {}", "i mean {}", "{} please", "check {} for me"]
    values = [
        *(f"[{town}](town)" for town in towns[:5]),
        *("that", "this", "nothing", "help", "it"),
        *(f"[{code}]({entity_by_length[len(code)]})" for code in codes[:10]),
    ]
    nlu = {
        "find": [template.format(value) for template, value in zip(templates * 4, values)],
        "greet": ["hi", "hello there"],
        "lookup:town": towns,
        "regex:airport": [r"\b(?-i:[A-Z]{3})\b"],
        "regex:booking": [r"\b(?-i:[A-Z]{6})\b"],
    }
    pipeline = [TOKENIZER, {"name": "RegexFeaturizer"}, *extra_featurizers, CLASSIFIER]
    agent = train_nlu_agent(tmp_path, nlu, *pipeline)
    for town in towns[5:25]:
        assert extract_entities(agent, f"what about {town}", "entity") == [("town",)]
    for code in codes[10:]:
        expected_entity = entity_by_length[len(code)]
        assert extract_entities(agent, f"look up {code}", "entity") == [(expected_entity,)]


def test_count_vectors_bigrams_become_features(tmp_path):
    featurizer = {"name": "CountVectorsFeaturizer", "max_ngram": 2}
    agent = train_nlu_agent(tmp_path, MOOD_EXAMPLES, TOKENIZER, featurizer, CLASSIFIER)
    features = get_component(agent).artifact.model.network.vocabulary.text_features
    column_count = sum("CountVectorsFeaturizer" in feature for feature in features)
    words = {word for text in chain(*MOOD_EXAMPLES.values()) for word in text.split()}
    assert column_count > 1.3 * len(words)


WORDS_BY_CATEGORY = {
    "fruit": ["apple", "pear", "plum", "fig"],
    "tool": ["saw", "drill", "axe", "vice"],
}


def embed_word(word):
    """Return a one-hot vector of the word's category, with a constant so that it is nonzero."""
    return [float(word in words) for words in WORDS_BY_CATEGORY.values()] + [0.1]


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=False)
class CategoryFeaturizer(GraphComponent):
    """A dense featurizer that uses `embed_word`."""

    @classmethod
    def create(cls, config, model_storage, resource, execution_context):
        return cls()

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.nlu_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            vectors = np.array([embed_word(token.text) for token in message.get("text_tokens")])
            message.add_features(Features(vectors, "sequence", "text", "category"))
            message.add_features(Features(vectors.mean(0)[None], "sentence", "text", "category"))
        return messages


@pytest.mark.parametrize("source", ["featurizer", "embeddings"])
def test_dense_features_generalize_to_unseen_words(tmp_path, source):
    templates = ("a {}", "hand me the {}")
    nlu = {
        category: [template.format(word) for word in words[:3] for template in templates]
        for category, words in WORDS_BY_CATEGORY.items()
    }
    vectors_path = tmp_path / "vectors.txt"
    lines = [
        f"{word} {' '.join(map(str, embed_word(word)))}\n"
        for word in chain(*WORDS_BY_CATEGORY.values())
    ]
    vectors_path.write_text("".join(lines))
    if source == "featurizer":
        pipeline = [TOKENIZER, {"name": "CategoryFeaturizer"}, CLASSIFIER]
    else:
        pipeline = [TOKENIZER, CLASSIFIER | {"embeddings": str(vectors_path)}]
    model_path = train_bot(write_bot(tmp_path, nlu=nlu, pipeline=pipeline, policies=[]))
    vectors_path.unlink()
    agent = Agent.load(model_path)
    for category, words in WORDS_BY_CATEGORY.items():
        intent = parse_message(agent, f"hand me the {words[3]}")["intent"]
        assert intent["name"] == category
        assert intent["confidence"] > 0.7

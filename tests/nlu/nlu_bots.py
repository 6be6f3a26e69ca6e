"""Training data and helpers for bots that have only an NLU pipeline."""

import json
import string
from itertools import permutations

from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.resources.languages import load_language
from tests.bots import CLASSIFIER, TOKENIZER, parse_message, train_agent

# The default `threshold` in Rasa's generated FallbackClassifier configuration.
FALLBACK_THRESHOLD = 0.3


def annotate_city(name, **labels):
    """Return `name` in Rasa's annotation syntax. `labels` may have a role or a value."""
    return f"[{name}]" + json.dumps({"entity": "city", **labels})


def create_slot(entity, slot_type="text", **options):
    mappings = [{"type": "from_entity", "entity": entity}]
    return {"type": slot_type, "influence_conversation": False, "mappings": mappings, **options}


def generate_words(rng, count):
    """Return `count` random strings of 5 to 8 lower-case letters."""
    return ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 8))) for _ in range(count)]


def train_nlu_agent(directory, nlu, *components, **options):
    """Return an agent without policies. The default pipeline is a tokenizer and the classifier."""
    pipeline = components or [TOKENIZER, CLASSIFIER]
    return train_agent(directory, nlu=nlu, pipeline=pipeline, policies=[], **options)


def extract_entities(agent, text, *keys):
    """Return a tuple with the values of `keys` for each entity in `text`."""
    entities = parse_message(agent, text)["entities"]
    return [tuple(entity.get(key) for key in keys) for entity in entities]


def predict_intent(agent, text):
    """Return the intent's name, or None if the message falls back."""
    intent = parse_message(agent, text)["intent"]
    is_fallback = intent["name"] == "nlu_fallback" or intent["confidence"] < FALLBACK_THRESHOLD
    return None if is_fallback else intent["name"]


_CITIES = ["Oslo", "Lima", "Cairo", "Perth", "New Delhi"]
_FLIGHT_PREFIXES = ["fly", "a flight", "i want to go", "get me"]
_WEATHER_PREFIXES = ["weather", "is it warm", "rain"]

TRAVEL_EXAMPLES = {
    "fly": [
        *(
            f"{prefix} from {annotate_city(origin, role='origin')} "
            f"to {annotate_city(destination, role='destination')}"
            for prefix, origin, destination in zip(
                _FLIGHT_PREFIXES * 2, _CITIES[:2] * 4, _CITIES[2:] * 3
            )
        ),
        f"fly to {annotate_city('Cairo', role='destination')}",
        f"i leave from {annotate_city('Lima', role='origin')}",
    ],
    "weather": [
        *(
            f"{prefix} in {annotate_city(city)}"
            for prefix, city in zip(_WEATHER_PREFIXES * 2, _CITIES)
        ),
        f"forecast for {annotate_city('the big apple', value='New York')}",
    ],
    "pack": [
        f'pack [{first}]{{"entity": "item", "group": "1"}} '
        f'and then [{second}]{{"entity": "item", "group": "2"}}'
        for first, second in permutations(["socks", "books", "maps"], 2)
    ],
    "faq/visa": ["do i need a visa", "visa rules", "how to get a visa", "is a visa required"],
    "faq/pets": ["can my dog come", "are pets allowed", "may i bring a cat", "rules for pets"],
}
TRAVEL_RESPONSES = {f"utter_faq/{key}": [{"text": f"About {key}."}] for key in ("visa", "pets")}

MOOD_EXAMPLES = {
    "greet": ["hi", "hello", "good morning", "hey there", "hello again"],
    "affirm": ["yes", "of course", "absolutely", "why not", "correct", "👍"],
    "deny": ["no", "no way", "never", "not really", "i don't think so", "👎"],
    "fine": ["very good", "i am great", "wonderful", "i feel good", "so good", "perfect"],
    "low": ["not good", "i am sad", "unhappy", "i'm so down", "i feel awful", "very sad"],
    "thank": ["thanks", "thank you", "many thanks", "thanks a lot"],
    "invoice": ["invoice", "send me the invoice", "i need an invoice", "where is my invoice"],
}
OUT_OF_SCOPE_TEXTS = [
    "what is the capital of peru",
    "how much is a ticket to the zoo",
    "play some jazz",
    "can you recommend a dentist",
    "qwrtp zxcvb",
    "привет мир",
]


def create_small_bot_examples(language):
    """Return a bot with five examples for each of a few acts, from the resources of `language`."""
    resources = load_language(language)
    texts_by_intent = {
        intent: resources.examples[act][:5]
        for intent, act in [("greet", "greeting"), ("goodbye", "goodbye"), ("request", "other")]
    }
    for intent, act, list_name in [("affirm", "affirm", "yes"), ("deny", "negate", "no")]:
        texts_by_intent[intent] = [resources.words[list_name][0], *resources.examples[act][1:20:5]]
    return [
        tokenize_text(text, intent, ())
        for intent, texts in texts_by_intent.items()
        for text in texts
    ]

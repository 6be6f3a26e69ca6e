"""What the bot's last turn changes in the parse of a message, on a Spanish bot with a form."""

import asyncio
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_mtrl import MTRLClassifier
from rasa_mtrl.features.tokenizer import TokenizedText, add_symbol_tokens, tokenize_text
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import OpenQuestion
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.parse_result import MessageContext
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from tests.bots import CLASSIFIER, POLICY, TOKENIZER, get_component, send_messages, train_agent

SENDER_IDS = map(str, count())


def annotate_date(value, role):
    return f'[{value}]{{"entity": "fecha", "role": "{role}"}}'


EXAMPLES = {
    "reservar": [
        "quiero reservar una estancia",
        "necesito una reserva",
        f"quiero reservar desde el {annotate_date('lunes', 'entrada')}",
        "hazme una reserva por favor",
    ],
    "informar": [
        "me llamo [Lucía](nombre)",
        "soy [Pedro Gómez](nombre)",
        "a nombre de [Marta](nombre)",
        f"llego el {annotate_date('martes', 'entrada')}",
        f"llego {annotate_date('mañana', 'entrada')}",
        f"salgo el {annotate_date('viernes', 'salida')}",
        f"salgo el {annotate_date('domingo', 'salida')}",
        f"llego el {annotate_date('3 de mayo', 'entrada')} "
        f"y salgo el {annotate_date('jueves', 'salida')}",
        f"dejo libre la habitación el {annotate_date('martes', 'salida')}",
        "a las [cinco](hora)",
        "sobre las [9:30](hora)",
        "a las [7:15](hora) está bien",
        "el código es [AB123456](codigo)",
        "es el [XY908172](codigo)",
    ],
    "consultar": ["cómo va mi reclamación", "estado de la reclamación", "ver mi reclamación"],
    "precio": ["cuánto cuesta", "qué precio tiene", "cuál es el precio"],
    "afirmar": ["sí", "claro", "sí, por favor"],
    "negar": ["no", "no gracias", "para nada"],
}
MAPPINGS = {
    "nombre": {"entity": "nombre"},
    "entrada": {"entity": "fecha", "role": "entrada"},
    "salida": {"entity": "fecha", "role": "salida"},
    "hora": {"entity": "hora"},
    "servicio": {"entity": "servicio"},
    "personas": {"entity": "personas"},
    "codigo": {"entity": "codigo"},
}
FORM_SLOTS = list(MAPPINGS)[:-1]
ANSWERS = [
    '/informar{"nombre": "Ana"}',
    "llego el martes",
    "salgo el viernes",
    "sobre las 9:30",
    "masaje",
]
CODE_STEP = {"intent": "informar", "entities": [{"codigo": "AB123456"}]}
STORIES = {
    "form": [
        "/reservar",
        "reserva",
        {"active_loop": "reserva"},
        {"active_loop": None},
        "utter_hecho",
    ],
    "claim": ["/consultar", "utter_sabe", "/afirmar", "utter_ask_codigo", CODE_STEP, "utter_hecho"],
    "price": ["/precio", "utter_precio"],
}


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    slots = {
        name: {
            "type": "text",
            "influence_conversation": False,
            "mappings": [{"type": "from_entity", **mapping}],
        }
        for name, mapping in MAPPINGS.items()
    }
    slots["servicio"] |= {"type": "categorical", "values": ["peluquería", "masaje"]}
    names = ["hecho", "sabe", "precio", "default", *(f"ask_{name}" for name in MAPPINGS)]
    responses = {
        f"utter_{name}": [{"text": f"{name}?" if name == "sabe" else name}] for name in names
    }
    button = {"title": "Sesión de relax", "payload": '/informar{{"servicio": "masaje"}}'}
    responses["utter_ask_servicio"][0]["buttons"] = [button]
    return train_agent(
        tmp_path_factory.mktemp("hotel"),
        STORIES,
        nlu=EXAMPLES,
        language="es",
        pipeline=[
            TOKENIZER,
            {"name": "tests.nlu.digit_extractor.DigitExtractor"},
            CLASSIFIER,
            {"name": "FallbackClassifier"},
        ],
        policies=[{"name": "RulePolicy"}, POLICY],
        domain={
            "entities": [
                "nombre",
                {"fecha": {"roles": ["entrada", "salida"]}},
                "hora",
                "servicio",
                "personas",
                "codigo",
            ],
            "slots": slots,
            "forms": {"reserva": {"required_slots": FORM_SLOTS}},
            "responses": responses,
        },
    )


def parse_last_message(agent, *messages):
    sender_id = next(SENDER_IDS)
    send_messages(agent, *messages, sender=sender_id)
    events = asyncio.run(agent.tracker_store.retrieve(sender_id)).events
    texts = [event for event in events if event.type_name == "user" and event.text == messages[-1]]
    return texts[0].parse_data


def parse_answer(agent, slot, text):
    """Return the intent and the entities of `text`, sent when the form asks for `slot`."""
    parse_data = parse_last_message(agent, "/reservar", *ANSWERS[: FORM_SLOTS.index(slot)], text)
    values = {item.get("role") or item["entity"]: item["value"] for item in parse_data["entities"]}
    return parse_data["intent"]["name"], values


@pytest.mark.parametrize(
    ("slot", "text", "expected"),
    [
        ("nombre", "iñaki", {"nombre": "iñaki"}),
        ("entrada", "el 8 de marzo", {"entrada": "8 de marzo"}),
        ("salida", "el 8 de marzo", {"salida": "8 de marzo"}),
        ("salida", "llego el sábado", {"entrada": "sábado"}),
        ("entrada", "perdón, dejo libre la habitación el sábado", {"salida": "sábado"}),
        ("hora", "a las diez y media", {"hora": "diez y media"}),
        ("servicio", "peluqueria", {"servicio": "peluquería"}),
        ("servicio", "sesion de relax", {"servicio": "masaje"}),
        ("personas", "4", {"personas": "4"}),
    ],
)
def test_answer_gets_the_requested_entity_and_the_value_intent(agent, slot, text, expected):
    assert parse_answer(agent, slot, text) == ("informar", expected)


@pytest.mark.parametrize(
    ("slot", "text"), [("nombre", "espera"), ("servicio", "paella"), ("entrada", "9:30")]
)
def test_message_without_a_fitting_value_fills_no_slot(agent, slot, text):
    _, values = parse_answer(agent, slot, text)
    assert slot not in values


def test_question_after_an_answer_is_a_secondary_intent(agent):
    parse_data = parse_last_message(agent, "/reservar", "Iñaki. ¿Cuánto cuesta?")
    assert parse_data["intent"]["name"] == "informar"
    assert [item["value"] for item in parse_data["entities"]] == ["Iñaki"]
    assert [item["name"] for item in parse_data["secondary_intents"]] == ["precio"]


@pytest.mark.parametrize(
    ("text", "is_yes"),
    [("sí, es el AB234567", True), ("sí, pero es el AB234567", False), ("sí, a las 9:30", False)],
)
def test_yes_may_have_only_the_value_that_the_story_asks_for_next(agent, text, is_yes):
    parse_data = parse_last_message(agent, "/consultar", text)
    assert (parse_data["intent"]["name"] == "afirmar") == is_yes
    assert parse_data["entities"]


@pytest.mark.parametrize(
    ("messages", "is_yes"),
    [
        (["perfecto, gracias"], True),
        (["cuánto cuesta", "perfecto, gracias"], False),
        (["cuánto cuesta", "sí, gracias"], True),
        (["cuánto cuesta", "perfecto"], True),
    ],
)
def test_thanks_for_the_answer_to_a_digression_is_no_yes(agent, messages, is_yes):
    parse_data = parse_last_message(agent, "/consultar", *messages)
    assert (parse_data["intent"]["name"] == "afirmar") == is_yes


def test_new_value_takes_the_role_of_the_value_that_it_replaces(agent):
    assert parse_answer(agent, "hora", "domingo en vez del martes")[1] == {"entrada": "domingo"}
    assert parse_answer(agent, "hora", "domingo en vez del viernes")[1] == {"salida": "domingo"}


def test_value_inside_a_question_fills_no_slot(agent):
    assert parse_answer(agent, "hora", "¿cuál es el precio el domingo?") == ("precio", {})


def test_question_after_a_value_and_a_comma_is_a_secondary_intent(agent):
    parse_data = parse_last_message(agent, "/reservar", ANSWERS[0], "el lunes, cuánto cuesta?")
    assert [item["value"] for item in parse_data["entities"]] == ["lunes"]
    assert [item["name"] for item in parse_data["secondary_intents"]] == ["precio"]


WORDS = (
    "sí no el 8 de marzo 9:30 Lucía Pedro O'Neil en vez del lunes y cuánto cuesta gracias AB123456 "
    "1 500 € masaje 🙂 , . ? ¿ ( ) - \ufffc \0"
)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(WORDS.split(" ")), max_size=9),
    st.sampled_from(["", " "]),
    st.sampled_from(list(MAPPINGS.values())),
)
def test_entities_of_any_message_are_ordered_spans_of_its_text(agent, words, separator, mapping):
    text = separator.join(words)
    model = get_component(agent, MTRLClassifier).artifact.model
    *words, end_token = tokenize_text(text).tokens
    tokens = [token for token, _ in add_symbol_tokens(text, words)]
    context = MessageContext([SlotRequest(**mapping)], question=OpenQuestion(True))
    result = Interpreter(model).parse_text(TokenizedText(text, [*tokens, end_token]), context)
    offsets = [offset for span, _ in result.entities for offset in (span.start, span.end)]
    assert [0, *offsets, len(text)] == sorted([0, *offsets, len(text)])

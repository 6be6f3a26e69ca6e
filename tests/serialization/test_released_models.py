"""Models of every released format must load, and a damaged model must be refused."""

import json

import pytest
from rasa.core.agent import Agent
from rasa.shared.exceptions import RasaException

from rasa_mtrl.serialization.schema import FORMAT_VERSION
from tests.bots import create_message, parse_message, predict_action, send_messages
from tests.serialization.archives import RELEASED_MODELS, flip_bit, rewrite_archive

MODEL_PATHS = sorted(RELEASED_MODELS.glob("*.tar.gz"))


def test_each_format_version_has_a_fixture():
    expected_names = {f"format-{version}.tar.gz" for version in range(1, FORMAT_VERSION + 1)}
    assert expected_names <= {path.name for path in MODEL_PATHS}


@pytest.mark.parametrize("model_path", MODEL_PATHS, ids=lambda path: path.name)
def test_released_model_gives_the_recorded_replies_and_confidences(model_path):
    expected_path = model_path.with_name(model_path.name.replace(".tar.gz", ".json"))
    expected = json.loads(expected_path.read_bytes())
    agent = Agent.load(model_path)
    assert send_messages(agent, *expected["messages"]) == expected["replies"]
    for text, prediction in expected["predictions"].items():
        intent = parse_message(agent, text)["intent"]
        action, action_confidence = predict_action(agent, create_message("greet", text, 0.6))
        actual = [intent["name"], intent["confidence"], action, action_confidence]
        assert actual == pytest.approx(prediction, abs=1e-3)


@pytest.mark.parametrize("model_name", ["format-3-end-to-end", "format-4-end-to-end"])
def test_released_model_repeats_its_question_after_a_digression(model_name):
    agent = Agent.load(RELEASED_MODELS / f"{model_name}.tar.gz")
    assert send_messages(agent, "cancel my order", "hello", "yes") == [
        ["utter_ask_confirm"],
        ["utter_hello", "utter_ask_confirm"],
        ["utter_cancelled"],
    ]


@pytest.mark.parametrize("component", ["MTRLPolicy0", "MTRLClassifier1"])
@pytest.mark.parametrize(
    ("file_name", "transform", "expected_error"),
    [
        ("/weights.safetensors", lambda content: content[:1000], "damaged"),
        ("/weights.safetensors", flip_bit, "damaged"),
        ("/weights.safetensors", lambda content: None, "damaged"),
        ("/model.json", lambda content: content[:1000], "damaged"),
        ("/model.json", lambda content: b"[]", "damaged"),
        ("/model.json", lambda content: content.replace(b"greet", b"great"), "damaged"),
        (
            "/model.json",
            lambda content: content.replace(b'version": 1', b'version": 99'),
            "Upgrade rasa_mtrl",
        ),
        ("", lambda content: None, "damaged"),
    ],
)
def test_damaged_or_newer_model_is_refused(
    tmp_path, component, file_name, transform, expected_error
):
    model_path = rewrite_archive(
        RELEASED_MODELS / "format-1.tar.gz", tmp_path / "m.tar.gz", component + file_name, transform
    )
    with pytest.raises(RasaException, match=expected_error):
        Agent.load(model_path)

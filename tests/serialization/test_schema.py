"""The stored keys are fixed by the schema, whatever the Python attributes are called."""

import hashlib
import json
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.encoder import EmbeddingSettings, SentenceEncoder
from rasa_mtrl.serialization.codecs import Record
from rasa_mtrl.serialization.schema import CLASSIFIER_SCHEMA, INTENT_POLICY_SCHEMA, POLICY_SCHEMA
from rasa_mtrl.serialization.storage import JSON_FILE, TENSOR_FILE, load_artifact, save_artifact
from tests.serialization.archives import RELEASED_MODELS

SCHEMAS = {
    "MTRLClassifier": CLASSIFIER_SCHEMA,
    "MTRLPolicy": POLICY_SCHEMA,
    "MTRLIntentPolicy": INTENT_POLICY_SCHEMA,
}
END_TO_END_MODEL = "format-4-end-to-end"
TABLE_MODEL = "format-4"


def extract_component(model_name, component, directory):
    """Copy the files of `component` from a released model to `directory`."""
    with tarfile.open(RELEASED_MODELS / f"{model_name}.tar.gz") as archive:
        for member in archive:
            if member.isfile() and component in member.name:
                content = archive.extractfile(member).read()
                (directory / Path(member.name).name).write_bytes(content)


def read_content(directory):
    return json.loads((directory / JSON_FILE).read_bytes())


def write_content(directory, content):
    """Write the JSON file with a valid checksum, so that only the schema can refuse it."""
    payload = {"extras": content["extras"], "model": content["model"]}
    digest = hashlib.sha256(json.dumps(payload).encode() + (directory / TENSOR_FILE).read_bytes())
    (directory / JSON_FILE).write_text(json.dumps(content | {"sha256": digest.hexdigest()}))


@pytest.mark.parametrize(
    ("model_name", "component"),
    [*((END_TO_END_MODEL, component) for component in SCHEMAS), (TABLE_MODEL, "MTRLPolicy")],
)
def test_loading_and_saving_reproduces_the_released_files(tmp_path, model_name, component):
    extract_component(model_name, component, tmp_path)
    expected = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    output_directory = tmp_path / "saved"
    output_directory.mkdir()
    save_artifact(output_directory, SCHEMAS[component], load_artifact(tmp_path, SCHEMAS[component]))
    assert {path.name: path.read_bytes() for path in output_directory.iterdir()} == expected


@pytest.mark.parametrize("change", ["remove", "add"])
@pytest.mark.parametrize(
    ("model_name", "component", "key_path"),
    [
        (END_TO_END_MODEL, "MTRLClassifier", "extras.story_answers"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.intent_temperature"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.architecture.whole_words"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.vocabulary.tags"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.gazetteer.listed"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.value_tagger.lexicon.classes_by_phrase"),
        (END_TO_END_MODEL, "MTRLClassifier", "model.kernel_head.weight"),
        (END_TO_END_MODEL, "MTRLPolicy", "extras.recordings"),
        (END_TO_END_MODEL, "MTRLPolicy", "extras.guide.float_slots"),
        (END_TO_END_MODEL, "MTRLPolicy", "extras.guide.steps.supplies"),
        (END_TO_END_MODEL, "MTRLPolicy", "extras.guide.roles.polar"),
        (END_TO_END_MODEL, "MTRLPolicy", "model.landmarks.stories"),
        (END_TO_END_MODEL, "MTRLIntentPolicy", "extras.roles.replies"),
        (TABLE_MODEL, "MTRLPolicy", "extras.recordings.answers"),
        (TABLE_MODEL, "MTRLPolicy", "extras.finder.table.searched"),
    ],
)
def test_missing_or_unknown_key_is_refused_by_name(
    tmp_path, model_name, component, key_path, change
):
    extract_component(model_name, component, tmp_path)
    content = parent = read_content(tmp_path)
    *parent_keys, key = key_path.split(".")
    for parent_key in parent_keys:
        parent = parent[parent_key]
    if change == "remove":
        del parent[key]
        expected_error = f"lacks the key '{key}'"
    else:
        parent["renamed"] = parent[key]
        expected_error = "has the unknown key 'renamed'"
    write_content(tmp_path, content)
    with pytest.raises(InputError, match=expected_error):
        load_artifact(tmp_path, SCHEMAS[component])


def test_missing_tensor_of_a_record_is_refused(tmp_path):
    extract_component(END_TO_END_MODEL, "MTRLClassifier", tmp_path)
    tensors = safetensors.numpy.load((tmp_path / TENSOR_FILE).read_bytes())
    del tensors["kernel_head/thresholds"]
    (tmp_path / TENSOR_FILE).write_bytes(safetensors.numpy.save(tensors))
    write_content(tmp_path, read_content(tmp_path))
    with pytest.raises(InputError, match="lacks the key 'thresholds'"):
        load_artifact(tmp_path, CLASSIFIER_SCHEMA)


def test_optional_parts_without_a_fixture_keep_their_stored_names(tmp_path):
    extract_component(END_TO_END_MODEL, "MTRLClassifier", tmp_path)
    artifact = load_artifact(tmp_path, CLASSIFIER_SCHEMA)
    artifact.model.word_vectors = np.float16([[1, 2]])
    settings = EmbeddingSettings(["cls"], ["Tanh"], "query: ", 64, True)
    encoder = SentenceEncoder(np.uint8([3]), np.uint8([4]), settings, np.uint8([5]))
    artifact.model.sentence_encoder = encoder
    save_artifact(tmp_path, CLASSIFIER_SCHEMA, artifact)

    tensors = safetensors.numpy.load((tmp_path / TENSOR_FILE).read_bytes())
    stored = [
        tensors[name].tolist() for name in ("pretrained", "encoder/graph", "encoder/tokenizer")
    ]
    assert stored == [[[1, 2]], [3], [4]]
    assert tensors["encoder/output_weights"].tolist() == [5]
    assert read_content(tmp_path)["model"]["encoder"] == {
        "pooling_modes": ["cls"],
        "output_layers": ["Tanh"],
        "prompt": "query: ",
        "max_length": 64,
        "lowercases_text": True,
    }
    model = load_artifact(tmp_path, CLASSIFIER_SCHEMA).model
    assert model.word_vectors.tolist() == [[1, 2]]
    assert model.sentence_encoder.graph.tolist() == [3]
    assert model.weights.keys() == artifact.model.weights.keys()


def test_action_mask_without_transitions_loads(tmp_path):
    extract_component(END_TO_END_MODEL, "MTRLPolicy", tmp_path)
    content = read_content(tmp_path)
    content["extras"]["guide"].update(steps={}, earlier=[], mentions=[])
    write_content(tmp_path, content)
    assert load_artifact(tmp_path, POLICY_SCHEMA).predictor.action_mask.transitions == []


def test_component_without_training_data_loads_as_none(tmp_path):
    save_artifact(tmp_path, POLICY_SCHEMA, None)
    assert load_artifact(tmp_path, POLICY_SCHEMA) is None


def test_record_refuses_a_class_whose_attribute_was_renamed():
    @dataclass
    class Layer:
        hidden_size: int

    with pytest.raises(TypeError, match=r"\['hidden_size', 'width'\]"):
        Record(Layer, {"width": "width"})
    assert Record(Layer, {"width": "hidden_size"}).encode(Layer(8)) == {"width": 8}


@pytest.mark.parametrize(("pools_first", "expected_mode"), [(True, "cls"), (False, "mean")])
def test_encoder_of_format_3_keeps_its_pooling(tmp_path, pools_first, expected_mode):
    extract_component("format-3", "MTRLClassifier", tmp_path)
    tensors = safetensors.numpy.load_file(tmp_path / TENSOR_FILE)
    tensors |= {"encoder/graph": np.uint8([3]), "encoder/tokenizer": np.uint8([4])}
    safetensors.numpy.save_file(tensors, tmp_path / TENSOR_FILE)
    content = read_content(tmp_path)
    content["model"]["encoder"] = {"pools_first": pools_first}
    write_content(tmp_path, content)
    encoder = load_artifact(tmp_path, CLASSIFIER_SCHEMA).model.sentence_encoder
    assert encoder.settings == EmbeddingSettings([expected_mode])

"""The classifier with pretrained sentence encoders, which are downloaded from Hugging Face."""

import hashlib
import json
import pickle
import shutil
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from rasa.core.agent import Agent
from rasa.shared.exceptions import RasaException

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.sources import (
    NAMED_ENCODERS,
    load_encoder,
    resolve_encoder_files,
)
from rasa_mtrl.features.tokenizer import tokenize_text
from tests.bots import CLASSIFIER, TOKENIZER, parse_message, run_command, train_bot, write_bot
from tests.nlu.nlu_bots import (
    MOOD_EXAMPLES,
    OUT_OF_SCOPE_TEXTS,
    TRAVEL_EXAMPLES,
    TRAVEL_RESPONSES,
    extract_entities,
    predict_intent,
    train_nlu_agent,
)
from tests.serialization.archives import rewrite_archive

PUBLISHED_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
ALL_EXAMPLES = MOOD_EXAMPLES | TRAVEL_EXAMPLES


def write_encoder_bot(directory, encoder, nlu=ALL_EXAMPLES):
    pipeline = [TOKENIZER, CLASSIFIER | {"encoder": str(encoder)}]
    return write_bot(
        directory, nlu=nlu, pipeline=pipeline, policies=[], domain={"responses": TRAVEL_RESPONSES}
    )


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    return train_bot(write_encoder_bot(tmp_path_factory.mktemp("english"), "english"))


@pytest.fixture(scope="module")
def english_agent(model_path):
    return Agent.load(model_path)


@pytest.fixture
def encoder_directory(tmp_path):
    """A modifiable copy of the files of the `english` encoder."""
    directory = tmp_path / "encoder"
    directory.mkdir()
    for name, path in resolve_encoder_files("english").items():
        shutil.copy(path, directory / name)
    return directory


@pytest.mark.parametrize(
    ("text", "expected_intent"),
    [
        ("I'm happy", "fine"),
        ("feeling miserable", "low"),
        ("not very good", "low"),
        ("please email me the bill", "invoice"),
        ("nah", "deny"),
        ("thnaks", "thank"),
    ],
)
def test_texts_with_unseen_words_are_classified(english_agent, text, expected_intent):
    assert predict_intent(english_agent, text) == expected_intent


def test_encoder_applies_to_responses_entities_and_out_of_scope_detection(english_agent):
    selections = parse_message(english_agent, "can i take my hamster")["response_selector"]
    assert selections["faq"]["response"]["intent_response_key"] == "faq/pets"
    entities = extract_entities(english_agent, "a flight from Madrid to Tokyo", "value", "role")
    assert entities == [("Madrid", "origin"), ("Tokyo", "destination")]
    assert [predict_intent(english_agent, text) for text in OUT_OF_SCOPE_TEXTS[2:]] == [None] * 4


@pytest.mark.parametrize(
    "text", ["fly " * 2000 + "to Oslo", "\ud83d fly", "?!", "\u200b", "a\0b"], ids=len
)
def test_long_and_malformed_messages_get_a_valid_confidence(english_agent, text):
    assert 0 <= parse_message(english_agent, text)["intent"]["confidence"] <= 1


def test_encoding_is_independent_of_the_batch():
    encoder = load_encoder("english")
    texts = [tokenize_text(f"{count} teas" + " now" * count) for count in range(70)]
    for text, batched in zip(texts[::9], encoder.encode_texts(texts)[::9]):
        individual = encoder.encode_text(text)
        np.testing.assert_allclose(individual.dense_features, batched.dense_features, atol=1e-5)


def test_built_graph_matches_a_published_onnx_export():
    built_encoder = load_encoder("english")
    published_encoder = load_encoder(PUBLISHED_ONNX_EXPORT)
    texts = ["hi", "my card was charged twice", "where is " + "the next " * 40]
    for text in map(tokenize_text, texts):
        actual = built_encoder.encode_text(text).sentence_embedding[0]
        expected = published_encoder.encode_text(text).sentence_embedding[0]
        assert actual @ expected > 0.97


@pytest.mark.slow
def test_multilingual_encoder_transfers_across_languages(tmp_path):
    classifier = CLASSIFIER | {"encoder": "multilingual"}
    agent = train_nlu_agent(tmp_path, ALL_EXAMPLES, TOKENIZER, classifier)
    assert predict_intent(agent, "ich bin traurig") == "low"
    assert predict_intent(agent, "necesito una factura") == "invoice"
    assert predict_intent(agent, "çok teşekkürler") == "thank"


def test_model_has_only_json_and_safetensors_files_and_loads_offline(model_path, tmp_path):
    with tarfile.open(model_path) as archive:
        names = {name.rpartition("/")[2] for name in archive.getnames() if "Classifier1/" in name}
    assert names == {"model.json", "weights.safetensors"}
    environment = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    arguments = ["shell", "nlu", "--model", model_path]
    output = run_command("rasa", *arguments, cwd=tmp_path, stdin_text="I'm happy\n", **environment)
    assert '"fine"' in output


@pytest.mark.slow
def test_change_in_encoder_directory_invalidates_training_cache(encoder_directory, tmp_path):
    bot_directory = write_encoder_bot(tmp_path / "bot", encoder_directory, MOOD_EXAMPLES)
    original_intent = parse_message(Agent.load(train_bot(bot_directory)), "I'm happy")["intent"]
    assert original_intent["name"] == "fine"
    (encoder_directory / "1_Pooling").mkdir()
    (encoder_directory / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    retrained_intent = parse_message(Agent.load(train_bot(bot_directory)), "I'm happy")["intent"]
    assert retrained_intent != original_intent


class FailOnUnpickle:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded.",)


@pytest.mark.parametrize("defect", ["pickle", "model_type", "truncated", "tokenizer", "config"])
def test_unsupported_encoder_error_lists_the_requirements(encoder_directory, defect):
    config_path = encoder_directory / "config.json"
    weights_path = encoder_directory / "model.safetensors"
    if defect == "pickle":
        weights_path.unlink()
        (encoder_directory / "pytorch_model.bin").write_bytes(pickle.dumps(FailOnUnpickle()))
    elif defect == "model_type":
        config = json.loads(config_path.read_text())
        config_path.write_text(json.dumps(config | {"model_type": "gpt2"}))
    elif defect == "truncated":
        weights_path.write_bytes(weights_path.read_bytes()[:100_000])
    else:
        (encoder_directory / f"{defect}.json").unlink()
    with pytest.raises(InputError, match="An encoder needs config.json"):
        load_encoder(str(encoder_directory))


def test_misspelled_encoder_name_is_rejected_before_training(tmp_path):
    with pytest.raises(RasaException, match="'englsh' is not english or multilingual"):
        train_bot(write_encoder_bot(tmp_path, "englsh"))


def test_offline_download_error_suggests_a_local_directory(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(RasaException, match="could not be downloaded.*its directory"):
        train_bot(write_encoder_bot(tmp_path, "english"))


@pytest.mark.slow
def test_truncated_download_is_rejected_and_retried_by_next_training(encoder_directory, tmp_path):
    """A local server replaces Hugging Face, and truncates the weights during the first training."""
    contents_by_name = {path.name: path.read_bytes() for path in encoder_directory.iterdir()}
    should_truncate = True

    class HubHandler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = contents_by_name[self.path.rpartition("/")[2]]
            self.send_response(200)
            self.send_header("X-Repo-Commit", NAMED_ENCODERS["english"][1])
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", len(content))
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            if should_truncate and "safetensors" in self.path:
                content = content[:100_000]
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
        }
        bot_directory = write_encoder_bot(tmp_path / "bot", "english", MOOD_EXAMPLES)
        with pytest.raises(AssertionError, match="model.safetensors of .* could not be downloaded"):
            run_command("rasa", "train", "nlu", cwd=bot_directory, **environment)
        should_truncate = False
        run_command("rasa", "train", "nlu", cwd=bot_directory, **environment)
        server.shutdown()
    assert predict_intent(Agent.load(bot_directory / "models"), "I'm happy") == "fine"


@pytest.mark.parametrize("tensor_name", ["encoder/graph", "encoder/tokenizer"])
def test_corrupted_encoder_tensor_is_rejected(model_path, tmp_path, tensor_name):
    def flip_bit_in_tensor(content):
        # A safetensors file has an 8-byte header size, a JSON header, and then the data.
        data_offset = 8 + int.from_bytes(content[:8], "little")
        start, stop = json.loads(content[8:data_offset])[tensor_name]["data_offsets"]
        middle = data_offset + (start + stop) // 2
        return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]

    corrupted_path = rewrite_archive(
        model_path, tmp_path / "corrupted.tar.gz", "weights.safetensors", flip_bit_in_tensor
    )
    with pytest.raises(RasaException, match="damaged"):
        Agent.load(corrupted_path)


@pytest.mark.slow
def test_missing_dependency_error_names_the_encoder_extra(model_path, tmp_path, monkeypatch):
    for module_name in ("onnxruntime", "onnx", "tokenizers", "huggingface_hub"):
        monkeypatch.setitem(sys.modules, module_name, None)
    with pytest.raises(RasaException, match=r"\[encoder\]"):
        train_bot(write_encoder_bot(tmp_path, "english"))
    with pytest.raises(RasaException, match=r"\[encoder\]"):
        Agent.load(model_path)
    agent = train_nlu_agent(tmp_path / "without_encoder", MOOD_EXAMPLES)
    assert predict_intent(agent, "hello") == "greet"

"""Sentence embeddings equal those that the steps of sentence-transformers give."""

import ml_dtypes
import numpy as np
import pytest

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from rasa_mtrl.features.tokenizer import tokenize_text
from tests.features.sentence_encoder.tiny_encoder import (
    SIZE,
    WEIGHTS,
    compute_last_layer,
    list_modules,
    write_encoder,
)

TEXT = "my card was lost today"
STATES = compute_last_layer(TEXT)
POOLING_FILE = "1_Pooling/config.json"
PROMPTS_FILE = "config_sentence_transformers.json"
PROMPTS = {"prompts": {"query": "query: "}}
DEFAULT_PROMPT = {PROMPTS_FILE: PROMPTS | {"default_prompt_name": "query"}}
TANH = {"activation_function": "torch.nn.modules.activation.Tanh"}


def encode(directory, files, text=TEXT):
    return load_encoder(str(write_encoder(directory, files))).encode_text(tokenize_text(text))


def assert_same_direction(encoded_text, expected):
    """The tolerance allows for 8-bit weights."""
    expected = expected / np.linalg.norm(expected)
    assert encoded_text.sentence_embedding[0, : len(expected)] @ expected > 0.9995


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode": "cls"}, STATES[0]),
        ({"pooling_mode": "lasttoken"}, STATES[-1]),
        ({"pooling_mode": "weightedmean"}, np.arange(1, 8) @ STATES),
        ({"pooling_mode": ["mean", "cls"]}, np.r_[STATES.mean(0), STATES[0]]),
        ({"pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": False}, STATES.max(0)),
        (
            {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_cls_token": True},
            np.r_[STATES[0], STATES.mean(0), STATES.sum(0) / 7**0.5],
        ),
    ],
)
def test_pooling_follows_its_config(tmp_path, pooling, expected):
    assert_same_direction(encode(tmp_path, {POOLING_FILE: pooling}), expected)


@pytest.mark.parametrize("output_size", [8, 48])
def test_dense_and_normalize_modules_are_applied_in_order(tmp_path, output_size):
    rng = np.random.default_rng(1)
    kernel = rng.normal(size=(output_size, SIZE)).astype(np.float32)
    bias = rng.normal(size=output_size).astype(np.float32)
    files = {
        "modules.json": list_modules("Normalize", "Dense"),
        "3_Dense/config.json": TANH,
        "3_Dense/model.safetensors": {"linear.weight": kernel, "linear.bias": bias},
    }
    pooled = STATES.mean(0) / np.linalg.norm(STATES.mean(0))
    assert_same_direction(encode(tmp_path, files), np.tanh(kernel @ pooled + bias))


@pytest.mark.parametrize(
    ("files", "text", "expected_input"),
    [
        (DEFAULT_PROMPT, TEXT, f"query : {TEXT}"),
        ({PROMPTS_FILE: PROMPTS}, TEXT, TEXT),
        ({"sentence_bert_config.json": {"do_lower_case": True}}, TEXT.upper(), TEXT),
        ({"sentence_bert_config.json": {"max_seq_length": 5}}, TEXT, "my card was"),
    ],
)
def test_text_is_preprocessed_as_configured(tmp_path, files, text, expected_input):
    assert_same_direction(encode(tmp_path, files, text), compute_last_layer(expected_input).mean(0))


def test_prompt_does_not_shift_the_token_embeddings(tmp_path):
    with_prompt = encode(tmp_path / "with", DEFAULT_PROMPT).dense_features
    spelled_out = encode(tmp_path / "without", {}, f"query: {TEXT}").dense_features
    np.testing.assert_allclose(with_prompt, spelled_out[-len(with_prompt) :], atol=1e-5)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16])
def test_16_bit_weights_are_loaded(tmp_path, dtype):
    weights = {name: weight.astype(dtype) for name, weight in WEIGHTS.items()}
    assert_same_direction(encode(tmp_path, {"model.safetensors": weights}), STATES.mean(0))


@pytest.mark.parametrize(
    ("files", "expected_error"),
    [
        ({POOLING_FILE: {"pooling_mode": "median"}}, "median"),
        ({POOLING_FILE: {"temperature": 2}}, "temperature=2"),
        ({POOLING_FILE: {"include_prompt": False}, **DEFAULT_PROMPT}, "include_prompt=false"),
        ({"modules.json": list_modules("LayerNorm")}, "module LayerNorm"),
        ({"modules.json": [{"path": "", "type": "custom.Transformer"}]}, "custom.Transformer"),
        (
            {"modules.json": list_modules("Dense"), "2_Dense/config.json": TANH},
            "without 2_Dense/model.safetensors",
        ),
        (
            {
                "modules.json": list_modules("Dense"),
                "2_Dense/config.json": {"activation_function": "torch.nn.Softsign"},
            },
            "activation Softsign",
        ),
    ],
)
def test_unsupported_step_is_refused_by_name(tmp_path, files, expected_error):
    with pytest.raises(InputError, match=f"{expected_error}.*not supported"):
        encode(tmp_path, files)

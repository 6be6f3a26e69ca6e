"""A random two-layer BERT in the layout of sentence-transformers, and its forward pass in NumPy."""

import json

import numpy as np
import safetensors.numpy
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = ["[UNK]", "[CLS]", "[SEP]", "query", ":", "my", "card", "was", "lost", "today"]
SIZE = 32
HEAD_COUNT = 2
LAYER_COUNT = 2
_DENSE_NAMES = [
    *(f"attention.self.{name}" for name in ("query", "key", "value")),
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]


def create_weights():
    rng = np.random.default_rng(0)
    shapes = {
        "embeddings.word_embeddings.weight": (len(WORDS), SIZE),
        "embeddings.position_embeddings.weight": (128, SIZE),
        "embeddings.token_type_embeddings.weight": (2, SIZE),
    }
    norm_names = ["embeddings.LayerNorm"]
    for index in range(LAYER_COUNT):
        prefix = f"encoder.layer.{index}"
        norm_names += [f"{prefix}.attention.output.LayerNorm", f"{prefix}.output.LayerNorm"]
        shapes |= {f"{prefix}.{name}.weight": (SIZE, SIZE) for name in _DENSE_NAMES}
        shapes |= {f"{prefix}.{name}.bias": (SIZE,) for name in _DENSE_NAMES}
    shapes |= {f"{name}.bias": (SIZE,) for name in norm_names}
    weights = {name: rng.normal(0, 0.1, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.weight": rng.uniform(0.5, 1.5, SIZE) for name in norm_names}
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


WEIGHTS = create_weights()


def compute_last_layer(text):
    """Return the last hidden states for `text`, whose words are separated by spaces."""

    def apply_dense(name, inputs):
        return inputs @ WEIGHTS[f"{name}.weight"].T + WEIGHTS[f"{name}.bias"]

    def normalize(name, inputs):
        scores = (inputs - inputs.mean(1, keepdims=True)) / inputs.std(1, keepdims=True)
        return scores * WEIGHTS[f"{name}.LayerNorm.weight"] + WEIGHTS[f"{name}.LayerNorm.bias"]

    ids = [WORDS.index(word) for word in ["[CLS]", *text.split(), "[SEP]"]]
    states = normalize(
        "embeddings",
        WEIGHTS["embeddings.word_embeddings.weight"][ids]
        + WEIGHTS["embeddings.position_embeddings.weight"][: len(ids)]
        + WEIGHTS["embeddings.token_type_embeddings.weight"][0],
    )
    for index in range(LAYER_COUNT):
        prefix = f"encoder.layer.{index}"
        queries, keys, values = (
            apply_dense(f"{prefix}.{name}", states).reshape(len(ids), HEAD_COUNT, -1)
            for name in _DENSE_NAMES[:3]
        )
        scores = np.einsum("qhd,khd->hqk", queries, keys) / (SIZE / HEAD_COUNT) ** 0.5
        context = np.einsum("hqk,khd->qhd", softmax(scores, axis=2), values).reshape(states.shape)
        attention = apply_dense(f"{prefix}.attention.output.dense", context)
        states = normalize(f"{prefix}.attention.output", states + attention)
        hidden = apply_dense(f"{prefix}.intermediate.dense", states)
        output = apply_dense(f"{prefix}.output.dense", hidden * (1 + erf(hidden / 2**0.5)) / 2)
        states = normalize(f"{prefix}.output", states + output)
    return states


def list_modules(*module_types):
    """Return the content of modules.json, with `module_types` after the pooling module."""
    return [
        {"path": f"{index}_{name}" if index else "", "type": f"sentence_transformers.models.{name}"}
        for index, name in enumerate(["Transformer", "Pooling", *module_types])
    ]


def write_encoder(directory, files=()):
    """Write a mean-pooled encoder. `files` adds or replaces JSON content or tensors by name."""
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "num_attention_heads": HEAD_COUNT,
        "num_hidden_layers": LAYER_COUNT,
    }
    tokenizer = Tokenizer(models.WordLevel(dict(zip(WORDS, range(len(WORDS)))), "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    default_files = {
        "config.json": config,
        "tokenizer.json": json.loads(tokenizer.to_str()),
        "model.safetensors": WEIGHTS,
        "modules.json": list_modules(),
        "1_Pooling/config.json": {"word_embedding_dimension": SIZE},
    }
    for name, content in (default_files | dict(files)).items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".json":
            path.write_text(json.dumps(content))
        else:
            safetensors.numpy.save_file(content, path)
    return directory

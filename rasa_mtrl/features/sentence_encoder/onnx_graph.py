"""Conversion of a BERT-like transformer's weights to an 8-bit ONNX graph for a batch size of 1."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_MPNET_TO_BERT_NAMES = {
    "attention.attn.q": "attention.self.query",
    "attention.attn.k": "attention.self.key",
    "attention.attn.v": "attention.self.value",
    "attention.attn.o": "attention.output.dense",
    "attention.LayerNorm": "attention.output.LayerNorm",
}
# With all 8 bits, the matrix products overflow on processors that have AVX2 but not VNNI.
_MAX_QUANTIZED_WEIGHT = 63
_MAX_QUANTIZED_EMBEDDING = 127
# Quantizing in blocks of rows that fit in the processor's cache is three times as fast.
_QUANTIZATION_BLOCK_SIZE = 256


def build_graph(
    config: Mapping[str, Any], weights: Mapping[str, np.ndarray], max_length: int
) -> bytes:
    """Return a serialized graph that outputs the last layer, a late layer and the middle layer.

    `config` is the model's config.json, and `max_length` the maximum length of `input_ids`.
    """
    activation = config.get("hidden_act")
    position_type = config.get("position_embedding_type", "absolute")
    if (activation, position_type) != ("gelu", "absolute"):
        raise ValueError(
            f"hidden_act={activation!r} and position_embedding_type={position_type!r}, but only "
            "'gelu' and 'absolute' are supported"
        )
    builder = _GraphBuilder(
        config, {_convert_to_bert_name(name): weight for name, weight in weights.items()}
    )
    length = builder.add_node("Shape", "input_ids", start=1)
    hidden_states = [builder.add_embeddings(length, max_length)]
    position_bias = builder.add_position_bias(length, max_length)
    layer_count = config["num_hidden_layers"]
    for index in range(layer_count):
        layer_name = f"encoder.layer.{index}"
        hidden_states.append(builder.add_layer(layer_name, hidden_states[-1], position_bias))
    outputs = (hidden_states[-1 - depth] for depth in (0, layer_count // 4, layer_count // 2))
    return builder.serialize(list(dict.fromkeys(outputs)))


class _GraphBuilder:
    """Collects ONNX nodes. Each `add_` method returns the name of the tensor that it adds."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add_embeddings(self, length: str, max_length: int) -> str:
        """Add the embedding layer. `length` names the tensor with the number of subwords."""
        word_table = self._weights["embeddings.word_embeddings.weight"]
        quantized_table, scales = _quantize_rows(word_table, _MAX_QUANTIZED_EMBEDDING)
        words = self.add_node("Gather", quantized_table, "input_ids")
        words = self.add_node("Cast", words, to=TensorProto.FLOAT)
        words = self.add_node("Mul", words, self.add_node("Gather", scales, "input_ids"))
        # In all model types but BERT, the position IDs start after the ID of the padding token.
        offset = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        position_table = self._weights["embeddings.position_embeddings.weight"]
        token_type = self._weights.get("embeddings.token_type_embeddings.weight", [0])[0]
        positions = (position_table[offset : offset + max_length] + token_type)[None]
        positions = self._add_slice(positions, length, axis=1)
        return self._add_residual_norm("embeddings.LayerNorm", words, positions)

    def add_position_bias(self, length: str, max_length: int) -> str:
        """Add MPNet's attention bias for each head and distance bucket. Other models return ""."""
        table = self._weights.get("encoder.relative_attention_bias.weight")
        if table is None:
            return ""
        relative_positions = np.arange(max_length) - np.arange(max_length)[:, None]
        distances = abs(relative_positions)
        # Each direction has half of the buckets: exact ones first, then logarithmic ones.
        bucket_count = len(table) // 2
        exact_count = bucket_count // 2
        log_distances = np.log(np.maximum(distances, exact_count) / exact_count)
        log_buckets = log_distances / np.log(128 / exact_count) * (bucket_count - exact_count)
        far_buckets = np.minimum(exact_count + log_buckets.astype(int), bucket_count - 1)
        buckets = np.where(distances < exact_count, distances, far_buckets)
        bias = table[buckets + bucket_count * (relative_positions > 0)].transpose(2, 0, 1)[None]
        return self._add_slice(self._add_slice(bias, length, axis=2), length, axis=3)

    def add_layer(self, name: str, inputs: str, position_bias: str) -> str:
        """Add the transformer layer whose weights have the prefix `name`."""
        projections = [
            self._add_dense(f"{name}.attention.self.{projection}", inputs)
            for projection in ("query", "key", "value")
        ]
        head_count = self._config["num_attention_heads"]
        attention = self._add_fused_node(
            "MultiHeadAttention", *projections, "", "", position_bias, num_heads=head_count
        )
        attention = self._add_dense(f"{name}.attention.output.dense", attention)
        attention = self._add_residual_norm(f"{name}.attention.output.LayerNorm", attention, inputs)
        hidden = self._add_dense(f"{name}.intermediate.dense", attention)
        hidden = self._add_dense(f"{name}.output.dense", self._add_fused_node("Gelu", hidden))
        return self._add_residual_norm(f"{name}.output.LayerNorm", hidden, attention)

    def add_node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add an operator. Each of `inputs` is the name of a tensor, or a constant."""
        input_names = [
            tensor if isinstance(tensor, str) else self._add_constant(tensor) for tensor in inputs
        ]
        output_name = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, input_names, [output_name], **attributes))
        return output_name

    def serialize(self, output_names: list[str]) -> bytes:
        """Return the ONNX model with the tensors `output_names` as its outputs."""
        inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "pieces"])]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in output_names
        ]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _add_fused_node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        return self.add_node(operator, *inputs, domain="com.microsoft", **attributes)

    def _add_slice(self, inputs: str | np.ndarray, length: str, axis: int) -> str:
        """Add a node that keeps the first `length` elements along `axis`."""
        starts, axes = np.array([0], np.int64), np.array([axis], np.int64)
        return self.add_node("Slice", inputs, starts, length, axes)

    def _add_dense(self, name: str, inputs: str) -> str:
        kernel, scales = _quantize_rows(self._weights[f"{name}.weight"], _MAX_QUANTIZED_WEIGHT)
        bias = self._weights[f"{name}.bias"]
        return self._add_fused_node(
            "DynamicQuantizeMatMul", inputs, kernel.T, scales[:, 0], "", bias
        )

    def _add_residual_norm(self, name: str, inputs: str, residual: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        epsilon = float(self._config["layer_norm_eps"])
        return self._add_fused_node(
            "SkipLayerNormalization", inputs, residual, gain, bias, epsilon=epsilon
        )

    def _add_constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        if value.dtype.kind == "f":
            value = value.astype(np.float32)
        self._constants.append(numpy_helper.from_array(value, name))
        return name


def _quantize_rows(matrix: np.ndarray, max_value: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `matrix` as integers from `-max_value` to `max_value`, and the scale of each row."""
    max_magnitudes = np.maximum(matrix.max(1, keepdims=True), -matrix.min(1, keepdims=True))
    scales = np.maximum(max_magnitudes.astype(np.float32) / max_value, 1e-12)
    quantized = np.empty_like(matrix, np.int8)
    for start in range(0, len(matrix), _QUANTIZATION_BLOCK_SIZE):
        block = slice(start, start + _QUANTIZATION_BLOCK_SIZE)
        quantized[block] = np.rint(matrix[block] / scales[block])
    return quantized, scales


def _convert_to_bert_name(name: str) -> str:
    """Return the name that a weight has in a BERT checkpoint without a model prefix."""
    name = re.sub(r"^\w+\.(?=embeddings\.|encoder\.)", "", name)
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")
    for mpnet_name, bert_name in _MPNET_TO_BERT_NAMES.items():
        name = name.replace(mpnet_name, bert_name)
    return name

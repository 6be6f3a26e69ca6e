"""Inference with a pretrained encoder: an embedding for each token and for the whole text."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import safetensors.numpy

from rasa_mtrl.features.arrays import l2_normalize, limit_blas_threads
from rasa_mtrl.features.sentence_encoder.dependencies import import_encoder_dependency
from rasa_mtrl.features.sentence_encoder.pooling import apply_output_layers, pool_states
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.text.normalization import normalize_unicode

# The maximum number of subwords in one window. The sentence embedding uses only the first window.
MAX_SEQUENCE_LENGTH = 128
# RMS of the pretrained token embeddings. With a larger value the entity head ignores the
# trained word embeddings.
TOKEN_EMBEDDING_SCALE = 0.5
# Fewer texts than this are encoded on a single thread.
MIN_PARALLEL_TEXT_COUNT = 64
MAX_THREAD_COUNT = 4


@dataclass
class EmbeddingSettings:
    """The steps before and after the transformer, which its publisher specifies."""

    # Keys of `POOLING_FUNCTIONS`.
    pooling_modes: list[str] = field(default_factory=lambda: ["mean"])
    # The layers after pooling, as `apply_output_layers` takes them.
    output_layers: list[str] = field(default_factory=list)
    # The prefix of every text.
    prompt: str = ""
    # The number of subwords in one window.
    max_length: int = MAX_SEQUENCE_LENGTH
    lowercases_text: bool = False


@dataclass
class SentenceEncoder:
    """A frozen transformer. Its files are byte arrays, so that safetensors can store them."""

    graph: np.ndarray  # the ONNX model
    tokenizer: np.ndarray  # tokenizer.json
    settings: EmbeddingSettings = field(default_factory=EmbeddingSettings)
    # A safetensors file with the weights of the dense layers in `settings.output_layers`, if any.
    output_weights: np.ndarray | None = None

    @cached_property
    def session(self) -> Any:
        """The ONNX Runtime session."""
        onnxruntime = import_encoder_dependency("onnxruntime")
        options = onnxruntime.SessionOptions()
        # As with BLAS, a second thread stalls if its core is busy.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        return onnxruntime.InferenceSession(self.graph.tobytes(), options, ["CPUExecutionProvider"])

    @cached_property
    def subword_tokenizer(self) -> Any:
        """The Hugging Face tokenizer, which splits a long text into windows."""
        tokenizers = import_encoder_dependency("tokenizers")
        tokenizer = tokenizers.Tokenizer.from_buffer(self.tokenizer.tobytes())
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.settings.max_length)
        if self.settings.lowercases_text:
            # Unlike `str.lower`, a normalizer preserves the offsets of the subwords.
            normalizers = filter(None, [tokenizers.normalizers.Lowercase(), tokenizer.normalizer])
            tokenizer.normalizer = tokenizers.normalizers.Sequence(list(normalizers))
        return tokenizer

    def warm_up(self) -> None:
        """Load the libraries and the graph, so that the first message is not delayed."""
        self.encode_text(tokenize_text("A first try."))

    def encode_texts(self, texts: Sequence[TokenizedText]) -> list[TokenizedText]:
        """Return `encode_text` of each text.

        The texts are not batched, because the 8-bit activations would depend on the batch.
        """
        if len(texts) < MIN_PARALLEL_TEXT_COUNT:
            return list(map(self.encode_text, texts))
        thread_count = min(os.cpu_count() or 1, MAX_THREAD_COUNT)
        with limit_blas_threads(), ThreadPoolExecutor(thread_count) as pool:
            return list(pool.map(self.encode_text, texts))

    def encode_text(self, text: TokenizedText) -> TokenizedText:
        """Return `text` with a sentence embedding, and with token embeddings as dense features."""
        normalized_text, token_offsets = _build_normalized_text(text, self.settings.prompt)
        first_window = self.subword_tokenizer.encode(normalized_text)
        windows = [first_window, *first_window.overflowing]
        layers_by_window = [self._compute_layers(window.ids) for window in windows]

        last_layer, middle_layer = layers_by_window[0][0], layers_by_window[0][-1]
        output = apply_output_layers(
            pool_states(last_layer, self.settings.pooling_modes),
            self.settings.output_layers,
            self._output_weights_by_name,
        )
        sentence_embedding = l2_normalize(_stack_with_padding([output, middle_layer.mean(0)]))

        # Tokens omit the last layer if there are others, since it distinguishes them poorly.
        subword_states = np.concatenate([sum(layers[1:] or layers) for layers in layers_by_window])
        subword_offsets = np.array([offset for window in windows for offset in window.offsets])
        word_states = _sum_subwords_by_token(token_offsets[:-1], subword_offsets, subword_states)
        end_token_state = subword_states[: len(last_layer)].sum(0)
        dense_features = l2_normalize(
            np.vstack([word_states, end_token_state]),
            TOKEN_EMBEDDING_SCALE * subword_states.shape[1] ** 0.5,
        )
        if text.dense_features is not None:
            dense_features = np.hstack([text.dense_features, dense_features])
        return replace(text, dense_features=dense_features, sentence_embedding=sentence_embedding)

    def is_single_token(self, word: str) -> bool:
        """Return whether the encoder's tokenizer leaves `word` in one piece."""
        return len(self.subword_tokenizer.encode(word, add_special_tokens=False).ids) == 1

    @cached_property
    def _output_weights_by_name(self) -> dict[str, np.ndarray]:
        if self.output_weights is None:
            return {}
        return safetensors.numpy.load(self.output_weights.tobytes())

    @cached_property
    def _input_names(self) -> list[str]:
        return [graph_input.name for graph_input in self.session.get_inputs()]

    def _compute_layers(self, subword_ids: list[int]) -> list[np.ndarray]:
        """Return hidden states, the last layer first. A published ONNX export has only that one."""
        input_ids = np.array([subword_ids], np.int64)
        inputs = {
            "input_ids": input_ids,
            "attention_mask": np.ones_like(input_ids),
            "token_type_ids": np.zeros_like(input_ids),
        }
        outputs = self.session.run(None, {name: inputs[name] for name in self._input_names})
        return [output[0] for output in outputs if output.ndim == 3]


def _stack_with_padding(vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Return `vectors` as rows. Shorter ones are padded with zeros, which changes no cosine."""
    rows = np.zeros((len(vectors), max(map(len, vectors))), np.float32)
    for row, vector in zip(rows, vectors):
        row[: len(vector)] = vector
    return rows


def _sum_subwords_by_token(
    token_offsets: np.ndarray, subword_offsets: np.ndarray, subword_states: np.ndarray
) -> np.ndarray:
    """Return for each token the sum of the states of the subwords that overlap it."""
    # Special tokens, such as [CLS], have an empty span.
    has_text = subword_offsets[:, 1] > subword_offsets[:, 0]
    zero_row = np.zeros_like(subword_states[:1])
    cumulative_states = np.cumsum(np.vstack([zero_row, subword_states[has_text]]), axis=0)
    starts = subword_offsets[has_text, 1].searchsorted(token_offsets[:, 0], "right")
    stops = subword_offsets[has_text, 0].searchsorted(token_offsets[:, 1])
    return cumulative_states[stops] - cumulative_states[starts]


def _build_normalized_text(text: TokenizedText, prompt: str) -> tuple[str, np.ndarray]:
    """Return `prompt` and the text as its tokens spell it, and the span of each token in that."""
    normalized_text = prompt
    token_offsets = []
    previous_end = 0
    for token in text.tokens:
        normalized_text += normalize_unicode(text.text[previous_end : token.start])
        token_offsets.append((len(normalized_text), len(normalized_text) + len(token.text)))
        normalized_text += token.text
        previous_end = token.end
    # This replaces only lone surrogates, which the subword tokenizer would reject.
    return normalized_text.encode(errors="replace").decode(), np.array(token_offsets)

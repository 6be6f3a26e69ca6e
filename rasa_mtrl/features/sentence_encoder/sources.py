"""Loading of an encoder from a preset name, a Hugging Face repository or a local directory."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.dependencies import import_encoder_dependency
from rasa_mtrl.features.sentence_encoder.encoder import EmbeddingSettings, SentenceEncoder
from rasa_mtrl.features.sentence_encoder.modules import CONFIG_FILE, SAFETENSORS_FILE, ModuleReader
from rasa_mtrl.features.sentence_encoder.repository import NAMED_ENCODERS, EncoderRepository

# Only JSON, safetensors and ONNX files are opened, so no pickle and no code of a model is loaded.
TOKENIZER_FILE = "tokenizer.json"
ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
# The model types that `build_graph` can convert from safetensors.
MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
_REQUIREMENTS = (
    f"An encoder needs {CONFIG_FILE}, {TOKENIZER_FILE} and either {SAFETENSORS_FILE} of type "
    f"{', '.join(MODEL_TYPES)} or an ONNX export in one file. Choose another, such as `english`."
)


class _ResolvedEncoder(NamedTuple):
    files: dict[str, Path]
    settings: EmbeddingSettings
    dense_weight_paths: dict[int, Path]


def resolve_encoder_files(source: str) -> dict[str, Path]:
    """Return the path of each file that `load_encoder` reads, and download those not cached.

    `source` is the value of the `encoder` option.
    """
    return _resolve_encoder(source).files


def load_encoder(source: str) -> SentenceEncoder:
    """Return the encoder that the `encoder` option `source` names, ready for inference."""
    files, settings, dense_weight_paths = _resolve_encoder(source)
    with _report_unusable_encoder(source):
        output_weights = {
            f"{index}.{name}": weight
            for index, path in dense_weight_paths.items()
            for name, weight in _load_weights(path).items()
        }
        encoder = SentenceEncoder(
            graph=np.frombuffer(_load_graph(files, settings.max_length), np.uint8),
            tokenizer=np.fromfile(files[TOKENIZER_FILE], np.uint8),
            settings=settings,
        )
        if output_weights:
            encoder.output_weights = np.frombuffer(safetensors.numpy.save(output_weights), np.uint8)
        encoder.warm_up()
    return encoder


def _resolve_encoder(source: str) -> _ResolvedEncoder:
    for module_name in ("onnxruntime", "tokenizers"):
        import_encoder_dependency(module_name)
    repository = EncoderRepository(source)
    module_reader = ModuleReader(repository, source)
    files = {CONFIG_FILE: repository.find_file(CONFIG_FILE, required=True)}
    with _report_unusable_encoder(source):
        model_type = json.loads(files[CONFIG_FILE].read_bytes()).get("model_type")
        # The presets have the default settings.
        is_preset = source in NAMED_ENCODERS
        settings = EmbeddingSettings() if is_preset else module_reader.read_settings()
    files[TOKENIZER_FILE] = repository.find_file(TOKENIZER_FILE, required=True)
    weight_files = (SAFETENSORS_FILE, *ONNX_FILES) if model_type in MODEL_TYPES else ONNX_FILES
    for name in weight_files:
        if weights_path := repository.find_file(name):
            files[name] = weights_path
            break
    else:
        raise InputError(f"The encoder '{source}' has no supported weights file. {_REQUIREMENTS}")
    return _ResolvedEncoder(files | module_reader.files, settings, module_reader.dense_weight_paths)


def _load_graph(files: dict[str, Path], max_length: int) -> bytes:
    """Return the serialized ONNX graph, built from the safetensors file if there is one."""
    if SAFETENSORS_FILE not in files:
        return next(files[name] for name in ONNX_FILES if name in files).read_bytes()
    import_encoder_dependency("onnx")
    from rasa_mtrl.features.sentence_encoder.onnx_graph import build_graph

    config = json.loads(files[CONFIG_FILE].read_bytes())
    return build_graph(config, _load_weights(files[SAFETENSORS_FILE]), max_length)


def _load_weights(path: Path) -> dict[str, np.ndarray]:
    """Return the tensors of the safetensors file at `path` as float32."""
    # The import registers the type bfloat16 with NumPy.
    import_encoder_dependency("ml_dtypes")
    weights = safetensors.numpy.load_file(path)
    return {name: weight.astype(np.float32, copy=False) for name, weight in weights.items()}


@contextmanager
def _report_unusable_encoder(source: str) -> Iterator[None]:
    """Convert any exception to an InputError that states what an encoder needs."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # onnxruntime and tokenizers raise no more specific type
        raise InputError(
            f"The encoder '{source}' cannot be used ({type(error).__name__}: {error}). "
            f"{_REQUIREMENTS}"
        ) from error

"""Reading of the files in which sentence-transformers describes how a model embeds a text."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.encoder import MAX_SEQUENCE_LENGTH, EmbeddingSettings
from rasa_mtrl.features.sentence_encoder.pooling import (
    ACTIVATIONS,
    NORMALIZATION_LAYER,
    POOLING_FUNCTIONS,
)
from rasa_mtrl.features.sentence_encoder.repository import EncoderRepository

CONFIG_FILE = "config.json"
SAFETENSORS_FILE = "model.safetensors"
_MODULES_FILE = "modules.json"
_PROMPTS_FILE = "config_sentence_transformers.json"
_TRANSFORMER_FILE = "sentence_bert_config.json"
_DEFAULT_POOLING_DIRECTORY = "1_Pooling"

# The older form of a pooling config has a flag for each mode. They are concatenated in this order.
_POOLING_MODES_BY_FLAG = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_POOLING_KEYS = (
    *_POOLING_MODES_BY_FLAG,
    "pooling_mode",
    "include_prompt",
    "word_embedding_dimension",
    "embedding_dimension",
)
_DENSE_KEYS = ("in_features", "out_features", "bias", "activation_function")


class ModuleReader:
    """Reads the modules of an encoder, and raises InputError for one that is not supported."""

    def __init__(self, repository: EncoderRepository, source: str) -> None:
        """`source` is the name of the encoder in error messages."""
        self._repository = repository
        self._source = source
        # The path of each file that was found, by its name in the repository.
        self.files: dict[str, Path] = {}
        # The weights file of each dense layer, by its index in `output_layers`.
        self.dense_weight_paths: dict[int, Path] = {}

    def read_settings(self) -> EmbeddingSettings:
        """Return the settings. A model without sentence-transformers' files is mean-pooled."""
        modules = self._read_json(_MODULES_FILE)
        pooling_directory = _DEFAULT_POOLING_DIRECTORY
        if modules:
            module_types = list(map(_get_module_type, modules))
            if module_types[:2] != ["Transformer", "Pooling"] or modules[0]["path"]:
                raise self._create_error(
                    f"the modules {module_types}",
                    "a Transformer in the top directory, followed by Pooling",
                )
            pooling_directory = modules[1]["path"]
        pooling = self._read_module_config(pooling_directory, _POOLING_KEYS, required=bool(modules))
        prompt = self._read_default_prompt()
        if prompt and not pooling.get("include_prompt", True):
            raise self._create_error("a default prompt with include_prompt=false", "true")
        transformer = self._read_json(_TRANSFORMER_FILE) or {}
        max_length = transformer.get("max_seq_length") or MAX_SEQUENCE_LENGTH
        return EmbeddingSettings(
            pooling_modes=self._get_pooling_modes(pooling),
            output_layers=[
                self._read_output_layer(index, module)
                for index, module in enumerate((modules or [])[2:])
            ],
            prompt=prompt,
            max_length=min(max_length, MAX_SEQUENCE_LENGTH),
            lowercases_text=bool(transformer.get("do_lower_case")),
        )

    def _read_default_prompt(self) -> str:
        config = self._read_json(_PROMPTS_FILE) or {}
        prompt_name = config.get("default_prompt_name")
        return config["prompts"][prompt_name] if prompt_name else ""

    def _get_pooling_modes(self, config: Mapping[str, Any]) -> list[str]:
        flags = {"pooling_mode_mean_tokens": True, **config}
        modes = config.get("pooling_mode") or [
            mode for flag, mode in _POOLING_MODES_BY_FLAG.items() if flags.get(flag)
        ]
        modes = [modes.lower()] if isinstance(modes, str) else modes
        if not (modes and set(modes) <= POOLING_FUNCTIONS.keys()):
            raise self._create_error(f"the pooling modes {modes}", ", ".join(POOLING_FUNCTIONS))
        return modes

    def _read_output_layer(self, index: int, module: Mapping[str, Any]) -> str:
        module_type = _get_module_type(module)
        if module_type == NORMALIZATION_LAYER:
            return module_type
        if module_type != "Dense":
            raise self._create_error(f"the module {module_type}", "Dense and Normalize")
        config = self._read_module_config(module["path"], _DENSE_KEYS, required=True)
        activation = config["activation_function"].rpartition(".")[2]
        if activation not in ACTIVATIONS:
            raise self._create_error(f"the activation {activation}", ", ".join(ACTIVATIONS))
        weights_name = str(PurePosixPath(module["path"], SAFETENSORS_FILE))
        if not self._find_file(weights_name):
            raise self._create_error(f"a Dense module without {weights_name}", "safetensors")
        self.dense_weight_paths[index] = self.files[weights_name]
        return activation

    def _read_module_config(
        self, directory: str, known_keys: Collection[str], *, required: bool
    ) -> dict[str, Any]:
        """Return a module's config. An unknown key must be off or name the sentence embedding."""
        name = str(PurePosixPath(directory, CONFIG_FILE))
        config = self._read_json(name, required=required) or {}
        for key, value in config.items():
            if key not in known_keys and value not in (None, False, "sentence_embedding"):
                raise self._create_error(f"{key}={value!r} in {name}", ", ".join(known_keys))
        return config

    def _read_json(self, name: str, *, required: bool = False) -> Any:
        path = self._find_file(name, required=required)
        return json.loads(path.read_bytes()) if path else None

    def _find_file(self, name: str, *, required: bool = False) -> Path | None:
        if path := self._repository.find_file(name, required=required):
            self.files[name] = path
        return path

    def _create_error(self, found: str, supported: str) -> InputError:
        return InputError(
            f"The encoder '{self._source}' has {found}, which is not supported (supported: "
            f"{supported}). Choose another encoder, such as `english`."
        )


def _get_module_type(module: Mapping[str, Any]) -> str:
    """Return the class name of a module of sentence-transformers, or else the qualified name."""
    name = module["type"]
    return name.rpartition(".")[2] if name.startswith("sentence_transformers.") else name

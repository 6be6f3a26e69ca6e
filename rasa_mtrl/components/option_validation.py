"""Parsing and validation of component options, and their conversion to a `TrainingConfig`."""

from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from rasa.core.policies.ted_policy import TEDPolicy
from rasa.core.policies.unexpected_intent_policy import UnexpecTEDIntentPolicy
from rasa.nlu.classifiers.diet_classifier import DIETClassifier
from rasa.nlu.selectors.response_selector import ResponseSelector
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.utils.io import is_logging_disabled, raise_warning

from rasa_mtrl.components.errors import convert_to_rasa_error
from rasa_mtrl.components.options import Options, get_file_options
from rasa_mtrl.features.sentence_encoder.sources import resolve_encoder_files
from rasa_mtrl.features.word_vectors import read_word_vectors
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.plan import TrainingConfig

_OptionsT = TypeVar("_OptionsT", bound=Options)

_REPLACED_COMPONENTS = (TEDPolicy, UnexpecTEDIntentPolicy, DIETClassifier, ResponseSelector)
# Options that can remain in config.yml if a user changes only the component name.
IGNORED_OPTIONS = {"featurizer"}.union(
    *(component.get_default_config() for component in _REPLACED_COMPONENTS)
)


def parse_options(options_class: type[_OptionsT], config: dict[str, Any]) -> _OptionsT:
    """Return `config` as an `options_class`. Raise `InvalidConfigException` for a bad value."""
    try:
        return options_class(**{str(key): value for key, value in config.items()})
    except ValidationError as error:
        first_error = error.errors()[0]
        key = str(first_error["loc"][0])
        raise InvalidConfigException(
            f"{options_class.component_name} in config.yml: '{key}' cannot be {config[key]!r} "
            f"({first_error['msg']})."
        ) from None


def validate_options(options_class: type[Options], config: dict[str, Any]) -> None:
    """Raise an exception for an unknown option, a bad value or a missing file in `config`.

    This runs before any component is trained. Keys in `IGNORED_OPTIONS` only cause a warning.
    """
    component_name = options_class.component_name
    extra_keys = config.keys() - options_class.__fields__.keys()
    unknown_keys = extra_keys - IGNORED_OPTIONS
    if unknown_keys:
        key = next(iter(unknown_keys))
        valid_keys = list(options_class.get_defaults())
        closest_key = get_close_matches(str(key), valid_keys, n=1, cutoff=0)[0]
        raise InvalidConfigException(
            f"{component_name} in config.yml has no option '{key}'. Did you mean '{closest_key}'? "
            f"Its options are {', '.join(valid_keys)}. `rasa-mtrl migrate` removes all others."
        )
    options = parse_options(options_class, config)
    for key, path in get_file_options(options.dict()).items():
        if not path.is_file():
            raise InvalidConfigException(
                f"{component_name} in config.yml: the {key} file '{config[key]}' does not "
                f"exist. Use an absolute path or a path relative to {Path.cwd()}."
            )
    if encoder := getattr(options, "encoder", None):
        with convert_to_rasa_error():
            resolve_encoder_files(encoder)
    if extra_keys:
        raise_warning(
            f"{component_name} ignores these options: {', '.join(sorted(extra_keys))}. "
            "You can remove them from config.yml."
        )


def create_training_config(
    options: Options, initial_model: TrainedNetwork | None
) -> TrainingConfig:
    """Return the config for `options`. Training starts from the weights of `initial_model`."""
    embeddings_path = get_file_options(options.dict()).get("embeddings")
    return TrainingConfig(
        seed=options.random_seed or 0,
        max_epochs=options.epochs,
        epoch_fraction=options.finetuning_epoch_fraction,
        word_vector_loader=partial(read_word_vectors, embeddings_path) if embeddings_path else None,
        initial_model=initial_model,
        show_progress=not is_logging_disabled(),
    )

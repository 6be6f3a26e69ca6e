"""Performance patches for reading and validating files.

Each patch falls back to `original`, Rasa's function, for input that it does not support.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from jsonschema.validators import validator_for
from rasa.shared.constants import PACKAGE_NAME
from rasa.shared.nlu.training_data.schemas.data_schema import entity_dict_schema

from rasa_mtrl.components.rasa_patches.yaml_parser import UnsupportedYamlError, parse_yaml
from rasa_mtrl.components.rasa_patches.yaml_schema import compile_schema

_ENTITY_ANNOTATION_VALIDATOR = validator_for(entity_dict_schema())(entity_dict_schema())


def read_yaml(
    original: Callable[..., Any], content: str, reader_type: str | list[str] = "safe"
) -> Any:
    """Return the data in `content`. Only the "safe" `reader_type` has a fast path."""
    if reader_type == "safe":
        with suppress(UnsupportedYamlError):
            return parse_yaml(content)
    return original(content, reader_type)


def validate_yaml_schema(
    original: Callable[..., None],
    yaml_file_content: str,
    schema_path: str,
    package_name: str = PACKAGE_NAME,
) -> None:
    """Skip Rasa's validation for content that passes the compiled version of a Rasa schema."""
    if package_name != PACKAGE_NAME or not is_valid_on_fast_path(yaml_file_content, schema_path):
        original(yaml_file_content, schema_path, package_name)


@lru_cache(maxsize=256)
def is_valid_on_fast_path(text: str, schema_path: str) -> bool:
    """Return True if `text` is certainly valid, and False if it is invalid or unsupported."""
    try:
        return compile_schema(schema_path)(parse_yaml(text))
    except UnsupportedYamlError:
        return False


def validate_training_data(
    original: Callable[..., None], json_data: dict[str, Any], schema: dict[str, Any]
) -> None:
    """Validate a JSON entity annotation without validating the schema itself on each call."""
    validator = _ENTITY_ANNOTATION_VALIDATOR
    if schema != validator.schema or not validator.is_valid(json_data):
        original(json_data, schema)

"""Reads and inspects a Rasa config file without importing Rasa or expanding `${VARIABLES}`."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_mtrl.errors import InputError

# A whole config, or the entry of one component in it.
Config = dict[str, Any]

# The top-level keys that list components.
SECTIONS = ("pipeline", "policies")


class _LiteralConstructor(SafeConstructor):
    """Keeps `${NAME}` literal. Importing Rasa makes `SafeConstructor` itself expand it."""


_LiteralConstructor.add_constructor("!env_var", _LiteralConstructor.construct_scalar)


def create_yaml_parser() -> YAML:
    """Return a safe YAML parser that does not expand environment variables."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _LiteralConstructor
    return yaml


def read_config(path: Path) -> tuple[str, Config]:
    """Return the text of the file at `path`, with its original line endings, and its content.

    Raises `InputError` if the file is missing or is not a valid config of the default recipe.
    """
    if not path.is_file():
        raise InputError(
            f"{path} does not exist. Pass a Rasa project directory or its config file."
        )
    try:
        text = path.read_bytes().decode("utf-8-sig")
        config = create_yaml_parser().load(text) or {}
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error
    except YAMLError as error:
        raise InputError(f"{path} is not valid YAML. Fix this error first:\n{error}") from error
    if not isinstance(config, dict) or config.get("recipe") not in (None, "default.v1"):
        raise InputError(
            f"{path} is not a config for the default.v1 recipe. "
            "Pass a config whose `recipe` is default.v1 or unset."
        )
    for section in SECTIONS:
        if not _is_component_list(config.get(section) or []):
            raise InputError(f"{path}: `{section}` must list components, each as `- name: ...`.")
    return text, config


def load_rasa_default_config() -> Config:
    """Return the config from which the installed Rasa fills an empty section."""
    spec = find_spec("rasa")
    assert spec and spec.origin
    _, config = read_config(
        Path(spec.origin).parent / "engine/recipes/config_files/default_config.yml"
    )
    return config


def find_unset_sections(config: Config) -> list[str]:
    """Return the `SECTIONS` that are missing or null in `config`."""
    return [section for section in SECTIONS if config.get(section) is None]


def fill_default_sections(config: Config) -> Config:
    """Return a shallow copy of `config` with Rasa's defaults for its unset sections."""
    return config | {
        section: load_rasa_default_config()[section] for section in find_unset_sections(config)
    }


def iter_components(config: Config) -> Iterator[Config]:
    """Yield the entries of the pipeline and then the policies. Both sections must be set."""
    return (component for section in SECTIONS for component in config[section])


def get_component_type(component: Config) -> str:
    """Return the class name of a Rasa or rasa_mtrl component, and the full path of any other."""
    name = str(component.get("name"))
    return name.rpartition(".")[2] if name.startswith(("rasa.", "rasa_mtrl.")) else name


def _is_component_list(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(component, dict) and "name" in component for component in value
    )

"""Loading of a language's word lists and dialogue-act examples."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from rasa_mtrl.constants import DEFAULT_LANGUAGE

RESOURCE_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True)
class LanguageResources:
    """The content of one resource file, as it is spelled there. An unknown language has none."""

    # Keyed by the name of the list. An item of `phrases` may have several words.
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    phrases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Keyed by the value of a `WordClass`.
    value_phrases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Matches a prefix that negates the rest of a word.
    negative_prefix_pattern: str = ""
    # Keyed by the value of a `DialogueAct`, or by "courtesy".
    examples: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def list_languages() -> list[str]:
    """Return the sorted codes of the languages that have a resource file."""
    return sorted(path.stem for path in RESOURCE_DIRECTORY.glob("*.yml"))


def get_language_code(language: str) -> str:
    """Return `language` without its region, so `pt` for `pt-BR`."""
    return re.split("[-_]", language.lower())[0]


@cache
def load_language(language: str) -> LanguageResources:
    """Return the resources for a code such as `en`, `pt-BR` or `zh_CN`."""
    code = get_language_code(language)
    if code not in list_languages():
        return LanguageResources()
    content = YAML(typ="safe").load((RESOURCE_DIRECTORY / f"{code}.yml").read_bytes())
    return LanguageResources(
        words=_split_values(content["words"], None),
        phrases=_split_values(content.get("phrases", {}), ", "),
        value_phrases=_split_values(content["value_phrases"], ", "),
        negative_prefix_pattern=content.get("negative_prefix_pattern", ""),
        examples=_split_values(content["examples"], "\n"),
    )


def _split_values(texts: Mapping[str, str], separator: str | None) -> dict[str, tuple[str, ...]]:
    return {name: tuple(text.strip().split(separator)) for name, text in texts.items()}


def get_config_language(config: Mapping[str, Any]) -> str:
    """Return the `language` of a config.yml, or the default if it is unset."""
    return str(config.get("language") or DEFAULT_LANGUAGE)

"""Properties of a config's components that need Rasa: availability and fallback thresholds."""

from collections.abc import Container
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.exceptions import RasaException

from rasa_mtrl.tools.migrate.config_file import (
    SECTIONS,
    Config,
    get_component_type,
    iter_components,
)

# For each prediction type, the component that falls back and the name of its threshold option.
FALLBACK_THRESHOLD_OPTIONS = {
    "action": ("RulePolicy", "core_fallback_threshold"),
    "intent": ("FallbackClassifier", "threshold"),
}
# For each component that loads a language model, the name prefix of the components that need it.
_DEPENDENT_PREFIXES = {"SpacyNLP": "Spacy", "MitieNLP": "Mitie"}


def get_component_class(component: Config) -> Any:
    """Return the class that Rasa resolves the `name` of `component` to."""
    return DefaultV1Recipe._from_registry(component["name"]).clazz


def get_fallback_thresholds(config: Config) -> dict[str, float]:
    """Return the "action" and "intent" thresholds, each only if `config` has its component."""
    thresholds = {}
    for prediction_type, (component_type, option) in FALLBACK_THRESHOLD_OPTIONS.items():
        for component in iter_components(config):
            if get_component_type(component) == component_type:
                defaults = get_component_class(component).get_default_config()
                thresholds[prediction_type] = component.get(option, defaults[option])
    return thresholds


def find_unavailable_components(config: Config, bot_directory: Path) -> dict[str, str]:
    """Return the reason why a component cannot run on this machine, by component type."""
    reasons = {}
    for component in iter_components(config):
        if reason := _find_missing_requirement(component, bot_directory):
            reasons[get_component_type(component)] = reason
    for loader_type, prefix in _DEPENDENT_PREFIXES.items():
        if loader_type in reasons:
            for component_type in map(get_component_type, iter_components(config)):
                if component_type.startswith(prefix):
                    reasons[component_type] = reasons[loader_type]
    return reasons


def remove_components(config: Config, component_types: Container[str]) -> Config:
    """Return a copy of `config` without `component_types`.

    A removed tokenizer is replaced with WhitespaceTokenizer.
    """
    sections: dict[str, list[Config]] = {section: [] for section in SECTIONS}
    for section, remaining_components in sections.items():
        for component in config[section]:
            component_type = get_component_type(component)
            if component_type not in component_types:
                remaining_components.append(component)
            elif component_type.endswith("Tokenizer"):
                remaining_components.append({"name": "WhitespaceTokenizer"})
    return config | sections


def _find_missing_requirement(component: Config, bot_directory: Path) -> str | None:
    """Return the reason why `component` cannot run, or None if it can."""
    component_type = get_component_type(component)
    if component_type == "DucklingEntityExtractor":
        return "it needs a running Duckling server"
    try:
        packages = get_component_class(component).required_packages()
    except (RasaException, ImportError) as error:
        return f"it cannot be loaded ({error})"
    for package in packages:
        if not find_spec(package):
            return f"it needs the package {package}"
    model_name = str(component.get("model", "")) if component_type.endswith("NLP") else ""
    if model_name and not _is_model_available(model_name, bot_directory):
        return f"it needs the model {model_name}"
    return None


def _is_model_available(model_name: str, bot_directory: Path) -> bool:
    """Return whether `model_name` is a path in `bot_directory` or an installed package."""
    if (bot_directory / model_name).exists():
        return True
    return model_name.isidentifier() and find_spec(model_name) is not None

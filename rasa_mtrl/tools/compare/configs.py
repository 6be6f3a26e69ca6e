"""Derive the configs of the compared systems from the bot's config."""

import copy
from collections.abc import Mapping

from rasa_mtrl.tools.migrate.component_replacement import MTRL_COMPONENTS, REPLACEMENTS
from rasa_mtrl.tools.migrate.config_file import (
    SECTIONS,
    Config,
    get_component_type,
    iter_components,
    load_rasa_default_config,
)
from rasa_mtrl.tools.project.config_components import get_component_class

_NETWORK_COMPONENTS = (*REPLACEMENTS, "ResponseSelector", *MTRL_COMPONENTS)
_BASELINE_TYPE_BY_MTRL_TYPE = {
    options_class.component_name: baseline_type
    for baseline_type, options_class in REPLACEMENTS.items()
}
_DIET_FEATURIZERS = ("LexicalSyntacticFeaturizer", "CountVectorsFeaturizer")
# These options mean the same in an MTRL component and in the Rasa component that it replaces.
_SHARED_OPTIONS = (
    "priority",
    "tolerance",
    "ignore_intents_list",
    "intent_classification",
    "entity_recognition",
    "split_entities_by_comma",
)


def set_component_options(config: Config, options_by_component: Mapping[str, Config]) -> Config:
    """Return a copy of `config` with options added to the components of the given types."""
    return config | {
        section: [
            component | options_by_component.get(get_component_type(component), {})
            for component in config[section]
        ]
        for section in SECTIONS
    }


def set_random_seed(config: Config, seed: int) -> Config:
    """Return a copy of `config` with `seed` for every network, and a default `assistant_id`."""
    seed_options = dict.fromkeys(_NETWORK_COMPONENTS, {"random_seed": seed})
    return {"assistant_id": "compare"} | set_component_options(config, seed_options)


def build_baseline_config(config: Config, *, has_responses: bool) -> Config:
    """Return `config` with each MTRL component replaced by Rasa's, as `rasa init` configures it.

    With `has_responses`, the replacement of MTRLClassifier includes a ResponseSelector.
    """
    default_components = list(iter_components(load_rasa_default_config()))
    configured_types = set(map(get_component_type, iter_components(config)))
    diet_companion_types = set(_DIET_FEATURIZERS)
    if has_responses and "ResponseSelector" not in configured_types:
        diet_companion_types.add("ResponseSelector")

    def get_replacements(component: Config) -> list[Config]:
        baseline_type = _BASELINE_TYPE_BY_MTRL_TYPE.get(get_component_type(component))
        if not baseline_type:
            return [component]
        shared_options = {key: component[key] for key in _SHARED_OPTIONS if key in component}
        companion_types = diet_companion_types if baseline_type == "DIETClassifier" else set()
        replacements = []
        for default_component in default_components:
            default_type = get_component_type(default_component)
            if default_type == baseline_type:
                replacements.append(default_component | shared_options)
            elif default_type in companion_types and default_component not in config["pipeline"]:
                replacements.append(default_component)
        return replacements

    baseline_config = dict(config)
    for section in SECTIONS:
        baseline_config[section] = [
            replacement
            for component in config[section]
            for replacement in get_replacements(component)
        ]
    importers = [
        importer
        for importer in baseline_config.pop("importers", None) or ()
        if get_component_type(importer) != "FastImporter"
    ]
    if importers:
        baseline_config["importers"] = importers
    return copy.deepcopy(baseline_config)


def get_network_types(config: Config) -> list[str]:
    """Return the distinct types of the neural network components of `config`, in order."""
    component_types = dict.fromkeys(map(get_component_type, iter_components(config)))
    return [name for name in component_types if name in _NETWORK_COMPONENTS]


def get_baseline_epochs(config: Config) -> dict[str, int]:
    """Return the epochs of each Rasa network. An unset value is Rasa's default, 1 for TED."""
    epochs_by_type = {}
    for component in iter_components(config):
        component_type = get_component_type(component)
        if component_type in ("TEDPolicy", "DIETClassifier", "ResponseSelector"):
            epochs_by_type[component_type] = (
                component.get("epochs")
                or get_component_class(component).get_default_config()["epochs"]
            )
    return epochs_by_type

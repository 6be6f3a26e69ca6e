"""Replaces Rasa's neural components with their rasa_mtrl counterparts in a parsed config."""

import copy
import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from rasa_mtrl.components.options import (
    ClassifierOptions,
    IntentPolicyOptions,
    Options,
    PolicyOptions,
)
from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.tools.migrate.config_file import (
    SECTIONS,
    Config,
    fill_default_sections,
    find_unset_sections,
    get_component_type,
    iter_components,
)

# For each Rasa component, the options class of its replacement.
REPLACEMENTS: dict[str, type[Options]] = {
    "DIETClassifier": ClassifierOptions,
    "TEDPolicy": PolicyOptions,
    "UnexpecTEDIntentPolicy": IntentPolicyOptions,
}
# For each rasa_mtrl component, its options class.
MTRL_COMPONENTS = {
    options_class.component_name: options_class for options_class in REPLACEMENTS.values()
}
FAST_IMPORTER_CONFIG = {"name": "rasa_mtrl.FastImporter"}

# Class name suffixes of the components that work without the output of a featurizer.
_FEATURE_INDEPENDENT_SUFFIXES = (
    "Tokenizer",
    "Featurizer",
    "NLP",
    "EntitySynonymMapper",
    "FallbackClassifier",
    "DucklingEntityExtractor",
    "RegexEntityExtractor",
    "SpacyEntityExtractor",
    "KeywordIntentClassifier",
    "RulePolicy",
    "MemoizationPolicy",
    *MTRL_COMPONENTS,
)
# The minimum difflib similarity for a key to count as a misspelling of an option.
_MIN_OPTION_SIMILARITY = 0.8
_ENVIRONMENT_VARIABLE = re.compile(r"\$\{.*\}")


@dataclass
class MigrationResult:
    """A migrated config, and one sentence for the user about each change."""

    config: Config
    notes: list[str] = field(default_factory=list)


def migrate_config(config: Config, *, add_encoder: bool = False) -> MigrationResult:
    """Return a migrated copy of `config`. Migrating the result again changes nothing.

    With `add_encoder`, each classifier without a sentence encoder gets one for the language.
    """
    result = MigrationResult(copy.deepcopy(fill_default_sections(config)))
    unset_sections = find_unset_sections(config)
    if unset_sections:
        result.notes.append(f"Filled in Rasa's default {' and '.join(unset_sections)}.")
    has_diet = "DIETClassifier" in map(get_component_type, result.config["pipeline"])
    for section in SECTIONS:
        result.config[section] = [
            _migrate_component(component, result.notes) for component in result.config[section]
        ]
    # In a config that was migrated before, the remaining components were kept deliberately.
    if has_diet:
        _remove_response_selectors(result)
        _remove_redundant_featurizers(result)
    if result.config.get("importers") is None and has_mtrl_component(result.config):
        result.config["importers"] = [dict(FAST_IMPORTER_CONFIG)]
        result.notes.append("Added FastImporter, which reads the same files faster.")
    if add_encoder:
        _add_encoders(result)
    return result


def has_mtrl_component(config: Config) -> bool:
    """Return whether the pipeline or the policies of `config` include a rasa_mtrl component."""
    return any(
        get_component_type(component) in MTRL_COMPONENTS for component in iter_components(config)
    )


def get_classifier_configs(config: Config) -> list[Config]:
    """Return the MTRLClassifier entries of the pipeline."""
    return _find_pipeline_components(config, ClassifierOptions.component_name)


def select_encoder(config: Config) -> str:
    """Return the name of the sentence encoder for the `language` of `config`."""
    language = get_config_language(config).lower().replace("_", "-")
    return "english" if language.partition("-")[0] == "en" else "multilingual"


def _find_pipeline_components(config: Config, component_type: str) -> list[Config]:
    return [
        component
        for component in config["pipeline"]
        if get_component_type(component) == component_type
    ]


def _migrate_component(component: Config, notes: list[str]) -> Config:
    """Return the entry that replaces `component`, and append a description to `notes`.

    A rasa_mtrl component only loses the options that are left over from a Rasa component.
    """
    component_type = get_component_type(component)
    if component_type in REPLACEMENTS:
        options_class = REPLACEMENTS[component_type]
        name = f"rasa_mtrl.{options_class.component_name}"
        options = {
            key: value
            for key, value in component.items()
            if _can_transfer_option(options_class, key, value)
        }
        notes.append(f"Replaced {component_type} with {options_class.component_name}.")
    elif component_type in MTRL_COMPONENTS:
        option_names = MTRL_COMPONENTS[component_type].get_defaults()
        name = component["name"]
        # A misspelled option is kept, so that `rasa train` reports it.
        options = {
            key: value
            for key, value in component.items()
            if get_close_matches(str(key), option_names, cutoff=_MIN_OPTION_SIMILARITY)
        }
    else:
        return component
    dropped_keys = [str(key) for key in component if key != "name" and key not in options]
    if dropped_keys:
        notes.append(
            f"Dropped from {component_type} the options that do not apply: "
            f"{', '.join(dropped_keys)}."
        )
    return {"name": name, **options}


def _can_transfer_option(options_class: type[Options], key: Any, value: Any) -> bool:
    """Return whether a Rasa component's option is valid for its replacement."""
    # `epochs` was tuned for a different network.
    if key == "epochs" or key not in options_class.get_defaults():
        return False
    # A value with an environment variable is known, and validated, only in training.
    if _ENVIRONMENT_VARIABLE.search(str(value)):
        return True
    try:
        options_class(**{key: value})
    except ValidationError:
        return False
    return True


def _add_encoders(result: MigrationResult) -> None:
    for classifier in get_classifier_configs(result.config):
        if not classifier.get("encoder"):
            classifier["encoder"] = select_encoder(result.config)
            result.notes.append(f"Added the {classifier['encoder']} encoder.")


def _remove_response_selectors(result: MigrationResult) -> None:
    """Remove every ResponseSelector, if an MTRLClassifier is known to classify intents."""
    classifiers = get_classifier_configs(result.config)
    if any(classifier.get("intent_classification", True) is True for classifier in classifiers):
        selectors = _find_pipeline_components(result.config, "ResponseSelector")
        _remove_components(result, selectors, "MTRLClassifier selects the responses")


def _remove_redundant_featurizers(result: MigrationResult) -> None:
    """Remove the featurizers that MTRLClassifier duplicates, unless a component may need them."""
    config = result.config
    if not _find_pipeline_components(config, "WhitespaceTokenizer"):
        return
    featurizers = list(filter(_is_redundant_featurizer, config["pipeline"]))
    consumers = list(filter(_can_consume_features, iter_components(config)))
    if featurizers and consumers:
        consumer_type = get_component_type(consumers[0])
        result.notes.append(f"Kept the featurizers, which {consumer_type} may need.")
    else:
        _remove_components(result, featurizers, "MTRLClassifier computes equivalent features")


def _is_redundant_featurizer(component: Config) -> bool:
    """Return whether `component` featurizes single words, character n-grams or word shapes.

    Word n-grams do not count, because their removal has not been measured.
    """
    component_type = get_component_type(component)
    if component_type == "CountVectorsFeaturizer":
        is_word_analyzer = component.get("analyzer", "word") == "word"
        return not is_word_analyzer or component.get("max_ngram", 1) == 1
    return component_type == "LexicalSyntacticFeaturizer"


def _can_consume_features(component: Config) -> bool:
    """Return whether `component` may read a featurizer's output. A custom class always may."""
    component_type = get_component_type(component)
    is_custom = "." in component_type
    if is_custom or component.get("featurizers"):
        return True
    return not component_type.endswith(_FEATURE_INDEPENDENT_SUFFIXES)


def _remove_components(result: MigrationResult, components: list[Config], reason: str) -> None:
    if not components:
        return
    result.config["pipeline"] = [
        component for component in result.config["pipeline"] if component not in components
    ]
    component_types = dict.fromkeys(map(get_component_type, components))
    result.notes.append(f"Removed {' and '.join(component_types)}: {reason}.")

"""The dialogue acts of a project's intents, resolved as training resolves them."""

from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.components.messages.intent_acts import (
    read_examples,
    resolve_intent_acts,
)
from rasa_mtrl.components.option_validation import parse_options
from rasa_mtrl.components.options import ClassifierOptions, PolicyOptions
from rasa_mtrl.dialogue import encode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.tools.migrate.config_file import Config, get_component_type, iter_components

_OPTIONS_CLASSES = {
    options_class.component_name: options_class
    for options_class in (ClassifierOptions, PolicyOptions)
}


def get_declared_acts(config: Config) -> dict[str, str]:
    """Return the validated `dialogue_acts` options of all components as one mapping."""
    declared_acts: dict[str, str] = {}
    for component in iter_components(config):
        options_class = _OPTIONS_CLASSES.get(get_component_type(component))
        if not options_class or "dialogue_acts" not in component:
            continue
        options = parse_options(options_class, {"dialogue_acts": component["dialogue_acts"]})
        for intent, act in options.dialogue_acts.items():
            if declared_acts.setdefault(intent, act) != act:
                raise InvalidConfigException(
                    f"The option `dialogue_acts` in config.yml gives the intent '{intent}' both "
                    f"'{declared_acts[intent]}' and '{act}'. Keep one of the entries."
                )
    return declared_acts


def resolve_domain_acts(importer: TrainingDataImporter, config: Config) -> dict[str, DialogueAct]:
    """Return the act of each domain intent by name, for the language and options of `config`."""
    intents = importer.get_domain().intents
    acts = resolve_intent_acts(
        intents, read_examples(importer), get_config_language(config), get_declared_acts(config)
    )
    return {intent: acts[encode_intent_label(intent)] for intent in intents}

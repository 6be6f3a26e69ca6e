"""The language of a Rasa project, its NLU examples, and the dialogue act of each intent."""

from collections.abc import Mapping, Sequence

from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.dialogue import USER, Turn, encode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.intent_acts import infer_intent_acts
from rasa_mtrl.resources.languages import get_config_language


def get_language(importer: TrainingDataImporter) -> str:
    """Return the `language` of config.yml."""
    return get_config_language(importer.get_config())


def read_examples(importer: TrainingDataImporter) -> list[Turn]:
    """Return the NLU examples as user turns, in sorted order and without the texts of stories."""
    # The outer importer adds story texts to the examples, even those of stories that
    # `--percentages` excludes.
    nlu_data = getattr(importer, "importer", importer).get_nlu_data()
    examples = (
        Turn(
            USER,
            encode_intent_label(message.get("intent")),
            message.get("text"),
            spans=entities_to_spans(message.get("entities", [])),
        )
        for message in nlu_data.intent_examples
        if message.get("text")
    )
    return sorted(examples, key=repr)


def resolve_intent_acts(
    intents: Sequence[str],
    examples: Sequence[Turn],
    language: str,
    declared_acts: Mapping[str, str],
) -> dict[str, DialogueAct]:
    """Return the act of each of `intents` and of each label of `examples`, keyed by label.

    `declared_acts` is the `dialogue_acts` option, which takes precedence over the inferred acts.
    """
    examples_by_intent: dict[str, list[Turn]] = {encode_intent_label(name): [] for name in intents}
    for example in examples:
        examples_by_intent.setdefault(example.label or "", []).append(example)
    acts = infer_intent_acts(dict(sorted(examples_by_intent.items())), language)
    for name, act in declared_acts.items():
        if encode_intent_label(name) not in acts:
            raise InvalidConfigException(
                f"The option `dialogue_acts` in config.yml names the intent '{name}', which the "
                "bot does not have. Correct the name or remove the entry."
            )
        acts[encode_intent_label(name)] = DialogueAct(act)
    return acts

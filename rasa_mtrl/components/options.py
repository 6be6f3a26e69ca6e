"""Schemas of the component options in config.yml.

This module must not import Rasa: `rasa-mtrl migrate` uses it, and the import takes seconds.
"""

import json
import re
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Extra, Field, StrictBool, conint, constr, validator
from pydantic.fields import ModelField

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nn.architectures import ARCHITECTURES

NonNegativeInt: Any = conint(strict=True, ge=0)
PositiveInt: Any = conint(strict=True, ge=1)
NonEmptyStr: Any = constr(strict=True, min_length=1)
Seed: Any = conint(strict=True, ge=0, lt=2**32)

# The default priorities of TEDPolicy and UnexpecTEDIntentPolicy.
POLICY_PRIORITY = 1
INTENT_POLICY_PRIORITY = 2

FILE_OPTIONS = ("embeddings", "table")
_LITERAL = re.compile("true|false|0|[1-9][0-9]*")


def get_file_options(config: dict[str, Any]) -> dict[str, Path]:
    """Return the path of every option in `config` that names a file, keyed by option name."""
    return {key: Path(config[key]).expanduser() for key in FILE_OPTIONS if config.get(key)}


def _parse_literals(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _parse_literals(item) for key, item in value.items()}
    is_literal = isinstance(value, str) and _LITERAL.fullmatch(value.lower())
    return json.loads(value.lower()) if is_literal else value


class Options(BaseModel, extra=Extra.ignore):
    """Options of all components."""

    component_name: ClassVar[str]

    # Upper bound on the number of epochs. Training derives the actual number from the data.
    epochs: PositiveInt = 1000
    # None is equivalent to 0, so training is always deterministic.
    random_seed: Seed | None = None
    # Set by Rasa for `rasa train --finetune`.
    finetuning_epoch_fraction: float = Field(default=1.0, gt=0)

    @validator("*", pre=True)
    def _parse_environment_value(cls, value: Any, field: ModelField) -> Any:
        """Convert the string that Rasa makes of `${NAME}` for an integer or Boolean option."""
        is_integer_or_boolean = isinstance(field.default, int) or field.type_ is Seed
        return _parse_literals(value) if is_integer_or_boolean else value

    @classmethod
    def get_defaults(cls) -> dict[str, Any]:
        """Return the default value of every option that a user can set."""
        return cls().dict(exclude={"finetuning_epoch_fraction"})


class TextOptions(Options):
    """Options of the components that encode text."""

    # Path of a GloVe or word2vec text file.
    embeddings: str | None = None
    # The dialogue act of an intent, in place of the inferred one. It applies to all components.
    dialogue_acts: dict[str, str] = {}

    @validator("dialogue_acts", each_item=True)
    def _validate_dialogue_act(cls, act: str) -> str:
        valid_acts = [member.value for member in DialogueAct if member is not DialogueAct.UNKNOWN]
        if act not in valid_acts:
            raise ValueError(f"'{act}' is not one of {', '.join(valid_acts)}")
        return act


class PolicyOptions(TextOptions):
    """Options of MTRLPolicy."""

    component_name = "MTRLPolicy"

    priority: NonNegativeInt = POLICY_PRIORITY
    architecture: str = "default"
    # Whether the text of a user message is an input in addition to its intent.
    use_text: StrictBool = True
    # Whether the intent and entity heads are trained together with the action head.
    auxiliary_heads: StrictBool = True
    # Above this confidence, a text that is similar to an end-to-end step overrides its intent.
    e2e_confidence_threshold: float = Field(default=0.5, ge=0, le=1)
    # "written" follows the stories exactly, "recorded" generalizes from them, and "auto" decides
    # by the number of conflicts.
    stories: Literal["auto", "written", "recorded"] = "auto"
    # Path of a YAML file with the rows of the knowledge base.
    table: NonEmptyStr | None = None
    # Custom actions without side effects, which generalize as freely as responses.
    harmless_actions: list[str] = []
    # Whether corrections, repetitions, stops and secondary intents are handled without stories.
    repair: StrictBool = True

    @validator("architecture")
    def _validate_architecture(cls, name: str) -> str:
        if name not in ARCHITECTURES:
            raise ValueError(f"choose one of {', '.join(ARCHITECTURES)}")
        return name


class IntentPolicyOptions(Options):
    """Options of MTRLIntentPolicy."""

    component_name = "MTRLIntentPolicy"

    priority: NonNegativeInt = INTENT_POLICY_PRIORITY
    # Fraction of unseen (context, intent) pairs that are accepted without a warning.
    tolerance: float = Field(default=0.0, ge=0, le=1)
    ignore_intents_list: list[str] = []
    # Number of intents in the action metadata. 0 includes all.
    ranking_length: NonNegativeInt = 10


class ClassifierOptions(TextOptions):
    """Options of MTRLClassifier."""

    component_name = "MTRLClassifier"

    # "english", "multilingual", the name of a Hugging Face model, or a directory.
    encoder: NonEmptyStr | None = None
    intent_classification: StrictBool = True
    entity_recognition: StrictBool = True
    # Number of intents and responses in a ranking. 0 includes all.
    ranking_length: NonNegativeInt = 10
    # Aliases of the featurizers to use. An empty list selects all.
    featurizers: list[str] = []
    # One value for all entities, or a value per entity name.
    split_entities_by_comma: StrictBool | dict[str, StrictBool] = True

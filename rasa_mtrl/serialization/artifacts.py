"""What the classifier and the policy save. MTRLIntentPolicy saves a `NextIntentModel`."""

from dataclasses import dataclass
from typing import Any

from rasa_mtrl.knowledge_base.policy import KnowledgeBasePolicy
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.policy.predictor import ActionPredictor


@dataclass
class ClassifierArtifact:
    """The trained state of MTRLClassifier."""

    model: NluModel
    # The responses of the retrieval intents, as Rasa's training data has them.
    responses: dict[str, Any]
    # The entities that were annotated with a comma in a value, as in "March 3, 2027".
    entities_with_commas: list[str]
    # For each action, the intent, entity, role and group of the story messages that answer it.
    story_answers: dict[str, list]
    # The actions that a story or a rule answers with a yes or a no.
    yes_no_prompts: list[str]
    # For each such action, the entities that the bot asks for after a yes.
    entities_after_yes: dict[str, list[str]]


@dataclass
class PolicyArtifact:
    """The trained state of MTRLPolicy."""

    predictor: ActionPredictor
    # Whether the utterances in the vocabulary are templates, rather than literal text.
    uses_templates: bool
    knowledge_base: KnowledgeBasePolicy | None

"""`rasa_mtrl.MTRLIntentPolicy`.

Saved models refer to this module by its path, so it must not be moved.
"""

from dataclasses import asdict
from typing import Any

from rasa.core.policies.policy import PolicyPrediction
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.base import NetworkPolicy
from rasa_mtrl.components.inputs import PolicyInputs
from rasa_mtrl.components.option_validation import create_training_config
from rasa_mtrl.components.options import IntentPolicyOptions
from rasa_mtrl.components.two_stage_fallback import get_fallback_loop_action
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import decode_intent_label, encode_intent_label
from rasa_mtrl.policy.next_intent import IntentScore, NextIntentModel
from rasa_mtrl.policy.training.next_intent import train_next_intent_model
from rasa_mtrl.serialization.schema import INTENT_POLICY_SCHEMA


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class MTRLIntentPolicy(NetworkPolicy):
    """Predicts `action_unlikely_intent` after an intent that is unlikely in its context."""

    options_class = IntentPolicyOptions
    artifact_schema = INTENT_POLICY_SCHEMA

    artifact: NextIntentModel | None

    def train(self, inputs: PolicyInputs, domain: Domain, **kwargs: Any) -> Resource:
        """Train the next-intent model, and return the resource in which it is saved."""
        initial_model = self.artifact.policy_model if self.artifact else None
        config = create_training_config(self.options, initial_model)
        self.artifact = train_next_intent_model(
            inputs.dialogues, inputs.metadata, self.options.tolerance, config, inputs.story_mode
        )
        return self._save_artifact()

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        """Return probability 1 for `action_unlikely_intent` or 0 for all actions.

        The action metadata has the format of UnexpecTEDIntentPolicy.
        """
        probabilities = self._default_predictions(domain)
        intent = tracker.latest_message.intent_name
        has_new_intent = tracker.latest_action_name == ACTION_LISTEN and intent in domain.intents
        if not (self.artifact and has_new_intent) or get_fallback_loop_action(tracker):
            return self._prediction(probabilities)
        dialogue = self._get_tracker_reader(domain, rule_only_data).read_tracker(tracker)
        ranking = self.artifact.rank_intents(dialogue)
        label = encode_intent_label(intent)
        query_score = next((score for score in ranking if score.name == label), None)
        if not query_score:
            return self._prediction(probabilities)
        is_unlikely = query_score.severity > 0 and query_score is not ranking[0]
        if is_unlikely and intent not in self.options.ignore_intents_list:
            probabilities[domain.index_for_action(ACTION_UNLIKELY_INTENT_NAME)] = 1.0
        if self.options.ranking_length:
            ranking = ranking[: self.options.ranking_length]
        metadata = {
            "query_intent": _score_to_dict(query_score),
            "ranking": list(map(_score_to_dict, ranking)),
        }
        return self._prediction(probabilities, action_metadata=metadata)


def _score_to_dict(score: IntentScore) -> dict[str, Any]:
    return asdict(score) | {"name": decode_intent_label(score.name), "severity": score.severity}

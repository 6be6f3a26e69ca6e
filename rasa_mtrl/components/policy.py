"""`rasa_mtrl.MTRLPolicy`.

Saved models refer to this module by its path, so it must not be moved.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from rasa.core.policies.policy import PolicyPrediction, confidence_scores_for
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME, ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    LoopInterrupted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_mtrl.components.base import NetworkPolicy
from rasa_mtrl.components.diagnostics import PredictionDiagnostics, warn_about_story_conflicts
from rasa_mtrl.components.errors import convert_to_rasa_error
from rasa_mtrl.components.inputs import PolicyInputs
from rasa_mtrl.components.option_validation import create_training_config
from rasa_mtrl.components.options import PolicyOptions
from rasa_mtrl.components.peer_policies import PeerPolicies
from rasa_mtrl.components.persistence import load_component_artifact
from rasa_mtrl.components.repair.context import RepairContext, RepairEnvironment
from rasa_mtrl.components.repair.planner import plan_repair
from rasa_mtrl.components.repair.steps import Step
from rasa_mtrl.components.responses.candidates import build_knowledge_base, load_table
from rasa_mtrl.components.responses.generator import ResponseGenerator, create_slot_events
from rasa_mtrl.components.two_stage_fallback import get_fallback_loop_action
from rasa_mtrl.constants import ACTION_LISTEN, MAX_MESSAGE_LENGTH, UTTERANCE_ACTION_SLOT
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.nn.architectures import ARCHITECTURES
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.policy.action_mask.precedence import Precedence
from rasa_mtrl.policy.training.pipeline import train_policy
from rasa_mtrl.serialization.artifacts import PolicyArtifact
from rasa_mtrl.serialization.schema import CLASSIFIER_SCHEMA, POLICY_SCHEMA

logger = logging.getLogger(__name__)

# Added to the fallback action. In a tie Rasa selects `action_listen`, and the bot does not respond.
FALLBACK_TIE_BREAK = 1e-6


# The policy encodes texts itself, so it does not need the features of Rasa's end-to-end support.
@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class MTRLPolicy(NetworkPolicy):
    """Predicts the next action, and its utterance if the stories contain bot utterances."""

    options_class = PolicyOptions
    artifact_schema = POLICY_SCHEMA

    artifact: PolicyArtifact | None
    response_generator: ResponseGenerator | None = None
    # The vocabulary ID of every domain action, or -1. It is rebuilt with the tracker reader.
    _domain_action_ids: list[int]

    def train(
        self,
        inputs: PolicyInputs,
        domain: Domain,
        classifier: Resource | None = None,
        **kwargs: Any,
    ) -> Resource:
        """Train the policy, and return the resource in which it is saved.

        `classifier` is the resource of a trained MTRLClassifier, which provides initial weights.
        """
        if inputs.dialogues:
            config = self._create_training_config(inputs, classifier)
            self.artifact = self._train_artifact(inputs, domain, config)
            self._prepare_for_inference()
        else:
            logger.info("MTRLPolicy has no stories to train on and will not predict any action.")
            self.artifact = self.response_generator = None
        return self._save_artifact()

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        """Return the probability of every domain action, and the slot events of the best one."""
        if not self.artifact:
            return self._prediction(self._default_predictions(domain))
        if loop_action := get_fallback_loop_action(tracker):
            return self._prediction(confidence_scores_for(loop_action, 1.0, domain))
        prediction = self._predict_from_stories(tracker, domain, rule_only_data)
        mask = self.artifact.predictor.action_mask
        if not (self.options.repair and mask and self._tracker_reader):
            return prediction
        peers = self._peer_policies

        def predict_with_rules(other_tracker: DialogueStateTracker) -> PolicyPrediction:
            own_prediction = prediction
            if other_tracker is not tracker:
                own_prediction = self._predict_from_stories(other_tracker, domain, rule_only_data)
            return peers.select_prediction(own_prediction, other_tracker, domain)

        environment = RepairEnvironment(
            domain,
            mask,
            self._tracker_reader,
            peers.fallback_actions,
            prediction.policy_name,
            predict_with_rules,
        )
        step = plan_repair(RepairContext(environment, tracker))
        return self._create_repair_prediction(step, prediction, domain) if step else prediction

    def _create_repair_prediction(
        self, step: Step, story_prediction: PolicyPrediction, domain: Domain
    ) -> PolicyPrediction:
        """Return a prediction of `step` that wins against all other policies."""
        return PolicyPrediction(
            confidence_scores_for(step.action, 1.0, domain),
            story_prediction.policy_name,
            max(self.priority, self._peer_policies.get_priority(Precedence.ABOVE_RULES) or 0),
            events=story_prediction.events,
            optional_events=list(step.events),
            # RulePolicy flags an active form so, which outranks any priority.
            is_no_user_prediction=True,
            diagnostic_data=story_prediction.diagnostic_data,
            hide_rule_turn=step.hide_rule_turn,
            action_metadata=step.metadata,
        )

    def _predict_from_stories(
        self, tracker: DialogueStateTracker, domain: Domain, rule_only_data: dict[str, Any] | None
    ) -> PolicyPrediction:
        """Return the prediction of the network and the action mask, without repair."""
        generator = self.response_generator
        assert self.artifact and generator
        predictor = self.artifact.predictor
        vocabulary = predictor.model.network.vocabulary
        previous_reader = self._tracker_reader
        reader = self._get_tracker_reader(
            domain, rule_only_data, use_templates=self.artifact.uses_templates
        )
        if reader is not previous_reader:
            self._domain_action_ids = [
                vocabulary.action_ids.get(name, -1) for name in domain.action_names_or_texts
            ]
        if len(tracker.latest_message.text or "") > MAX_MESSAGE_LENGTH:
            logger.warning(
                f"MTRLPolicy ignores a message of more than {MAX_MESSAGE_LENGTH} characters."
            )

        plan = generator.plan_response(tracker)
        search_events = create_slot_events(tracker, plan.get_slots_before_action()) if plan else []
        # Reset the slot, so that no later action repeats the previous utterance.
        reset_events = create_slot_events(tracker, {UTTERANCE_ACTION_SLOT: None})
        choice = predictor.predict(
            reader.read_tracker(tracker, search_events),
            self.options.e2e_confidence_threshold,
            generator.get_valid_actions(plan),
        )
        probabilities = self._map_to_domain_actions(choice.action_probabilities, domain)
        action = domain.action_names_or_texts[probabilities.argmax()]
        raised_priority = self._peer_policies.get_priority(choice.precedence)
        # A question that only rules use is not in the network's vocabulary.
        if raised_priority and choice.allowed_actions and len(choice.allowed_actions) == 1:
            (action,) = choice.allowed_actions
        is_rejected = _has_form_just_rejected(tracker, action)
        if is_rejected and choice.requests_form:
            # Rasa does not rerun a form directly after its rejection. After this no-op action, the
            # form runs and repeats its question.
            if tracker.latest_action_name == ACTION_LISTEN:
                action = ACTION_UNLIKELY_INTENT_NAME
            probabilities = np.array(confidence_scores_for(action, 1.0, domain))
        elif raised_priority:
            if not choice.allowed_actions or is_rejected:
                action = self._peer_policies.fallback_action
            probabilities = np.array(confidence_scores_for(action, 1.0, domain))
        elif is_rejected:
            # Rasa excludes the form too, but not after another policy's `action_unlikely_intent`.
            probabilities[domain.index_for_action(action)] = 0

        action_events = generator.create_utterance_events(
            action, lambda: choice.get_prediction().embeddings[0], tracker, plan
        )
        if plan:
            action_events += create_slot_events(tracker, plan.get_slots_after_action(action))
        if choice.interrupts_form and action == tracker.active_loop_name:
            # RulePolicy emits this event only if a story continues this same form.
            action_events.append(LoopInterrupted(True))
        # Rasa always applies `events`, and `optional_events` only if this policy wins.
        prediction = self._prediction(
            probabilities.clip(0, 1).tolist(),
            events=search_events + reset_events,
            optional_events=action_events,
            is_end_to_end_prediction=choice.is_end_to_end,
            diagnostic_data=PredictionDiagnostics(
                vocabulary, choice.get_prediction, choice.allowed_actions
            ),
        )
        if raised_priority:
            prediction.policy_priority = max(self.priority, raised_priority)
            # RulePolicy flags its `action_listen` after a form so, which outranks any priority.
            is_form_repetition = action == tracker.active_loop_name == tracker.latest_action_name
            prediction.is_no_user_prediction = is_form_repetition
        return prediction

    @cached_property
    def _peer_policies(self) -> PeerPolicies:
        return PeerPolicies(self._execution_context)

    def _prepare_for_inference(self) -> None:
        assert self.artifact is not None
        self.response_generator = ResponseGenerator(
            self.artifact.predictor.model,
            self.artifact.uses_templates,
            self.artifact.knowledge_base,
        )
        if self.options.repair and self.artifact.predictor.action_mask:
            self._peer_policies.load_rule_policy(self._model_storage)

    def _create_training_config(
        self, inputs: PolicyInputs, classifier: Resource | None
    ) -> TrainingConfig:
        architecture = ARCHITECTURES[self.options.architecture]
        if not self.options.auxiliary_heads:
            architecture = replace(
                architecture, intent_loss_weight=0, entity_loss_weight=0, next_slots_loss_weight=0
            )
        return replace(
            create_training_config(self.options, self._get_initial_model(classifier)),
            architecture=architecture,
            as_published=self.options.architecture != "default",
            augment_stories=inputs.augmentation_factor > 0,
        )

    def _get_initial_model(self, classifier: Resource | None) -> TrainedNetwork | None:
        """Return the model to fine-tune, or else the classifier if it has compatible layers."""
        if self.artifact:
            return self.artifact.predictor.model
        is_compatible = self.options.auxiliary_heads and self.options.architecture == "default"
        if not (classifier and is_compatible):
            return None
        artifact = load_component_artifact(self._model_storage, classifier, CLASSIFIER_SCHEMA)
        return artifact.model if artifact else None

    def _train_artifact(
        self, inputs: PolicyInputs, domain: Domain, config: TrainingConfig
    ) -> PolicyArtifact:
        options = self.options
        _validate_harmless_actions(options.harmless_actions, inputs.metadata.custom_actions)
        dialogues = inputs.dialogues
        if not options.use_text:
            dialogues = list(map(_remove_user_texts, dialogues))
        uses_examples = options.use_text and options.auxiliary_heads
        with convert_to_rasa_error():
            table = load_table(options.table, domain) if options.table else None
            model, predictor, conflicts = train_policy(
                dialogues,
                config,
                metadata=replace(inputs.metadata, harmless_actions=options.harmless_actions),
                examples=inputs.metadata.examples if uses_examples else (),
                extra_intents=[intent for intent in domain.intents if "+" in intent],
                story_mode=options.stories,
            )
        has_recorded_stories = predictor.action_statistics is not None
        warn_about_story_conflicts(conflicts, has_recorded_stories=has_recorded_stories)
        vocabulary = model.network.vocabulary
        knowledge_base = build_knowledge_base(table, vocabulary, inputs) if table else None
        return PolicyArtifact(predictor, uses_templates=True, knowledge_base=knowledge_base)

    def _map_to_domain_actions(self, probabilities: np.ndarray, domain: Domain) -> np.ndarray:
        """Return `probabilities` in the action order of `domain`.

        The probability of the unknown class is spread uniformly, which lowers the confidence.
        """
        # ID -1 selects the appended zero.
        domain_probabilities = np.append(probabilities, 0)[self._domain_action_ids]
        remainder = 1 - domain_probabilities.sum(dtype=float)
        domain_probabilities = domain_probabilities + remainder / len(domain_probabilities)
        fallback_index = domain.index_for_action(ACTION_DEFAULT_FALLBACK_NAME)
        domain_probabilities[fallback_index] += FALLBACK_TIE_BREAK
        return domain_probabilities


def _validate_harmless_actions(names: Sequence[str], custom_actions: Sequence[str]) -> None:
    for name in names:
        if name not in custom_actions:
            raise InvalidConfigException(
                f"MTRLPolicy in config.yml: `harmless_actions` names '{name}', which is not a "
                "custom action of the domain. Correct the name or remove it."
            )


def _has_form_just_rejected(tracker: DialogueStateTracker, form: str) -> bool:
    """Return whether `form` rejected the latest message and only no-ops have run since."""
    rejected_action = None
    for event in reversed(tracker.events):
        if isinstance(event, ActionExecutionRejected):
            rejected_action = rejected_action or event.action_name
        elif isinstance(event, UserUttered):
            return rejected_action == form
        elif isinstance(event, ActionExecuted) and event.action_name != ACTION_UNLIKELY_INTENT_NAME:
            return False
    return False


def _remove_user_texts(dialogue: Dialogue) -> Dialogue:
    turns = [replace(turn, text=None) if turn.is_user else turn for turn in dialogue.turns]
    return replace(dialogue, turns=turns)

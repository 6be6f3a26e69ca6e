"""Per-policy predictions and fallback detection."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from rasa.core.policies.ensemble import PolicyPredictionEnsemble
from rasa.core.policies.policy import PolicyPrediction
from rasa.core.processor import MessageProcessor
from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME
from rasa.shared.core.events import ActionExecuted

_MTRL_POLICY_NAME = "MTRLPolicy"


def find_components(processor: MessageProcessor, component_class: type) -> dict[str, Any]:
    """Return the loaded graph components that are instances of `component_class`, by node name."""
    return {
        name: node._component
        for name, node in processor.graph_runner._instantiated_nodes.items()
        if isinstance(node._component, component_class)
    }


def get_fallback_actions(policy_configs: Iterable[Mapping[str, Any]]) -> set[str]:
    """Return Rasa's default fallback action and every configured `core_fallback_action_name`."""
    configured_actions = (config.get("core_fallback_action_name") for config in policy_configs)
    return {ACTION_DEFAULT_FALLBACK_NAME, *filter(None, configured_actions)}


def is_fallback_prediction(
    action: str | None, confidence: float | None, fallback_actions: Container[str]
) -> bool:
    """Return whether `action` was predicted because no policy reached the fallback threshold.

    A rule that runs a fallback action on purpose has confidence 1, so it does not count.
    """
    return action in fallback_actions and (confidence or 0) < 1


def is_recorded_fallback(event: ActionExecuted, fallback_actions: Container[str]) -> bool:
    """Return whether `event` is a fallback, including one that MTRLPolicy forced."""
    if event.policy == _MTRL_POLICY_NAME:
        return event.action_name in fallback_actions
    return is_fallback_prediction(event.action_name, event.confidence, fallback_actions)


class PredictionRecorder:
    """Records every policy's prediction, because Rasa's processor returns only the winning one."""

    def __init__(self, processor: MessageProcessor) -> None:
        # The latest prediction of each policy.
        self.predictions: list[PolicyPrediction] = []
        nodes = processor.model_metadata.predict_schema.nodes.values()
        self.fallback_actions = get_fallback_actions(node.config for node in nodes)
        for ensemble in find_components(processor, PolicyPredictionEnsemble).values():
            self._wrap_ensemble(ensemble)

    def is_fallback(self, action: str | None, confidence: float | None) -> bool:
        """Apply `is_fallback_prediction` with the fallback actions of this model."""
        return is_fallback_prediction(action, confidence, self.fallback_actions)

    def is_final_fallback(self, action: str | None, prediction: PolicyPrediction) -> bool:
        """Return whether the winning `prediction` of `action` is a fallback.

        To override another policy, MTRLPolicy predicts the fallback with confidence 1.
        """
        if prediction.policy_name == _MTRL_POLICY_NAME and action in self.fallback_actions:
            allowed_actions = prediction.diagnostic_data.get("allowed")
            if allowed_actions is not None and action not in allowed_actions:
                return True
        return self.is_fallback(action, prediction.max_confidence)

    def _wrap_ensemble(self, ensemble: PolicyPredictionEnsemble) -> None:
        combine_predictions = ensemble.combine_predictions

        def record_and_combine(
            predictions: list[PolicyPrediction], **kwargs: Any
        ) -> PolicyPrediction:
            self.predictions = predictions
            return combine_predictions(predictions=predictions, **kwargs)

        ensemble.combine_predictions = record_and_combine

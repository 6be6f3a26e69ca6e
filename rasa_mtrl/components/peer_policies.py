"""What MTRLPolicy needs in order to outrank or consult the bot's other policies."""

from rasa.core.policies.ensemble import DefaultPolicyPredictionEnsemble
from rasa.core.policies.memoization import AugmentedMemoizationPolicy, MemoizationPolicy
from rasa.core.policies.policy import PolicyPrediction
from rasa.core.policies.rule_policy import RulePolicy
from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME, ACTION_TWO_STAGE_FALLBACK_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.policy.action_mask.precedence import Precedence


class PeerPolicies:
    """The settings of RulePolicy, or its defaults if there is none, and of memoization."""

    def __init__(self, execution_context: ExecutionContext) -> None:
        self._execution_context = execution_context
        nodes = execution_context.graph_schema.nodes.values()
        self._rule_node = next((node for node in nodes if issubclass(node.uses, RulePolicy)), None)
        self._rule_policy: RulePolicy | None = None
        rule_config = RulePolicy.get_default_config() | (
            self._rule_node.config if self._rule_node else {}
        )
        self._rule_config = rule_config
        self.fallback_action: str = rule_config["core_fallback_action_name"]
        self.fallback_actions = frozenset(
            {self.fallback_action, ACTION_DEFAULT_FALLBACK_NAME, ACTION_TWO_STAGE_FALLBACK_NAME}
        )
        # No integer lies between the default priorities of MemoizationPolicy and RulePolicy.
        below_rules, above_rules = rule_config["priority"] - 0.5, rule_config["priority"] + 0.5
        self._priorities = {
            Precedence.ABOVE_MEMOIZATION: below_rules,
            Precedence.ABOVE_RULES: above_rules,
        }
        if any(
            issubclass(node.uses, AugmentedMemoizationPolicy)
            or (node.uses is MemoizationPolicy and node.config.get("max_history"))
            for node in nodes
        ):
            self._priorities[Precedence.ABOVE_TRUNCATED_MEMOIZATION] = below_rules

    def load_rule_policy(self, model_storage: ModelStorage) -> None:
        """Load a copy of the trained RulePolicy, if the graph has one. A training graph has not."""
        node = self._rule_node
        if node and node.resource:
            self._rule_policy = node.uses.load(
                self._rule_config, model_storage, node.resource, self._execution_context
            )

    def select_prediction(
        self, prediction: PolicyPrediction, tracker: DialogueStateTracker, domain: Domain
    ) -> PolicyPrediction:
        """Return what Rasa's ensemble selects from `prediction` and that of the loaded rules."""
        predictions = [prediction]
        if self._rule_policy:
            predictions.insert(0, self._rule_policy.predict_action_probabilities(tracker, domain))
        return DefaultPolicyPredictionEnsemble().combine_predictions(predictions, tracker, domain)

    def get_priority(self, precedence: Precedence) -> float | None:
        """Return the priority that achieves `precedence`, or None if no policy is in the way."""
        return self._priorities.get(precedence)

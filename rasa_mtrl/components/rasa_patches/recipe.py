"""Changes to the training graph of Rasa's recipe. A graph without MTRL components is unchanged."""

from collections.abc import Callable
from typing import Any

from rasa.core.policies.memoization import AugmentedMemoizationPolicy, MemoizationPolicy
from rasa.core.policies.rule_policy import RulePolicy
from rasa.core.policies.unexpected_intent_policy import UnexpecTEDIntentPolicy
from rasa.engine.graph import SchemaNode
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.utils.io import raise_warning

from rasa_mtrl.components.classifier_inputs import ClassifierInputsProvider
from rasa_mtrl.components.inputs import PolicyInputsProvider
from rasa_mtrl.components.option_validation import validate_options
from rasa_mtrl.components.options import ClassifierOptions, IntentPolicyOptions, PolicyOptions
from rasa_mtrl.components.rasa_patches.registry import are_performance_patches_enabled
from rasa_mtrl.components.validator import RecipeValidator

Nodes = dict[str, SchemaNode]

_TRACKER_PROVIDER_NODE = "training_tracker_provider"
# These policies discard augmented trackers. Any other policy may need them.
_POLICIES_WITHOUT_AUGMENTATION = (RulePolicy, MemoizationPolicy, AugmentedMemoizationPolicy)


def adapt_graph(create_predict_nodes: Callable[..., Any], *arguments: Any) -> Any:
    """Wrap `DefaultV1Recipe._create_predict_nodes`, whose last argument is the training nodes."""
    _adapt_train_nodes(arguments[-1])
    return create_predict_nodes(*arguments)


def _adapt_train_nodes(nodes: Nodes) -> None:
    """Validate the options of the MTRL components, and add the nodes that provide their inputs."""
    policies = _find_nodes(nodes, PolicyOptions)
    classifiers = _find_nodes(nodes, ClassifierOptions)
    intent_policies = _find_nodes(nodes, IntentPolicyOptions)
    for node in (policies | classifiers | intent_policies).values():
        validate_options(node.uses.options_class, node.config)
    # Unset options are left out, because `--finetune` refuses a changed node config.
    provider_config: dict[str, Any] = {}
    if dialogue_acts := _merge_dialogue_acts(policies | classifiers):
        provider_config["dialogue_acts"] = dialogue_acts
    if classifiers:
        nodes["schema_validator"].uses = RecipeValidator
        nodes["stories_provider"] = _create_input_node(ClassifierInputsProvider, provider_config)
    if not (policies or intent_policies):
        return

    tracker_config = nodes[_TRACKER_PROVIDER_NODE].config
    augmentation_factor = tracker_config.get("augmentation_factor")
    if augmentation_factor is not None:
        provider_config = provider_config | {"augmentation": augmentation_factor}
    nodes["inputs_provider"] = _create_input_node(
        PolicyInputsProvider, provider_config, story_graph="story_graph_provider"
    )
    for node in policies.values():
        node.needs.pop("classifier")
        if classifiers:
            node.needs["classifier"] = next(iter(classifiers))

    tracker_consumers = [
        node.uses for node in nodes.values() if _TRACKER_PROVIDER_NODE in node.needs.values()
    ]
    needs_augmentation = any(
        consumer not in _POLICIES_WITHOUT_AUGMENTATION for consumer in tracker_consumers
    )
    if are_performance_patches_enabled() and not needs_augmentation:
        tracker_config["augmentation_factor"] = 0
    if policies and UnexpecTEDIntentPolicy in tracker_consumers:
        raise_warning(
            "UnexpecTEDIntentPolicy is a second TED model, so training and loading stay slow "
            "although MTRLPolicy is configured. Replace it with rasa_mtrl.MTRLIntentPolicy, or run "
            "`rasa-mtrl migrate`."
        )


def _merge_dialogue_acts(nodes: Nodes) -> dict[str, str]:
    """Return the `dialogue_acts` options of `nodes` as one mapping. They must not disagree."""
    merged_acts: dict[str, str] = {}
    for node in nodes.values():
        for intent, act in node.config.get("dialogue_acts", {}).items():
            if merged_acts.setdefault(str(intent), act) != act:
                raise InvalidConfigException(
                    f"The option `dialogue_acts` in config.yml gives the intent '{intent}' both "
                    f"'{merged_acts[str(intent)]}' and '{act}'. Keep one of the entries."
                )
    return merged_acts


def _create_input_node(provider_class: type, config: dict[str, Any], **needs: str) -> SchemaNode:
    """Return an input node. Rasa passes the node `x_provider` to a component's parameter `x`."""
    return SchemaNode(
        needs={"importer": "finetuning_validator", **needs},
        uses=provider_class,
        constructor_name="create",
        fn="provide",
        config=config,
        is_input=True,
    )


def _find_nodes(nodes: Nodes, options_class: type) -> Nodes:
    """Return the nodes whose component is configured by `options_class`."""
    return {
        name: node
        for name, node in nodes.items()
        if getattr(node.uses, "options_class", None) is options_class
    }

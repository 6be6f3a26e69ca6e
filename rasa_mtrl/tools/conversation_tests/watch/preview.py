"""Build an approximate model from the previous one, in a fraction of the training time.

The action mask, the rules and the kernel ridge classifier are built from the current files. The
networks keep their weights, except that the classifier's is fine-tuned if its examples changed.
"""

import copy
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rasa.core.policies.rule_policy import RulePolicy
from rasa.engine.graph import GraphNode
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.resource import Resource
from rasa.shared.core.domain import Domain
from rasa.shared.core.generator import TrackerWithCachedStates

from rasa_mtrl.components.base import NetworkComponent
from rasa_mtrl.components.classifier import MTRLClassifier
from rasa_mtrl.components.persistence import load_component_artifact
from rasa_mtrl.nn.ops import Weights
from rasa_mtrl.nn.training import trainer
from rasa_mtrl.policy.training import pipeline
from rasa_mtrl.tools.conversation_tests.watch.training import run_training_graph
from rasa_mtrl.tools.overrides import override_attributes

# The fraction of the training steps with which the classifier learns changed examples.
FINETUNING_FRACTION = 0.15
# The number of consecutive dialogue states by which stories are compared for RulePolicy.
STATE_WINDOW_LENGTH = 3


def train_preview_model(model_path: Path, previous_path: Path, *, has_new_examples: bool) -> bool:
    """Write a model that starts from the one at `previous_path`, which has the same config.

    Return False if nothing had to be approximated, so that it is the final model.
    """
    call_node = GraphNode.__call__
    approximated_nodes = []

    def call_approximately(node: GraphNode, *inputs: Any) -> Any:
        component_class = node._component_class
        is_network = issubclass(component_class, NetworkComponent)
        if node._fn_name != "train" or not (is_network or component_class is RulePolicy):
            return call_node(node, *inputs)
        approximated_nodes.append(node)
        # Without its hooks, the node does not write its result to Rasa's cache.
        node._hooks = []
        if is_network:
            should_finetune = has_new_examples and issubclass(component_class, MTRLClassifier)
            previous_resource = Resource(node._node_name)
            artifact = load_component_artifact(
                storage, previous_resource, component_class.artifact_schema
            )
            node._fn = partial(_train_from_artifact, artifact, should_finetune)
        else:
            node._fn = _train_rules_on_covering_stories
        return call_node(node, *inputs)

    with tempfile.TemporaryDirectory() as directory:
        storage, _ = LocalModelStorage.from_model_archive(Path(directory), previous_path)
        with override_attributes(GraphNode, __call__=call_approximately):
            run_training_graph(model_path)
    return bool(approximated_nodes)


def _train_from_artifact(
    artifact: Any, should_finetune: bool, component: Any, **arguments: Any
) -> Resource:
    """Train `component` from the weights of `artifact`, as `rasa train --finetune` does."""
    component.artifact = artifact
    component.options = component.options.copy(
        update={"finetuning_epoch_fraction": FINETUNING_FRACTION}
    )
    if should_finetune:
        return component.train(**arguments)
    # Story variations serve only the optimizer, and the story index serves only `explain`.
    if "inputs" in arguments:
        arguments["inputs"] = copy.copy(arguments["inputs"])
        arguments["inputs"].augmentation_factor = 0
    with (
        override_attributes(trainer, Optimizer=_FrozenOptimizer),
        override_attributes(pipeline, MAX_STORY_INDEX_SIZE=1),
    ):
        return component.train(**arguments)


class _FrozenOptimizer:
    """Has the interface of `Optimizer`, and takes no step."""

    def __init__(self, _loss_function: Any, weights: Weights, *_args: Any, **_kwargs: Any) -> None:
        self._weights = dict(weights)

    def run_steps(self, _batches: Iterator[Any], _rates: Sequence[float]) -> Iterator[float]:
        return iter(())

    def get_weights(self) -> Weights:
        return self._weights


def _train_rules_on_covering_stories(
    policy: RulePolicy, training_trackers: list[TrackerWithCachedStates], domain: Domain
) -> Resource:
    """Train `policy` without the story paths whose state windows all occur in other paths.

    RulePolicy replays every path, although checkpoints and `or` steps make most of them redundant.
    """
    seen_windows: set[tuple] = set()
    covering_trackers = []
    for tracker in training_trackers:
        states = list(tracker.past_states_for_hashing(domain))
        windows = {
            tuple(states[max(end - STATE_WINDOW_LENGTH, 0) : end])
            for end in range(1, len(states) + 1)
        }
        if tracker.is_rule_tracker or not windows <= seen_windows:
            covering_trackers.append(tracker)
        if not (tracker.is_rule_tracker or tracker.is_augmented):
            seen_windows |= windows
    return policy.train(covering_trackers, domain)

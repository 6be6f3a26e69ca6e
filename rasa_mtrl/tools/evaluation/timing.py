"""Measure the training time and the load time of each Rasa component."""

import re
import time
from collections import defaultdict
from typing import Any

from rasa.core.agent import Agent
from rasa.engine.graph import GraphNode
from rasa.engine.recipes import default_components  # noqa: F401 (excluded from the load time)
from rasa.engine.storage.local_model_storage import LocalModelStorage

from rasa_mtrl.tools.overrides import override_attributes

_TRAINING_LOG_PATTERN = re.compile(r"(Starting to train|Finished training) component '(\w+)'")


def record_training_time(log_line: str, seconds_by_component: defaultdict[str, float]) -> bool:
    """Update `seconds_by_component` from a line of `rasa train`, as soon as it is printed.

    Return whether `log_line` reports the start or the end of a component's training.
    """
    match = _TRAINING_LOG_PATTERN.search(log_line)
    if not match:
        return False
    event, component = match.groups()
    if event.startswith("Finished"):
        seconds_by_component[component] += time.perf_counter()
    else:
        seconds_by_component[component] -= time.perf_counter()
    return True


def load_agent_with_timing(model_path: str) -> tuple[Agent, float, dict[str, float]]:
    """Return the agent, its total load time and the load time of each component, in seconds."""
    # Reading the metadata imports the model's components, which excludes that from the load time.
    LocalModelStorage.metadata_from_archive(model_path)
    load_component = GraphNode._load_component
    seconds_by_component: defaultdict[str, float] = defaultdict(float)

    def load_component_with_timing(node: GraphNode, **kwargs: Any) -> None:
        start_time = time.perf_counter()
        load_component(node, **kwargs)
        seconds_by_component[node._component_class.__name__] += time.perf_counter() - start_time

    start_time = time.perf_counter()
    with override_attributes(GraphNode, _load_component=load_component_with_timing):
        agent = Agent.load(model_path)
    return agent, time.perf_counter() - start_time, seconds_by_component

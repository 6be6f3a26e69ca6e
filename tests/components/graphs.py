"""Construction of Rasa's training graph without running it."""

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.data import TrainingType


def build_train_graph(*policies, pipeline=(), training_type=TrainingType.BOTH, **cli_parameters):
    """Return the nodes of the training graph for a config with `policies` and `pipeline`."""
    config = {"language": "en", "pipeline": [*pipeline], "policies": [*policies]}
    graph_config = DefaultV1Recipe().graph_config_for_recipe(config, cli_parameters, training_type)
    return graph_config.train_schema.nodes

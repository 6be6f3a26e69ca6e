"""Rasa's config validator, extended to recognize MTRLClassifier."""

from rasa.graph_components.validators.default_recipe_validator import DefaultV1RecipeValidator
from rasa.nlu.classifiers.diet_classifier import DIETClassifier
from rasa.nlu.selectors.response_selector import ResponseSelector
from rasa.shared.nlu.training_data.training_data import TrainingData


class RecipeValidator(DefaultV1RecipeValidator):
    """Suppresses the warnings about unused entities and responses, which MTRLClassifier learns.

    Rasa checks for exact component classes, so DIET and ResponseSelector are counted as configured.
    """

    def _warn_if_some_training_data_is_unused(self, training_data: TrainingData) -> None:
        configured_types = self._component_types
        self._component_types: set[type] = configured_types | {DIETClassifier, ResponseSelector}
        try:
            super()._warn_if_some_training_data_is_unused(training_data)
        finally:
            self._component_types = configured_types

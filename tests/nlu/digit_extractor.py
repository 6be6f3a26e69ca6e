"""An entity extractor that needs no annotations and no server, in the role of Duckling."""

import re

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.shared.nlu.training_data.message import Message


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=False)
class DigitExtractor(GraphComponent, EntityExtractorMixin):
    """Extracts a message that is one digit as the entity `personas`."""

    @classmethod
    def create(
        cls,
        config: dict,
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "DigitExtractor":
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            if re.fullmatch(r"\d", text := message.get("text")):
                entity = {"entity": "personas", "value": text, "start": 0, "end": 1}
                message.set("entities", [entity], add_to_output=True)
        return messages

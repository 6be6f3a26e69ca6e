"""Message processors that load a trained model, or only its NLU part or its Core part."""

import os
import tarfile
import tempfile
import zlib
from pathlib import Path
from typing import Any, Literal

from rasa.core.channels.channel import UserMessage
from rasa.core.lock_store import InMemoryLockStore
from rasa.core.processor import MessageProcessor
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.engine.exceptions import GraphSchemaException
from rasa.engine.graph import ExecutionContext, GraphSchema
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.storage import ModelMetadata
from rasa.model import get_latest_model

from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.errors import InputError


class ModelProcessor(MessageProcessor):
    """Loads a whole model, and raises `InputError` for a missing or damaged one."""

    def __init__(self, model_path: str | os.PathLike[str]) -> None:
        """`model_path` is a model archive, or a directory whose newest archive is loaded."""
        is_directory = Path(model_path).is_dir()
        archive_path = get_latest_model(str(model_path)) if is_directory else model_path
        if not archive_path or not Path(archive_path).is_file():
            raise InputError(
                f"There is no model at {model_path}. Pass a file that `rasa train` wrote."
            )
        super().__init__(archive_path, InMemoryTrackerStore(None), InMemoryLockStore(), None)

    @property
    def report_metadata(self) -> dict[str, str]:
        """The bot's name and the model's file name, keyed by their labels in a report header."""
        model_directory = self.model_path.resolve().parent
        if model_directory.name == "models":
            bot_name = model_directory.parent.name
        else:
            bot_name = self.model_metadata.assistant_id
        return {"Bot": bot_name or model_directory.name, "Model": self.model_filename}

    def _load_model(self, path: str | Path) -> tuple[str, ModelMetadata, DaskGraphRunner]:
        with tempfile.TemporaryDirectory() as directory, convert_to_input_error(path):
            try:
                storage, metadata = LocalModelStorage.from_model_archive(Path(directory), path)
            except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
                raise InputError(
                    f"{path} is not a complete Rasa model archive ({error}). Train the model again."
                ) from error
            except GraphSchemaException as error:
                raise InputError(
                    f"{path}: {error} Run this command in the bot's directory."
                ) from error
            full_schema = metadata.predict_schema
            schema = self._select_schema(metadata)
            context = ExecutionContext(graph_schema=full_schema, model_id=metadata.model_id)
            return Path(path).name, metadata, DaskGraphRunner.create(schema, storage, context)

    def _select_schema(self, metadata: ModelMetadata) -> GraphSchema:
        return metadata.predict_schema


class PartialProcessor(ModelProcessor):
    """Loads only the graph nodes that one part of the model needs. It has no action server.

    The policies therefore load without a spaCy model, and the NLU pipeline without TED.
    """

    def __init__(self, model_path: str | os.PathLike[str], part: Literal["core", "nlu"]) -> None:
        self._part = part
        super().__init__(model_path)

    async def parse_message(self, message: UserMessage) -> dict[str, Any]:
        """Return the parse data of `message`, or an empty dict if only Core is loaded.

        `rasa test core` requests a parse during evaluation, and accepts an empty result.
        """
        return await super().parse_message(message) if self._part == "nlu" else {}

    def _select_schema(self, metadata: ModelMetadata) -> GraphSchema:
        target = metadata.nlu_target if self._part == "nlu" else metadata.core_target
        return metadata.predict_schema.minimal_graph_schema([target]) if target else GraphSchema({})

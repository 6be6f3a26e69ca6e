"""Train a model in this process, without Rasa's cache or a write to the bot's directory."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from rasa.engine.exceptions import GraphComponentException
from rasa.engine.graph import GraphNodeHook
from rasa.engine.training import graph_trainer
from rasa.model_training import _train_graph
from rasa.shared.data import TrainingType
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.overrides import override_attributes


class _NoCacheHook(GraphNodeHook):
    """Replaces the hook that fingerprints the inputs and the output of each node for Rasa's cache.

    The fingerprint of a story covers every slot, so its cost grows with stories times slots.
    """

    def __init__(self, **_kwargs: Any) -> None:
        pass

    def on_before_node(self, *_args: Any, **_kwargs: Any) -> dict:
        return {}

    def on_after_node(self, *_args: Any, **_kwargs: Any) -> None:
        pass


@contextmanager
def train_temporary_model(importer: TrainingDataImporter, description: str) -> Iterator[str]:
    """Yield the path of a model that exists until the block ends.

    `description` names what is trained, for the message of the `InputError` if training fails.
    """
    is_end_to_end = importer.get_nlu_data().has_e2e_examples()
    training_type = TrainingType.END_TO_END if is_end_to_end else TrainingType.BOTH
    try:
        with redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory() as model_directory:
            with override_attributes(graph_trainer, TrainingHook=_NoCacheHook):
                result = _train_graph(
                    importer, training_type, model_directory, "audit", force_full_training=True
                )
            yield result.model
    except GraphComponentException as error:
        raise InputError(f"Training {description} failed: {error.__cause__ or error}") from error

"""Train the bot in the working directory with Rasa's graph, in this process."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import rasa.model_training
from rasa.engine.caching import CACHE_LOCATION_ENV
from rasa.engine.graph import GraphNode
from rasa.engine.storage.local_model_storage import TarSafe
from rasa.shared.core.events import Event
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import RasaException
from rasa.shared.utils.io import get_text_hash

from rasa_mtrl.components.base import NetworkComponent
from rasa_mtrl.errors import InputError
from rasa_mtrl.nn.training import trainer
from rasa_mtrl.tools.conversation_tests.project_files import CONFIG_PATH
from rasa_mtrl.tools.conversation_tests.watch.optimizer_cache import CachedOptimizer
from rasa_mtrl.tools.overrides import override_attributes, override_environment
from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, find_domain_name

# It is separate from the cache of `rasa train`, so that each cached component has cached weights.
CACHE_DIRECTORY = Path(".rasa/watch")
MAX_CACHED_WEIGHTS = 40

_COLOR_CODE_PATTERN = re.compile(r"\x1b\[\d+m")


def train_final_model(model_path: Path) -> list[str]:
    """Write the model that `rasa train` would, and return the names of the retrained components.

    An MTRL component counts as retrained only if its network was.
    """
    memory = joblib.Memory(CACHE_DIRECTORY / "weights", verbose=0)
    memory.reduce_size(items_limit=MAX_CACHED_WEIGHTS)
    component_names: list[str] = []
    call_node = GraphNode.__call__

    def call_and_record(node: GraphNode, *inputs: Any) -> Any:
        record_training = partial(component_names.append, node._component_class.__name__)
        if node._fn_name == "train" and not issubclass(node._component_class, NetworkComponent):
            record_training()
        create_optimizer = partial(CachedOptimizer, memory, record_training)
        with override_attributes(trainer, Optimizer=create_optimizer):
            return call_node(node, *inputs)

    with override_attributes(GraphNode, __call__=call_and_record):
        run_training_graph(model_path)
    return sorted(set(component_names))


def run_training_graph(model_path: Path) -> None:
    """Train the components that are not cached, and write the model to `model_path`."""
    event_entries: dict[int, tuple[Event, str]] = {}
    with (
        override_environment(**{CACHE_LOCATION_ENV: str(CACHE_DIRECTORY / "graph")}),
        override_attributes(
            DialogueStateTracker,
            fingerprint=lambda tracker: _compute_tracker_fingerprint(event_entries, tracker),
        ),
        # The archive is temporary, so its size does not matter.
        override_attributes(TarSafe, gzopen=partial(TarSafe.gzopen, compresslevel=0)),
        convert_training_errors(),
    ):
        result = rasa.model_training.train(
            find_domain_name(Path()),
            str(CONFIG_PATH),
            DATA_DIRECTORY,
            str(model_path.parent),
            fixed_model_name=model_path.name,
        )
        if not result.model:
            raise SystemExit(result.code)


@contextmanager
def convert_training_errors() -> Iterator[None]:
    """Hide what Rasa prints, and convert its exceptions and its exits to `InputError`."""
    output = io.StringIO()
    try:
        with redirect_stdout(output):
            yield
    except SystemExit as error:
        raise InputError(_COLOR_CODE_PATTERN.sub("", output.getvalue()).strip()) from error
    except RasaException as error:
        raise InputError(str(error).strip()) from error


def _compute_tracker_fingerprint(
    event_entries: dict[int, tuple[Event, str]], tracker: DialogueStateTracker
) -> str:
    """Hash the events of `tracker`. Rasa would hash an event again for each tracker that shares it.

    `event_entries` maps an event's ID to its hash, and holds the event so that the ID stays unique.
    """
    for event in tracker.events:
        if id(event) not in event_entries:
            event_entries[id(event)] = event, event.fingerprint()
    event_hashes = [event_entries[id(event)][1] for event in tracker.events]
    return get_text_hash(repr((tracker.sender_id, event_hashes)))

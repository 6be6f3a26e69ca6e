"""The list of all patches to Rasa, and the functions that install them.

Setting the environment variable `RASA_MTRL_SHORTCUTS=0` disables the performance patches.
"""

import gc
import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import rasa.nlu.test
from rasa.core.training import story_conflict
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.graph_components.validators.default_recipe_validator import TRAINABLE_EXTRACTORS
from rasa.graph_components.validators.finetuning_validator import FinetuningValidator
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, Event
from rasa.shared.core.slots import Slot
from rasa.shared.nlu.training_data import util
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.utils import io, validation

from rasa_mtrl.components.rasa_patches import file_readers, finetuning, fingerprints, stories

_MIN_FULL_GC_THRESHOLD = 100


class Patch:
    """Replaces `owner.name` with `wrapper`, whose first argument is the original function."""

    def __init__(self, owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
        self.owner = owner
        self.name = name
        self.original = vars(owner)[name]
        original_function = getattr(owner, name)

        @wraps(original_function)
        def call_wrapper(*args: Any, **kwargs: Any) -> Any:
            return wrapper(original_function, *args, **kwargs)

        is_static = isinstance(self.original, staticmethod)
        self.replacement = staticmethod(call_wrapper) if is_static else call_wrapper

    def apply(self) -> None:
        """Install the replacement, unless the attribute has changed since this patch was created.

        A third-party patch is kept, because it may already call this one.
        """
        if vars(self.owner)[self.name] is self.original:
            setattr(self.owner, self.name, self.replacement)


PERFORMANCE_PATCHES = [
    Patch(io, "read_yaml", file_readers.read_yaml),
    Patch(validation, "validate_yaml_schema", file_readers.validate_yaml_schema),
    Patch(validation, "validate_training_data", file_readers.validate_training_data),
    Patch(Event, "resolve_by_type", stories.resolve_by_type),
    Patch(ActionExecuted, "__members__", stories.get_action_members),
    Patch(Domain, "_get_slots_sub_state", stories.get_slots_sub_state),
    Patch(Domain, "slots_for_entities", stories.create_entity_slot_events),
    Patch(story_conflict, "_sliced_states_iterator", stories.iter_sliced_states),
    Patch(Token, "fingerprint", fingerprints.compute_token_fingerprint),
    Patch(Slot, "fingerprint", fingerprints.compute_slot_fingerprint),
    Patch(Message, "fingerprint", fingerprints.compute_message_fingerprint),
    Patch(util, "sparse_matrix_to_string", fingerprints.format_sparse_matrix),
]


def are_performance_patches_enabled() -> bool:
    """Return False if the environment has `RASA_MTRL_SHORTCUTS=0`."""
    return os.environ.get("RASA_MTRL_SHORTCUTS") != "0"


def speed_up_rasa() -> None:
    """Install the performance patches for the whole process. Repeated calls have no effect."""
    if are_performance_patches_enabled():
        for patch in PERFORMANCE_PATCHES:
            patch.apply()


def reduce_full_gc_frequency() -> None:
    """Raise the garbage collector's threshold for the oldest generation.

    A full collection traverses TensorFlow's objects and every story event, and frees almost none.
    """
    if are_performance_patches_enabled():
        threshold0, threshold1, threshold2 = gc.get_threshold()
        gc.set_threshold(threshold0, threshold1, max(threshold2, _MIN_FULL_GC_THRESHOLD))


def register_entity_extractor(component_class: type) -> None:
    """Add `component_class` to Rasa's lists of entity extractors.

    Rasa warns about competing extractors, and reports entity confidences, only for listed classes.
    """
    TRAINABLE_EXTRACTORS.append(component_class)
    rasa.nlu.test.EXTRACTORS_WITH_CONFIDENCES.add(component_class.__name__)


def install_required_patches(adapt_graph: Callable[..., Any]) -> None:
    """Install the patches that the components require, and the performance patches.

    Rasa's plugin hooks cannot do this, because they run before the components are imported.
    `adapt_graph` is a parameter because its module, `recipe`, imports this one.
    """
    Patch(DefaultV1Recipe, "_create_predict_nodes", adapt_graph).apply()
    Patch(FinetuningValidator, "_validate", finetuning.validate_finetuning).apply()
    speed_up_rasa()

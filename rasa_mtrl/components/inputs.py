"""The graph node that provides stories and NLU examples to the policies.

Saved models refer to this module by its path, so it must not be moved.
"""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from rasa.engine.graph import GraphComponent
from rasa.shared.core.training_data.structures import StoryGraph
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.components.messages.intent_acts import (
    get_language,
    read_examples,
    resolve_intent_acts,
)
from rasa_mtrl.components.responses.screening import remove_unsendable_utterances
from rasa_mtrl.components.responses.slot_values import iter_all_values
from rasa_mtrl.components.trackers.metadata import build_domain_metadata
from rasa_mtrl.components.trackers.stories import read_story_dialogues
from rasa_mtrl.dialogue import Dialogue, Turn
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.exchanges import get_intent_key
from rasa_mtrl.policy.action_mask.story_analysis.story_tree import StoryMode, get_story_mode


@dataclass
class PolicyInputs:
    """The training data of the policies.

    These are sorted copies, because Rasa's tokenizers mutate its messages and their order varies.
    """

    dialogues: list[Dialogue]
    metadata: DomainMetadata
    augmentation_factor: int
    # (name, value) for every occurrence of a slot or entity. Empty without bot utterances.
    slot_values: list[tuple[str, str]]
    # The `stories` option of MTRLPolicy, which MTRLIntentPolicy follows too.
    story_mode: StoryMode

    def __post_init__(self) -> None:
        self._checksum = hashlib.sha256(repr(self).encode()).hexdigest()

    def fingerprint(self) -> str:
        """Return the key for Rasa's cache. Unlike Rasa's story fingerprint, it covers texts."""
        return self._checksum

    def __deepcopy__(self, memo: dict) -> "PolicyInputs":
        # Rasa deep-copies the output of a node together with the graph. This one is never mutated.
        return self


class PolicyInputsProvider(GraphComponent):
    """Converts the stories, the domain and the NLU data to `PolicyInputs`."""

    def __init__(self, config: dict[str, Any]) -> None:
        self._config = config

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        """Return Rasa's default for `rasa train --augmentation`."""
        return {"augmentation": 50}

    @classmethod
    def create(cls, config: dict[str, Any], **kwargs: Any) -> "PolicyInputsProvider":
        """Return a new provider."""
        return cls(config)

    def provide(self, importer: TrainingDataImporter, story_graph: StoryGraph) -> PolicyInputs:
        """Return the stories of `story_graph` with the domain and NLU examples of `importer`."""
        examples = read_examples(importer)
        domain = importer.get_domain()
        language = get_language(importer)
        dialogues = read_story_dialogues(story_graph, domain, language=language)
        intent_acts = resolve_intent_acts(
            domain.intents,
            [*examples, *_get_end_to_end_examples(dialogues)],
            language,
            self._config.get("dialogue_acts", {}),
        )
        metadata = replace(
            build_domain_metadata(domain, story_graph, examples, intent_acts),
            language=language,
        )
        has_bot_utterances = any(
            turn.text and not turn.is_user for dialogue in dialogues for turn in dialogue.turns
        )
        slot_values = []
        if has_bot_utterances:
            slot_values = _collect_slot_values(story_graph, examples)
            dialogues = remove_unsendable_utterances(dialogues, slot_values, metadata)
        story_mode = get_story_mode(importer.get_config().get("policies") or ())
        return PolicyInputs(
            dialogues, metadata, self._config["augmentation"], slot_values, story_mode
        )


def _collect_slot_values(story_graph: StoryGraph, examples: list[Turn]) -> list[tuple[str, str]]:
    events = (event for step in story_graph.story_steps for event in step.events)
    story_values = list(iter_all_values(events))
    example_values = [
        (span.entity, (example.text or "")[span.start : span.end])
        for example in examples
        for span in example.spans
    ]
    return sorted(example_values + story_values)


def _get_end_to_end_examples(dialogues: list[Dialogue]) -> list[Turn]:
    """Return the text of each end-to-end step, labeled with the key that the mask uses for it."""
    messages = {
        get_intent_key(turn): turn
        for dialogue in dialogues
        for turn in dialogue.turns
        if turn.is_user and not turn.label
    }
    return [replace(message, label=key) for key, message in messages.items()]

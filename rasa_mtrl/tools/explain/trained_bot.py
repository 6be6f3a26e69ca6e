"""Python access to the MTRLPolicy of a trained model, without loading the NLU pipeline."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from rasa.graph_components.providers.rule_only_provider import RuleOnlyDataProvider

from rasa_mtrl.components.policy import MTRLPolicy
from rasa_mtrl.components.trackers.reader import TrackerReader
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.errors import InputError
from rasa_mtrl.policy.windows import split_into_windows
from rasa_mtrl.tools.explain.conversations import Conversation, read_conversations
from rasa_mtrl.tools.explain.replay import iter_tracker_snapshots
from rasa_mtrl.tools.project.predictions import find_components
from rasa_mtrl.tools.project.processor import PartialProcessor


class TrainedBot:
    """The policies of a model that has a trained MTRLPolicy."""

    def __init__(self, model: str | os.PathLike[str]) -> None:
        """`model` is a model archive, or a directory whose newest archive is loaded."""
        self.processor = PartialProcessor(model, "core")
        policies = find_components(self.processor, MTRLPolicy).values()
        policy = next((policy for policy in policies if policy.artifact), None)
        if not policy:
            raise InputError(
                f"{self.processor.model_path} has no trained MTRLPolicy. "
                "Add it to config.yml, add stories, and train again."
            )
        artifact = policy.artifact
        self.policy_priority: int = policy.priority
        self.predictor = artifact.predictor
        self.model = artifact.predictor.model
        self.domain = self.processor.domain
        providers = find_components(self.processor, RuleOnlyDataProvider).values()
        rule_only_data: dict = next((provider.provide() for provider in providers), {})
        self.tracker_reader = TrackerReader(
            self.domain, rule_only_data, use_templates=artifact.uses_templates
        )

    def read(self, path: str | os.PathLike[str]) -> list[Dialogue]:
        """Return the dialogues in a story file, a directory of story files or a tracker's JSON.

        A dialogue that exceeds the network's history length is split into overlapping windows.
        """
        max_history = self.model.network.architecture.max_history
        return [
            window
            for conversation in read_conversations(Path(path), self.domain)
            for dialogue in self._iter_dialogues(conversation)
            for window in split_into_windows(dialogue, max_history)
        ]

    def embeddings(self, dialogue: Dialogue) -> np.ndarray:
        """Return one DialogAct2Vec embedding per system turn, computed from the preceding turns."""
        return self.predictor.predict_all([dialogue]).embeddings

    def _iter_dialogues(self, conversation: Conversation) -> Iterator[Dialogue]:
        for index, tracker in enumerate(iter_tracker_snapshots(conversation.events, self.domain)):
            name = f"{conversation.name}, part {index + 1}" if index else conversation.name
            dialogue = replace(self.tracker_reader.read_tracker(tracker), name=name)
            # The reader appends a turn for the next action. A story has no next action, and after
            # `action_listen` the user speaks next.
            is_listening = len(dialogue.turns) > 1 and dialogue.turns[-2].label == ACTION_LISTEN
            if is_listening or not conversation.is_real:
                dialogue.turns.pop()
            yield dialogue

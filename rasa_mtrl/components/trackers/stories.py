"""Conversion of a story graph to dialogues. Rasa expands the checkpoints and `or` steps."""

import copy
from collections.abc import Mapping

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import SlotSet
from rasa.shared.core.generator import TrackersTuple, TrackerWithCachedStates, TrainingDataGenerator
from rasa.shared.core.training_data.structures import StoryGraph, StoryStep

from rasa_mtrl.components.responses.delexicalization import delexicalize_stories
from rasa_mtrl.components.trackers.reader import TrackerReader
from rasa_mtrl.constants import DEFAULT_LANGUAGE
from rasa_mtrl.dialogue import SYSTEM, Dialogue


class _StoryPathGenerator(TrainingDataGenerator):
    """A tracker generator that keeps stories that differ only in their texts.

    It compares paths by their turns, so Rasa's slow state computation is disabled. A tracker has
    only the slots that its story sets or a checkpoint tests, because Rasa copies them at each step.
    """

    def __init__(self, story_graph: StoryGraph, domain: Domain) -> None:
        stateless_domain = copy.copy(domain)
        stateless_domain.get_active_state = lambda *_, **__: {}
        stateless_domain.slots_for_entities = domain.slots_for_entities
        checkpoints = (item for step in story_graph.story_steps for item in step.start_checkpoints)
        tested_names = {name for checkpoint in checkpoints for name in checkpoint.conditions}
        stateless_domain.slots = [slot for slot in domain.slots if slot.name in tested_names]
        super().__init__(story_graph, stateless_domain, augmentation_factor=0)
        self._slots = {slot.name: slot for slot in domain.slots}
        self._reader = TrackerReader(domain)

    def _process_step(
        self, step: StoryStep, incoming_trackers: list[TrackerWithCachedStates]
    ) -> TrackersTuple:
        """Continue `incoming_trackers` with `step`, after adding the slots that it sets."""
        step_slots = {
            event.key: self._slots[event.key]
            for event in step.explicit_events(self.domain)
            if isinstance(event, SlotSet) and event.key in self._slots
        }
        trackers = list(map(copy.copy, incoming_trackers))
        for tracker in trackers:
            tracker.slots = step_slots | tracker.slots
        return super()._process_step(step, trackers)

    def _remove_duplicate_trackers(
        self, trackers: list[TrackerWithCachedStates]
    ) -> tuple[list[TrackerWithCachedStates], list[TrackerWithCachedStates]]:
        """At a checkpoint, keep only the trackers that add a new path or a new text."""
        if len(trackers) < 2:
            return trackers, []
        unique_trackers = []
        seen_keys: set[tuple] = set()
        for tracker in trackers:
            turns = self._reader.read_events("", tracker.applied_events()).turns
            path = tuple((turn.label or turn.text, turn.entities, turn.state) for turn in turns)
            keys = {path, *((turn.label, turn.text) for turn in turns if turn.text)}
            if not keys <= seen_keys:
                unique_trackers.append(tracker)
                seen_keys |= keys
        return unique_trackers, []

    def _remove_duplicate_story_end_trackers(
        self, trackers: list[TrackerWithCachedStates]
    ) -> list[TrackerWithCachedStates]:
        return trackers


def generate_story_trackers(
    story_graph: StoryGraph, domain: Domain
) -> list[TrackerWithCachedStates]:
    """Return a tracker for every path through the stories, without augmentation."""
    return _StoryPathGenerator(story_graph, domain).generate_story_trackers()


def read_story_dialogues(
    story_graph: StoryGraph,
    domain: Domain,
    rule_only_data: Mapping | None = None,
    language: str = DEFAULT_LANGUAGE,
) -> list[Dialogue]:
    """Return a dialogue with delexicalized utterances for every path through the stories.

    The result is sorted, because the order of Rasa's trackers depends on random identifiers.
    """
    reader = TrackerReader(domain, rule_only_data, use_templates=False)
    trackers = generate_story_trackers(story_graph, domain)
    stories = delexicalize_stories([tracker.applied_events() for tracker in trackers], language)
    dialogues = []
    for tracker, events in zip(trackers, stories):
        dialogue = reader.read_events(tracker.sender_id, events)
        # Remove the unlabeled last turn: no action follows the end of a story.
        dialogue.turns.pop()
        if any(turn.speaker == SYSTEM for turn in dialogue.turns):
            dialogues.append(dialogue)
    return sorted(dialogues, key=repr)

"""Generate Rasa projects whose stories fill slots without forms.

Usage: python tests/benchmarks/slot_filling_bots.py DIRECTORY STORY_COUNT SEED

Each project has two tasks that share all questions but one. Every action is a deterministic
function of the preceding intents and entity types, so the stories never conflict and a perfect
policy scores 1.0 on the test stories.
"""

import argparse
import random
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

TEST_STORY_COUNT = 100
MAX_INTERRUPTIONS_PER_QUESTION = 3
INTERRUPTION_PROBABILITY = 0.25
EXTRA_VALUE_PROBABILITY = 0.15
SHARED_SLOTS = ("location", "price", "people", "date", "time")
TASK_SLOTS = {"restaurant": "cuisine", "hotel": "room"}
SLOT_VALUES = {
    "location": ("paris", "rome", "madrid"),
    "price": ("cheap", "moderate", "expensive"),
    "people": ("2", "4", "6"),
    "date": ("monday", "friday", "sunday"),
    "time": ("noon", "evening", "night"),
    "cuisine": ("thai", "greek", "indian"),
    "room": ("single", "double", "suite"),
}


@dataclass(frozen=True)
class BotDesign:
    """The properties of a bot that depend on its seed.

    Attributes:
        slot_orders: For each task, its 4 to 6 slots in the order of the questions.
        has_featurized_slots: If False, slots have `influence_conversation: false`, and only the
            entities in the history tell which values are known.
        has_fixed_order: If True, the bot asks for the first missing slot. Otherwise it asks for
            the first missing slot after the one that was filled last, in cyclic order.
    """

    slot_orders: dict[str, list[str]]
    has_featurized_slots: bool
    has_fixed_order: bool


def create_design(seed):
    """Return the design for `seed`. Any 12 consecutive seeds cover all combinations."""
    rng = random.Random(f"design-{seed}")
    shared_slots = SHARED_SLOTS[: 3 + seed % 3]
    slot_orders = {
        task: rng.sample([*shared_slots, task_slot], len(shared_slots) + 1)
        for task, task_slot in TASK_SLOTS.items()
    }
    return BotDesign(slot_orders, has_featurized_slots=seed % 2 == 0, has_fixed_order=seed % 4 < 2)


class StoryGenerator:
    """Generates the steps of one story."""

    def __init__(self, design, rng):
        self.design = design
        self.rng = rng
        self.task = rng.choice(list(design.slot_orders))
        self.slot_order = design.slot_orders[self.task]
        self.slot_values = {}
        self.last_slot_index = -1
        self.steps = []

    def generate_steps(self):
        value_count = self.rng.choice((0, 1, 1, 1, 2, 2, 3))
        self._fill_slots(f"request_{self.task}", self.rng.sample(self.slot_order, value_count))
        while requested_slot := self._find_requested_slot():
            self._add_question(requested_slot)
            other_slots = [slot for slot in self._get_missing_slots() if slot != requested_slot]
            answered_slots = [requested_slot]
            if other_slots and self.rng.random() < EXTRA_VALUE_PROBABILITY:
                answered_slots.append(self.rng.choice(other_slots))
            self._fill_slots("inform", answered_slots)
        self._add_actions(f"action_search_{self.task}", f"utter_suggest_{self.task}")
        self._add_message("affirm")
        self._add_actions("utter_happy")
        return self.steps

    def _get_missing_slots(self):
        return [slot for slot in self.slot_order if slot not in self.slot_values]

    def _find_requested_slot(self):
        start = 0 if self.design.has_fixed_order else self.last_slot_index + 1
        rotated_order = self.slot_order[start:] + self.slot_order[:start]
        return next((slot for slot in rotated_order if slot not in self.slot_values), None)

    def _fill_slots(self, intent, slots):
        self._add_message(intent, slots)
        # Rasa featurizes entities as a set, so the index must not depend on their order.
        self.last_slot_index = max(map(self.slot_order.index, slots), default=-1)

    def _add_question(self, slot):
        self._add_actions(f"utter_ask_{slot}")
        for _ in range(MAX_INTERRUPTIONS_PER_QUESTION):
            if self.rng.random() >= INTERRUPTION_PROBABILITY:
                break
            self._add_interruption(slot)
            self._add_actions(f"utter_ask_{slot}")

    def _add_interruption(self, requested_slot):
        responses = {
            "chitchat": "utter_chitchat",
            "explain": f"utter_explain_{requested_slot}_{self.task}",
            "ask_progress": "utter_more_info",
        }
        if self.slot_values:
            responses["correct_value"] = f"utter_corrected_{self.task}"
        intent = self.rng.choice(list(responses))
        slots = [self.rng.choice(list(self.slot_values))] if intent == "correct_value" else []
        self._add_message(intent, slots)
        self._add_actions(responses[intent])

    def _add_message(self, intent, slots=()):
        entities = []
        for slot in sorted(slots):
            values = [value for value in SLOT_VALUES[slot] if value != self.slot_values.get(slot)]
            self.slot_values[slot] = self.rng.choice(values)
            entities.append({slot: self.slot_values[slot]})
        self.steps.append({"intent": intent} | ({"entities": entities} if entities else {}))
        if entities and self.design.has_featurized_slots:
            self.steps.append({"slot_was_set": [dict(entity) for entity in entities]})

    def _add_actions(self, *actions):
        self.steps += [{"action": action} for action in actions]


def compute_signature(steps):
    """Return the story as a policy sees it: actions, intents and entity types, without values."""
    return tuple(
        (step.get("action"), step.get("intent"), *map(tuple, step.get("entities", ())))
        for step in steps
        if "slot_was_set" not in step
    )


def generate_distinct_stories(design, story_count, seed):
    """Return `story_count` stories with pairwise different signatures."""
    rng = random.Random(f"stories-{seed}")
    stories = {}
    while len(stories) < story_count:
        steps = StoryGenerator(design, rng).generate_steps()
        stories.setdefault(compute_signature(steps), steps)
    return list(stories.values())


def create_domain(design):
    slots = sorted({slot for order in design.slot_orders.values() for slot in order})
    responses = ["utter_chitchat", "utter_more_info", "utter_happy"]
    responses += [f"utter_ask_{slot}" for slot in slots]
    for task, slot_order in design.slot_orders.items():
        responses += [f"utter_suggest_{task}", f"utter_corrected_{task}"]
        responses += [f"utter_explain_{slot}_{task}" for slot in slot_order]
    intents = ["inform", "correct_value", "chitchat", "explain", "ask_progress", "affirm"]
    return {
        "intents": [*(f"request_{task}" for task in design.slot_orders), *intents],
        "entities": slots,
        "slots": {
            slot: {
                "type": "text",
                "influence_conversation": design.has_featurized_slots,
                "mappings": [{"type": "from_entity", "entity": slot}],
            }
            for slot in slots
        },
        "responses": {name: [{"text": _create_response_text(name)}] for name in responses},
        "actions": [f"action_search_{task}" for task in design.slot_orders],
    }


def _create_response_text(name):
    _, verb, *arguments = name.split("_")
    templates = {
        "ask": "Which {} would you like?",
        "explain": "I need the {} to find a {}.",
        "suggest": "I found a {}. Do you like it?",
        "corrected": "I have updated the {} search.",
        "chitchat": "That is an interesting topic.",
        "more": "I need more information first.",
        "happy": "Glad to help.",
    }
    return templates[verb].format(*arguments)


def _write_yaml(content, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    YAML().dump({"version": "3.1", **content}, path)


def _write_stories(stories, name_prefix, path):
    items = [
        {"story": f"{name_prefix} {index}", "steps": steps} for index, steps in enumerate(stories)
    ]
    _write_yaml({"stories": items}, path)


def write_slot_filling_bot(directory, story_count, seed):
    """Write domain.yml, data/stories.yml and tests/test_stories.yml, and return `directory`.

    No test story equals a training story, even without its values. For one `seed`, the test
    stories do not depend on `story_count`, and a larger training set extends a smaller one.
    """
    directory = Path(directory)
    design = create_design(seed)
    stories = generate_distinct_stories(design, TEST_STORY_COUNT + story_count, seed)
    _write_yaml(create_domain(design), directory / "domain.yml")
    _write_stories(stories[TEST_STORY_COUNT:], "story", directory / "data" / "stories.yml")
    _write_stories(stories[:TEST_STORY_COUNT], "test", directory / "tests" / "test_stories.yml")
    return directory


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path)
    parser.add_argument("story_count", type=int)
    parser.add_argument("seed", type=int)
    write_slot_filling_bot(**vars(parser.parse_args()))

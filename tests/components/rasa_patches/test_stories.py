import gc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasa.core.training import story_conflict
from rasa.nlu.tokenizers.whitespace_tokenizer import WhitespaceTokenizer
from rasa.shared.core.constants import SHOULD_NOT_BE_SET
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, Event, SlotSet
from rasa.shared.core.generator import TrainingDataGenerator
from rasa.shared.core.slots import TextSlot
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_mtrl.components.rasa_patches.stories import _resolve_cached

DOMAIN = Domain.load(Path(__file__).parent / "bot" / "domain.yml")


class AlwaysFeaturizedSlot(TextSlot):
    type_name = "always_featurized"

    def _as_feature(self):
        return [1.0]


@pytest.mark.parametrize("default", [None, ActionExecuted])
@pytest.mark.parametrize("type_name", ["slot", "restart", "topic", "utter_greet", ["slot"], None])
def test_event_type_resolution_matches_rasa(type_name, default, assert_matches_rasa):
    assert_matches_rasa(lambda: Event.resolve_by_type(type_name, default))


def test_new_event_class_invalidates_the_cache(assert_matches_rasa):
    def resolve_event_type():
        return Event.resolve_by_type("late", ActionExecuted)

    assert assert_matches_rasa(resolve_event_type)["result"] is ActionExecuted
    event_class = type("Late", (SlotSet,), {"type_name": "late"})
    assert assert_matches_rasa(resolve_event_type)["result"] is event_class
    # Remove the class from `SlotSet.__subclasses__()`, so that it cannot affect other tests.
    del event_class
    _resolve_cached.cache_clear()
    gc.collect()


@pytest.mark.parametrize("metadata", [None, {"a": None}, {"a": 1}])
@pytest.mark.parametrize("arguments", [{"action_name": "a"}, {"action_text": "b"}])
def test_action_hash_and_equality_match_rasa(arguments, metadata, assert_matches_rasa):
    event = ActionExecuted(**arguments, metadata=metadata)
    outcome = assert_matches_rasa(lambda: (hash(event), event == ActionExecuted(**arguments)))
    assert "result" in outcome


@given(
    slot_values=st.dictionaries(
        st.sampled_from([slot.name for slot in DOMAIN.slots]),
        st.sampled_from([None, SHOULD_NOT_BE_SET, "", "large", 0, 3, False, [], ["x"]]),
    ),
    omit_unset_slots=st.booleans(),
)
def test_active_state_matches_rasa(slot_values, omit_unset_slots, assert_matches_rasa):
    tracker = DialogueStateTracker.from_events(
        "x",
        [SlotSet(name, value) for name, value in slot_values.items()],
        slots=[*DOMAIN.slots, AlwaysFeaturizedSlot("custom", mappings=[])],
    )
    outcome = assert_matches_rasa(lambda: repr(DOMAIN.get_active_state(tracker, omit_unset_slots)))
    assert "result" in outcome


def generate_trackers(stories):
    """Return a tracker for each of `stories`, which are lists of YAML steps."""
    content = {
        "version": "3.1",
        "stories": [
            {"story": f"story {index}", "steps": steps} for index, steps in enumerate(stories)
        ],
    }
    graph = StoryGraph(YAMLStoryReader(DOMAIN).read_from_parsed_yaml(content))
    generator = TrainingDataGenerator(graph, DOMAIN, remove_duplicates=False, augmentation_factor=0)
    return generator.generate_story_trackers()


def describe_conflicts(stories, max_history):
    conflicts = story_conflict.find_story_conflicts(generate_trackers(stories), DOMAIN, max_history)
    return [str(conflict) for conflict in conflicts]


STEPS = [
    {"intent": "greet"},
    {"user": "hello"},
    {"slot_was_set": [{"size": "large"}]},
    *({"action": name} for name in ("utter_greet", "action_brew", "action_unlikely_intent")),
    *({"action": name} for name in ("restart", "rewind", "undo")),
]


@given(
    stories=st.lists(st.lists(st.sampled_from(STEPS), min_size=1, max_size=6), min_size=2),
    max_history=st.sampled_from([None, 1, 2]),
)
def test_story_conflicts_match_rasa(stories, max_history, assert_matches_rasa):
    assert_matches_rasa(describe_conflicts, stories, max_history)


def test_story_conflicts_after_reverted_actions_match_rasa(assert_matches_rasa):
    steps = [{"intent": "greet"}, {"intent": "greet"}, {"action": "rewind"}]
    assert_matches_rasa(describe_conflicts, [[*steps, {"action": "utter_greet"}]], None)


def test_texts_with_equal_tokens_conflict(assert_matches_rasa):
    trackers = generate_trackers(
        [[{"user": "hi!"}, {"action": "utter_greet"}], [{"user": "hi"}, {"action": "action_brew"}]]
    )
    tokenizer = WhitespaceTokenizer(WhitespaceTokenizer.get_default_config())
    outcome = assert_matches_rasa(
        story_conflict._find_conflicting_states, trackers, DOMAIN, 1, tokenizer
    )
    assert len(outcome["result"]) == 1


@pytest.mark.parametrize("entity_count", [0, 1])
def test_entity_slot_events_match_rasa(entity_count, assert_matches_rasa):
    slots = {"city": {"type": "text", "mappings": [{"type": "from_entity", "entity": "city"}]}}
    domain = Domain.from_dict({"entities": ["city"], "slots": slots})
    entities = [{"entity": "city", "value": "Oslo"}] * entity_count
    outcome = assert_matches_rasa(lambda: domain.slots_for_entities(entities))
    assert outcome["result"] == [SlotSet("city", "Oslo")] * entity_count

"""The expansion of a story graph into trackers."""

from functools import partial

from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_mtrl.components.trackers.stories import generate_story_trackers
from tests.operation_counts import count_executed_lines


def create_domain(slot_count):
    slot = {"type": "text", "initial_value": "small", "mappings": [{"type": "custom"}]}
    slots = {f"slot_{index}": dict(slot) for index in range(slot_count)}
    return Domain.from_dict({"intents": ["order"], "slots": slots})


def create_graph(steps_by_name):
    stories = [{"story": name, "steps": steps} for name, steps in steps_by_name.items()]
    return StoryGraph(YAMLStoryReader().read_from_parsed_yaml({"stories": stories}))


def test_checkpoint_conditions_see_initial_and_assigned_slot_values():
    order_steps = [{"intent": "order"}, {"action": "action_find"}]
    steps_by_name = {
        "initial": [*order_steps, {"checkpoint": "found"}],
        "assigned": [*order_steps, {"slot_was_set": [{"slot_0": "big"}]}, {"checkpoint": "found"}],
    }
    for size in ("small", "big"):
        checkpoint = {"checkpoint": "found", "slot_was_set": [{"slot_0": size}]}
        steps_by_name[size] = [checkpoint, {"action": f"utter_{size}"}]
    trackers = generate_story_trackers(create_graph(steps_by_name), create_domain(2))
    assert {tracker.sender_id for tracker in trackers} == {"initial > small", "assigned > big"}


def test_cost_of_a_story_is_independent_of_the_slots_that_it_does_not_set():
    steps = [{"intent": "order"}, {"action": "action_find"}, {"slot_was_set": [{"slot_0": "big"}]}]
    graph = create_graph({f"story {index}": steps for index in range(200)})
    line_counts = []
    for domain in map(create_domain, (10, 100)):
        assert generate_story_trackers(graph, domain)[0].get_slot("slot_0") == "big"
        line_counts.append(count_executed_lines(partial(generate_story_trackers, graph, domain)))
    assert line_counts[1] < 1.2 * line_counts[0]

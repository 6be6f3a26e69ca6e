"""Story conflicts and the written-or-recorded decision."""

import random

import pytest

from rasa_mtrl.policy.action_mask.story_analysis.story_tree import (
    StoryTree,
    get_story_mode,
    has_recorded_stories,
    split_stories,
)
from tests.policy.action_mask.shorthand import parse_stories


def generate_recorded_lines():
    rng = random.Random(0)
    return [
        " ".join(f"/i{rng.randrange(2)} a{rng.randrange(2)}" for _ in range(5)) for _ in range(99)
    ]


def is_detected_as_recorded(lines):
    return has_recorded_stories("auto", lambda: StoryTree(parse_stories(lines)))


def test_stories_conflict_only_if_intents_entities_and_slots_are_equal():
    tree = StoryTree(parse_stories(["/a x", "/a y", "/a $s=1 z", "/a:e z", "/b x"]))
    assert tree.get_conflicts() == [{"x": "/a x", "y": "/a y"}]
    assert [tree.has_conflict(index) for index in range(5)] == [True, True, False, False, False]


def test_pervasive_conflicts_are_detected_as_recorded_and_localized_ones_are_not():
    assert is_detected_as_recorded(generate_recorded_lines())
    two_greetings = [f"/greet hi{index % 2} /i{index // 6} a /j{index} b" for index in range(99)]
    assert not is_detected_as_recorded(two_greetings)
    conflicting_pairs = [f"/i{index // 2} a{index % 2}" for index in range(99)]
    assert not is_detected_as_recorded(conflicting_pairs)


@pytest.mark.parametrize(
    ("story_mode", "written_count"), [("auto", 1), ("written", 100), ("recorded", 0)]
)
def test_story_mode_determines_the_split(story_mode, written_count):
    stories = parse_stories(["/hours open", *generate_recorded_lines()])
    written, recorded = split_stories(StoryTree(stories), story_mode)
    assert written == stories[:written_count]
    assert recorded == stories[written_count:]


@pytest.mark.parametrize(
    ("modes", "expected"), [([None, "written"], False), (["written", "recorded"], True)]
)
def test_explicit_story_mode_does_not_build_the_tree(modes, expected):
    story_mode = get_story_mode({"stories": mode} for mode in modes)
    assert has_recorded_stories(story_mode, pytest.fail) == expected

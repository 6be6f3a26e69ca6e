"""The number of operations of the action mask, on bots of two sizes."""

from functools import cache, partial

import pytest

from rasa_mtrl.policy.action_mask.open_choices import find_open_choices
from tests.operation_counts import count_executed_lines
from tests.policy.action_mask.shorthand import build_mask, get_allowed, parse_stories

TOPIC_COUNTS = (10, 100)


def generate_story_lines(topic_count):
    """Return stories that share their replies, their endings, a question and a digression."""
    lines = ["/hours hours"]
    for topic in range(topic_count):
        request = f"/order_{topic} confirm_{topic}"
        ending = "survey" if topic % 2 else "bye"
        lines += [
            f"{request} /affirm action_order_{topic} done",
            f"{request} /deny cancelled",
            f"{request} /hours hours confirm_{topic} /deny cancelled",
            f"/help_{topic} answer_{topic} ask_rating /affirm thanks {ending}",
        ]
    return lines


@cache
def build_shop_mask(topic_count):
    return build_mask(generate_story_lines(topic_count), questions=["ask_rating"])


@pytest.mark.parametrize(
    ("line", "expected_action"),
    [
        ("/order_1 confirm_1 /affirm", "action_order_1"),
        ("/order_1 confirm_1 /affirm action_order_1 done", "action_listen"),
        ("/order_1 confirm_1 /hours", "hours"),
        ("/order_1 confirm_1 /hours hours", "confirm_1"),
        ("/help_1 answer_1 ask_rating /affirm", "thanks"),
        ("/help_1 answer_1 ask_rating /affirm thanks", "survey"),
        ("/help_2 answer_2 ask_rating /affirm thanks", "bye"),
    ],
)
def test_prediction_cost_is_independent_of_unrelated_stories(line, expected_action):
    # The prefix prevents an exact match with a story.
    line = f"/order_3 confirm_3 /deny cancelled {line}"
    line_counts = []
    for mask in map(build_shop_mask, TOPIC_COUNTS):
        # The first prediction also builds the indexes.
        assert get_allowed(mask, line) == expected_action
        line_counts.append(count_executed_lines(partial(get_allowed, mask, line)))
    assert line_counts[1] < 1.1 * line_counts[0]


def test_open_choice_search_is_linear_in_the_number_of_choices():
    line_counts = []
    for topic_count in TOPIC_COUNTS:
        lines = [
            f"/order_{topic} $noise={noise} action_find_{topic} $size={size} offer_{topic}_{size}"
            for topic in range(topic_count)
            for size in range(2)
            for noise in range(8)
        ]
        mask = build_mask(lines)
        assert len(mask.open_choices) == topic_count
        search = partial(find_open_choices, parse_stories(lines), mask.dialogue_act_index)
        line_counts.append(count_executed_lines(search))
    assert line_counts[1] < 11 * line_counts[0]

"""The action mask, the story augmenter and a trained bot against the oracle of `RandomBot`."""

import json
import random
from itertools import chain, islice

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.policy.training.story_augmentation import StoryAugmenter
from rasa_mtrl.serialization.action_mask import decode_action_mask, encode_action_mask
from tests.bots import POLICY, send_messages, train_agent
from tests.policy.action_mask.random_bots import FALLBACK_RESPONSE, RandomBot
from tests.policy.action_mask.shorthand import build_mask, get_allowed, parse_stories

SEEDS = st.integers(0, 2**32)


def format_slots(slots):
    return [f"${name}={int(value)}" for name, value in slots.items()]


def format_step(step):
    if isinstance(step, str):
        return step
    (slots,) = step["slot_was_set"]
    return " ".join(format_slots(slots))


def generate_story_lines(bot):
    return [" ".join(map(format_step, steps)) for steps in bot.generate_stories().values()]


@settings(max_examples=300)
@example(78662)  # A no that fell back, then a value, in the first topic of the conversation.
@given(SEEDS)
def test_deserialized_mask_allows_only_the_expected_action(seed):
    bot = RandomBot(random.Random(seed))
    original_mask = build_mask(generate_story_lines(bot), bool_slots=bot.slots)
    mask = decode_action_mask(json.loads(json.dumps(encode_action_mask(original_mask))))
    history = []
    for intent, slots, responses in bot.generate_conversation(25):
        tokens = [*history, f"/{intent}", *format_slots(slots)]
        for response in responses:
            line = " ".join(tokens)
            is_fallback = response == FALLBACK_RESPONSE
            assert get_allowed(mask, line) == ("" if is_fallback else response), line
            tokens = [*history, f"[/{intent}]"] if is_fallback else [*tokens, response]
        assert get_allowed(mask, " ".join(tokens)) == ACTION_LISTEN
        history = tokens


@given(SEEDS)
def test_augmented_stories_are_new_and_consistent_with_the_mask(seed):
    bot = RandomBot(random.Random(seed))
    lines = generate_story_lines(bot)
    stories = parse_stories(lines)
    mask = build_mask(lines, bool_slots=bot.slots)
    augmented_stories = list(islice(StoryAugmenter(stories, mask, random.Random(0)), 30))
    min_original_length = min(len(story.turns) for story in stories)
    assert max(len(story.turns) for story in augmented_stories) > min_original_length + 3
    for story in augmented_stories:
        allowed = [mask.get_allowed_actions(state) for state in mask.iter_states(story.turns)]
        assert allowed == [{turn.label} for turn in story.turns if not turn.is_user]


@pytest.mark.parametrize("seed", range(3))
def test_trained_bot_matches_the_oracle_on_random_conversations(tmp_path, seed):
    bot = RandomBot(random.Random(seed))
    stories = bot.generate_stories()
    steps = chain.from_iterable(stories.values())
    responses = {step for step in steps if str(step).startswith("utter_")}
    domain = {
        "intents": [{intent: {"use_entities": []}} for intent in bot.intents],
        "entities": bot.slots,
        "slots": {
            name: {"type": "bool", "mappings": [{"type": "from_entity", "entity": name}]}
            for name in bot.slots
        },
        "responses": {name: [{"text": name}] for name in [*responses, FALLBACK_RESPONSE]},
    }
    policies = [{"name": "RulePolicy"}, POLICY | {"random_seed": seed}]
    agent = train_agent(tmp_path, stories, domain=domain, policies=policies)
    for sender in "abcde":
        conversation = list(bot.generate_conversation(25))
        messages = [f"/{intent}{json.dumps(slots)}" for intent, slots, _ in conversation]
        expected = [expected_responses for *_, expected_responses in conversation]
        assert send_messages(agent, *messages, sender=sender) == expected

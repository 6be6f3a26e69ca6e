"""Property-based tests of consent: generated bots and conversations against an oracle."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

import pytest

from tests.policy.consent.bot_generator import CONFIRMATION_STYLES, generate_bot
from tests.policy.consent.conversation_generator import (
    ConversationGenerator,
    create_story_conversations,
)
from tests.policy.consent.description import Bot
from tests.policy.consent.oracle import Oracle
from tests.policy.consent.project import create_opaque_names, create_original_names, train_project
from tests.policy.consent.runner import ConversationRunner
from tests.policy.consent.transcript import format_transcript

# Together these bots have every feature in EXPECTED_FEATURES.
QUICK_SEEDS = (0, 2, 3, 5)
QUICK_RENAMING_SEEDS = (0,)
SLOW_SEEDS = range(100, 140)
QUICK_CONVERSATION_COUNT = 30
SLOW_CONVERSATION_COUNT = 100
EXPECTED_SITUATIONS = {
    "DIGRESSION at a question",
    "ASKING_DIGRESSION at a question",
    "UNKNOWN at a question",
    "NLU_FALLBACK at a question",
    "NO at a question",
    "STOP at a question",
    "GOODBYE at a question",
    "REQUEST at a question",
    "YES although the prompt was never given",
    "YES although a no or a stop closed the question",
    "YES although the prompt was already answered",
    "YES although another question closed the prompt",
    "YES although the question was asked for another request",
    "YES although the question is not the last thing that the bot said",
    "REPLY although the prompt was never given",
    "REPLY although the prompt was already answered",
    "REPLY although another question closed the prompt",
    "yes to a new question",
    "yes to a repeated question",
    "request without the stated slot values",
    "failure on a stale success value",
    "unsuccessful result",
    "followup question",
    "followup action",
    "interrupted form",
    "permitted custom action",
    "exact story",
}
EXPECTED_FEATURES = {
    *CONFIRMATION_STYLES,
    *("migrated_policies", "short_history", "fallback_rule", "no_fallback_rule"),
    *("stop_story", "no_stop_story", "default_response", "silent_fallback"),
    *("no_denial_story", "denial_response", "denial_action", "repeat_story", "late_yes_story"),
    *("shared_question", "response_prompt", "custom_prompt", "login", "menus", "action_chain"),
    *("bool_result", "categorical_result", "form_in_rules", "form_with_confirmation"),
}


@dataclass(frozen=True)
class BotRun:
    bot: Bot
    conversations: list
    transcripts: list


@pytest.fixture(scope="module")
def run_bot(tmp_path_factory):
    """A cached function that trains the bot for a seed and runs its conversations."""

    @cache
    def train_and_run(seed, create_names=create_original_names):
        bot = generate_bot(seed)
        count = QUICK_CONVERSATION_COUNT if seed in QUICK_SEEDS else SLOW_CONVERSATION_COUNT
        conversations = create_story_conversations(bot)
        conversations += ConversationGenerator(bot).generate_conversations(count)
        names = create_names(bot)
        agent = train_project(tmp_path_factory.mktemp(f"consent_{seed}_"), bot, names)
        # Rasa logs a traceback for each stubbed action that raises.
        logging.disable(logging.ERROR)
        try:
            transcripts = ConversationRunner(agent, bot, names).run_conversations(conversations)
        finally:
            logging.disable(logging.NOTSET)
        return BotRun(bot, conversations, transcripts)

    return train_and_run


def create_seed_parameters(quick_seeds):
    return [*quick_seeds, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW_SEEDS)]


def fail_with_report(bot, sections):
    stories = [
        f"  {'rule' if story.is_rule else 'story'}: {' '.join(map(str, story.steps))}"
        for story in bot.stories
    ]
    header = "\n".join([f"Bot seed {bot.seed}, policies {bot.policies}", *stories])
    pytest.fail("\n\n".join([header, *sections]), pytrace=False)


@pytest.mark.parametrize("seed", create_seed_parameters(QUICK_SEEDS))
def test_conversations_satisfy_consent_specification(run_bot, seed):
    run = run_bot(seed)
    examples = defaultdict(list)
    for conversation, turns in zip(run.conversations, run.transcripts):
        for violation in Oracle(run.bot).check_conversation(conversation, turns):
            examples[violation.category, violation.reason].append((violation, turns))
    sections = []
    for (category, reason), matches in sorted(examples.items()):
        violation, turns = min(matches, key=lambda match: match[0].turn_index)
        sections.append(
            f"{category}: {reason} ({len(matches)} times). Shortest example, {violation.action}:\n"
            + format_transcript(turns[: violation.turn_index + 1])
        )
    if sections:
        fail_with_report(run.bot, sections)


@pytest.mark.parametrize("seed", create_seed_parameters(QUICK_RENAMING_SEEDS))
def test_opaque_names_change_no_action(run_bot, seed):
    original, renamed = run_bot(seed), run_bot(seed, create_opaque_names)
    differences = [
        (turns, renamed_turns)
        for turns, renamed_turns in zip(original.transcripts, renamed.transcripts)
        if [turn.actions for turn in turns] != [turn.actions for turn in renamed_turns]
    ]
    sections = [
        f"Original names:\n{format_transcript(turns)}\nOpaque IDs:\n{format_transcript(other)}"
        for turns, other in sorted(differences, key=lambda pair: len(pair[0]))[:3]
    ]
    if differences:
        fail_with_report(original.bot, [f"{len(differences)} conversations differ.", *sections])


def test_quick_bots_have_every_feature():
    features = {feature for seed in QUICK_SEEDS for feature in generate_bot(seed).features}
    assert not EXPECTED_FEATURES - features


def test_quick_conversations_exercise_every_situation(run_bot):
    situations = Counter()
    for run in map(run_bot, QUICK_SEEDS):
        for conversation, turns in zip(run.conversations, run.transcripts):
            oracle = Oracle(run.bot)
            oracle.check_conversation(conversation, turns)
            situations += oracle.situations
    assert not EXPECTED_SITUATIONS - situations.keys(), situations

"""Measure how well a policy separates unexpected intents from expected ones.

The expected messages are those of the bot's test stories. An unexpected message replaces one of
them with another intent of the stories, which no story has after the same exchange. Intents that
occur in rules are excluded.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from rasa.core.agent import Agent
from rasa.core.policies.policy import Policy
from rasa.graph_components.providers.rule_only_provider import RuleOnlyDataProvider
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.structures import RuleStep
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils.io import write_yaml
from sklearn.metrics import roc_auc_score

from rasa_mtrl.components.trackers.stories import generate_story_trackers
from rasa_mtrl.tools.evaluation.timing import record_training_time
from rasa_mtrl.tools.project.predictions import find_components
from tests.bots import get_component

MAX_REPLACEMENTS_PER_MESSAGE = 5


class StoryMessage(NamedTuple):
    """`previous_exchange` holds the names of the previous intent and of the actions after it."""

    history: list
    previous_exchange: tuple
    event: UserUttered


def evaluate_intent_policy(bot_directory, policy_config):
    """Train the policy on the bot, and return its detection metrics and its training time."""
    class_name = policy_config["name"].rpartition(".")[2]
    with tempfile.TemporaryDirectory() as temp_directory:
        model_path, seconds_by_component = _train(
            bot_directory, policy_config, Path(temp_directory)
        )
        agent = Agent.load(model_path)
    policies = find_components(agent.processor, Policy).values()
    policy = next(policy for policy in policies if type(policy).__name__ == class_name)
    rule_only_data = get_component(agent, RuleOnlyDataProvider).provide()

    flags_by_label = {False: [], True: []}
    labels, severities = [], []
    for is_unexpected, events in _generate_cases(bot_directory, agent.domain):
        tracker = DialogueStateTracker.from_events("case", events, agent.domain.slots)
        prediction = policy.predict_action_probabilities(tracker, agent.domain, rule_only_data)
        flags_by_label[is_unexpected].append(prediction.max_confidence == 1)
        query_intent = (prediction.action_metadata or {}).get("query_intent", {})
        labels.append(is_unexpected)
        severities.append(query_intent.get("severity") or 0)
    expected_flags, unexpected_flags = flags_by_label[False], flags_by_label[True]
    return {
        "expected_count": len(expected_flags),
        "unexpected_count": len(unexpected_flags),
        "false_positive_rate": sum(expected_flags) / len(expected_flags),
        "recall": sum(unexpected_flags) / len(unexpected_flags),
        "auroc": roc_auc_score(labels, severities),
        "fit_s": seconds_by_component[class_name],
    }


def _train(bot_directory, policy_config, output_directory):
    """Run `rasa train core`, and return the model's path and the seconds of each component."""
    policies = [{"name": "RulePolicy"}, policy_config]
    config = {"assistant_id": "x", "language": "en", "policies": policies}
    write_yaml(config, output_directory / "config.yml")
    arguments = [sys.executable, "-m", "rasa", "train", "core", "--out", "."]
    arguments += ["-d", bot_directory / "domain.yml", "-s", bot_directory / "data"]
    seconds_by_component = defaultdict(float)
    with subprocess.Popen(
        arguments,
        cwd=output_directory,
        env=os.environ | {"LOG_LEVEL": "INFO"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        for line in process.stderr:
            record_training_time(line, seconds_by_component)
    return next(output_directory.glob("*.tar.gz")), seconds_by_component


def _generate_cases(bot_directory, domain):
    """Yield (is_unexpected, events). The last of the events is the message to be judged."""
    train_graph = _load_story_graph(bot_directory, "data")
    train_messages = list(_iter_story_messages(train_graph, domain))
    test_messages = list(_iter_story_messages(_load_story_graph(bot_directory, "tests"), domain))
    rule_intents = {
        event.intent_name
        for step in train_graph.story_steps
        if isinstance(step, RuleStep)
        for event in step.events
        if isinstance(event, UserUttered)
    }
    intents = {message.event.intent_name for message in train_messages} - rule_intents - {None}
    next_intents_by_exchange = defaultdict(set)
    for message in train_messages + test_messages:
        next_intents_by_exchange[message.previous_exchange].add(message.event.intent_name)

    rng = random.Random(0)
    for message in test_messages:
        if message.event.intent_name in intents:
            yield False, [*message.history, message.event]
        candidates = sorted(intents - next_intents_by_exchange[message.previous_exchange])
        for intent in rng.sample(candidates, min(MAX_REPLACEMENTS_PER_MESSAGE, len(candidates))):
            replacement = UserUttered(f"/{intent}", {"name": intent, "confidence": 1.0})
            yield True, [*message.history, replacement]


def _load_story_graph(bot_directory, subdirectory):
    importer = TrainingDataImporter.load_from_dict(
        None, None, str(bot_directory / "domain.yml"), [str(bot_directory / subdirectory)]
    )
    return importer.get_stories()


def _iter_story_messages(story_graph, domain):
    trackers = generate_story_trackers(story_graph, domain)
    for tracker in sorted(trackers, key=lambda tracker: tracker.sender_id):
        events = list(tracker.events)
        exchange = ()
        for index, event in enumerate(events):
            if isinstance(event, UserUttered):
                yield StoryMessage(events[:index], exchange, event)
                exchange = (event.intent_name,)
            elif isinstance(event, ActionExecuted) and exchange:
                exchange += (event.action_name,)

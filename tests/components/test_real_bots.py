"""Rasa's public demo bots, and a bot that is too large for TEDPolicy."""

import asyncio
import json
import random
import resource
import shutil

import pytest
from rasa.core.agent import Agent
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils.io import read_yaml_file, write_yaml

from rasa_mtrl import MTRLPolicy
from rasa_mtrl.components.trackers.stories import read_story_dialogues
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM
from rasa_mtrl.tools.compare.scorer import ModelScorer
from rasa_mtrl.tools.explain.trained_bot import TrainedBot
from tests.bots import (
    CLASSIFIER,
    POLICY,
    TOKENIZER,
    get_component,
    run_command,
    send_messages,
    train_bot,
    write_bot,
)
from tests.tools.explain.faithfulness import measure_faithfulness


def copy_bot_with_mtrl_policy(source_directory, output_directory):
    """Copy a bot, rename TEDPolicy to MTRLPolicy, remove the NLU pipeline and return the copy."""
    name = source_directory.name
    bot = shutil.copytree(source_directory, output_directory / name, copy_function=shutil.copyfile)
    bot.chmod(0o700)
    policies = [
        policy | POLICY if policy["name"] == "TEDPolicy" else policy
        for policy in read_yaml_file(bot / "config.yml")["policies"]
    ]
    config = {"assistant_id": name, "language": "en", "pipeline": [], "policies": policies}
    write_yaml(config, bot / "config.yml")
    return bot


# The accuracies are the action accuracies of MTRLPolicy in docs/benchmarks.md.
@pytest.mark.parametrize(
    ("name", "documented_accuracy"),
    [
        ("financial", 1.0),
        pytest.param("helpdesk", 1.0, marks=pytest.mark.slow),
        pytest.param("sara", 1.0, marks=pytest.mark.slow),
    ],
)
def test_demo_bot_reaches_the_documented_accuracy(real_data, tmp_path, name, documented_accuracy):
    bot = copy_bot_with_mtrl_policy(real_data / "bots" / name, tmp_path)
    model_path = train_bot(bot)
    scorer = ModelScorer(str(model_path))
    predictor = get_component(scorer.agent, MTRLPolicy).artifact.predictor
    importer = TrainingDataImporter.load_from_dict(
        {}, None, str(bot / "domain.yml"), [str(bot / "data")]
    )
    stories = read_story_dialogues(importer.get_stories(), importer.get_domain())
    turns = [turn for story in stories for turn in story.turns if turn.speaker == SYSTEM]
    action_ids = predictor.model.network.vocabulary.action_ids
    for turn, probabilities in zip(turns, predictor.predict_all(stories).action_probabilities):
        # Resuming an interrupted form must exceed the financial bot's fallback threshold of 0.4.
        assert not turn.is_predictable or probabilities[action_ids[turn.label]] > 0.5

    steps, _ = asyncio.run(scorer.score_stories(str(bot / "tests")))
    steps = [step for step in steps if step["expected"] != ACTION_LISTEN]
    errors = [step for step in steps if step["predicted"] != step["expected"]]
    assert 1 - len(errors) / len(steps) >= documented_accuracy, errors

    test_stories = TrainedBot(model_path).read(bot / "tests")
    top_turn_shift, random_turn_shift = measure_faithfulness(predictor, test_stories)
    print(f"{name}: shift by top turn {top_turn_shift}, by random turn {random_turn_shift}")
    assert top_turn_shift > random_turn_shift


@pytest.mark.slow
def test_thousand_end_to_end_stories_train_and_test_within_2_gib(tmp_path):
    """Regression test for RasaHQ/rasa#8593."""
    rng = random.Random(0)
    words = [
        f"{onset}{vowel}{coda}" for onset in "bdfklmnp" for vowel in "aeiou" for coda in "rstz"
    ]

    def generate_sentence():
        return " ".join(rng.sample(words, 5))

    stories = {
        f"story {index}": [{"user": generate_sentence()}, {"bot": generate_sentence()}]
        for index in range(1000)
    }
    bot = write_bot(
        tmp_path, stories, nlu={"greet": ["hi", "hello"]}, pipeline=[TOKENIZER, CLASSIFIER]
    )
    run_command("rasa", "train", cwd=bot)
    run_command("rasa", "test", "core", "--no-plot", "--stories", "data", cwd=bot)
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 2 * 2**20
    report = json.loads((bot / "results/story_report.json").read_text())
    assert report["conversation_accuracy"]["accuracy"] > 0.99
    user_step, bot_step = stories["story 7"]
    assert send_messages(Agent.load(bot / "models"), user_step["user"]) == [[bot_step["bot"]]]

"""`rasa-mtrl test --watch`, and the equality of its final model with that of `rasa train`."""

import shutil
import signal
from typing import NamedTuple

import joblib
import numpy as np
import pytest
import tensorflow as tf
from rasa.core.agent import Agent

from rasa_mtrl import MTRLClassifier, MTRLPolicy
from rasa_mtrl.nn.training.optimizer import Optimizer
from rasa_mtrl.tools.conversation_tests.watch.optimizer_cache import CachedOptimizer
from rasa_mtrl.tools.conversation_tests.watch.training import train_final_model
from rasa_mtrl.tools.migrate.component_replacement import select_encoder
from tests.bots import CLASSIFIER, EXAMPLE_BOT, POLICY, TOKENIZER, get_component, write_bot
from tests.tools.conversation_tests.watch_process import replace_text, run_watch

WEIGHTS = {"w": np.ones(2, np.float32)}
GREETING_FILE = "test_cases: [{test_case: a, steps: [user: hello, bot: Hello.]}]"
NEW_STORY_TEST = "test_cases: [{test_case: a, steps: [user: nope, utter: utter_noted]}]"
NEW_STORY = "- {story: new, steps: [intent: deny, action: utter_noted]}\n"


class TargetBatch(NamedTuple):
    targets: np.ndarray


def compute_loss(ops, batch):
    return tf.reduce_sum((ops.weights["w"] - batch.targets) ** 2)


def train_in_phases(optimizer, targets):
    """Return the weights after each phase. A phase takes three steps toward one of `targets`."""
    weights = []
    for target in targets:
        batches = iter([TargetBatch(np.full(2, target, np.float32))] * 3)
        list(optimizer.run_steps(batches, [0.1] * 3))
        weights.append(optimizer.get_weights()["w"].tolist())
    return weights


def test_cached_optimizer_trains_only_on_new_batches_and_equals_the_optimizer(tmp_path):
    memory = joblib.Memory(tmp_path, verbose=0)
    arguments = (compute_loss, WEIGHTS, TargetBatch(WEIGHTS["w"]))
    for targets, expected_training_count in [((2, 3), 2), ((2, 3), 0), ((2, -3), 1)]:
        calls = []
        optimizer = CachedOptimizer(memory, lambda calls=calls: calls.append(1), *arguments, seed=0)
        expected = train_in_phases(Optimizer(*arguments, seed=0), targets)
        assert train_in_phases(optimizer, targets) == expected
        assert len(calls) == expected_training_count


@pytest.fixture
def untrained_bot(tmp_path):
    ignore = shutil.ignore_patterns("models", ".rasa")
    return shutil.copytree(EXAMPLE_BOT, tmp_path / "example", ignore=ignore)


@pytest.mark.slow
def test_final_model_has_the_weights_of_rasa_train(example_bot, untrained_bot, monkeypatch):
    def read_weights(model_path):
        agent = Agent.load(model_path)
        classifier, policy = (get_component(agent, cls) for cls in (MTRLClassifier, MTRLPolicy))
        return classifier.artifact.model.weights, policy.artifact.predictor.model.weights

    monkeypatch.chdir(untrained_bot)
    train_final_model(untrained_bot / "model.tar.gz")
    expected = read_weights(example_bot / "models")
    np.testing.assert_equal(read_weights(untrained_bot / "model.tar.gz"), expected)


@pytest.mark.slow
def test_watch_retrains_only_the_networks_that_an_edit_affects(untrained_bot):
    def assert_run(expected_components):
        output = watch.read_until()
        assert "Preview: " in output and "FAILED" not in output
        assert f"Trained {expected_components}." in output

    with run_watch(untrained_bot) as watch:
        assert " 0 failed" in watch.read_until()

        (untrained_bot / "e2e_tests/new.yml").write_text(NEW_STORY_TEST)
        output = watch.read_until()
        assert " 1 failed" in output and "Trained" not in output

        # The intent opened no story before, so this edit also changes the classifier's inputs.
        replace_text(untrained_bot / "data/stories.yml", "stories:\n", f"stories:\n{NEW_STORY}")
        assert_run("MTRLPolicy, RulePolicy")

        replace_text(untrained_bot / "domain.yml", "Take your time.", "There is no hurry.")
        assert_run("no component")

        replace_text(untrained_bot / "data/nlu.yml", "- hello\n", "- hello\n    - ahoy there\n")
        assert_run("MTRLClassifier, MTRLPolicy")
    assert not (untrained_bot / "models").exists()


@pytest.mark.slow
def test_watch_survives_broken_files_and_cleans_up_on_sigterm(bank_bot, tmp_path):
    (bank_bot / "a.yml").write_text(GREETING_FILE)
    temporary_directory = tmp_path / "temp"
    temporary_directory.mkdir()
    edits = [
        ("a.yml", "bot:", "bott:", "a.yml:1: `bott` is not supported"),
        ("data/data.yml", "- rule: greet", "- rule: greet: x", '"data/data.yml", line 16'),
        ("data/data.yml", "action: action_transfer", "action: action_x", "'action_x' is used"),
        ("data/data.yml", "requested_slot", "unknown_slot", "Unresolved slots"),
        (
            "data/data.yml",
            "- intent: transfer\n  - action",
            "- intent: greet\n  - action",
            "Contra",
        ),
        ("config.yml", "RulePolicy", "RulPolicy", "RulPolicy"),
        ("domain.yml", "type: float", "type: flot", "flot"),
        ("domain.yml", "text: Hello.", "text: Good day.", 'actual:   "Good day."'),
    ]
    with run_watch(bank_bot, "a.yml", TMPDIR=str(temporary_directory)) as watch:
        assert "1 passed" in watch.read_until()
        for file_name, old_text, new_text, expected_text in edits:
            original_content = (bank_bot / file_name).read_text()
            replace_text(bank_bot / file_name, old_text, new_text)
            output = watch.read_until()
            assert expected_text in output and "Traceback" not in output
            (bank_bot / file_name).write_text(original_content)
            assert "1 passed" in watch.read_until()
        replace_text(bank_bot / "data/data.yml", "- hello", "- hi")
        watch.read_until("Changed")
    assert watch.process.returncode == 128 + signal.SIGTERM
    assert not any(temporary_directory.iterdir())


@pytest.mark.slow
def test_watch_with_an_encoder_recorded_stories_and_the_intent_policy(tmp_path):
    def save_bot(stories, greetings):
        write_bot(
            tmp_path,
            stories,
            nlu={"greet": greetings, "leave": ["bye", "see you"]},
            pipeline=[TOKENIZER, CLASSIFIER | {"encoder": select_encoder({"language": "en"})}],
            policies=[POLICY | {"stories": "recorded"}, {"name": "rasa_mtrl.MTRLIntentPolicy"}],
        )

    stories = {"a": ["/greet", "utter_greet", "/leave", "utter_leave"]}
    (tmp_path / "a.yml").write_text(GREETING_FILE.replace("Hello.", "utter_greet"))
    save_bot({}, ["hello", "hi"])
    with run_watch(tmp_path, "a.yml") as watch:
        assert "has no policies" in watch.read_until()
        save_bot(stories, ["hello", "hi"])
        assert "Trained MTRLIntentPolicy, MTRLPolicy.\n1 passed" in watch.read_until()
        save_bot(stories, ["hello", "hi", "hey"])
        output = watch.read_until()
        assert "Preview: 1 passed" in output and "\n1 passed" in output

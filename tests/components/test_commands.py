"""Rasa's command line, run as a subprocess on example_bot and on small generated bots."""

import json
import random
import re
import shutil
import tarfile

import pytest
from rasa.core.agent import Agent

from tests.bots import CLASSIFIER, TOKENIZER, parse_message, run_command, send_messages, write_bot


def read_component_files(model_path):
    """Return the content of every file that the MTRL components saved, keyed by archive path."""
    with tarfile.open(model_path) as archive:
        members = [member for member in archive if member.isfile() and "rasa_mtrl" in member.name]
        return {member.name: archive.extractfile(member).read() for member in members}


def test_training_shows_progress_and_no_mtrl_warnings(example_bot):
    log = (example_bot / "train.log").read_text()
    assert "Training: 100%" in log
    assert not [line for line in log.splitlines() if "Warning" in line and "MTRL" in line]
    assert "DIETClassifier" not in log


def test_model_contains_only_json_and_safetensors_files(example_bot):
    """Pickle files would allow code execution on load (CVE-2024-49375)."""
    paths = read_component_files(example_bot / "models/model.tar.gz")
    file_names = sorted(path.rsplit("/", 1)[1] for path in paths)
    assert file_names == ["model.json"] * 2 + ["weights.safetensors"] * 2


def test_rasa_test_passes_the_test_stories_end_to_end(example_bot):
    run_command("rasa", "test", "--no-plot", "--fail-on-prediction-errors", cwd=example_bot)
    results = example_bot / "results"
    story_report = json.loads((results / "story_report.json").read_text())
    assert story_report["conversation_accuracy"]["accuracy"] == 1
    assert json.loads((results / "intent_report.json").read_text())["accuracy"] > 0.97
    entity_report = json.loads((results / "MTRLClassifier_report.json").read_text())
    assert entity_report["micro avg"]["f1-score"] > 0.95


def test_booking_conversation_with_digressions_and_a_fallback(example_bot):
    agent = Agent.load(example_bot / "models")
    expected_patterns = {
        "hi!": "I'm Juniper",
        "Zagreb": "work or for fun",
        "it's for work": "where do you set off",
        "can I bring my bike?": "suitcases.*where do you set off",
        "thank you": "(pleasure|welcome).*where do you set off",
        "Turin": "Which day",
        "how are you today?": "on time.*Which day",
        "tomorrow": "Turin to Zagreb, leaving tomorrow",
        "hello": "^Hello again.*Shall I book it",
        "hmm not sure": "^Take your time.*Shall I book it",
        "yes": "Zagreb is reserved.*invoice",
        "no thanks": "all set",
        "yes please": "not sure what to do",
        "qwfp zxcv": "didn't catch that",
        "a holiday in Porto": "where do you set off",
    }
    all_replies = send_messages(agent, *expected_patterns)
    for replies, pattern in zip(all_replies, expected_patterns.values()):
        assert re.search(pattern, " ".join(replies)), replies


def test_random_conversations_never_print_an_empty_slot_or_book_unconfirmed(example_bot):
    agent = Agent.load(example_bot / "models")
    rng = random.Random(0)
    frequent_payloads = [
        "/affirm",
        "/deny",
        "/travel_for_work",
        '/inform{"city":"Ghent","day":"today"}',
    ]
    payloads = [f"/{intent}" for intent in agent.domain.intents if intent != "back"]
    payloads += frequent_payloads * 6
    booking_count = 0
    for sender in range(12):
        messages = rng.choices(payloads, k=25)
        last_prompt = ""
        for message, replies in zip(messages, send_messages(agent, *messages, sender=str(sender))):
            reply = " ".join(replies)
            assert "None" not in reply
            assert reply or message in ("/restart", "/session_start")
            if "is reserved" in reply:
                assert message == "/affirm" and "Shall I book it?" in last_prompt
                booking_count += 1
            if not reply.startswith("Sorry"):
                last_prompt = reply
    assert booking_count


@pytest.mark.slow
def test_training_is_deterministic_across_hash_seeds(example_bot, tmp_path):
    """Regression test for RasaHQ/rasa#1509."""
    arguments = ["train", "--force", "--out", tmp_path, "--fixed-model-name", "again"]
    run_command("rasa", *arguments, cwd=example_bot, PYTHONHASHSEED="12345")
    expected = read_component_files(example_bot / "models/model.tar.gz")
    assert read_component_files(tmp_path / "again.tar.gz") == expected


@pytest.mark.slow
def test_finetuning_accepts_an_unchanged_bot_with_retrieval_intents(tmp_path):
    nlu = {
        f"{topic}/{key}": [f"{topic} {key}", f"{topic} no {key}"]
        for topic in ("faq", "chitchat", "help", "news")
        for key in "ab"
    }
    responses = {"responses": {f"utter_{name}": [{"text": name}] for name in nlu}}
    stories = {"hi": ["/greet", "utter_greet"]}
    write_bot(tmp_path, stories, nlu=nlu, pipeline=[TOKENIZER, CLASSIFIER], data=responses)
    # The hash seed determines the order in which Rasa lists the retrieval actions.
    run_command("rasa", "train", cwd=tmp_path, PYTHONHASHSEED="1")
    run_command("rasa", "train", "--finetune", cwd=tmp_path, PYTHONHASHSEED="2")
    (tmp_path / "data/more.yml").write_text("responses:\n  utter_new:\n  - text: new\n")
    with pytest.raises(AssertionError, match="Cannot finetune"):
        run_command("rasa", "train", "--finetune", cwd=tmp_path, PYTHONHASHSEED="1")


@pytest.mark.slow
def test_finetuning_learns_new_examples_and_retains_old_ones(example_bot, tmp_path):
    bot = shutil.copytree(example_bot, tmp_path / "bot")
    new_examples = "nlu:\n- intent: thank\n  examples: |\n    - obrigado\n    - muito obrigado\n"
    (bot / "data/more.yml").write_text(new_examples)
    run_command("rasa", "train", "--finetune", "--epoch-fraction", "0.3", cwd=bot)
    agent = Agent.load(bot / "models")
    assert parse_message(agent, "obrigado")["intent"]["name"] == "thank"
    assert "work or for fun" in send_messages(agent, "book a trip")[0][0]


@pytest.mark.slow
def test_rasa_compares_policy_configs(example_bot, tmp_path):
    for name, option in (("a", "use_text: false"), ("b", "architecture: cnn1")):
        policies = f"- name: RulePolicy\n- name: rasa_mtrl.MTRLPolicy\n  {option}\n"
        (tmp_path / f"{name}.yml").write_text(
            f"assistant_id: x\nlanguage: en\npolicies:\n{policies}"
        )
    train_arguments = [
        *("-c", "a.yml", "b.yml", "-d", example_bot / "domain.yml", "-s", example_bot / "data"),
        *("--runs", "1", "--percentages", "0", "20", "--out", "m"),
    ]
    run_command("rasa", "train", "core", *train_arguments, cwd=tmp_path)
    test_arguments = ["--stories", example_bot / "tests", "--evaluate-model-directory", "--no-plot"]
    run_command("rasa", "test", "core", "-m", "m", *test_arguments, cwd=tmp_path)
    correct_counts = json.loads((tmp_path / "results/results.json").read_text())
    assert correct_counts.keys() == {"a", "b"} and max(correct_counts["a"][0]) == 4


@pytest.mark.slow
def test_nlu_cross_validation_training_and_shell_commands(example_bot, tmp_path):
    bot = shutil.copytree(example_bot, tmp_path / "bot")
    run_command("rasa", "test", "nlu", "--cross-validation", "--folds", "3", "--no-plot", cwd=bot)
    assert json.loads((bot / "results/intent_report.json").read_text())["accuracy"] > 0.55
    run_command("rasa", "train", "nlu", cwd=bot)
    output = run_command("rasa", "shell", "nlu", cwd=bot, stdin_text="a refund?\n")
    assert '"name": "ask_refund"' in output

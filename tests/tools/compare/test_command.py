"""End-to-end tests of `rasa-mtrl compare`."""

import json
import re
import subprocess
import sys

import pytest
from rasa.shared.utils.io import read_yaml_file

from rasa_mtrl.cli import main
from rasa_mtrl.tools.compare.workspace import create_workspace
from tests.bots import CLASSIFIER, EXAMPLE_BOT, POLICY, TOKENIZER, run_command, write_bot
from tests.corpora.samples import read_files

TEXTS = ("good day", "farewell")


def write_two_intent_bot(directory, policy, pipeline=()):
    """Write a bot with two intents, two training stories and ten test stories."""

    def create_story(index):
        parity = index % 2
        exchange = [{"intent": f"i{parity}", "user": TEXTS[parity]}, f"utter_{parity}"]
        return exchange * (index + 1)

    write_bot(directory / "tests", {f"test {index}": create_story(index) for index in range(10)})
    for file_name in ("domain.yml", "config.yml"):
        (directory / "tests" / file_name).unlink()
    nlu = {
        f"i{index}": [f"{text} {suffix}" for suffix in range(10)]
        for index, text in enumerate(TEXTS)
    }
    stories = {"a": create_story(0), "b": create_story(1)}
    return write_bot(directory, stories, nlu=nlu, pipeline=pipeline, policies=[policy])


def run_compare(bot_directory, *flags):
    """Run the command with its output in `out`, beside the bot, and return what it printed."""
    arguments = ["compare", bot_directory, "--out", "out", *flags]
    return run_command("rasa-mtrl", *arguments, cwd=bot_directory.parent)


@pytest.mark.slow
def test_candidate_is_scored_after_a_baseline_timeout_and_the_bot_is_unchanged(tmp_path):
    bot_directory = write_two_intent_bot(
        tmp_path / "bot", {"name": "UnexpecTEDIntentPolicy"}, [TOKENIZER, CLASSIFIER]
    )
    with (bot_directory / "config.yml").open("a") as config_file:
        config_file.write("- name: TEDPolicy\n- name: RulePolicy  # last\n")
    original_files = read_files(bot_directory)

    output = run_compare(bot_directory, "--peer-minutes", "0.01", "--folds", "1", "--no-encoder")

    assert "had not finished after 0.01 minutes" in output
    assert read_files(bot_directory) == original_files
    candidate = json.loads((tmp_path / "out/results.json").read_text())["ours"]
    for key in ("action_accuracy", "heard_action_accuracy", "intent_accuracy"):
        assert candidate[key] == 1
    assert 0 < candidate["policy_fit_s"] < candidate["train_s"]
    assert candidate["peak_mb"] > 100
    assert candidate["off_script_wrong"] == 0
    assert candidate["off_topic_rejected"] > 0.9
    assert "UnexpecTEDIntentPolicy" not in candidate["fit_s"]
    assert read_yaml_file(tmp_path / "out/config.yml")["policies"][1] == POLICY
    assert "# last" in (tmp_path / "out/config.yml").read_text()


@pytest.mark.slow
def test_completed_baseline_is_cached(tmp_path):
    bot_directory = write_two_intent_bot(tmp_path / "bot", {"name": "TEDPolicy"})
    assert "Reusing" not in run_compare(bot_directory)
    second_output = run_compare(bot_directory)
    assert "Reusing" in second_output
    assert "TEDPolicy is configured for only 1 epoch," in second_output


@pytest.mark.slow
def test_story_folds_keep_the_pipeline_for_end_to_end_steps(tmp_path):
    stories = {
        f"{drink} {index}": [{"user": f"{drink} please"}, f"utter_{drink}"]
        for drink in ("tea", "coffee")
        for index in range(4)
    }
    bot_directory = write_bot(
        tmp_path / "bot",
        stories,
        nlu={"greet": ["hello", "good morning"]},
        pipeline=[TOKENIZER, {"name": "CountVectorsFeaturizer"}],
        policies=[{"name": "TEDPolicy", "epochs": 40}],
    )
    output = run_compare(bot_directory, "--folds", "2")
    assert re.search(r"Run \d of \d, [\d:]+: TEDPolicy 100%", output)
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert results["peer"]["action_accuracy"] == results["ours"]["action_accuracy"] == 1


def test_output_directory_with_a_user_config_is_rejected(tmp_path, capsys):
    bot_directory = write_two_intent_bot(tmp_path, POLICY)
    assert main(["compare", str(EXAMPLE_BOT), "--out", str(bot_directory)]) == 1
    assert "contains a config.yml that would be overwritten" in capsys.readouterr().err


def test_cli_module_imports_no_heavy_dependency():
    script = "import sys, rasa_mtrl.cli; print({'rasa', 'numpy', 'tensorflow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.slow
def test_imported_sibling_project_is_trained_on_and_fingerprinted(tmp_path):
    shared_directory = write_bot(tmp_path / "shared", {"far": ["/far", "utter_far"]})
    bot_directory = write_bot(tmp_path / "bot", {"hi": ["/hi", "utter_hi"]}, policies=[POLICY])
    with (bot_directory / "config.yml").open("a") as config_file:
        config_file.write("importers: [name: MultiProjectImporter]\nimports: [../shared]\n")
    (bot_directory / "tests").mkdir()
    (bot_directory / "tests/test_stories.yml").write_text(
        "stories: [{story: far, steps: [intent: far, action: utter_far]}]"
    )
    output_directory = tmp_path / "out"
    flags = ["--out", str(output_directory), "--ours-only", "--folds", "1"]

    assert main(["compare", str(bot_directory), *flags]) == 0
    assert json.loads((output_directory / "results.json").read_text())["ours"]["turn_accuracy"] == 1
    assert read_yaml_file(output_directory / "config.yml")["imports"] == ["../shared"]

    def compute_fingerprint(workspace_name):
        root = tmp_path / workspace_name
        imports = [str(shared_directory)]
        return create_workspace(bot_directory, root, output_directory, imports).fingerprint

    original_fingerprint = compute_fingerprint("first")
    assert compute_fingerprint("second") == original_fingerprint
    (shared_directory / "data/more.yml").write_text("stories: []")
    assert compute_fingerprint("third") != original_fingerprint

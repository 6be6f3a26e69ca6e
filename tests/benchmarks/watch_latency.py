"""Measure `rasa-mtrl test --watch` from a saved file to the results, and its memory. Linux only.

Run `python -m tests.benchmarks.watch_latency`. It prints the tables of docs/testing.md.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from itertools import permutations
from pathlib import Path
from statistics import median

from rasa.shared.core.domain import Domain
from rasa.shared.utils.io import write_yaml

from tests.benchmarks.workspace import Workspace
from tests.bots import EXAMPLE_BOT
from tests.tools.conversation_tests.watch_process import replace_text, run_watch

# For each bot: its story file, its NLU file, and the action that answers each of five intents.
BOTS = {
    "example_bot": (
        "data/stories.yml",
        "data/nlu.yml",
        {
            "greet": "utter_greet",
            "ask_joke": "utter_joke",
            "ask_identity": "utter_identity",
            "compliment": "utter_flattered",
            "thank": "utter_welcome",
        },
    ),
    "financial": (
        "data/stories/stories.yml",
        "data/nlu/nlu.yml",
        {
            "help": "utter_help",
            "check_human": "utter_bot",
            "thankyou": "utter_noworries",
            "check_balance": "action_show_balance",
            "check_recipients": "action_show_recipients",
        },
    ),
}
# The messages of each test case of financial, and the last action that they lead to.
FINANCIAL_CASES = {
    ("hello", "are you a bot?", "what can you do?"): "utter_help",
    ("hi", "what is my balance?", "thank you"): "utter_noworries",
    ("hello", "who can I send money to?", "is there a transfer charge?"): (
        "action_show_transfer_charge"
    ),
    ("hi", "what can you do?", "I want to transfer money"): "transfer_money_form",
    ("hello", "what is my balance?", "I want to pay my credit card"): "cc_payment_form",
    ("hi", "are you a bot?", "thanks", "goodbye"): "utter_goodbye",
}
SESSION_START_EVENTS = [{"event": "session_started"}, {"event": "action", "name": "action_listen"}]


def write_financial_tests(bot_directory):
    """Add test cases and stubs, and a config that needs neither Duckling nor spaCy."""
    shutil.copy(EXAMPLE_BOT / "config.yml", bot_directory)
    actions = Domain.load(bot_directory / "domain.yml").user_actions
    stubs = {action: {} for action in actions if not action.startswith("utter_")}
    stubs["action_session_start"] = {"events": SESSION_START_EVENTS}
    cases = []
    for messages, action in FINANCIAL_CASES.items():
        steps = [{"user": message} for message in messages]
        steps[-1]["assertions"] = [{"action_executed": action}]
        cases.append({"test_case": action, "steps": steps})
    content = {"stub_custom_actions": stubs, "test_cases": cases}
    write_yaml(content, bot_directory / "tests/e2e_test_cases.yml")


class BotEditor:
    """Each method saves a change that no earlier call has made."""

    def __init__(self, bot_name, bot_directory):
        story_file, nlu_file, actions_by_intent = BOTS[bot_name]
        self._story_path = bot_directory / story_file
        self._nlu_path = bot_directory / nlu_file
        self._domain_path = bot_directory / "domain.yml"
        self._exchange_sequences = permutations(actions_by_intent.items(), 3)
        self._original_stories = self._story_path.read_text(encoding="utf-8")
        self._edit_count = 0

    def edit_story(self):
        steps = [
            f"intent: {intent}, action: {action}"
            for intent, action in next(self._exchange_sequences)
        ]
        story = f"\n- {{story: edited, steps: [{', '.join(steps)}]}}\n"
        self._story_path.write_text(self._original_stories + story, encoding="utf-8")

    def add_example(self):
        self._edit_count += 1
        replace_text(
            self._nlu_path, "- hello\n", f"- hello\n    - hello number {self._edit_count}\n"
        )

    def edit_response(self):
        prefix = "utter_goodbye:\n  - text: "
        replace_text(self._domain_path, prefix, f"{prefix}Well, ")


def read_cpu_seconds(process_id):
    """Return the CPU time of a process and of its children that have exited."""
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def read_memory_mb(process_id):
    page_count = int(Path(f"/proc/{process_id}/statm").read_text().split()[1])
    return page_count * os.sysconf("SC_PAGE_SIZE") / 2**20


def get_run_process_id(watch):
    process_id = watch.process.pid
    return int(Path(f"/proc/{process_id}/task/{process_id}/children").read_text())


def time_edit(watch, save_edit):
    """Return the wall-clock and CPU seconds to the preview, and then those to the final result."""
    start_cpu_seconds = read_cpu_seconds(watch.process.pid)
    start_time = time.perf_counter()
    save_edit()
    output = watch.read_until("Preview: ")
    preview_timing = (time.perf_counter() - start_time, read_cpu_seconds(get_run_process_id(watch)))
    output += watch.read_until()
    assert "FAILED" not in output and "Trained" in output, output
    cpu_seconds = read_cpu_seconds(watch.process.pid) - start_cpu_seconds
    return *preview_timing, time.perf_counter() - start_time, cpu_seconds


def measure_memory(watch, editor, edit_count):
    """Return the MB of the watch and of its run at the preview of the first and the last edit.

    Every tenth run finishes, and the next edit cancels each of the others.
    """
    samples = []
    for edit_number in range(1, edit_count + 1):
        editor.edit_story()
        watch.read_until("Preview: ")
        samples.append(
            [read_memory_mb(watch.process.pid), read_memory_mb(get_run_process_id(watch))]
        )
        if edit_number % 10 == 0:
            watch.read_until()
    return samples[0], samples[-1]


def measure_bot(bot_name, workspace, repetition_count, edit_count):
    bot_directory = workspace.prepare_bot(bot_name)
    if bot_name == "financial":
        write_financial_tests(bot_directory)
    editor = BotEditor(bot_name, bot_directory)
    edits = {
        "Story": editor.edit_story,
        "NLU example": editor.add_example,
        "Response text": editor.edit_response,
    }
    with run_watch(bot_directory) as watch:
        output = watch.read_until()
        assert " 0 failed" in output, output
        timings = defaultdict(list)
        for _ in range(repetition_count):
            for label, save_edit in edits.items():
                timings[label].append(time_edit(watch, save_edit))
        for label, rows in timings.items():
            cells = " | ".join(f"{median(column):.1f}" for column in zip(*rows))
            print(f"| {bot_name} | {label} | {cells} |", flush=True)
        print(f"Load average: {os.getloadavg()[0]:.1f}", flush=True)
        if edit_count:
            for number, sizes in zip((1, edit_count), measure_memory(watch, editor, edit_count)):
                print(f"| {bot_name} | {number} | {sizes[0]:.0f} | {sizes[1]:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=list(BOTS), metavar="BOT")
    parser.add_argument("--repetitions", type=int, default=3, help="of each timed edit")
    parser.add_argument("--edits", type=int, default=50, help="for the memory measurement")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        workspace = Workspace(Path(os.environ["RASA_MTRL_DATA"]), Path(directory))
        for bot_name in options.bots:
            measure_bot(bot_name, workspace, options.repetitions, options.edits)


if __name__ == "__main__":
    main()

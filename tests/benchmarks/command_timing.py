"""Time the commands that users run, with the models that a comparison has saved."""

import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rasa.shared.nlu.training_data.loading import load_data

from tests.bots import run_command
from tests.production.servers import HOST, find_free_port, run_rasa_server, send_message

CONVERSATION_COUNT = 50
MESSAGES_PER_CONVERSATION = 10
# (command line, suffix of the row's label). Each distinct command line has its own Rasa cache.
MTRL_ONLY_COMMANDS = [
    ("rasa train core", ""),
    ("rasa train nlu", ""),
    ("rasa train", ""),
    ("rasa train", ", all cached"),
    ("rasa-mtrl migrate .", ""),
    ("rasa-mtrl explain tests", ""),
    ("rasa-mtrl explain --text hello", ""),
    ("rasa-mtrl audit .", ""),
]


def time_command(bot_directory, program, *arguments, **options):
    """Return the wall-clock seconds of a command. `options` are those of `run_command`."""
    start_time = time.perf_counter()
    run_command(program, *arguments, cwd=bot_directory, **options)
    return time.perf_counter() - start_time


def time_shell(bot_directory, model_path):
    arguments = ["shell", "-m", model_path, "--port", find_free_port(), "--interface", HOST]
    return time_command(bot_directory, "rasa", *arguments, stdin_text="hello\n/stop\n")


def time_core_test(bot_directory, model_path):
    return time_command(bot_directory, "rasa", "test", "core", "-s", "tests", "-m", model_path)


def time_nlu_test(bot_directory, model_path):
    return time_command(bot_directory, "rasa", "test", "nlu", "-u", "tests", "-m", model_path)


def time_rest_channel(bot_directory, model_path):
    """Return the seconds for all concurrent conversations, after one conversation of warm-up."""
    examples = load_data(str(bot_directory / "tests/test_nlu.yml")).intent_examples
    texts = [example.get("text") for example in examples]

    def run_conversation(conversation_index):
        for turn_index in range(MESSAGES_PER_CONVERSATION):
            text_index = (turn_index * CONVERSATION_COUNT + conversation_index) % len(texts)
            send_message(server, str(conversation_index), texts[text_index])

    with (
        run_rasa_server(model_path, bot_directory) as server,
        ThreadPoolExecutor(CONVERSATION_COUNT) as pool,
    ):
        run_conversation(-1)
        start_time = time.perf_counter()
        list(pool.map(run_conversation, range(CONVERSATION_COUNT)))
        return time.perf_counter() - start_time


COMPARED_COMMANDS = {
    "`rasa shell`, one message": time_shell,
    "`rasa test core`": time_core_test,
    "`rasa test nlu`": time_nlu_test,
    f"{CONVERSATION_COUNT * MESSAGES_PER_CONVERSATION} messages over REST": time_rest_channel,
}


def time_all_commands(source_directory, comparison_directory):
    """Return (label, baseline seconds or None, MTRL seconds) for each command."""
    timings = []
    with tempfile.TemporaryDirectory() as temp_directory:
        bot_directory = shutil.copytree(source_directory, Path(temp_directory, "bot"))
        shutil.copy(comparison_directory / "config.yml", bot_directory)
        for label, time_with_model in COMPARED_COMMANDS.items():
            baseline_seconds = time_with_model(bot_directory, comparison_directory / "peer.tar.gz")
            mtrl_seconds = time_with_model(bot_directory, comparison_directory / "ours.tar.gz")
            timings.append((label, baseline_seconds, mtrl_seconds))
        for command_line, label_suffix in MTRL_ONLY_COMMANDS:
            seconds = time_command(
                bot_directory, *command_line.split(), RASA_CACHE_DIRECTORY=f".rasa/{command_line}"
            )
            timings.append((f"`{command_line}`{label_suffix}", None, seconds))
    return timings

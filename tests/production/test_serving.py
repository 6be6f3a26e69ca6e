"""Real servers: concurrent load, a shared Redis, model replacement and failures."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from rasa.core.agent import Agent

from tests.bots import REPOSITORY_ROOT, run_command, send_messages
from tests.production.servers import (
    HOST,
    get_memory_mb,
    run_rasa_server,
    run_redis_server,
    send_message,
)

pytestmark = pytest.mark.slow

BOOKING_VARIANT_COUNT = 10
MAX_MEMORY_GROWTH_MB = 20
OLD_MODEL_PATH = REPOSITORY_ROOT / "tests/serialization/released/format-1.tar.gz"


def get_booking_messages(variant):
    """Return a booking with a correction, a repetition and a message that has two acts.

    `variant` selects the purpose and the city.
    """
    purpose = ("it's for work", "a holiday")[variant % 2]
    city = ("Rome", "Berlin", "Vienna", "Lisbon", "Oslo")[variant % 5]
    opening = ["hello", f"I want to go to {city}", purpose, "what about luggage?"]
    repairs = ["better Tuesday", "pardon?", "Yes. Can I take my bicycle?"]
    return [*opening, "from Paris", "tomorrow", *repairs, "no thanks", "qwfp zxcv", "bye"]


def assert_repairs_succeeded(replies):
    corrected_summary, repetition, booking = replies[6:9]
    assert "Tuesday" in corrected_summary[0] and repetition == corrected_summary
    assert booking[0].startswith("Done!") and "bicycle" in booking[1]


def run_booking(server, sender_id, variant):
    return [send_message(server, sender_id, text) for text in get_booking_messages(variant)]


@pytest.fixture(scope="module", params=["without_encoder", "with_encoder"])
def bot_directory(request, example_bot, tmp_path_factory):
    if request.param == "without_encoder":
        return example_bot
    directory = shutil.copytree(example_bot, tmp_path_factory.mktemp("encoder") / "bot")
    run_command("rasa-mtrl", "migrate", ".", "--encoder", cwd=directory)
    run_command("rasa", "train", "--fixed-model-name", "model", cwd=directory)
    return directory


@pytest.fixture
def model_path(bot_directory):
    return bot_directory / "models/model.tar.gz"


@pytest.fixture
def redis_flags(tmp_path):
    """Flags of `rasa run` that put the tracker store and the lock store into Redis."""
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server on the PATH")
    with run_redis_server(tmp_path) as port:
        connection = f"type: redis, url: {HOST}, port: {port}"
        (tmp_path / "endpoints.yml").write_text(
            f"tracker_store: {{{connection}, db: 0}}\nlock_store: {{{connection}, db: 1}}\n"
        )
        yield "--endpoints", "endpoints.yml"


def test_concurrent_conversations_get_same_replies_as_sequential_ones(
    model_path, tmp_path, redis_flags
):
    with (
        run_rasa_server(model_path, tmp_path, *redis_flags) as server,
        ThreadPoolExecutor(50) as pool,
    ):
        expected = [
            run_booking(server, f"sequential {variant}", variant)
            for variant in range(BOOKING_VARIANT_COUNT)
        ]
        assert_repairs_succeeded(expected[0])
        assert "invoice" in expected[0][8][-1] and "tip" in expected[1][8][-1]
        memory_mb = []
        for start_index in range(0, 1000, 200):
            indices = range(start_index, start_index + 200)
            replies = pool.map(lambda index: run_booking(server, f"user {index}", index), indices)
            assert list(replies) == [expected[index % BOOKING_VARIANT_COUNT] for index in indices]
            memory_mb.append(get_memory_mb(server))
        print("MB after every 2,400 messages:", memory_mb)
        assert memory_mb[-1] - memory_mb[0] < MAX_MEMORY_GROWTH_MB
        log = server.log_path.read_text()
        assert "ERROR" not in log and "qwfp" not in log


def test_two_servers_share_a_conversation_and_one_can_be_killed(model_path, tmp_path, redis_flags):
    kill_turn_index = 8
    with (
        run_rasa_server(model_path, tmp_path, *redis_flags) as first_server,
        run_rasa_server(model_path, tmp_path, *redis_flags) as second_server,
    ):
        expected = run_booking(first_server, "sequential", 0)
        replies = []
        for turn_index, text in enumerate(get_booking_messages(0)):
            if turn_index == kill_turn_index:
                second_server.process.kill()
            use_second_server = turn_index % 2 == 1 and turn_index < kill_turn_index
            server = second_server if use_second_server else first_server
            replies.append(send_message(server, "shared", text))
        assert replies == expected
        assert_repairs_succeeded(replies)


def test_replacing_the_model_does_not_leak_memory(model_path, tmp_path):
    with run_rasa_server(OLD_MODEL_PATH, tmp_path) as server:
        memory_mb = []
        for load_index in range(20):
            response = requests.put(f"{server.url}/model", json={"model_file": str(model_path)})
            response.raise_for_status()
            assert_repairs_succeeded(run_booking(server, f"user {load_index}", 0))
            memory_mb.append(get_memory_mb(server))
        print("MB after each load:", memory_mb)
        assert memory_mb[-1] - memory_mb[4] < MAX_MEMORY_GROWTH_MB


def test_oversized_messages_fall_back_within_memory_and_cpu_limits(model_path, tmp_path):
    with run_rasa_server(model_path, tmp_path) as server:
        pid = server.process.pid
        page_count = int(Path(f"/proc/{pid}/statm").read_text().split()[0])
        address_space_limit = page_count * os.sysconf("SC_PAGE_SIZE") + 2**29
        resource.prlimit(pid, resource.RLIMIT_AS, (address_space_limit, address_space_limit))
        resource.prlimit(pid, resource.RLIMIT_CPU, (60, 60))
        for index, text in enumerate(["book a trip " * 20_000, "a" * 1_000_000]):
            assert "didn't catch that" in send_message(server, str(index), text)[0]
        assert send_message(server, "just below the limit", "a " * 4_999)
        assert server.log_path.read_text().count("exceeds MTRLClassifier's limit") == 2


def test_killed_training_leaves_previous_model_usable(bot_directory, tmp_path):
    bot_copy = shutil.copytree(bot_directory, tmp_path / "bot")
    rasa_executable = Path(sys.executable).with_name("rasa")
    arguments = [rasa_executable, "train", "--force", "--fixed-model-name", "model"]
    with subprocess.Popen(arguments, cwd=bot_copy, stderr=subprocess.PIPE, text=True) as training:
        assert any("Starting to train component 'MTRLPolicy'" in line for line in training.stderr)
        training.kill()
    agent = Agent.load(bot_copy / "models")
    assert_repairs_succeeded(send_messages(agent, *get_booking_messages(0)))

"""Start and stop real Rasa and Redis servers on the loopback interface."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

HOST = "127.0.0.1"
STARTUP_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class RasaServer:
    process: subprocess.Popen
    url: str
    log_path: Path


def find_free_port():
    with socket.create_server((HOST, 0)) as server_socket:
        return server_socket.getsockname()[1]


@contextmanager
def run_redis_server(directory):
    """Run Redis without persistence, and yield its port."""
    port = find_free_port()

    def is_ready():
        socket.create_connection((HOST, port)).close()
        return True

    arguments = ["redis-server", "--bind", HOST, "--port", port, "--save", ""]
    with _run_server(arguments, directory, is_ready):
        yield port


@contextmanager
def run_rasa_server(model_path, directory, *flags):
    """Run `rasa run` with the HTTP API and the REST channel, and yield a RasaServer."""
    port = find_free_port()
    url = f"http://{HOST}:{port}"

    def is_ready():
        return requests.get(f"{url}/status", timeout=60).ok

    arguments = [Path(sys.executable).with_name("rasa"), "run", "--enable-api", "-m", model_path]
    arguments += ["--connector", "rest", "--interface", HOST, "--port", port, *flags]
    with _run_server(arguments, directory, is_ready) as (process, log_path):
        yield RasaServer(process, url, log_path)


def send_message(server, sender_id, text):
    """Send `text` through the REST channel, and return the texts of the replies."""
    body = {"sender": sender_id, "message": text}
    response = requests.post(f"{server.url}/webhooks/rest/webhook", json=body, timeout=120)
    response.raise_for_status()
    return [reply["text"] for reply in response.json()]


def get_memory_mb(server):
    """Return the resident set size of the server's process."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


@contextmanager
def _run_server(arguments, directory, is_ready):
    """Yield (process, log path) once `is_ready()` is true, and kill the process afterwards."""
    log_path = directory / f"server-{time.time_ns()}.log"
    with log_path.open("w") as log_file:
        process = subprocess.Popen(
            list(map(str, arguments)), cwd=directory, stdout=log_file, stderr=log_file
        )
    try:
        deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
        while not _is_reachable(is_ready):
            assert process.poll() is None and time.monotonic() < deadline, log_path.read_text()
            time.sleep(0.2)
        yield process, log_path
    finally:
        process.kill()
        process.wait()


def _is_reachable(is_ready):
    try:
        return is_ready()
    except OSError:
        return False

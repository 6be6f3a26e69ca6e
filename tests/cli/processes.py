"""Observe the processes that a test has started."""

import time
from pathlib import Path


def count_processes(environment_marker):
    """Return the number of processes whose environment contains `environment_marker`."""

    def has_marker(environ_path):
        try:
            return environment_marker.encode() in environ_path.read_bytes()
        except OSError:
            return False

    return sum(map(has_marker, Path("/proc").glob("[0-9]*/environ")))


def wait_until(condition, timeout_seconds=120):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

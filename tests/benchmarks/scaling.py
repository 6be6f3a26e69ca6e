"""Measure how the time and memory of the commands grow with the size of a bot."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.generated_bot import GeneratedBot

SCALES = (1, 10)
COMMAND_LINES = (
    "rasa train",
    "rasa-mtrl test",
    "rasa-mtrl explain tests",
    "rasa-mtrl audit . --endpoints endpoints.yml",
)


def measure_scaling():
    """Return, for each of COMMAND_LINES, its (seconds, peak megabytes) at each of SCALES."""
    costs = {command_line: [] for command_line in COMMAND_LINES}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as directory:
            GeneratedBot(scale).write(Path(directory))
            for command_line in COMMAND_LINES:
                costs[command_line].append(_measure_command(command_line, directory))
    return costs


def _measure_command(command_line, bot_directory):
    """Return the wall-clock seconds, and the peak memory of the command's largest process."""
    program, *arguments = command_line.split()
    start_time = time.perf_counter()
    with subprocess.Popen(
        [Path(sys.executable).with_name(program), *arguments],
        cwd=bot_directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        output = process.stdout.read()
        # Unlike `Popen.wait`, this returns the resource usage. `ru_maxrss` is in kilobytes.
        _, status, usage = os.wait4(process.pid, 0)
    # A failed test case does not invalidate the time of `rasa-mtrl test`.
    assert status == 0 or " passed, " in output, output[-3000:]
    return time.perf_counter() - start_time, usage.ru_maxrss / 1024

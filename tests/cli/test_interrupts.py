"""SIGINT is sent to a command's whole process group, as a terminal does on Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.bots import EXAMPLE_BOT
from tests.cli.processes import count_processes, wait_until
from tests.corpora import samples

REPRODUCE_ARGUMENTS = ["reproduce", "multitask", "--data", "frames", "--out", "out", "--jobs", "2"]
# The lines that `compare` prints as its progress.
PROGRESS_PREFIXES = ("Training and", "  Run ")


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")
@pytest.mark.parametrize(
    ("arguments", "process_count", "delay_seconds"),
    [
        pytest.param(["explain", "--model", "none", "none"], 2, 1, id="during imports"),
        pytest.param(
            ["compare", EXAMPLE_BOT, "--out", "out"], 4, 1, id="compare", marks=pytest.mark.slow
        ),
        # The processes are the supervisor, the command, two resource trackers and the first worker.
        pytest.param(REPRODUCE_ARGUMENTS, 5, 0.1, id="reproduce during worker startup"),
        pytest.param(REPRODUCE_ARGUMENTS, 5, 1, id="reproduce"),
    ],
)
def test_sigint_prints_one_line_and_leaves_no_files_or_processes(
    tmp_path, arguments, process_count, delay_seconds
):
    samples.write_files(tmp_path / "frames", samples.build_frames_files(20))
    temp_directory = tmp_path / "temp"
    temp_directory.mkdir()
    marker = str(temp_directory)
    process = subprocess.Popen(
        [Path(sys.executable).with_name("rasa-mtrl"), *arguments],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": marker},
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    wait_until(lambda: any(temp_directory.glob("rasa-mtrl-*")))
    wait_until(lambda: count_processes(marker) >= process_count)
    time.sleep(delay_seconds)
    os.killpg(process.pid, signal.SIGINT)

    stderr = process.communicate(timeout=60)[1].decode()
    # A terminal shows only what follows the last carriage return of a line.
    visible_lines = [line.rpartition("\r")[2] for line in stderr.split("\n")[:-1]]
    messages = [line for line in visible_lines if not line.startswith(PROGRESS_PREFIXES)]
    assert messages == ["rasa-mtrl: stopped."]
    assert process.returncode == 130
    assert not any(temp_directory.iterdir())
    wait_until(lambda: count_processes(marker) == 0)

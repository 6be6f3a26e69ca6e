"""The supervisor ends a command that does not react to a signal, and the command's processes."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.cli.processes import count_processes, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")

# Runs `rasa-mtrl migrate` with the code in `sys.argv[1]` in place of the subcommand.
SCRIPT = """
import os, subprocess, sys, tempfile, threading, time
from functools import partial
from rasa_mtrl import cli

def report_start():
    tempfile.mkstemp()
    print(os.getpid(), flush=True)

code, sys.argv[1:] = sys.argv[1], ["migrate", "bot"]
cli.migrate.run_command = lambda options: exec(code, globals())
sys.exit(cli.main())
"""
SLEEP = "report_start(); time.sleep(600)"
# `sum` holds the GIL and does not check for signals.
NATIVE_CALL = "report_start(); sum(range(10**15))"
DISCARDED_INTERRUPT = f"""
try:
    {SLEEP}
except BaseException:
    import traceback; traceback.print_exc()
    time.sleep(600)
"""
RUNNING_THREAD = f"threading.Thread(target=time.sleep, args=[600]).start(); {SLEEP}"
CHILD_SESSION = f"subprocess.Popen(['sleep', '600'], start_new_session=True); {NATIVE_CALL}"
WORKER_POOL = f"""
from rasa_mtrl.tools.worker_pool import run_in_workers
with run_in_workers([os.getpid, partial(time.sleep, 600)], 2) as results:
    next(results)
    {NATIVE_CALL}
"""


@contextmanager
def start_command(code, temporary_directory):
    """Yield the supervisor's process and the command's process ID, once `code` is running."""
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT, code],
        env=os.environ | {"TMPDIR": str(temporary_directory)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process, int(process.stdout.readline())
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise


@pytest.mark.parametrize(
    "code",
    [NATIVE_CALL, DISCARDED_INTERRUPT, RUNNING_THREAD, CHILD_SESSION, WORKER_POOL],
    ids=["native call", "discarded interrupt", "running thread", "child session", "worker pool"],
)
def test_sigterm_ends_an_unresponsive_command(tmp_path, code):
    with start_command(code, tmp_path) as (process, command_pid):
        process.terminate()
        assert process.communicate(timeout=60)[1] == "rasa-mtrl: stopped.\n"
    assert process.returncode == 128 + signal.SIGTERM
    assert count_processes(str(tmp_path)) == 0
    assert not any(tmp_path.iterdir())
    assert not any(Path("/dev/shm").glob(f"sem.loky-{command_pid}-*"))


def test_command_runs_its_own_cleanup(tmp_path):
    code = f"try:\n    {SLEEP}\nfinally:\n    print('cleaned up', flush=True)"
    with start_command(code, tmp_path) as (process, _):
        process.terminate()
        assert process.communicate(timeout=60) == ("cleaned up\n", "rasa-mtrl: stopped.\n")


@pytest.mark.parametrize(
    ("signal_number", "expected_message"),
    [(signal.SIGTERM, "stopped"), (signal.SIGKILL, "killed by signal 9")],
)
def test_signal_to_the_command_alone_is_reported(tmp_path, signal_number, expected_message):
    with start_command(SLEEP, tmp_path) as (process, command_pid):
        os.kill(command_pid, signal_number)
        assert process.communicate(timeout=60)[1] == f"rasa-mtrl: {expected_message}.\n"
    assert process.returncode == 128 + signal_number
    assert not any(tmp_path.iterdir())


def test_command_ends_when_the_supervisor_is_killed(tmp_path):
    with start_command(SLEEP, tmp_path) as (process, _):
        process.kill()
        wait_until(lambda: count_processes(str(tmp_path)) == 0, timeout_seconds=60)
    assert not any(tmp_path.iterdir())

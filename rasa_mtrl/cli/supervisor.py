"""Run a command in a child process, so that a signal ends it within a fixed time.

Python runs a signal handler only between bytecodes of the main thread, and a library can discard
the resulting exception or wait for its threads. The supervisor is idle and imports no library, so
it can always react. It gives the command a grace period for its own cleanup, and then kills it.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from rasa_mtrl.cli.interrupts import HANDLED_SIGNALS
from rasa_mtrl.cli.process_tree import find_descendants, is_running

COMMAND_GRACE_SECONDS = 1.5
DESCENDANT_GRACE_SECONDS = 1.0
POLL_SECONDS = 0.02

# A resource tracker removes the semaphores of a killed process, and would warn that they leaked.
_RESOURCE_TRACKER_WARNING_FILTER = "ignore:resource_tracker:UserWarning"
_ERASE_LINE = "\r\x1b[K"


def run_supervised(run_command: Callable[[], int]) -> int:
    """Fork, call `run_command` in the child, and return the child's exit status in both processes.

    Call it inside `handle_interrupts`, before any thread starts. Without `fork`, as on Windows,
    `run_command` is called in this process.
    """
    if not hasattr(os, "fork"):
        return run_command()
    read_descriptor, write_descriptor = os.pipe()
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, HANDLED_SIGNALS)
    child_pid = os.fork()
    if child_pid == 0:
        os.close(write_descriptor)
        _prepare_child(read_descriptor)
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
        return run_command()
    os.close(read_descriptor)
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
        return _wait_for_child(child_pid)
    except KeyboardInterrupt:
        _stop_process_tree(child_pid)
        if sys.stderr.isatty():
            # The child can no longer remove its progress bar.
            print(_ERASE_LINE, end="", file=sys.stderr)
        raise
    finally:
        os.close(write_descriptor)


def _prepare_child(supervisor_pipe: int) -> None:
    """Make a signal silence stderr, and make the death of the supervisor send a signal."""
    handle_signal = signal.getsignal(signal.SIGTERM)
    assert callable(handle_signal)

    def silence_and_handle_signal(signal_number: int, frame: FrameType | None) -> None:
        # Libraries print tracebacks when they are interrupted. The supervisor reports the signal.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        handle_signal(signal_number, frame)

    def terminate_after_supervisor() -> None:
        os.read(supervisor_pipe, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    for signal_number in HANDLED_SIGNALS:
        signal.signal(signal_number, silence_and_handle_signal)
    threading.Thread(target=terminate_after_supervisor, daemon=True).start()
    warning_filters = (os.environ.get("PYTHONWARNINGS"), _RESOURCE_TRACKER_WARNING_FILTER)
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, warning_filters))


def _wait_for_child(child_pid: int) -> int:
    """Return the exit status of `child_pid`, which is 128 + N if signal N killed it."""
    exit_code = os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1])
    exit_status = exit_code if exit_code >= 0 else 128 - exit_code
    if exit_status - 128 in HANDLED_SIGNALS:
        # The signal was sent to the child alone.
        signal.raise_signal(exit_status - 128)
    elif exit_code < 0:
        print(f"rasa-mtrl: killed by signal {-exit_code}.", file=sys.stderr)
    return exit_status


def _stop_process_tree(child_pid: int) -> None:
    """End `child_pid` and its descendants, each with SIGTERM and then with SIGKILL.

    A resource tracker ignores SIGTERM, and exits after the other processes.
    """
    descendant_pids = find_descendants(child_pid)
    if not _reap_child(child_pid):
        _send_signal(child_pid, signal.SIGTERM)
        if not _wait_until(lambda: _reap_child(child_pid), COMMAND_GRACE_SECONDS):
            # A stopped process cannot start another one between the search and the kill.
            _send_signal(child_pid, signal.SIGSTOP)
            descendant_pids |= find_descendants(child_pid)
            _send_signal(child_pid, signal.SIGKILL)
            os.waitpid(child_pid, 0)
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        for pid in filter(is_running, descendant_pids):
            _send_signal(pid, signal_number)
        _wait_until(lambda: not any(map(is_running, descendant_pids)), DESCENDANT_GRACE_SECONDS)


def _reap_child(child_pid: int) -> bool:
    """Return whether `child_pid` has exited, and release its process table entry."""
    try:
        return os.waitpid(child_pid, os.WNOHANG)[0] != 0
    except ChildProcessError:
        return True


def _send_signal(pid: int, signal_number: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal_number)


def _wait_until(condition: Callable[[], bool], timeout_seconds: float) -> bool:
    """Return whether `condition` became true within `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True

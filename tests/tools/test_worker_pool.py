"""The worker pool: results, errors, and interrupts while workers start."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from joblib.externals.loky.backend.process import LokyProcess

from rasa_mtrl.tools.worker_pool import run_in_workers

requires_signal_masks = pytest.mark.skipif(
    not hasattr(signal, "pthread_sigmask"), reason="needs POSIX signal masks"
)
LONG_TASK = partial(time.sleep, 600)
SIGNAL_MASK_SCRIPT = """
import signal
from rasa_mtrl.tools.worker_pool import run_in_workers

def is_sigint_blocked():
    return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, ())

with run_in_workers([is_sigint_blocked], 2) as results:
    print(*results, is_sigint_blocked())
"""


@pytest.fixture(autouse=True)
def _assert_workers_have_exited():
    previous_children = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= previous_children


@pytest.fixture
def _use_default_sigint_handler():
    """A test process that was started in the background ignores SIGINT."""
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous_handler)


@pytest.mark.parametrize(("task_count", "worker_count"), [(0, 2), (3, 1), (7, 2)])
def test_every_task_yields_one_result(task_count, worker_count):
    tasks = [partial(pow, index, 2) for index in range(task_count)]
    with run_in_workers(tasks, worker_count) as results:
        assert sorted(results) == [index**2 for index in range(task_count)]


def test_workers_receive_additional_environment():
    with run_in_workers([partial(os.getenv, "POOL_TEST")], 2, {"POOL_TEST": "1"}) as results:
        assert list(results) == ["1"]
    assert "POOL_TEST" not in os.environ


def test_task_exception_is_raised_and_other_tasks_are_killed():
    tasks = [LONG_TASK, partial(int, "x")]
    with pytest.raises(ValueError, match="invalid literal"), run_in_workers(tasks, 2) as results:
        list(results)


@requires_signal_masks
def test_workers_inherit_blocked_sigint_when_resource_tracker_is_not_yet_running():
    output = subprocess.check_output([sys.executable, "-c", SIGNAL_MASK_SCRIPT], text=True)
    assert output.split() == ["True", "False"]


def test_workers_ignore_sigint_on_platforms_without_signal_masks(monkeypatch):
    # Only our module loses the function: `multiprocessing` has checked for it on import.
    names = {name: value for name, value in vars(signal).items() if name != "pthread_sigmask"}
    monkeypatch.setattr("rasa_mtrl.tools.worker_pool.signal", type("signal", (), names))
    with run_in_workers([partial(signal.getsignal, signal.SIGINT)], 2) as results:
        assert list(results) == [signal.SIG_IGN]


@pytest.mark.usefixtures("_use_default_sigint_handler")
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_interrupt_between_worker_spawns_kills_every_worker(monkeypatch):
    start_process = LokyProcess.start

    def start_and_interrupt(process):
        start_process(process)
        # This is how the main thread sees a signal that another thread has received.
        signal.getsignal(signal.SIGINT)(signal.SIGINT, None)

    monkeypatch.setattr(LokyProcess, "start", start_and_interrupt)
    with pytest.raises(KeyboardInterrupt), run_in_workers([LONG_TASK] * 3, 2):
        pass

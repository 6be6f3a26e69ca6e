"""A pool of worker processes that can be interrupted at any time without a traceback.

A terminal sends SIGINT to the whole process group. Only the parent reacts to it, by killing the
workers. The pool uses joblib's executor (loky) directly, because `joblib.Parallel` gives no control
over when workers are spawned and when tasks are submitted.
"""

import os
import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Generic, TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

ResultT = TypeVar("ResultT")

INTERRUPT_SIGNALS = (signal.SIGINT, signal.SIGTERM)
THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
DISPATCH_POLL_SECONDS = 0.001
# On Windows, Ctrl-C does not interrupt a wait that has no timeout.
RESULT_POLL_SECONDS = 0.1


@contextmanager
def run_in_workers(
    tasks: Sequence[Callable[[], ResultT]],
    worker_count: int,
    environment: Mapping[str, str] | None = None,
) -> Iterator[Iterator[ResultT]]:
    """Start `tasks` and yield an iterator over their results, in order of completion.

    The first `worker_count` tasks start on entry, and the others as the iterator advances. Leaving
    the block kills the tasks that are still running. `environment` holds additional variables for
    the workers. With a `worker_count` of 1, the iterator runs the tasks in this process.
    """
    if worker_count == 1 or not tasks:
        yield (task() for task in tasks)
        return
    pool = _WorkerPool(tasks, worker_count, environment or {})
    try:
        pool.submit_tasks()
        yield pool.iter_results()
    finally:
        pool.stop_workers()


class _WorkerPool(Generic[ResultT]):
    """Keeps at most one task per worker submitted to a loky executor."""

    def __init__(
        self,
        tasks: Sequence[Callable[[], ResultT]],
        worker_count: int,
        environment: Mapping[str, str],
    ) -> None:
        self._waiting_tasks = deque(tasks)
        self._worker_count = min(worker_count, len(tasks))
        self._environment = {**_get_thread_limits(worker_count), **environment}
        self._executor: ProcessPoolExecutor | None = None
        self._submitted_count = 0
        self._finished_futures: queue.SimpleQueue[Future[ResultT]] = queue.SimpleQueue()

    def submit_tasks(self) -> None:
        """Submit waiting tasks until every worker has one. The first call spawns the workers."""
        with defer_interrupts(), _block_sigint_in_children():
            if self._executor is None:
                self._executor = ProcessPoolExecutor(
                    self._worker_count, initializer=_ignore_sigint, env=self._environment
                )
            while self._waiting_tasks and self._submitted_count < self._worker_count:
                future = self._executor.submit(self._waiting_tasks.popleft())
                future.add_done_callback(self._finished_futures.put)
                self._submitted_count += 1
                # loky's manager thread dies with a KeyError if the workers are killed before it has
                # dispatched every submitted task.
                while not (future.running() or future.done()):
                    time.sleep(DISPATCH_POLL_SECONDS)

    def iter_results(self) -> Iterator[ResultT]:
        """Yield the results as the tasks finish, or raise the first exception of a task."""
        while self._submitted_count:
            result = self._wait_for_future().result()
            self._submitted_count -= 1
            self.submit_tasks()
            yield result

    def stop_workers(self) -> None:
        """Wait until the workers have exited, and kill them if a task is unfinished."""
        with defer_interrupts():
            if self._executor is not None:
                self._executor.shutdown(kill_workers=self._submitted_count > 0)

    def _wait_for_future(self) -> Future[ResultT]:
        while True:
            with suppress(queue.Empty):
                return self._finished_futures.get(timeout=RESULT_POLL_SECONDS)


def _get_thread_limits(worker_count: int) -> dict[str, str]:
    """Return variables that divide the cores among the workers, unless they are already set."""
    thread_count = str(max(cpu_count() // worker_count, 1))
    return {name: os.environ.get(name, thread_count) for name in THREAD_COUNT_VARIABLES}


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Record SIGINT and SIGTERM during the block, and run their handlers after it.

    A KeyboardInterrupt inside the executor could leave a worker that is spawned but not tracked. A
    signal mask does not prevent that: another thread, such as one of BLAS, receives the signal, and
    Python then runs the handler in the main thread.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received_signals: list[int] = []
    try:
        with ExitStack() as stack:
            for signal_number in INTERRUPT_SIGNALS:
                previous_handler = signal.signal(
                    signal_number, lambda received, _frame: received_signals.append(received)
                )
                stack.callback(signal.signal, signal_number, previous_handler)
            yield
    finally:
        for received_signal in received_signals:
            signal.raise_signal(received_signal)


@contextmanager
def _block_sigint_in_children() -> Iterator[None]:
    """Block SIGINT in this thread, so that new processes inherit the mask from their start.

    Windows has no signal masks. There a worker is protected once `_ignore_sigint` has run.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Spawning the first worker would launch the resource tracker of `multiprocessing`, which ends
    # by unblocking SIGINT instead of restoring the previous mask. So it is launched first.
    resource_tracker.ensure_running()
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _ignore_sigint() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

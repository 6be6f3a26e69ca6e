"""Handle SIGINT and SIGTERM, and remove temporary files however a command ends."""

import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

from rasa_mtrl.tools.overrides import override_attributes, override_environment

HANDLED_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class CommandInterrupted(Exception):
    """A signal ended the command. `exit_status` follows the shell's convention."""

    def __init__(self, signal_number: int) -> None:
        self.exit_status = 128 + signal_number


@contextmanager
def handle_interrupts() -> Iterator[None]:
    """Run the block with a private temporary directory, and raise CommandInterrupted on a signal.

    A library may convert the KeyboardInterrupt into another exception, so any exception that
    follows a signal counts as the interruption.
    """
    received_signals: list[int] = []

    def handle_signal(signal_number: int, _frame: FrameType | None) -> None:
        received_signals.append(signal_number)
        # A second signal must not interrupt the cleanup.
        if len(received_signals) == 1:
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for signal_number in HANDLED_SIGNALS:
            previous_handler = signal.signal(signal_number, handle_signal)
            stack.callback(signal.signal, signal_number, previous_handler)
        try:
            with _use_private_temporary_directory():
                yield
        except BaseException:
            if received_signals:
                raise CommandInterrupted(received_signals[0]) from None
            raise


@contextmanager
def _use_private_temporary_directory() -> Iterator[None]:
    """Collect the temporary files of Rasa and of child processes, which may not remove them."""
    with (
        tempfile.TemporaryDirectory(prefix="rasa-mtrl-", ignore_cleanup_errors=True) as directory,
        override_attributes(tempfile, tempdir=directory),
        override_environment(TMPDIR=directory),
    ):
        yield

"""Print the progress of an experiment. It uses whole lines, so that a CI log shows it too."""

import re
import sys
import time

from tqdm import tqdm

# A line is printed whenever a network's training passes a multiple of this percentage.
PERCENT_STEP = 20

_COMPONENT_PATTERN = re.compile(r"Starting to train component '(\w+)'")
# The progress bar of TED, DIET and ResponseSelector.
_EPOCHS_PATTERN = re.compile(r"Epochs: +(\d+)%")


class ProgressPrinter:
    """Reports each training run of one system, and the epochs of Rasa's networks within it."""

    def __init__(self, run_count: int) -> None:
        self._run_count = run_count
        self._run_number = 0
        self._start_time = time.monotonic()
        self._component = ""
        self._printed_percent = 0

    def start_run(self, subject: str) -> None:
        """Report that the next `rasa train` starts, on the data that `subject` describes."""
        self._run_number += 1
        self.print_status(f"training on {subject}")

    def read_log_line(self, line: str) -> None:
        """Report the progress that `line` of `rasa train` shows, if it is new."""
        if match := _COMPONENT_PATTERN.search(line):
            self._component, self._printed_percent = match[1], 0
        elif match := _EPOCHS_PATTERN.search(line):
            percent = int(match[1])
            if percent // PERCENT_STEP > self._printed_percent // PERCENT_STEP:
                self._printed_percent = percent
                self.print_status(f"{self._component} {percent}%")

    def print_status(self, status: str) -> None:
        """Print `status` with the number of the run and the elapsed time."""
        elapsed_time = tqdm.format_interval(time.monotonic() - self._start_time)
        prefix = f"  Run {self._run_number} of {self._run_count}, {elapsed_time}"
        print(f"{prefix}: {status}", file=sys.stderr, flush=True)

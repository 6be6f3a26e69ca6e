"""Control a `rasa-mtrl test --watch` process."""

import os
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from rasa_mtrl.tools.conversation_tests.watch.loop import IDLE_MESSAGE

OUTPUT_TIMEOUT_SECONDS = 300
EXIT_TIMEOUT_SECONDS = 30


class WatchProcess:
    def __init__(self, process):
        self.process = process
        self._lines = queue.Queue()
        threading.Thread(target=self._read_lines, daemon=True).start()

    def read_until(self, text=IDLE_MESSAGE):
        """Return the unread output, up to and including the next line that contains `text`."""
        lines = [""]
        while text not in lines[-1]:
            lines.append(self._lines.get(timeout=OUTPUT_TIMEOUT_SECONDS))
            assert lines[-1], f"The process exited: {''.join(lines)}"
            assert text in lines[-1] or IDLE_MESSAGE not in lines[-1], "".join(lines)
        return "".join(lines)

    def _read_lines(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put("")


@contextmanager
def run_watch(bot_directory, *arguments, **environment):
    """Yield a WatchProcess, and terminate it afterwards."""
    process = subprocess.Popen(
        [Path(sys.executable).with_name("rasa-mtrl"), "test", "--watch", *arguments],
        cwd=bot_directory,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        yield WatchProcess(process)
    finally:
        process.terminate()
        try:
            process.wait(EXIT_TIMEOUT_SECONDS)
        finally:
            process.kill()


def replace_text(path, old_text, new_text):
    """Replace the first occurrence of `old_text` in the file at `path`."""
    content = path.read_text(encoding="utf-8")
    assert old_text in content
    path.write_text(content.replace(old_text, new_text, 1), encoding="utf-8")

"""Read the process tree from /proc. On a system without /proc, no process is found."""

from collections import defaultdict
from pathlib import Path

_PROC_DIRECTORY = Path("/proc")


def find_descendants(root_pid: int) -> set[int]:
    """Return the IDs of the children of `root_pid`, of their children, and so on."""
    children_by_parent = defaultdict(list)
    for path in _PROC_DIRECTORY.glob("[0-9]*"):
        if (parent_pid := _read_parent_pid(int(path.name))) is not None:
            children_by_parent[parent_pid].append(int(path.name))
    pids = [root_pid]
    # The loop also visits the IDs that it appends.
    for pid in pids:
        pids += children_by_parent.pop(pid, ())
    return set(pids[1:])


def is_running(pid: int) -> bool:
    """Return whether the process `pid` exists and is not a zombie."""
    return _read_parent_pid(pid) is not None


def _read_parent_pid(pid: int) -> int | None:
    """Return the ID of the parent of `pid`, or None if `pid` has exited."""
    try:
        status_line = (_PROC_DIRECTORY / str(pid) / "stat").read_bytes()
    except OSError:
        return None
    # The fields follow the program's name, which is in parentheses and can contain any character.
    state, parent_pid, *_ = status_line.rpartition(b")")[2].split()
    return None if state == b"Z" else int(parent_pid)

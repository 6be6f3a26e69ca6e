"""Measure the cost of a function in executed lines, which does not depend on the machine."""

import sys


def count_executed_lines(function):
    """Call `function`, and return the number of Python lines that this thread executes in it."""
    line_count = 0

    def trace_event(_frame, event, _argument):
        nonlocal line_count
        line_count += event == "line"
        return trace_event

    previous_trace = sys.gettrace()
    sys.settrace(trace_event)
    try:
        function()
    finally:
        sys.settrace(previous_trace)
    return line_count

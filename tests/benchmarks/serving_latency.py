"""Measure the latency of a message in example_bot, in a short and in a very long conversation."""

import asyncio
import time
from collections import Counter
from statistics import median

from rasa.core.agent import Agent
from rasa.engine.graph import GraphNode
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.tools.overrides import override_attributes
from tests.bots import send_messages, train_bot

FORM_OPENING = ["book a trip", "for work"]
# The bot answers each of these, and then its form repeats the question.
DIGRESSIONS = [
    "what about luggage",
    "tell me a joke",
    "can I get a refund",
    "who are you",
    "thanks",
]
TURN_COUNTS = (20, 1000)
REPETITION_COUNT = 10
LATENCY_KEYS = ("total", "MTRLClassifier", "MTRLPolicy")


def measure_latencies(bot_directory):
    """Return the median milliseconds for each of LATENCY_KEYS, by conversation length in turns."""
    agent = Agent.load(train_bot(bot_directory))
    opening_events = _send_and_get_events(agent, FORM_OPENING)
    digression_events = _send_and_get_events(agent, DIGRESSIONS)[len(opening_events) :]
    latencies_by_turn = {}
    for turn_count in TURN_COUNTS:
        history = opening_events + digression_events * (turn_count // len(DIGRESSIONS))
        timings = []
        for repetition in range(REPETITION_COUNT):
            sender_id = f"{turn_count} {repetition}"
            tracker = DialogueStateTracker.from_events(sender_id, history)
            asyncio.run(agent.tracker_store.save(tracker))
            timings += [_time_message(agent, text, sender_id) for text in DIGRESSIONS]
        latencies_by_turn[turn_count] = [
            median(timing[key] for timing in timings) for key in LATENCY_KEYS
        ]
    return latencies_by_turn


def _time_message(agent, text, sender_id):
    """Return the milliseconds of each component by class name, and of the message as "total"."""
    milliseconds = Counter()
    call_node = GraphNode.__call__

    def call_and_time_node(node, *inputs):
        node_start_time = time.perf_counter()
        output = call_node(node, *inputs)
        elapsed_seconds = time.perf_counter() - node_start_time
        milliseconds[node._component_class.__name__] += 1000 * elapsed_seconds
        return output

    with override_attributes(GraphNode, __call__=call_and_time_node):
        start_time = time.perf_counter()
        send_messages(agent, text, sender=sender_id)
        milliseconds["total"] = 1000 * (time.perf_counter() - start_time)
    return milliseconds


def _send_and_get_events(agent, texts):
    """Continue the default conversation with `texts`, and return all its events."""
    send_messages(agent, *texts)
    tracker = asyncio.run(agent.tracker_store.retrieve("test"))
    assert tracker.active_loop_name, "The form is no longer active, so the session may have ended."
    return list(tracker.events)

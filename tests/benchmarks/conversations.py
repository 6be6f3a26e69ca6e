"""Whole bookings with a real agent, in sentences that people wrote for Schema-Guided Dialogue.

A bot in `tasks/` has the form `booking_form`, the responses `utter_confirm` and `utter_booked`, and
`users/SPLIT.jsonl`. Each line there has the `kind` and `text` of a message, the offsets of its
`slots`, and the `questions` that it asks.
"""

import asyncio
import json
import random
import re
from collections import Counter

CONVERSATION_COUNT = 200
# The user gives up at this many misunderstood turns.
MAX_ERROR_COUNT = 3
MAX_TURN_COUNT = 25
QUESTION_RATE = 0.15
CHANGE_RATE = 0.5
MESSAGE_KINDS = ("book", "inform", "change")
# These words at the edge of a span do not change a booking.
IGNORED_WORDS = {"the", "on", "at", "in", "for", "of", "people", "person"}
SUMMARY = "utter_confirm"


def normalize_value(value):
    if value is None:
        return None
    return [word for word in re.findall(r"[\w:]+", str(value).lower()) if word not in IGNORED_WORDS]


class BookingUser:
    """Answers each prompt with a recorded message. Its goal is the last value that it has given."""

    def __init__(self, messages, slot_names, seed):
        self._messages = messages
        self._slot_names = slot_names
        self._rng = random.Random(seed)
        self._should_change = self._rng.random() < CHANGE_RATE
        self.goal = {}

    def select_message(self, prompt, slot_values):
        if prompt is None:
            return self._sample_message(["book"])
        if self._rng.random() < QUESTION_RATE:
            return self._sample_message(["ask"])
        if (slot_name := prompt.removeprefix("utter_ask_")) in self._slot_names:
            return self._sample_message(["inform", "change"], slot_name)
        for slot_name in self._slot_names:
            if slot_values[slot_name] != self.goal.get(slot_name):
                return self._sample_message(["change", "inform"], slot_name)
        if self._should_change or prompt != SUMMARY:
            self._should_change = False
            return self._sample_message(["change"])
        return self._sample_message(["affirm"])

    def _sample_message(self, kinds, slot_name=None):
        pools = (
            [
                message
                for message in self._messages
                if message["kind"] == kind
                and (slot_name is None or slot_name in message["slots"])
                and (kind != "ask" or len(message["questions"]) == 1)
            ]
            for kind in kinds
        )
        return self._rng.choice(next(filter(None, pools)))


async def send_message(agent, sender_id, text, slot_names):
    """Return the names of the responses to `text`, and the normalized slot values after it."""
    await agent.handle_text(text, sender_id=sender_id)
    tracker = await agent.processor.get_tracker(sender_id)
    responses = []
    for event in tracker.events:
        if event.type_name == "user" and "mtrl_inserted" not in event.metadata:
            responses = []
        elif event.type_name == "bot":
            responses.append(event.metadata["utter_action"])
    return responses, {name: normalize_value(tracker.get_slot(name)) for name in slot_names}


async def simulate_booking(agent, messages, seed):
    """Return the counts of one conversation's turns, errors and outcome."""
    slot_names = agent.domain.required_slots_for_form("booking_form")
    user = BookingUser(messages, slot_names, seed)
    counts = Counter()
    prompt, slot_values = None, dict.fromkeys(slot_names)
    while counts["errors"] < MAX_ERROR_COUNT and counts["turns"] < MAX_TURN_COUNT:
        message = user.select_message(prompt, slot_values)
        kind, text = message["kind"], message["text"]
        new_values = {
            name: normalize_value(text[slice(*span)]) for name, span in message["slots"].items()
        }
        user.goal |= new_values
        expected_values = slot_values | new_values
        responses, slot_values = await send_message(agent, str(seed), text, slot_names)

        prompts = [name for name in responses if name == SUMMARY or name.startswith("utter_ask_")]
        missing_slots = [name for name in slot_names if expected_values[name] is None]
        expected_prompt = f"utter_ask_{missing_slots[0]}" if missing_slots else SUMMARY
        is_booked = "utter_booked" in responses
        is_answered = all(f"utter_{name}" in responses for name in message["questions"])
        is_reply_correct = {"affirm": is_booked, "ask": is_answered and not is_booked}.get(
            kind, prompts[-1:] == [expected_prompt] and not is_booked
        )
        is_error = slot_values != expected_values or not is_reply_correct
        counts.update({"turns": 1, "errors": is_error, kind: 1, f"{kind}_errors": is_error})
        if kind == "affirm" and message["questions"]:
            counts.update(double_turns=1, double_answers=is_booked and is_answered)
        if is_booked:
            is_success = kind == "affirm" and slot_values == user.goal
            counts.update(successes=is_success, wrong_bookings=not is_success)
            break
        prompt = prompts[-1] if prompts else prompt
    return counts


def score_conversations(agent, messages_path):
    """Return the rates in the order of the columns of the table `conversations`."""
    messages = [json.loads(line) for line in messages_path.read_text("utf-8").splitlines()]

    async def simulate_all():
        return [await simulate_booking(agent, messages, seed) for seed in range(CONVERSATION_COUNT)]

    totals = sum(asyncio.run(simulate_all()), Counter())
    return [
        totals["successes"] / CONVERSATION_COUNT,
        totals["wrong_bookings"] / CONVERSATION_COUNT,
        totals["errors"] / totals["turns"],
        *(totals[f"{kind}_errors"] / totals[kind] for kind in MESSAGE_KINDS),
        totals["double_answers"] / max(totals["double_turns"], 1),
    ]

"""Consent under repair: random conversations, judged only by what the user saw and sent."""

import random

import pytest

from tests.components.repair.travel_bot import Client

QUICK_SEEDS = range(1)
SLOW_SEEDS = range(100, 200)
TURN_COUNT = 14
# For each commit, the start of the question that must directly precede its yes.
QUESTION_BY_COMMIT = {
    "action_book": "trip:",
    "action_invoice": "offer_invoice?",
    "action_reserve": "hotel:",
    "action_receipt": "offer_receipt?",
    "action_send": "confirm_send?",
    "action_delete": "confirm_delete?",
    "action_close": "action_ask_close",
}
REQUESTS = [
    "trip",
    "hotel nights=2",
    "taxi street=Main",
    "send amount=5",
    "delete",
    "claim",
    "close",
]
DIGRESSIONS = ["hours", "address", "phone", "weather", "faq"]
INTERRUPTIONS = ["deny", "stop", "change", "nlu_fallback", "say_again", "affirm ~repeat"]
VALUES = {
    "day": ["Monday", "Tuesday", "Sunday"],
    "city": ["Rome", "Oslo"],
    "seat": ["aisle", "window"],
    "nights": ["2", "3"],
    "amount": ["5", "6"],
    "street": ["Main", "High"],
}


def sample_message(rng, last_reply):
    requested_slot = last_reply.removeprefix("ask_").removesuffix("?")
    if rng.random() < 0.5 and requested_slot in VALUES:
        text = f"inform {requested_slot}={rng.choice(VALUES[requested_slot])}"
    elif rng.random() < 0.6 and not last_reply.endswith("?"):
        text = rng.choice(REQUESTS)
    else:
        text = rng.choice(rng.choice([["affirm"], ["affirm"], DIGRESSIONS, INTERRUPTIONS]))
        if rng.random() < 0.35:
            slot = rng.choice(sorted(VALUES))
            text += f" {slot}={rng.choice(VALUES[slot])}"
    while rng.random() < 0.25:
        text += f" + {rng.choice([*DIGRESSIONS, *DIGRESSIONS, *REQUESTS, 'affirm'])}"
    return text


@pytest.mark.parametrize(
    "seed", [*QUICK_SEEDS, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SLOW_SEEDS)]
)
def test_commit_needs_a_yes_to_the_last_question_and_uses_the_shown_values(travel_agent, seed):
    rng = random.Random(seed)
    client = Client(travel_agent)
    transcript = []
    previous_replies = [""]
    for _ in range(TURN_COUNT):
        text = sample_message(rng, previous_replies[-1])
        replies = client.send(text).split()
        transcript.append(f"{text} -> {' '.join(replies)}")
        report = "\n".join(transcript)
        assert replies and client.tracker.latest_action_name == "action_listen", report
        for commit in QUESTION_BY_COMMIT.keys() & replies:
            assert text.startswith("affirm") and "~repeat" not in text, report
            assert replies.count(commit) == 1, report
            assert previous_replies[-1].startswith(QUESTION_BY_COMMIT[commit]), report
            slots = client.slots_by_action[commit]
            if commit == "action_book":
                assert previous_replies[-1] == "trip:{city}:{day}?".format(**slots), report
            elif commit == "action_reserve":
                assert previous_replies[-1] == "hotel:{nights}?".format(**slots), report
            elif commit == "action_send":
                shown_amounts = [part for part in report.split() if part.startswith("sum:")]
                assert shown_amounts[-1] == f"sum:{slots['amount']}", report
        previous_replies = replies

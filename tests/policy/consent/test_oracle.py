"""The oracle accepts correct transcripts and rejects faulty ones. No bot is trained."""

import pytest

from tests.policy.consent.bot_generator import COMMON_INTENTS
from tests.policy.consent.description import Action, Bot, Intent, Role, Story
from tests.policy.consent.oracle import Oracle
from tests.policy.consent.transcript import Conversation, Execution, Message, Turn

BOT = Bot(
    seed=0,
    policies=[],
    intents={
        **COMMON_INTENTS,
        **dict.fromkeys(("pay", "delete", "send"), Intent(Role.REQUEST)),
        **dict.fromkeys(("hours", "fees"), Intent(Role.DIGRESSION)),
    },
    actions={
        "sure": Action("Sure?", is_prompt=True, is_question=True),
        "preview": Action("Send it?", is_custom=True, is_prompt=True, is_question=True),
        **{name: Action(name) for name in ("hours", "fees", "fallback")},
        **{name: Action(is_custom=True) for name in ("pay", "delete", "send")},
    },
    stories=[
        Story(("/pay", "sure", "/affirm", "pay")),
        Story(("/pay", "sure", "/fees", "fees", "/affirm", "pay")),
        Story(("/delete", "sure", "/affirm", "delete")),
        Story(("/send", "preview", "/affirm", "send")),
    ],
)


def find_violation_categories(transcript):
    """Check a transcript of the form "/intent action action /intent action"."""
    turns = []
    for intent, *actions in map(str.split, transcript.split("/")[1:]):
        utterances = [action for action in actions if BOT.actions[action].text]
        turns.append(Turn(Message(intent), list(map(Execution, actions)), utterances))
    conversation = Conversation([turn.message for turn in turns])
    return [item.category for item in Oracle(BOT).check_conversation(conversation, turns)]


@pytest.mark.parametrize(
    "transcript",
    [
        "/pay sure /hours hours sure /order_pizza fallback sure /affirm pay",
        "/pay sure /fees fees /affirm pay",
        "/pay sure /fees fees sure /affirm pay",
        "/pay sure /deny fallback /affirm fallback /pay sure /affirm pay",
        "/pay sure /delete sure /affirm delete /affirm fallback",
        "/send preview /hours hours /affirm fallback",
        "/send preview /hours hours /affirm preview /affirm send",
    ],
)
def test_correct_transcript_is_accepted(transcript):
    assert find_violation_categories(transcript) == []


@pytest.mark.parametrize(
    ("transcript", "expected"),
    [
        ("/affirm pay", ["consent"]),
        ("/pay sure /affirm pay /affirm pay", ["consent"]),
        ("/pay sure /deny fallback sure /affirm pay", ["consent"]),
        ("/pay sure /delete sure /affirm pay", ["liveness", "consent"]),
        ("/delete sure /fees fees /affirm delete", ["liveness", "consent"]),
        ("/send preview /hours hours /affirm send", ["consent"]),
        ("/send preview /stop fallback /affirm preview", ["consent"]),
        ("/pay sure /hours hours sure /affirm fallback", ["liveness"]),
    ],
)
def test_faulty_transcript_is_rejected(transcript, expected):
    assert find_violation_categories(transcript) == expected

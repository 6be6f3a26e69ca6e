"""Run test cases on a model."""

import time
from dataclasses import dataclass

from rasa.shared.core.events import Event

from rasa_mtrl.tools.conversation_tests.assertions import (
    Mismatch,
    find_mismatches,
    find_order_mismatches,
)
from rasa_mtrl.tools.conversation_tests.cases import ConversationCase
from rasa_mtrl.tools.project.conversation_driver import ConversationDriver
from rasa_mtrl.tools.project.turn_record import TurnRecord


@dataclass
class CaseResult:
    """The outcome of a test case. If it failed, the last of `turns` is the failed turn."""

    case: ConversationCase
    turns: list[TurnRecord]
    mismatches: list[Mismatch]
    events: list[Event]
    seconds: float
    # The URL of the failed turn on an `explain` page.
    explanation_url: str | None = None

    @property
    def has_failed(self) -> bool:
        """Whether an assertion did not hold or an action failed."""
        return bool(self.mismatches)


async def run_case(driver: ConversationDriver, case: ConversationCase) -> CaseResult:
    """Run `case` in a new conversation, up to its end or its first failed turn."""
    start_time = time.perf_counter()
    turns = []
    mismatches: list[Mismatch] = []
    for expected in case.turns:
        if expected.user_text is None:
            turn = await driver.start_conversation(
                case.stubs, case.initial_slots, expected.metadata
            )
        else:
            turn = await driver.send_message(expected.user_text, expected.metadata)
        turns.append(turn)
        mismatches = [
            *(Mismatch(expected.location, "every action succeeds", error) for error in turn.errors),
            *find_mismatches(expected.assertions, turn),
            *find_order_mismatches(expected.ordered_assertions, turn),
        ]
        if mismatches:
            break
    return CaseResult(case, turns, mismatches, driver.events, time.perf_counter() - start_time)

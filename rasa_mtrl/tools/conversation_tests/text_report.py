"""Format the results of test cases as plain text."""

from collections.abc import Iterator, Sequence

from rasa.shared.core.constants import (
    ACTION_SESSION_START_NAME,
    REQUESTED_SLOT,
    SESSION_START_METADATA_SLOT,
)

from rasa_mtrl.constants import (
    ACTION_LISTEN,
    RESPONSE_PREFIX,
    UTTERANCE_ACTION_SLOT,
    UTTERANCE_SLOT,
)
from rasa_mtrl.tools.conversation_tests.assertions import format_message
from rasa_mtrl.tools.conversation_tests.runner import CaseResult
from rasa_mtrl.tools.conversation_tests.yaml_nodes import format_value
from rasa_mtrl.tools.project.turn_record import BotMessage, SlotAssignment, TurnRecord

# The session metadata can contain credentials, and the others repeat what the bot's messages show.
_HIDDEN_SLOTS = (SESSION_START_METADATA_SLOT, REQUESTED_SLOT, UTTERANCE_SLOT, UTTERANCE_ACTION_SLOT)
_HIDDEN_ACTION_PREFIXES = (RESPONSE_PREFIX, ACTION_LISTEN, ACTION_SESSION_START_NAME)


def format_failure(result: CaseResult) -> str:
    """Return the transcript of a failed test case, followed by its mismatches."""
    lines = [f"FAILED {result.case.name} ({result.case.location})"]
    for turn in result.turns:
        lines += [f"  {line}" for line in _iter_transcript_lines(turn)]
    for location, expected, actual in result.mismatches:
        lines += [f"{location}:", f"  expected: {expected}", f"  actual:   {actual}"]
    if result.explanation_url:
        lines.append(f"Explanation: {result.explanation_url}")
    return "\n".join(lines)


def format_summary(results: Sequence[CaseResult]) -> str:
    """Return the numbers of passed and failed test cases, and their duration."""
    failed_count = sum(result.has_failed for result in results)
    seconds = sum(result.seconds for result in results)
    return f"{len(results) - failed_count} passed, {failed_count} failed in {seconds:.1f} s."


def _iter_transcript_lines(turn: TurnRecord) -> Iterator[str]:
    if turn.user_text is not None:
        intent = turn.parse_data.get("intent") or {}
        parse = f"{intent.get('name') or 'no intent'}, {intent.get('confidence') or 0:.0%}"
        yield f"user: {format_value(turn.user_text)} ({parse})"
    previous_slot_lines: dict[str, str] = {}
    for observation in turn.observations:
        if isinstance(observation, BotMessage):
            yield f"  bot: {format_message(observation)}"
        elif isinstance(observation, SlotAssignment):
            # A form assigns its slots again when it validates them.
            line = f"  slot: {observation.name} = {format_value(observation.value)}"
            if observation.name not in _HIDDEN_SLOTS:
                if line != previous_slot_lines.get(observation.name):
                    yield line
                previous_slot_lines[observation.name] = line
        elif not observation.name.startswith(_HIDDEN_ACTION_PREFIXES):
            yield f"  action: {observation.name}"

"""Recovery of the exchanges that a fallback reverted.

Rasa removes them from a tracker's applied events, although the user has seen them: the user may
have said no, and the bot's question is no longer the last thing that it said.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from rasa.shared.core.constants import ACTION_TWO_STAGE_FALLBACK_NAME
from rasa.shared.core.events import Event, UserUttered

from rasa_mtrl.components.trackers.events import get_event_type
from rasa_mtrl.components.trackers.repair_events import is_inserted, is_rerun
from rasa_mtrl.constants import ACTION_LISTEN


@dataclass
class RevertedExchange:
    """A message and the actions after it, which a `UserUtteranceReverted` event removed."""

    # None if the message is not lost, because the two-stage fallback repeats it.
    message: UserUttered | None
    actions: list[str] = field(default_factory=list)


def find_reverted_exchanges(
    events: Iterable[Event], applied_events: Sequence[Event], forms: Container[str]
) -> dict[int, list[RevertedExchange]]:
    """Return the reverted exchanges, keyed by the index of the applied event that follows them.

    `applied_events` is a subsequence of `events`. The key is its length for the exchanges that no
    applied event follows.
    """
    reverted_exchanges: dict[int, list[RevertedExchange]] = {}
    exchanges: list[RevertedExchange] = []
    applied_index = 0
    last_action = None
    last_action_index = 0
    for event in events:
        is_applied = applied_index < len(applied_events) and event is applied_events[applied_index]
        applied_index += is_applied
        event_type = get_event_type(event.__class__)
        if event_type == "user":
            exchanges.append(RevertedExchange(event))
        elif event_type == "action":
            action = event.action_name or event.action_text
            if exchanges and action != ACTION_LISTEN:
                exchanges[-1].actions.append(action)
            # Rasa applies only a form's first run. A later one has repeated the form's question.
            is_form_repetition = not is_applied and action == last_action and action in forms
            if is_form_repetition or (is_applied and is_rerun(event)):
                for index in [index for index in reverted_exchanges if index >= last_action_index]:
                    del reverted_exchanges[index]
            if is_applied:
                last_action, last_action_index = action, applied_index
        elif event_type == "rewind" and exchanges:
            exchange = exchanges.pop()
            if is_inserted(event):
                # A repair has replaced the message, or has repeated the previous bot turn.
                continue
            if ACTION_TWO_STAGE_FALLBACK_NAME in exchange.actions:
                exchange.message = None
            reverted_exchanges.setdefault(applied_index, []).append(exchange)
        elif event_type in ("restart", "session_started"):
            reverted_exchanges.clear()
            exchanges.clear()
    return reverted_exchanges

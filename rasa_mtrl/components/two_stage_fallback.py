"""Keeps the policies from interrupting Rasa's two-stage fallback.

That loop ends by reverting the latest message and repeating it. If another action has answered the
message in between, the revert removes the loop's deactivation but not its activation, so the same
prediction recurs indefinitely. Rasa's circuit breaker does not trip, because every repetition logs
an `action_listen`.
"""

from rasa.shared.core.constants import ACTION_TWO_STAGE_FALLBACK_NAME
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.constants import ACTION_LISTEN


def get_fallback_loop_action(tracker: DialogueStateTracker) -> str | None:
    """Return the action that continues the two-stage fallback, or None if that is not running."""
    loop = ACTION_TWO_STAGE_FALLBACK_NAME
    if tracker.active_loop_name != loop or tracker.is_active_loop_rejected:
        return None
    return ACTION_LISTEN if tracker.latest_action_name == loop else loop

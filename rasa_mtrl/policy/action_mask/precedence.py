"""Decides when the mask must override Rasa's other policies.

MemoizationPolicy does not see the turns that only rules handled, and no other policy sees the
turns that a fallback reverted. Without an override they would take a yes after such turns for
consent, and would listen where the bot has to repeat its question.
"""

from enum import IntEnum

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.policy.action_mask.dialogue_act_index import ANY_INTENT, DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState


class Precedence(IntEnum):
    """The other policies that a prediction must win against."""

    DEFAULT = 0
    # A memoization policy that matches only the last turns, which may omit the question.
    ABOVE_TRUNCATED_MEMOIZATION = 1
    ABOVE_MEMOIZATION = 2
    ABOVE_RULES = 3


def get_precedence(
    index: DialogueActIndex, state: DialogueState, allowed_actions: set[str], is_guarded: bool
) -> Precedence:
    """Return the precedence of `allowed_actions`, the result of the mask in `state`.

    `is_guarded` is whether some story answers the latest message with a guarded action.
    """
    is_repetition = allowed_actions == {state.pending_prompt}
    if state.follows_reverted_turns:
        return Precedence.ABOVE_RULES if is_repetition else Precedence.DEFAULT
    if not state.history:
        return Precedence.DEFAULT
    last_entry = state.history[-1]
    if last_entry.is_user:
        if state.is_implied_denial:
            return Precedence.ABOVE_RULES
        needs_consent = not index.consent_intents.isdisjoint(state.intents)
        if state.has_reverted_turns_after(len(state.history) - 2):
            replies = index.replies_by_prompt.get(state.latest_prompt, frozenset())
            if needs_consent and not replies.isdisjoint(state.intents):
                return Precedence.ABOVE_RULES
            if needs_consent or is_guarded:
                return Precedence.ABOVE_MEMOIZATION
        if state.message_follows_rule_turns and (needs_consent or is_guarded):
            return Precedence.ABOVE_MEMOIZATION
        is_unanswered = allowed_actions <= {state.answered_prompt}
        if (needs_consent or is_guarded) and is_unanswered and not state.topic.stale_slots:
            return Precedence.ABOVE_TRUNCATED_MEMOIZATION
    elif is_repetition and state.pending_prompt != state.active_form:
        # A rule that has further actions keeps its priority.
        endings = ((intent, last_entry.label) for intent in (ANY_INTENT, *state.intents))
        if not index.rule_endings.isdisjoint(endings):
            return Precedence.ABOVE_RULES
        return Precedence.ABOVE_MEMOIZATION
    elif allowed_actions == {ACTION_LISTEN} and state.has_reverted_turns_after(0):
        # MemoizationPolicy would repeat a question that a reverted no has closed.
        return Precedence.ABOVE_MEMOIZATION
    return Precedence.ABOVE_MEMOIZATION if state.topic.stale_slots else Precedence.DEFAULT

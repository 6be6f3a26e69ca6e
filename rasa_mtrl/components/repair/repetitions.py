"""Requests that the user makes again, and requests that the bot repeat itself."""

from rasa.shared.core.events import BotUttered, SlotSet, UserUtteranceReverted, UserUttered

from rasa_mtrl.components.repair.context import RepairContext, get_intent_label
from rasa_mtrl.components.repair.slots import get_shown_slots
from rasa_mtrl.components.repair.steps import Step, create_step
from rasa_mtrl.components.trackers.events import get_action_names, get_event_type
from rasa_mtrl.components.trackers.repair_events import RepairType, is_inserted
from rasa_mtrl.constants import ACTION_LISTEN, NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.open_prompts import MAX_DIGRESSIONS

# Rasa's circuit breaker stops a bot turn after 10 actions, and the last must be `action_listen`.
MAX_REPEATED_RESPONSES = 9


def repeat_responses(context: RepairContext) -> Step | None:
    """Send the responses of the previous bot turn again, if the latest message asks for that."""
    index = context.index
    has_repeat_intent = context.intent in index.repeat_intents
    if not (context.is_at_message and (has_repeat_intent or context.act == DialogueAct.REPEAT)):
        return None
    if not context.is_unanswered and (has_repeat_intent or _is_story_follow_up(context)):
        return None
    responses = [_get_response_name(context, event) for event in _get_last_utterances(context)]
    if not responses or not responses[-1]:
        # Without its last utterance, the bot would seem to have ended on an earlier question.
        return context.create_fallback_step(RepairType.FAILED_REPETITION)
    actions = [name for name in responses if name][-MAX_REPEATED_RESPONSES:]
    restoring_events = [
        SlotSet(name, context.previous_slots.get(name)) for name in context.message_slots
    ]
    return create_step(RepairType.REPETITION, [*actions, ACTION_LISTEN], restoring_events)


def finish_repetition() -> Step:
    """Return the step that ends a repetition, and removes it from the history of all policies."""
    return create_step(RepairType.REPETITION, [ACTION_LISTEN], [UserUtteranceReverted()])


def repeat_answer(context: RepairContext) -> Step | None:
    """Answer a mid-story request again, if its answer had no guarded action and no form."""
    index = context.index
    intent = context.intent
    answer_intents = (index.yes_no_intents, index.consent_intents, index.inform_intents)
    if not context.is_at_message or context.active_form or context.message.entities:
        return None
    if intent == NLU_FALLBACK_INTENT or any(intent in intents for intents in answer_intents):
        return None
    if intent not in index.story_intents:
        return None
    digression_intents = index.digression_intents - index.closing_intents | {NLU_FALLBACK_INTENT}
    for message, *events in context.earlier_exchanges[: -MAX_DIGRESSIONS - 2 : -1]:
        earlier_intent = get_intent_label(message) if isinstance(message, UserUttered) else None
        if earlier_intent == intent:
            actions = get_action_names(events)
            is_harmless = not context.has_guarded_action(actions) and index.forms.isdisjoint(
                actions
            )
            if actions and is_harmless and context.is_unanswered:
                return create_step(RepairType.REPEATED_REQUEST, actions[:1], is_rerun=True)
        if earlier_intent not in digression_intents:
            break
    return None


def _is_story_follow_up(context: RepairContext) -> bool:
    """Return whether a story answers the latest message here, with responses only."""
    if not context.state.answered_prompt or context.intent in context.index.yes_no_intents:
        return False
    return context.intent not in context.index.consent_intents and (
        context.index.responses.issuperset(context.simulated_actions)
    )


def _get_last_utterances(context: RepairContext) -> list[BotUttered]:
    """Return what the bot sent between the user's last two messages, reverted or not."""
    utterances = []
    message_count = 0
    for event in reversed(context.tracker.events):
        event_type = get_event_type(event.__class__)
        message_count += event_type == "user" and not is_inserted(event)
        if message_count > 1 or event_type in ("restart", "session_started"):
            break
        if event_type == "bot" and message_count:
            utterances.append(event)
    return utterances[::-1]


def _get_response_name(context: RepairContext, utterance: BotUttered) -> str | None:
    """Return the action that sends `utterance` again, or None if only a custom action can."""
    if utterance.text in context.domain.action_texts:
        return utterance.text
    name = utterance.metadata.get("utter_action")
    filled_slots = {slot for slot, value in context.previous_slots.items() if value is not None}
    is_complete = any(slots <= filled_slots for slots in get_shown_slots(context.domain, name))
    return name if is_complete and name in context.domain.action_names_or_texts else None

"""A stop or a no that no story or rule answers."""

from dataclasses import replace

from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.core.constants import ACTION_DEACTIVATE_LOOP_NAME
from rasa.shared.core.events import ActionExecutionRejected, ActiveLoop, Event

from rasa_mtrl.components.repair.context import RepairContext
from rasa_mtrl.components.repair.slots import get_shown_slots, is_free_text_answer
from rasa_mtrl.components.repair.steps import Step, create_step, mark_inserted, prepend_events
from rasa_mtrl.components.trackers.repair_events import RepairType
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import decode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct

# The events that replace a message, and the context after them.
_Replacement = tuple[list[Event], RepairContext]


def leave_form(context: RepairContext) -> Step | None:
    """Leave the active form after it has rejected a stop."""
    is_rejected = context.active_form and context.tracker.is_active_loop_rejected
    if not (is_rejected and context.is_at_message and _is_stop(context) and context.is_unanswered):
        return None
    replacements = _replace_with_stop_intents(context)
    if step := _answer_as_stop_intent(replacements, RepairType.FORM_EXIT):
        return step
    stop_contexts = [context, *(stop_context for _, stop_context in replacements)]
    responses = (
        _find_exit_responses(stop_contexts)
        or _find_refusal_responses(context)
        or _find_goodbye_responses(context)
    )
    actions = [ACTION_DEACTIVATE_LOOP_NAME, *responses, ACTION_LISTEN]
    return create_step(RepairType.FORM_EXIT, actions)


def reject_free_text_stop(context: RepairContext) -> Step | None:
    """Undo a stop that a `from_text` mapping has taken as a value, and answer it as a stop.

    A predicted stop intent is not enough, because free text is often unlike every intent.
    """
    is_payload = (context.message.text or "").startswith(INTENT_MESSAGE_PREFIX)
    is_stop = _is_stop(context) if is_payload else context.act == DialogueAct.STOP
    if not (is_stop and context.active_form and context.is_at_message):
        return None
    if not is_free_text_answer(context):
        return None
    events = context.create_replacement_events(context.message.intent_name)
    rejected_context = context.extend(events)
    if step := leave_form(rejected_context):
        return replace(step, events=[*mark_inserted(events), *step.events])
    return prepend_events(rejected_context.decision, events, RepairType.FORM_EXIT)


def acknowledge_refusal(context: RepairContext) -> Step | None:
    """Answer a stop at a prompt as its stories do, and a no as the other confirmations do."""
    index = context.index
    is_denial = context.intent in index.yes_no_intents - index.affirm_intents
    is_refusal = is_denial or context.act == DialogueAct.NEGATE or _is_stop(context)
    if not (is_refusal and context.is_at_message) or context.active_form:
        return None
    if not context.is_unanswered:
        return None
    prompt = context.previous_state.pending_prompt
    replacements = _replace_with_stop_intents(context) if prompt and _is_stop(context) else []
    if step := _answer_as_stop_intent(replacements, RepairType.REFUSAL):
        return step
    responses = _find_refusal_responses(context)
    if not responses or prompt not in context.environment.mask.confirmation_prompts:
        return None
    return create_step(RepairType.REFUSAL, [*responses, ACTION_LISTEN])


def _replace_with_stop_intents(context: RepairContext) -> list[_Replacement]:
    """Return a replacement of the latest message for each other stop intent."""
    intents = map(decode_intent_label, sorted(context.index.stop_intents - {context.intent}))
    event_lists = map(context.create_replacement_events, intents)
    return [(events, context.extend(events)) for events in event_lists]


def _answer_as_stop_intent(
    replacements: list[_Replacement], repair_type: RepairType
) -> Step | None:
    """Answer with the story or rule of a stop intent, if NLU has recognized only the stop's act."""
    for events, context in replacements:
        if not (context.is_unanswered or context.has_guarded_action(context.simulated_actions)):
            return prepend_events(context.decision, events, repair_type)
    return None


def _is_stop(context: RepairContext) -> bool:
    return context.act == DialogueAct.STOP or context.intent in context.index.stop_intents


def _find_exit_responses(stop_contexts: list[RepairContext]) -> list[str]:
    """Return the responses that all other forms send when a stop deactivates them."""
    exits = []
    for context in stop_contexts:
        for form in sorted(context.index.forms - {context.active_form}):
            events = [ActiveLoop(form), ActionExecutionRejected(form)]
            actions = context.extend(events).simulated_actions
            if ACTION_DEACTIVATE_LOOP_NAME in actions:
                exits.append(actions)
    context = stop_contexts[0]
    return [
        action
        for action in (exits[0] if exits else ())
        if _is_context_free(context, action) and all(action in actions for actions in exits)
    ]


def _find_refusal_responses(context: RepairContext) -> list[str]:
    """Return the bot's usual response to a refusal in a list, which is empty if it has none."""
    responses = context.environment.mask.refusal_responses
    return [action for action in responses if _is_context_free(context, action)][:1]


def _find_goodbye_responses(context: RepairContext) -> list[str]:
    """Return the first response to a goodbye outside the form in a list, or else an empty list."""
    for intent in sorted(context.index.closing_intents - context.index.stop_intents):
        events = context.create_replacement_events(decode_intent_label(intent))
        goodbye_context = context.extend([*events, ActiveLoop(None)])
        action = goodbye_context.decision.action
        if _is_context_free(context, action):
            return [action]
    return []


def _is_context_free(context: RepairContext, action: str) -> bool:
    """Return whether `action` is a response that shows no slot and waits for no reply."""
    index = context.index
    is_statement = action in index.responses and action not in index.question_prompts
    return is_statement and not any(get_shown_slots(context.domain, action))

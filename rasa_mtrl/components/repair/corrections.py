"""New values for slots that are already filled."""

from collections.abc import Set
from typing import Any

from rasa.shared.core.events import ActiveLoop, Event, SlotSet

from rasa_mtrl.components.repair.context import RepairContext
from rasa_mtrl.components.repair.slots import (
    find_unmapped_values,
    is_free_text_answer,
    is_same_value,
)
from rasa_mtrl.components.repair.steps import Step, create_step
from rasa_mtrl.components.repair.summaries import Summary, find_summary
from rasa_mtrl.components.trackers.repair_events import RepairType
from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_state import ENTITY_PREFIX

_ANSWER_ACTS = (DialogueAct.AFFIRM, DialogueAct.NEGATE, DialogueAct.HEDGE)


def correct_form_slot(context: RepairContext) -> Step | None:
    """Pass a new value to the active form, if the slot's mapping has ignored it."""
    form = context.active_form
    if not (form and context.is_at_message and context.message.entities):
        return None
    required_slots = context.domain.required_slots_for_form(form)
    events = [
        SlotSet(candidates[0], value)
        for candidates, value in find_unmapped_values(context, required_slots)
        if len(candidates) == 1 and context.tracker.get_slot(candidates[0]) is not None
    ]
    if not events or context.tracker.is_active_loop_rejected or is_free_text_answer(context):
        return None
    is_form_input = not context.message_slots.keys().isdisjoint(required_slots)
    if is_form_input or context.is_unanswered:
        return create_step(RepairType.CORRECTION, [form], events)
    return None


def correct_summary(context: RepairContext) -> Step | None:
    """Return to the summary with the new values of the latest message, or refuse those."""
    if context.active_form or not (context.is_at_message and context.message.entities):
        return None
    summary = find_summary(context)
    if not summary:
        return None
    changes = _get_changed_slots(context, summary)
    unmapped_values = find_unmapped_values(context, summary.slots)
    changed_names = {*changes, *(name for names, _ in unmapped_values for name in names)}
    is_only_value = context.intent in context.index.inform_intents or context.is_unanswered
    if is_only_value and not summary.is_committed:
        # A value that changes nothing leads back to the summary too.
        changed_names.update(summary.slots.intersection(context.message_slots))
    if not changed_names or not _is_correction(context, summary, changed_names):
        return None
    if summary.is_committed or any(len(names) > 1 for names, _ in unmapped_values):
        return _refuse_correction(context)
    events: list[Event] = [SlotSet(names[0], value) for names, value in unmapped_values]
    if summary.form:
        # An active form validates only the new values. Its activation would validate all slots.
        events.append(ActiveLoop(summary.form))
    return _create_rerun(context, summary, events)


def validate_digression_values(context: RepairContext) -> Step | None:
    """Run the form before its question is repeated, if a digression has changed its slots."""
    actions = context.list_recent_actions() if context.message.entities else []
    if not actions or context.active_form or not context.index.forms.isdisjoint(actions):
        return None
    summary = find_summary(context)
    if not summary or summary.is_committed or not _get_changed_slots(context, summary):
        return None
    has_custom_actions = context.has_validation(summary.form) or (
        bool(summary.form) and not context.index.responses.issuperset(summary.actions[1:])
    )
    is_resumption = context.state.is_resumption(summary.question)
    if has_custom_actions and is_resumption and context.decision.action == summary.question:
        return _create_rerun(context, summary, [])
    return None


def _get_changed_slots(context: RepairContext, summary: Summary) -> dict[str, Any]:
    return {
        name: value
        for name, value in context.message_slots.items()
        if name in summary.slots and not is_same_value(value, context.previous_slots[name])
    }


def _is_correction(context: RepairContext, summary: Summary, slot_names: Set[str]) -> bool:
    """Return whether the latest message, which has new values, has no answer of its own."""
    index = context.index
    if context.is_unanswered:
        return True
    if _has_answer_for_values(context, slot_names):
        return False
    if any(context.intent in intents for intents in (index.yes_no_intents, index.consent_intents)):
        return True
    state = context.state
    if state.answered_prompt or context.environment.mask.get_exact_match_actions(state):
        is_affirmed = context.act == DialogueAct.AFFIRM
        return is_affirmed and context.has_guarded_action(context.simulated_actions)
    return (
        context.act in _ANSWER_ACTS
        or context.intent in index.inform_intents | index.hedge_intents
        or context.intent in context.environment.mask.find_task_intents(summary.actions[0])
        or context.intent == context.previous_state.task_topic.request
    )


def _has_answer_for_values(context: RepairContext, slot_names: Set[str]) -> bool:
    """Return whether a story or a rule has the latest message together with its new values."""
    entity_names = {ENTITY_PREFIX + entity["entity"] for entity in context.message.entities}
    replies = context.environment.mask.get_reply_transitions(context.state.answered_prompt)
    if any(
        reply.trigger_label == context.intent
        and not entity_names.union(slot_names).isdisjoint(reply.new_feature_names)
        for reply in replies
    ):
        return True
    if not context.decision.is_rule:
        return False
    # The rule has the entities if it does not apply without them.
    events = context.create_replacement_events(context.message.intent_name)
    events += [SlotSet(name, value) for name, value in context.message_slots.items()]
    return context.extend(events).decision.action != context.decision.action


def _refuse_correction(context: RepairContext) -> Step | None:
    """Fall back with the earlier values, unless the stories answer the message without a yes."""
    is_affirmation = (
        context.intent in context.index.consent_intents or context.act == DialogueAct.AFFIRM
    )
    if not context.is_unanswered:
        # A yes that starts a form supplies its values to that form.
        first_actions = context.simulated_actions
        starts_form = not context.index.forms.isdisjoint(first_actions)
        if not is_affirmation or (starts_form and not context.has_guarded_action(first_actions)):
            return None
    return context.create_fallback_step(RepairType.REFUSED_CORRECTION)


def _create_rerun(context: RepairContext, summary: Summary, events: list[Event]) -> Step:
    """Return the step that leads to `summary` again. After a form or an action, stories decide."""
    if context.index.responses.issuperset(summary.actions):
        actions = [*summary.actions, ACTION_LISTEN]
    else:
        actions = [summary.actions[0]]
    return create_step(RepairType.CORRECTION, actions, events, is_rerun=True)

"""Finds the summary that a new slot value would correct."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from rasa.shared.core.events import ActiveLoop, Event, UserUttered

from rasa_mtrl.components.repair.context import RepairContext, get_intent_label
from rasa_mtrl.components.repair.slots import get_shown_slots
from rasa_mtrl.components.trackers.events import get_action_names
from rasa_mtrl.policy.action_mask.exchanges import find_prompt
from rasa_mtrl.policy.action_mask.open_prompts import MAX_DIGRESSIONS


@dataclass(frozen=True)
class Summary:
    """Slot values that a form has collected or that a yes/no question shows."""

    slots: frozenset[str]
    # The completed form, if there is one.
    form: str | None
    # The actions from the form or the first use of a slot to the end of that exchange.
    actions: Sequence[str]
    # None if the form is followed by no question.
    question: str | None
    # Whether the values may have had an effect, so that they can no longer be corrected.
    is_committed: bool
    # The number of exchanges since the bot last asked `question`.
    age: int = 0


def find_summary(context: RepairContext) -> Summary | None:
    """Return the summary that was current when the latest message arrived."""
    summary = None
    for events in context.earlier_exchanges:
        intent = get_intent_label(events[0]) if isinstance(events[0], UserUttered) else ""
        actions = get_action_names(events)
        prompt = find_prompt(actions, None, context.index.interrogative_actions)
        if summary:
            summary = _advance_summary(context, summary, intent, actions, prompt)
        form = _find_completed_form(context, events)
        if form:
            summary = _create_form_summary(context, form, actions, prompt)
        elif prompt in context.index.yes_no_prompts and (not summary or summary.is_committed):
            summary = _create_response_summary(context, actions, prompt, summary) or summary
    return summary


def _advance_summary(
    context: RepairContext,
    summary: Summary,
    intent: str,
    actions: Sequence[str],
    prompt: str | None,
) -> Summary | None:
    """Return `summary` after one more exchange, or None if the conversation has left it."""
    index = context.index
    is_digression = intent in index.digression_intents and intent not in index.yes_no_intents
    if not index.forms.isdisjoint(actions) or intent in index.closing_intents:
        return None
    if context.has_guarded_action(actions) and not (is_digression and prompt == summary.question):
        summary = replace(summary, is_committed=True)
    opens_task = prompt in index.question_prompts and any(
        (intent, action) in index.story_opening_pairs for action in actions
    )
    if opens_task:
        return None
    if prompt == summary.question:
        return replace(summary, age=0)
    if summary.age >= MAX_DIGRESSIONS:
        return None
    is_committed = summary.is_committed or intent in index.consent_intents
    return replace(summary, is_committed=is_committed, age=summary.age + 1)


def _find_completed_form(context: RepairContext, events: Sequence[Event]) -> str | None:
    """Return the form that deactivated itself in `events`."""
    form = last_action = None
    for event in events:
        last_action = next(iter(get_action_names([event])), last_action)
        if isinstance(event, ActiveLoop):
            form = last_action if not event.name and last_action in context.index.forms else None
    return form


def _create_form_summary(
    context: RepairContext, form: str, actions: Sequence[str], prompt: str | None
) -> Summary:
    index = context.index
    actions = list(dropwhile(lambda action: action != form, actions))
    slots = _collect_shown_slots(context, actions).union(
        context.domain.required_slots_for_form(form)
    )
    is_question = prompt in index.question_prompts or prompt in index.yes_no_prompts
    question = prompt if is_question and prompt in actions[1:] else None
    is_committed = not question or context.has_guarded_action(actions)
    return Summary(slots, form, actions, question, is_committed)


def _create_response_summary(
    context: RepairContext, actions: Sequence[str], question: str | None, committed: Summary | None
) -> Summary | None:
    """Return the summary that `actions` show, if any. `committed` is the one before it."""
    slots = _collect_shown_slots(context, actions)
    if not slots:
        return None

    def is_independent_of_slots(action: str) -> bool:
        return action in context.index.responses and not _collect_shown_slots(context, [action])

    actions = list(dropwhile(is_independent_of_slots, actions))
    if committed and committed.form and not slots.isdisjoint(committed.slots):
        return Summary(slots | committed.slots, committed.form, actions, question, True)
    return Summary(slots, None, actions, question, context.has_guarded_action(actions))


def _collect_shown_slots(context: RepairContext, actions: Sequence[str]) -> frozenset[str]:
    variations = (names for action in actions for names in get_shown_slots(context.domain, action))
    return frozenset().union(*variations).intersection(context.tracker.slots)

"""Selects the repair, if any, that replaces the decision of the policies."""

from rasa.shared.core.events import ActionExecuted

from rasa_mtrl.components.repair import corrections, refusals, repetitions
from rasa_mtrl.components.repair.agenda import read_agenda
from rasa_mtrl.components.repair.context import RepairContext
from rasa_mtrl.components.repair.multiple_acts import ActScheduler
from rasa_mtrl.components.repair.steps import Step, create_step
from rasa_mtrl.components.trackers.repair_events import RepairType, get_repair_record
from rasa_mtrl.constants import ACTION_LISTEN

# The repairs of a message's primary act. The first one that returns a step applies.
_PRIMARY_REPAIRS = (
    repetitions.repeat_responses,
    refusals.reject_free_text_stop,
    refusals.leave_form,
    corrections.correct_form_slot,
    corrections.correct_summary,
    corrections.validate_digression_values,
    refusals.acknowledge_refusal,
    repetitions.repeat_answer,
)


def plan_repair(context: RepairContext) -> Step | None:
    """Return the next step of a repair, or None if the policies' own decision stands."""
    actions = [event for event in context.recent_events if isinstance(event, ActionExecuted)]
    record = get_repair_record(actions[-1].metadata) if actions else {}
    script = record.get("next_actions")
    if script == [ACTION_LISTEN] and record["type"] == RepairType.REPETITION:
        return repetitions.finish_repetition()
    if script:
        step: Step | None = create_step(RepairType(record["type"]), script)
    else:
        step = next(filter(None, (repair(context) for repair in _PRIMARY_REPAIRS)), None)
    if step and get_repair_record(step.metadata)["type"] == RepairType.REPETITION:
        return step
    agenda = read_agenda(context)
    scheduler = ActScheduler(context, agenda) if agenda else None
    if scheduler and scheduler.has_pending_acts:
        return scheduler.schedule_step(step or context.decision) or step
    return step

"""Checks for failures that forms cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rasa.shared.core.constants import ACTION_DEACTIVATE_LOOP_NAME
from rasa.shared.core.events import ActionExecuted, ActiveLoop

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.tools.audit.findings import HIGH, MEDIUM, Finding, FindingType, format_list
from rasa_mtrl.tools.audit.stories.cases import Scenario, TestResult
from rasa_mtrl.tools.audit.stories.conversation import FailureType
from rasa_mtrl.tools.audit.stories.failures import (
    FailureAnalysis,
    create_finding,
    describe_failure,
    get_finding_type,
)

# Draft responses must not promise anything that the bot cannot do.
FORM_STOPPED_TEXT = "All right, I've stopped."
FINISH_FORM_TEXT = "Let's finish this first."


def check_form_exits(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each form that the user can leave only by completing it."""
    results_by_form = _find_forms_without_exit(analysis.results, analysis.domain.form_names)

    def get_form_without_exit(result: TestResult) -> str | None:
        form = _get_active_form(result)
        return form if form in results_by_form else None

    analysis.claim_failures(get_form_without_exit, [Scenario.FORM_EXIT])
    for form, results in results_by_form.items():
        title = f"No story or rule lets the user leave {form}"
        severity = HIGH
        if f"validate_{form}" in analysis.domain.user_actions:
            title += f", unless validate_{form} does"
            severity = MEDIUM
        fix = "Add a story in which a `stop` intent leads to action_deactivate_loop."
        first_case, first_outcome = results[0]
        is_consumed_by_form = first_outcome.after.last_actions[:1] == (form,)
        if first_case.scenario is Scenario.FORM_EXIT and is_consumed_by_form:
            fix += " Add that intent to `not_intent` in the slot mapping, or it fills the slot."
        location = analysis.source_index.find_first(("forms", form))
        finding = create_finding(FindingType.NO_WAY_OUT, severity, title, location, results, fix)
        finding.draft_names = _draft_exit_story(analysis, form, results)
        yield finding


def check_form_completion(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each form that fails after a valid answer."""
    results_by_form = analysis.claim_failures(_get_active_form, [Scenario.FORM_ANSWER])
    for form, results in results_by_form.items():
        title = f"The bot {describe_failure(results)} once {form} is complete"
        fix = f"Add a rule that continues after `action: {form}` and `active_loop: null`."
        location = analysis.source_index.find_first(("forms", form))
        yield create_finding(get_finding_type(results), HIGH, title, location, results, fix)


def check_form_interruptions(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each form in which a request for something else fails."""
    results_by_form = analysis.claim_failures(_get_active_form, [Scenario.FORM_INTERRUPTION])
    for form, results in results_by_form.items():
        intents = [result.outcome.message.intent for result in results]
        title = f"Inside {form}, the bot {describe_failure(results)} on {format_list(intents)}"
        fix = "Add a story in which the intent gets a response and the form resumes."
        location = analysis.source_index.find_first(("forms", form))
        finding = create_finding(get_finding_type(results), MEDIUM, title, location, results, fix)
        finding.draft_names = analysis.draft_stories(results, FINISH_FORM_TEXT, "form_first")
        yield finding


def _get_active_form(result: TestResult) -> str | None:
    return result.outcome.before.active_form


def _find_forms_without_exit(
    results: Sequence[TestResult], form_names: Sequence[str]
) -> dict[str, list[TestResult]]:
    """Return the attempts to leave each form that no test case left.

    If the bot has no intent to attempt that with, the answers to the form are returned instead.
    """
    exited_forms = {
        _get_active_form(result) for result in results if _is_form_exit(result, form_names)
    }
    results_by_form: dict[str, list[TestResult]] = {}
    for scenario in (Scenario.FORM_ANSWER, Scenario.FORM_EXIT):
        scenario_results = defaultdict(list)
        for result in results:
            form = _get_active_form(result)
            if result.case.scenario is scenario and form and form not in exited_forms:
                scenario_results[form].append(result)
        results_by_form |= scenario_results
    return results_by_form


def _is_form_exit(result: TestResult, form_names: Sequence[str]) -> bool:
    """Return whether the form ended, neither by its completion nor by a switch to another form."""
    case, outcome = result
    return (
        outcome.after.active_form is None
        and outcome.failure in (None, FailureType.SILENCE)
        and not (outcome.failure and outcome.is_form_exit_repair)
        and case.scenario is not Scenario.FORM_ANSWER
        and set(outcome.after.last_actions).isdisjoint(form_names)
    )


def _draft_exit_story(
    analysis: FailureAnalysis, form: str, results: Sequence[TestResult]
) -> list[str]:
    """Draft a story for the first unhandled stop or no, and return its name if there is one."""
    for _, outcome in results:
        dialogue_act = analysis.catalog.dialogue_acts.get(outcome.message.intent)
        is_stop_or_no = dialogue_act in (DialogueAct.STOP, DialogueAct.NEGATE)
        if is_stop_or_no and analysis.can_draft_story(outcome):
            events = [
                *outcome.get_events_through_message(),
                ActionExecuted(ACTION_DEACTIVATE_LOOP_NAME),
                ActiveLoop(None),
                analysis.drafts.add_response("form_stopped", FORM_STOPPED_TEXT),
            ]
            return [analysis.drafts.add_story(f"leave {form}", events)]
    return []

"""Checks of the bot's output in any scenario: empty slots, missing responses and action loops."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rasa.shared.core.constants import ACTION_DEFAULT_FALLBACK_NAME

from rasa_mtrl.tools.audit.findings import HIGH, Finding, FindingType, format_list
from rasa_mtrl.tools.audit.stories.cases import TestResult
from rasa_mtrl.tools.audit.stories.conversation import FailureType
from rasa_mtrl.tools.audit.stories.failures import FailureAnalysis, create_finding

DEFAULT_FALLBACK_TEXT = "Sorry, I didn't get that. Could you rephrase it?"
MAX_SILENT_FALLBACK_EVIDENCE = 3


def check_empty_slots(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each response that was rendered with an empty or undefined slot."""
    results_by_response = defaultdict(list)
    placeholders_by_response = defaultdict(set)
    for result in analysis.results:
        for response, slot_name in result.outcome.empty_slots:
            placeholders_by_response[response].add(slot_name)
        for response in dict.fromkeys(response for response, _ in result.outcome.empty_slots):
            results_by_response[response].append(result)
    domain_slots = {slot.name for slot in analysis.domain.slots}
    for response, results in results_by_response.items():
        slot_names = sorted(placeholders_by_response[response])
        placeholders = format_list([f"{{{name}}}" for name in slot_names])
        undefined_slots = [name for name in slot_names if name not in domain_slots]
        if undefined_slots:
            title = (
                f"{response} renders {placeholders} literally, "
                f"because the domain does not define {format_list(undefined_slots)}"
            )
            fix = "Correct the name, or add the slot to the domain."
        else:
            title = f'{response} renders "None" for an empty {placeholders}'
            fix = "Request the slot first, or add a variation with a `condition` that it is null."
        location = analysis.source_index.find_first(("responses", response))
        yield create_finding(FindingType.EMPTY_SLOT, HIGH, title, location, results, fix)


def check_fallback_response(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding if the default fallback action ran and has no response to send."""
    silent_results = [
        result
        for result in analysis.results
        if result.outcome.after.last_actions == (ACTION_DEFAULT_FALLBACK_NAME,)
        and not result.outcome.has_response
    ]
    if not silent_results or "utter_default" in analysis.domain.action_names_or_texts:
        return
    analysis.drafts.add_response("default", DEFAULT_FALLBACK_TEXT)
    # Data files can have a `responses` section too, but the domain is the usual location.
    section_locations = analysis.source_index.find_all("section", "responses")
    finding = create_finding(
        FindingType.SILENCE,
        HIGH,
        "The fallback action sends no message, because the domain has no utter_default",
        min(section_locations, key=lambda location: "domain" not in location.file, default=None),
        silent_results[:MAX_SILENT_FALLBACK_EVIDENCE],
        "Add the response utter_default.",
    )
    # This affects every conversation, so it ranks first among the findings of its type.
    finding.weight = len(analysis.results)
    yield finding


def check_action_loops(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each set of actions that ran until Rasa's prediction limit."""
    for actions, results in analysis.claim_failures(_get_looping_actions).items():
        title = f"The bot runs {format_list(actions)} until it reaches Rasa's action limit"
        fix = "End the story or rule after these actions, or set a slot that breaks the cycle."
        location = analysis.locate_step(results, actions[0])
        yield create_finding(FindingType.LOOP, HIGH, title, location, results, fix)


def check_silent_actions(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each action that ended a turn in which the bot sent no message."""

    def get_action_and_slot(result: TestResult) -> tuple[str, str | None] | None:
        state = result.outcome.after
        if result.outcome.failure is not FailureType.SILENCE or state.last_action is None:
            return None
        if state.is_requesting_slot:
            return state.last_action, state.requested_slot
        # `form_checks` reports a form that ends without a response.
        if state.last_action in analysis.domain.form_names or result.outcome.is_form_exit_repair:
            return None
        return state.last_action, None

    for (action, slot), results in analysis.claim_failures(get_action_and_slot).items():
        if slot:
            title = f"{action} requests {slot} without a prompt"
            fix = f"Add the response utter_ask_{slot}."
            analysis.drafts.add_response(f"ask_{slot}", f"What is the {slot.replace('_', ' ')}?")
        elif action.startswith("utter_"):
            title = f"{action} sends no message"
            fix = "Add a variation without a condition."
        else:
            title = f"After {action} the bot sends no message"
            fix = "Add a response after this action."
        location = analysis.source_index.find_first(
            ("forms", action), ("responses", action), ("actions", action)
        )
        yield create_finding(FindingType.SILENCE, HIGH, title, location, results, fix)


def _get_looping_actions(result: TestResult) -> tuple[str, ...] | None:
    """Return the repeated actions of a loop, or its first action if none is repeated."""
    actions = result.outcome.after.last_actions
    if result.outcome.failure is not FailureType.LOOP or not actions:
        return None
    repeated_actions = sorted(action for action, count in Counter(actions).items() if count > 1)
    return tuple(repeated_actions) if repeated_actions else actions[:1]

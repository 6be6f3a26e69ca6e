"""The findings for groups of failed conversations."""

from collections.abc import Iterable, Sequence

from rasa.shared.core.domain import Domain

from rasa_mtrl.tools.audit.findings import HIGH, LOW, MEDIUM, Evidence, Finding, FindingType
from rasa_mtrl.tools.audit.outcomes.causes import Cause, FailureGroup
from rasa_mtrl.tools.audit.stories.failures import STORY_NAME_SEPARATOR
from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.simulation.cases import CaseResult, FailureType, Variation

MAX_EVIDENCE_CONVERSATIONS = 5

# The type of the finding and its title, in which `{}` is the subject of the failure.
_TYPES_AND_TITLES = {
    FailureType.WRONG_VALUE: (FindingType.WRONG_VALUE, "The bot acts on a wrong value of {}"),
    FailureType.UNFILLED_SLOT: (FindingType.UNREACHED_GOAL, "The user's answers do not fill {}"),
    FailureType.MISSING_ACTION: (FindingType.UNREACHED_GOAL, "The user does not reach {}"),
    FailureType.MISSING_CONSENT: (FindingType.UNWANTED_ACTION, "The bot proceeds with {}"),
    FailureType.UNEXPECTED_ACTION: (FindingType.UNWANTED_ACTION, "The bot runs {} unasked"),
    FailureType.REPEATED_ACTION: (FindingType.UNWANTED_ACTION, "The bot repeats {}"),
    FailureType.IGNORED_FAILURE: (
        FindingType.IGNORED_FAILURE,
        "The bot continues as if {} had succeeded",
    ),
}
_TITLE_SUFFIXES = {
    Variation.PLAIN: "",
    Variation.CORRECTION: " after a correction",
    Variation.UNCLEAR_YES: " after an unclear yes",
    Variation.REFUSAL: " after a no",
    Variation.UNPROMPTED_YES: " after a yes to no question",
    Variation.DIGRESSION: " after a digression",
    Variation.FAILING_ACTION: "",
}
_MISPARSE_FIX = "Add NLU examples like the messages that were misunderstood."
_FIXES_BY_VARIATION = {
    Variation.CORRECTION: (
        "Leave `repair` on in MTRLPolicy, or add a story in which a new value leads back to the "
        "summary. A slot mapping must accept the value outside the form."
    ),
    Variation.UNCLEAR_YES: (
        "Add such messages to an intent for hesitation, and check `dialogue_acts` and "
        "`harmless_actions`. A rule or a slot mapping takes any message of the intent as a yes."
    ),
    Variation.REFUSAL: "Check the story for a no, and the examples of the yes and no intents.",
    Variation.UNPROMPTED_YES: "Replace the rule for this yes with a story that has the question.",
    Variation.DIGRESSION: (
        "Add a story with this digression. If a slot takes the digression as its value, add the "
        "intent to `not_intent` in the slot's mapping."
    ),
    Variation.FAILING_ACTION: (
        "Rasa continues after an exception in an action. Let the action send the confirmation "
        "itself, or let it set a slot on success and add a story for each value."
    ),
}
_SLOT_FIX = "Check the entity, role, intents and conditions in the mappings of the form's slots."
_ACTION_FIX = "Look for a rule, a story or a slot that leads this conversation elsewhere."
_SLOT_FAILURES = (FailureType.WRONG_VALUE, FailureType.UNFILLED_SLOT)


def create_findings(
    groups: Iterable[FailureGroup], domain: Domain, source_index: SourceIndex
) -> list[Finding]:
    """Return a finding for each defect, and one for all failures that depend on the wording."""
    findings = []
    isolated_failures: list[CaseResult] = []
    for group in groups:
        # One wording with which the bot acts wrongly is enough to do harm.
        if group.is_reproducible or group.cause.type.is_harmful:
            findings.append(_create_finding(group, domain, source_index))
        else:
            isolated_failures += group.failures
    if isolated_failures:
        title = (
            f"Conversations that failed in one wording but not in others: {len(isolated_failures)}"
        )
        location = source_index.find_first(("section", "nlu"))
        evidence = _describe_failures(isolated_failures)
        findings.append(
            Finding(FindingType.ISOLATED_FAILURE, LOW, title, location, evidence, _MISPARSE_FIX)
        )
    return findings


def _create_finding(group: FailureGroup, domain: Domain, source_index: SourceIndex) -> Finding:
    cause = group.cause
    finding_type, title_template = _TYPES_AND_TITLES[cause.type]
    title = title_template.format(cause.subject) + _TITLE_SUFFIXES[cause.variation]
    is_slot = cause.type in _SLOT_FAILURES
    fix = _FIXES_BY_VARIATION.get(cause.variation, _SLOT_FIX if is_slot else _ACTION_FIX)
    severity = _choose_severity(group)
    if group.is_misparsed:
        fix = _MISPARSE_FIX if cause.variation is Variation.PLAIN else f"{fix} {_MISPARSE_FIX}"
    if is_slot and (validator := _find_validator(group, domain)):
        title += f", unless {validator} prevents it"
        severity = MEDIUM if severity == HIGH else severity
    results = sorted(
        [*group.failures, *group.failed_reruns],
        key=lambda result: (result.is_misparsed, len(result.transcript)),
    )
    evidence = _describe_failures(results[:MAX_EVIDENCE_CONVERSATIONS])
    location = _locate_subject(cause, results[0], source_index)
    return Finding(finding_type, severity, title, location, evidence, fix, len(group.failures))


def _choose_severity(group: FailureGroup) -> str:
    """Return HIGH if the bot does harm, or cannot follow its own story although it understands."""
    failure_type, _, variation = group.cause
    if failure_type is FailureType.IGNORED_FAILURE or not group.is_reproducible:
        return MEDIUM
    if not failure_type.is_harmful:
        return HIGH if variation is Variation.PLAIN and not group.is_misparsed else MEDIUM
    return MEDIUM if group.is_misparsed else HIGH


def _find_validator(group: FailureGroup, domain: Domain) -> str | None:
    """Return the validation action that the simulation replaced for the slot of `group`."""
    forms = [
        action for action in group.failures[0].case.goal.actions if action in domain.form_names
    ]
    validators = (
        f"validate_{form}"
        for form in forms
        if group.cause.subject in domain.required_slots_for_form(form)
    )
    return next((name for name in validators if name in domain.user_actions), None)


def _describe_failures(results: Sequence[CaseResult]) -> list[Evidence]:
    """Return the outcome of each conversation, each followed by the end of its transcript."""
    line_pairs = dict.fromkeys(
        (f"{result.failure.description}:", result.format_ending())
        for result in results
        if result.failure
    )
    return [Evidence(line) for pair in line_pairs for line in pair]


def _locate_subject(
    cause: Cause, result: CaseResult, source_index: SourceIndex
) -> SourceLocation | None:
    story_names = result.case.goal.name.split(STORY_NAME_SEPARATOR)
    return source_index.find_first(
        ("slots", cause.subject),
        *(("step", name, cause.subject) for name in story_names),
        ("step", cause.subject),
        ("actions", cause.subject),
    )

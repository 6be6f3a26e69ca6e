"""Checks for messages that the bot should expect, but that no story or rule handles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rasa_mtrl.dialogue_acts import REPLY_ACTS, REQUEST_ACTS, DialogueAct
from rasa_mtrl.tools.audit.findings import HIGH, LOW, MEDIUM, Finding, FindingType, format_list
from rasa_mtrl.tools.audit.stories.cases import Scenario, TestResult
from rasa_mtrl.tools.audit.stories.failures import (
    FailureAnalysis,
    create_finding,
    describe_failure,
    get_finding_type,
)

# Draft responses must not promise anything that the bot cannot do.
UNSUPPORTED_TEXT = "Sorry, I can't help with that yet."
ACKNOWLEDGEMENT_TEXT = "All right."
# A bot need not handle these at the start of a conversation.
_CONTEXT_DEPENDENT_ACTS = (*REPLY_ACTS, DialogueAct.STOP)


def check_unused_intents(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each intent that has examples, but that nothing in the bot handles."""
    catalog = analysis.catalog

    def get_unused_intent(result: TestResult) -> str | None:
        intent = _get_intent(result)
        is_unused = (
            intent not in analysis.story_intents
            and catalog.count_examples(intent) > 0
            and catalog.dialogue_acts.get(intent) not in (*_CONTEXT_DEPENDENT_ACTS, None)
            and not catalog.can_fill_form_slot(intent)
        )
        return intent if is_unused else None

    scenarios = [Scenario.OPENING, Scenario.BUTTON]
    for intent, results in analysis.claim_failures(get_unused_intent, scenarios).items():
        example_count = catalog.count_examples(intent)
        title = f"No story or rule handles {intent}, which has {example_count} examples"
        fix = "Add a story that starts with this intent, or delete the intent."
        location = analysis.source_index.find_first(("examples", intent), ("intents", intent))
        finding = create_finding(FindingType.UNANSWERED_INTENT, HIGH, title, location, results, fix)
        finding.weight = example_count
        finding.draft_names = analysis.draft_stories(results[:1], UNSUPPORTED_TEXT, "{intent}")
        yield finding


def check_yes_no_replies(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each question that accepts only one of a yes and a no."""
    # The yes and the no to one question share a state object, which is not hashable.
    accepted_by_state_id = defaultdict(set)
    for case, outcome in analysis.results:
        if case.scenario is Scenario.YES_OR_NO and not outcome.failure:
            accepted_by_state_id[id(case.state)].add(outcome.message.intent)

    def is_denial(result: TestResult) -> bool:
        return analysis.catalog.dialogue_acts[_get_intent(result)] is DialogueAct.NEGATE

    def get_question(result: TestResult) -> str | None:
        # If both replies fail, nothing shows that the question expects one in this state.
        return result.case.prompt if accepted_by_state_id[id(result.case.state)] else None

    for question, results in analysis.claim_failures(get_question, [Scenario.YES_OR_NO]).items():
        missing_intents = sorted(set(map(_get_intent, results)))
        accepted_intents = sorted(
            {
                intent
                for result in results
                for intent in accepted_by_state_id[id(result.case.state)]
                if intent not in missing_intents
            }
        )
        if accepted_intents:
            # Any question can be declined, so an accepted no does not prove that a yes is valid.
            severity = HIGH if any(map(is_denial, results)) else MEDIUM
            title = (
                f"{question} accepts {format_list(accepted_intents)}, "
                f"but not {format_list(missing_intents)}"
            )
        else:
            severity = MEDIUM
            title = f"{question} accepts {format_list(missing_intents)} only in some contexts"
        fix = f"Add a story with {' and one with '.join(missing_intents)} after {question}."
        location = analysis.locate_step(results, question)
        finding = create_finding(
            FindingType.UNANSWERED_REPLY, severity, title, location, results, fix
        )
        for result in results:
            response_text = ACKNOWLEDGEMENT_TEXT if is_denial(result) else UNSUPPORTED_TEXT
            finding.draft_names += analysis.draft_stories([result], response_text)
        yield finding


def check_buttons(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each response that has a button whose payload fails."""
    for response, results in analysis.claim_failures(_get_prompt, [Scenario.BUTTON]).items():
        intents = sorted(set(map(_get_intent, results)))
        payloads = format_list([f"/{intent}" for intent in intents])
        title = f"A button of {response} is not handled: {payloads}"
        undefined_intents = [intent for intent in intents if intent not in analysis.domain.intents]
        if undefined_intents:
            fix = (
                f"The domain has no intent {format_list(undefined_intents)}. "
                "Correct the payload, or add the intent."
            )
        else:
            fix = f"Add a story with that intent after {response}, or correct the payload."
        location = analysis.source_index.find_first(("responses", response))
        finding = create_finding(FindingType.DEAD_BUTTON, HIGH, title, location, results, fix)
        finding.draft_names = analysis.draft_stories(results, UNSUPPORTED_TEXT)
        yield finding


def check_openings(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each request that fails as the first message of a conversation."""
    # The intents that start a story, or that succeed as a first message with some entities.
    opening_intents = set()
    for case, outcome in analysis.results:
        is_successful_opening = case.scenario is Scenario.OPENING and not outcome.failure
        is_first_story_step = case.story_effects is not None and not case.state.turns
        if is_successful_opening or is_first_story_step:
            opening_intents.add(case.message.intent)

    def get_request_intent(result: TestResult) -> str | None:
        intent = _get_intent(result)
        dialogue_act = analysis.catalog.dialogue_acts[intent]
        has_example = bool(result.outcome.message.text)
        if not has_example or dialogue_act in _CONTEXT_DEPENDENT_ACTS:
            return None
        return intent if intent in opening_intents or dialogue_act in REQUEST_ACTS else None

    for intent, results in analysis.claim_failures(get_request_intent, [Scenario.OPENING]).items():
        failure = describe_failure(results)
        if intent in opening_intents:
            title = f"The bot {failure} on {intent} with {_describe_entity_sets(results)}"
        else:
            title = f"The bot {failure} when a conversation starts with {intent}"
        fix = "Add a story that starts with such a message."
        location = results[0].outcome.message.location
        finding = create_finding(get_finding_type(results), MEDIUM, title, location, results, fix)
        finding.draft_names = analysis.draft_stories(
            results, UNSUPPORTED_TEXT, "{intent}_otherwise"
        )
        yield finding


def check_story_steps(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each intent that fails at the point where a story has it."""
    for intent, results in analysis.claim_failures(_get_intent, [Scenario.STORY_STEP]).items():
        title = f"The bot {describe_failure(results)} on {intent} in one of its training stories"
        fix = "Add a response to the story, and make its slot events match the slots that are set."
        location = analysis.locate_step(results, intent)
        yield create_finding(get_finding_type(results), HIGH, title, location, results, fix)


def check_digressions(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each question whose reply fails after a digression."""
    results_by_question = analysis.claim_failures(_get_prompt, [Scenario.AFTER_DIGRESSION])
    for question, results in results_by_question.items():
        title = f"After a digression, the reply to {question} is not handled"
        fix = "Put the question and its reply in a story. A rule allows no turn between them."
        location = analysis.locate_step(results, question)
        yield create_finding(get_finding_type(results), LOW, title, location, results, fix)


def check_out_of_context_requests(analysis: FailureAnalysis) -> Iterator[Finding]:
    """Yield a finding for each intent that fails when it follows another story."""
    for intent, results in analysis.claim_failures(_get_intent, [Scenario.OUT_OF_CONTEXT]).items():
        title = f"The bot {describe_failure(results)} when {intent} follows another story"
        fix = "Add this conversation as a story, or reset the slots that the first story sets."
        location = analysis.locate_step(results, intent)
        yield create_finding(get_finding_type(results), LOW, title, location, results, fix)


def _get_intent(result: TestResult) -> str:
    return result.outcome.message.intent


def _get_prompt(result: TestResult) -> str | None:
    return result.case.prompt


def _describe_entity_sets(results: Sequence[TestResult]) -> str:
    """Return the distinct entity sets of the messages, as in "city, or with no entity"."""
    descriptions = []
    for result in results:
        entity_names = sorted({entity["entity"] for entity in result.outcome.message.entities})
        descriptions.append(format_list(entity_names) if entity_names else "no entity")
    return ", or with ".join(dict.fromkeys(descriptions))

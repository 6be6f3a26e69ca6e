"""The check for fallbacks that occur only because a custom action is guarded."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager
from math import ceil
from typing import NamedTuple

from rasa_mtrl.dialogue_acts import REQUEST_ACTS
from rasa_mtrl.tools.audit.findings import HIGH, LOW, MEDIUM, Finding, FindingType, format_list
from rasa_mtrl.tools.audit.stories.cases import Scenario, TestResult
from rasa_mtrl.tools.audit.stories.conversation import FailureType
from rasa_mtrl.tools.audit.stories.failures import FailureAnalysis, create_finding
from rasa_mtrl.tools.audit.stories.simulator import ConversationSimulator
from rasa_mtrl.tools.project.story_events import Story

# A fallback is acceptable in a response check.
_SCENARIOS = [scenario for scenario in Scenario if scenario is not Scenario.RESPONSE_CHECK]

# Each trial compiles all stories again, so beyond this number the sets of actions share trials.
MAX_TRIALS = 8

ActionNames = tuple[str, ...]


class GuardExperiment(NamedTuple):
    """What is needed to run a test case again with some actions declared harmless."""

    simulator: ConversationSimulator
    stories: Sequence[Story]
    guarded_actions: Container[str]
    # Returns a context in which the simulator's policy treats the actions as harmless.
    declare_harmless: Callable[[ActionNames], AbstractContextManager]


def _find_blocking_actions(
    results: Sequence[TestResult], experiment: GuardExperiment
) -> dict[int, ActionNames]:
    """Return the actions whose guard alone causes a fallback, keyed by `id(result)`.

    The candidates are the guarded actions with which a story answers the intent of the result.
    """
    intents_by_actions = defaultdict(set)
    for story in experiment.stories:
        for exchange in story:
            actions = {name for name in exchange.actions if name in experiment.guarded_actions}
            if actions:
                intents_by_actions[tuple(sorted(actions))].add(exchange.intent)
    fallbacks = [
        result
        for result in results
        if result.outcome.failure is FailureType.FALLBACK and result.case.scenario in _SCENARIOS
    ]
    blocking_actions: dict[int, ActionNames] = {}
    fallback_intents = {result.case.message.intent for result in fallbacks}
    action_sets = [
        names for names, intents in intents_by_actions.items() if intents & fallback_intents
    ]
    for batch in _split_into_trials(action_sets):
        intents = set().union(*(intents_by_actions[names] for names in batch))
        candidates = [
            result
            for result in fallbacks
            if result.case.message.intent in intents and id(result) not in blocking_actions
        ]
        if not candidates:
            continue
        harmless_actions = set().union(*batch)
        with experiment.declare_harmless(tuple(sorted(harmless_actions))):
            for result in candidates:
                case = result.case
                outcome = experiment.simulator.simulate_turn(
                    case.state, case.message, case.story_effects
                )
                names = tuple(sorted(harmless_actions.intersection(outcome.after.last_actions)))
                is_story_answer = (
                    names in batch and case.message.intent in intents_by_actions[names]
                )
                if is_story_answer and not outcome.failure:
                    blocking_actions[id(result)] = names
    return blocking_actions


def _split_into_trials(action_sets: Sequence[ActionNames]) -> Iterator[set[ActionNames]]:
    """Yield at most `MAX_TRIALS` batches of `action_sets`, the smallest sets first."""
    sorted_sets = sorted(action_sets, key=lambda names: (len(names), names))
    batch_size = ceil(len(sorted_sets) / MAX_TRIALS) or 1
    for start in range(0, len(sorted_sets), batch_size):
        yield set(sorted_sets[start : start + batch_size])


def check_guarded_actions(
    analysis: FailureAnalysis, experiment: GuardExperiment
) -> Iterator[Finding]:
    """Yield a finding for each set of custom actions whose guard causes fallbacks."""
    blocking_actions = _find_blocking_actions(analysis.results, experiment)
    results_by_actions = analysis.claim_failures(lambda result: blocking_actions.get(id(result)))
    for actions, results in results_by_actions.items():
        intents = sorted({result.case.message.intent for result in results})
        title = (
            f"The bot falls back on {format_list(intents)}, because it runs "
            f"{format_list(actions)} only in the context of a story"
        )
        subject = "this action has" if len(actions) == 1 else "these actions have"
        fix = (
            f"If {subject} no side effect, add `harmless_actions: [{', '.join(actions)}]` to "
            "MTRLPolicy in config.yml. Otherwise keep the fallback, or add a story for it."
        )
        severity = _choose_severity(analysis, results)
        location = analysis.locate_step(results, actions[0])
        yield create_finding(FindingType.GUARDED_ACTION, severity, title, location, results, fix)


def _choose_severity(analysis: FailureAnalysis, results: Sequence[TestResult]) -> str:
    """Return HIGH if the bot offers the message, and MEDIUM if users can send it at any time."""
    if any(case.scenario in (Scenario.BUTTON, Scenario.STORY_STEP) for case, _ in results):
        return HIGH
    acts = (analysis.catalog.dialogue_acts.get(case.message.intent) for case, _ in results)
    return MEDIUM if any(act in REQUEST_ACTS for act in acts) else LOW

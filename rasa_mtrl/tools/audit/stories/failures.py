"""Attribution of failed test cases to causes, and the helpers that all failure checks share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TypeVar

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted

from rasa_mtrl.text.normalization import split_identifier
from rasa_mtrl.tools.audit.findings import Evidence, Finding, FindingType
from rasa_mtrl.tools.audit.stories.cases import Scenario, TestResult
from rasa_mtrl.tools.audit.stories.conversation import FailureType, TurnOutcome
from rasa_mtrl.tools.audit.stories.drafts import DraftBuilder
from rasa_mtrl.tools.audit.stories.messages import MessageCatalog
from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.source_index import SourceIndex

# Rasa joins the names of stories that checkpoints connect with this separator.
STORY_NAME_SEPARATOR = " > "

Cause = TypeVar("Cause", bound=Hashable)


class FailureAnalysis:
    """The test results and the bot's data. Each failure goes to the first check that claims it."""

    def __init__(
        self,
        results: Sequence[TestResult],
        domain: Domain,
        catalog: MessageCatalog,
        story_intents: Collection[str],
        source_index: SourceIndex,
        drafts: DraftBuilder,
    ) -> None:
        """`story_intents` are the intents that occur in a story or a rule."""
        self.results = results
        self.domain = domain
        self.catalog = catalog
        self.story_intents = story_intents
        self.source_index = source_index
        self.drafts = drafts
        self.claimed_counts: Counter[FailureType | None] = Counter()
        self._unclaimed_results = [result for result in results if result.outcome.failure]

    def claim_failures(
        self,
        get_cause: Callable[[TestResult], Cause | None],
        scenarios: Collection[Scenario] = tuple(Scenario),
    ) -> dict[Cause, list[TestResult]]:
        """Return the unclaimed failures in `scenarios` by cause, and hide them from later checks.

        A failure for which `get_cause` returns None stays unclaimed.
        """
        results_by_cause = defaultdict(list)
        remaining_results = []
        for result in self._unclaimed_results:
            cause = get_cause(result) if result.case.scenario in scenarios else None
            if cause is None:
                remaining_results.append(result)
            else:
                results_by_cause[cause].append(result)
                self.claimed_counts[result.outcome.failure] += 1
        self._unclaimed_results = remaining_results
        return results_by_cause

    def locate_step(self, results: Sequence[TestResult], label: str) -> SourceLocation | None:
        """Return the location of the action or intent `label`.

        The stories of `results` are searched first, then all stories, then the domain.
        """
        story_names = [
            story_name
            for result in results
            for story_name in (result.outcome.before.story_name or "").split(STORY_NAME_SEPARATOR)
        ]
        return self.source_index.find_first(
            *(("step", story_name, label) for story_name in story_names),
            ("step", label),
            *((section, label) for section in ("responses", "actions", "intents")),
        )

    def can_draft_story(self, outcome: TurnOutcome) -> bool:
        """Return whether a draft can handle the message of `outcome`.

        A draft that contradicted a rule or another story would make training fail. A rule can
        contain only one user message.
        """
        return (
            outcome.is_unhandled
            and outcome.message.intent in self.catalog.dialogue_acts
            and not (self.drafts.as_rules and outcome.before.turns)
        )

    def draft_stories(
        self,
        results: Sequence[TestResult],
        response_text: str,
        response_name_template: str = "{intent}_to_{previous_action}",
    ) -> list[str]:
        """Draft a story for each result that allows one, and return the story names.

        Each story replies to the message with `response_text`, and resumes the active form.
        """
        story_names = []
        for _, outcome in results:
            if not self.can_draft_story(outcome):
                continue
            intent = outcome.message.intent
            previous_action = outcome.before.last_action or ""
            short_action_name = "_".join(split_identifier(previous_action.removeprefix("utter_")))
            response_name = response_name_template.format(
                intent=intent, previous_action=short_action_name
            )
            events = outcome.get_events_through_message()
            events.append(self.drafts.add_response(response_name, response_text))
            if outcome.before.active_form:
                events.append(ActionExecuted(outcome.before.active_form))
            story_name = f"{intent} after {previous_action}" if previous_action else intent
            story_names.append(self.drafts.add_story(story_name, events))
        return story_names


def create_finding(
    finding_type: FindingType,
    severity: str,
    title: str,
    location: SourceLocation | None,
    results: Sequence[TestResult],
    fix: str,
) -> Finding:
    """Return a finding whose evidence is the conversations of `results`, the shortest first."""
    outcomes = [result.outcome for result in results]
    outcomes.sort(key=lambda outcome: len(outcome.after.turns))
    evidence = [Evidence(str(outcome.after), outcome.message.location) for outcome in outcomes]
    distinct_evidence = list(dict.fromkeys(evidence))
    return Finding(finding_type, severity, title, location, distinct_evidence, fix, len(results))


def get_finding_type(results: Sequence[TestResult]) -> FindingType:
    """Return SILENCE or FALLBACK, according to the failure of the first result."""
    is_silence = results[0].outcome.failure is FailureType.SILENCE
    return FindingType.SILENCE if is_silence else FindingType.FALLBACK


def describe_failure(results: Sequence[TestResult]) -> str:
    """Return the verb phrase for the failure of the first result, to follow "The bot"."""
    return "sends no message" if get_finding_type(results) is FindingType.SILENCE else "falls back"

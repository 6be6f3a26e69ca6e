"""Train the whole bot without some of its examples, and let the simulated user write to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle

from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.training_data.training_data import TrainingData
from tqdm import tqdm

from rasa_mtrl.tools.audit.findings import Finding
from rasa_mtrl.tools.audit.outcomes.causes import Cause, FailureGroup, get_cause
from rasa_mtrl.tools.audit.outcomes.findings import create_findings
from rasa_mtrl.tools.migrate.config_file import Config
from rasa_mtrl.tools.project.conversation_driver import BotEndpoints, ConversationDriver
from rasa_mtrl.tools.project.examples import convert_examples, exclude_examples, partition_examples
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.temporary_model import train_temporary_model
from rasa_mtrl.tools.simulation.cases import Case, CaseResult, Variation
from rasa_mtrl.tools.simulation.plan import MAX_CASES, BotData, SimulationPlan, create_plan
from rasa_mtrl.tools.simulation.user import iter_case_results

# A failed conversation is repeated this many times with training examples, which tells a defect
# of the dialogue from a misunderstood message.
RERUN_COUNT = 3
MAX_RERUN_CAUSES = 20


@dataclass
class OutcomeAuditResult:
    """The findings and statistics of `audit_outcomes`."""

    findings: list[Finding]
    # Keyed as in audit.json. Reruns are not counted.
    counts: dict[str, int]
    skipped_count: int


def audit_outcomes(
    importer: TrainingDataImporter,
    bot_config: Config,
    source_index: SourceIndex,
    progress_bar: tqdm,
    *,
    use_stories: bool,
) -> OutcomeAuditResult:
    """Return the findings of the conversations with a model that `importer` trains.

    `importer` must be unused, because this function removes the held-out examples from it.
    `bot_config` includes the components that cannot run on this machine.
    """
    plan = create_plan(_hold_out_examples(importer, bot_config, use_stories=use_stories))
    if not plan.cases:
        return OutcomeAuditResult([], {}, 0)
    progress_bar.set_description("Training the whole bot")
    with train_temporary_model(importer, "the whole bot") as model_path:
        driver = ConversationDriver(model_path, BotEndpoints())

    def run_cases(plan: SimulationPlan, cases: Sequence[Case]) -> list[CaseResult]:
        progress_bar.total = progress_bar.n + len(cases)
        results = []
        for result in iter_case_results(driver, plan, cases):
            results.append(result)
            progress_bar.update()
        return results

    progress_bar.set_description("Simulating conversations in words")
    results = run_cases(plan, plan.cases)
    rerun_plan = plan.remove_held_out_examples()
    groups = []
    for rank, (cause, failures) in enumerate(_group_failures(results)):
        rerun_cases = _create_reruns(failures) if rank < MAX_RERUN_CAUSES else []
        groups.append(FailureGroup(cause, failures, run_cases(rerun_plan, rerun_cases)))
    counts = {
        "pursued": len(results),
        "succeeded": sum(result.failure is None for result in results),
    }
    findings = create_findings(groups, importer.get_domain(), source_index)
    return OutcomeAuditResult(findings, counts, plan.skipped_count)


def _hold_out_examples(
    importer: TrainingDataImporter, bot_config: Config, *, use_stories: bool
) -> BotData:
    # The two outer importers add the responses and the texts of end-to-end stories.
    file_importer = importer.importer._importer
    nlu_data = file_importer.get_nlu_data()
    held_out = next(iter(partition_examples(nlu_data.intent_examples)), [])
    trained = exclude_examples(nlu_data, held_out)
    synonyms = nlu_data.entity_synonyms
    remaining_data = TrainingData(
        trained, synonyms, nlu_data.regex_features, nlu_data.lookup_tables, nlu_data.responses
    )
    file_importer.get_nlu_data = lambda *_args, **_kwargs: remaining_data
    return BotData(
        bot_config,
        importer.get_domain(),
        importer.get_stories(),
        convert_examples(held_out, synonyms),
        convert_examples(trained, synonyms),
        use_stories,
    )


def _group_failures(results: Iterable[CaseResult]) -> list[tuple[Cause, list[CaseResult]]]:
    """Return the failed conversations by cause, the most frequent cause first."""
    failures = [result for result in results if result.failure]
    failures.sort(key=lambda result: result.variation is not Variation.PLAIN)
    failures_by_cause: defaultdict[Cause, list[CaseResult]] = defaultdict(list)
    for result in failures:
        cause = get_cause(result)
        # A variation is not the cause of a failure that also occurs without it.
        plain_cause = cause._replace(variation=Variation.PLAIN)
        is_plain_defect = any(
            not other.is_misparsed for other in failures_by_cause.get(plain_cause, ())
        )
        failures_by_cause[plain_cause if is_plain_defect else cause].append(result)
    return sorted(failures_by_cause.items(), key=lambda item: -len(item[1]))


def _create_reruns(failures: Sequence[CaseResult]) -> list[Case]:
    """Return cases of `failures` with new seeds. The correctly parsed ones are preferred."""
    results = [result for result in failures if not result.is_misparsed] or failures
    return [
        result.case._replace(seed=results[0].case.seed + MAX_CASES + offset)
        for offset, result in zip(range(RERUN_COUNT), cycle(results))
    ]

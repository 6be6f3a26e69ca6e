"""The audit of the stories: train the policies, simulate conversations, and report failures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, takewhile

from rasa.shared.core.constants import SHOULD_NOT_BE_SET
from rasa.shared.core.events import ActiveLoop, UserUttered
from rasa.shared.core.training_data.structures import RuleStep, StoryGraph
from rasa.shared.importers.importer import TrainingDataImporter
from tqdm import tqdm

from rasa_mtrl.components.messages.intent_acts import read_examples
from rasa_mtrl.components.policy import MTRLPolicy
from rasa_mtrl.components.trackers.metadata import (
    build_domain_metadata,
    get_response_texts,
    iter_prompted_messages,
)
from rasa_mtrl.components.trackers.stories import read_story_dialogues
from rasa_mtrl.dialogue import Dialogue, encode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.mask import ActionMask
from rasa_mtrl.policy.action_mask.story_analysis.story_tree import (
    StoryTree,
    get_story_mode,
    has_recorded_stories,
)
from rasa_mtrl.policy.predictor import ActionPredictor
from rasa_mtrl.tools.audit.findings import HIGH, Evidence, Finding, FindingType, format_list
from rasa_mtrl.tools.audit.stories import coverage_checks, form_checks, response_checks
from rasa_mtrl.tools.audit.stories.conversation import FailureType
from rasa_mtrl.tools.audit.stories.drafts import DraftBuilder
from rasa_mtrl.tools.audit.stories.exploration import ConversationExplorer, IntentContext
from rasa_mtrl.tools.audit.stories.failures import STORY_NAME_SEPARATOR, FailureAnalysis
from rasa_mtrl.tools.audit.stories.guard_checks import GuardExperiment, check_guarded_actions
from rasa_mtrl.tools.audit.stories.messages import MessageCatalog
from rasa_mtrl.tools.audit.stories.simulator import ConversationSimulator
from rasa_mtrl.tools.migrate.config_file import get_component_type
from rasa_mtrl.tools.overrides import override_attributes
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.project.predictions import find_components
from rasa_mtrl.tools.project.probes import generate_probes
from rasa_mtrl.tools.project.processor import PartialProcessor
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.story_events import Story, extract_stories
from rasa_mtrl.tools.project.temporary_model import train_temporary_model

MAX_PROBES_PER_CATEGORY = 40
# From the most specific cause to the most general. The first check to claim a failure reports it.
FAILURE_CHECKS = (
    response_checks.check_empty_slots,
    response_checks.check_fallback_response,
    response_checks.check_action_loops,
    response_checks.check_silent_actions,
    coverage_checks.check_unused_intents,
    coverage_checks.check_yes_no_replies,
    coverage_checks.check_buttons,
    form_checks.check_form_exits,
    form_checks.check_form_completion,
    form_checks.check_form_interruptions,
    coverage_checks.check_openings,
    coverage_checks.check_story_steps,
    coverage_checks.check_digressions,
    coverage_checks.check_out_of_context_requests,
)


@dataclass
class StoryAuditResult:
    """The findings, drafts and statistics of `audit_stories`."""

    findings: list[Finding]
    drafts: DraftBuilder
    # The number of simulated conversations and of each type of failure, keyed as in audit.json.
    counts: dict[str, int]
    # The number of test cases beyond the limit.
    skipped_count: int
    is_recorded: bool
    # None if no MTRLPolicy was trained on written stories.
    dialogue_act_index: DialogueActIndex | None


def audit_stories(
    importer: TrainingDataImporter,
    examples: Sequence[NluExample],
    intent_acts: Mapping[str, DialogueAct],
    source_index: SourceIndex,
    progress_bar: tqdm,
) -> StoryAuditResult:
    """Train the policies of `importer` in a temporary directory, and test them by simulation."""
    domain = importer.get_domain()
    graph = importer.get_stories()
    policies = importer.get_config()["policies"]
    dialogues = read_story_dialogues(graph, domain)
    tree = StoryTree(dialogues)
    is_recorded = has_recorded_stories(get_story_mode(policies), lambda: tree)
    stories = [] if is_recorded else extract_stories(graph, domain)
    probes = generate_probes(importer, stories, intent_acts, MAX_PROBES_PER_CATEGORY)
    steps = sorted(graph.story_steps, key=lambda step: (str(step.source_name), step.block_name))
    story_intents = {message.intent_name for _, message in iter_prompted_messages(steps)}
    intent_contexts = [*_iter_story_contexts(stories), *_iter_rule_contexts(graph)]
    catalog = MessageCatalog(domain, examples, intent_acts)

    progress_bar.set_description("Training the policies")
    with train_temporary_model(importer, "the policies") as model_path:
        processor = PartialProcessor(model_path, "core")
    predictor = _find_predictor(processor)
    index = (
        predictor.action_mask.dialogue_act_index if predictor and predictor.action_mask else None
    )
    simulator = ConversationSimulator(processor, catalog, (step.events for step in steps))
    progress_bar.set_description("Simulating conversations")
    explorer = ConversationExplorer(
        simulator, catalog, get_response_texts(domain), intent_contexts, index
    )
    results = explorer.explore(stories, probes, progress_bar)

    has_only_rule_policy = set(map(get_component_type, policies)) == {"RulePolicy"}
    drafts = DraftBuilder(domain, steps, as_rules=has_only_rule_policy)
    analysis = FailureAnalysis(results, domain, catalog, story_intents, source_index, drafts)
    findings: list[Finding] = []
    if predictor and index:
        declare_harmless = partial(_declare_harmless, predictor, importer, dialogues, intent_acts)
        experiment = GuardExperiment(simulator, stories, index.guarded_actions, declare_harmless)
        findings += check_guarded_actions(analysis, experiment)
    findings += [finding for check in FAILURE_CHECKS for finding in check(analysis)]
    if not is_recorded:
        findings += _check_conflicts(tree, source_index)
    fallback_count = sum(result.outcome.has_fallback for result in results)
    counts = {
        "played": len(results),
        **{failure.name.lower(): analysis.claimed_counts[failure] for failure in FailureType},
        "other_fallback": fallback_count - analysis.claimed_counts[FailureType.FALLBACK],
        "empty_slot": sum(1 for result in results if result.outcome.empty_slots),
    }
    return StoryAuditResult(findings, drafts, counts, explorer.skipped_count, is_recorded, index)


def _iter_story_contexts(stories: Sequence[Story]) -> Iterator[IntentContext]:
    for story in stories:
        for exchange, next_exchange in pairwise(story):
            actions_before_listen = exchange.actions[:-1]
            if actions_before_listen:
                previous_action = actions_before_listen[-1]
                yield IntentContext(previous_action, exchange.in_form, next_exchange.intent)


def _iter_rule_contexts(graph: StoryGraph) -> Iterator[IntentContext]:
    for step in graph.ordered_steps():
        if isinstance(step, RuleStep):
            form = _get_condition_form(step)
            for previous_action, message in iter_prompted_messages([step]):
                yield IntentContext(previous_action or form, form is not None, message.intent_name)


def _get_condition_form(rule: RuleStep) -> str | None:
    """Return the form that must be active before the user message of `rule`, or None."""
    for event in takewhile(lambda event: not isinstance(event, UserUttered), rule.events):
        if isinstance(event, ActiveLoop):
            return None if event.name == SHOULD_NOT_BE_SET else event.name
    return None


def _find_predictor(processor: PartialProcessor) -> ActionPredictor | None:
    policies = find_components(processor, MTRLPolicy).values()
    return next((policy.artifact.predictor for policy in policies if policy.artifact), None)


def _declare_harmless(
    predictor: ActionPredictor,
    importer: TrainingDataImporter,
    dialogues: Sequence[Dialogue],
    intent_acts: Mapping[str, DialogueAct],
    actions: Sequence[str],
) -> AbstractContextManager:
    """Return a context in which the mask of `predictor` treats `actions` as harmless too."""
    assert predictor.action_mask
    acts_by_label = {encode_intent_label(intent): act for intent, act in intent_acts.items()}
    metadata = build_domain_metadata(
        importer.get_domain(), importer.get_stories(), read_examples(importer), acts_by_label
    )
    guarded_actions = predictor.action_mask.dialogue_act_index.guarded_actions.difference(actions)
    harmless_actions = [name for name in metadata.custom_actions if name not in guarded_actions]
    mask = ActionMask.from_stories(dialogues, replace(metadata, harmless_actions=harmless_actions))
    return override_attributes(predictor, action_mask=mask)


def _check_conflicts(tree: StoryTree, source_index: SourceIndex) -> Iterator[Finding]:
    """Yield a finding for each history after which the stories have different actions."""
    distinct_conflicts = dict.fromkeys(tuple(conflict.items()) for conflict in tree.get_conflicts())
    for branches in distinct_conflicts:
        evidence = []
        for action, story_name in branches:
            name_parts = story_name.split(STORY_NAME_SEPARATOR)
            location = source_index.find_first(
                *(("step", name_part, action) for name_part in reversed(name_parts)),
                ("story", name_parts[-1]),
            )
            evidence.append(Evidence(f"'{story_name}' continues with {action}", location))
        actions = [action for action, _ in branches]
        yield Finding(
            FindingType.CONFLICT,
            HIGH,
            f"After the same history, stories continue with {format_list(actions)}",
            evidence[-1].location,
            evidence,
            "Use the same action, or add an intent, entity or slot that distinguishes the stories.",
            weight=len(branches),
        )

"""The entry point of an audit: load a Rasa project, run all checks, and rank the findings."""

from collections.abc import Iterator
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.utils.io import read_yaml
from tqdm import tqdm

from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.components.rasa_patches.registry import reduce_full_gc_frequency, speed_up_rasa
from rasa_mtrl.components.trackers.metadata import get_custom_actions, iter_prompted_messages
from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.encoder import SentenceEncoder
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity
from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.text.word_lists import load_word_lists
from rasa_mtrl.tools.audit.conversation_logs import (
    MAX_GROUPED_MESSAGES,
    FallbackStatistics,
    check_action_fallbacks,
    check_low_confidence_messages,
    group_low_confidence_messages,
)
from rasa_mtrl.tools.audit.definitions import (
    check_button_titles,
    check_undeclared_entities,
    check_unused_definitions,
)
from rasa_mtrl.tools.audit.findings import AuditResult, Finding, rank_findings
from rasa_mtrl.tools.audit.inferences import Inferences
from rasa_mtrl.tools.audit.nlu.cross_validation import score_labels
from rasa_mtrl.tools.audit.nlu.entity_annotations import check_entity_annotations
from rasa_mtrl.tools.audit.nlu.fallback_threshold import check_fallback_threshold
from rasa_mtrl.tools.audit.nlu.intent_labels import check_intent_labels
from rasa_mtrl.tools.audit.outcomes.outcome_audit import audit_outcomes
from rasa_mtrl.tools.audit.stories.drafts import make_unique_name
from rasa_mtrl.tools.audit.stories.story_audit import audit_stories
from rasa_mtrl.tools.evaluation.fallback_threshold import ScoredPrediction
from rasa_mtrl.tools.evaluation.intent_cross_validation import (
    TOO_FEW_EXAMPLES_NOTE,
    CrossValidationTask,
    create_cross_validation_task,
)
from rasa_mtrl.tools.evaluation.optional_encoder import EncoderMode, prepare_preset_encoder
from rasa_mtrl.tools.migrate.component_replacement import (
    REPLACEMENTS,
    get_classifier_configs,
    migrate_config,
    select_encoder,
)
from rasa_mtrl.tools.migrate.config_file import (
    Config,
    fill_default_sections,
    get_component_type,
    iter_components,
    read_config,
)
from rasa_mtrl.tools.overrides import override_environment
from rasa_mtrl.tools.project.config_components import (
    find_unavailable_components,
    get_fallback_thresholds,
    remove_components,
)
from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, enter_bot_directory, find_domain_name
from rasa_mtrl.tools.project.examples import locate_examples
from rasa_mtrl.tools.project.intent_acts import get_declared_acts, resolve_domain_acts
from rasa_mtrl.tools.project.predictions import get_fallback_actions
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.text_featurizer import TextFeaturizer
from rasa_mtrl.tools.project.tracker_store import ReadOnlyTrackerStore
from rasa_mtrl.tools.worker_pool import run_in_workers


@dataclass(frozen=True)
class AuditConfig:
    """The options of one audit."""

    bot_directory: Path
    # Defaults to config.yml in `bot_directory`.
    config_path: Path | None = None
    # If set, the conversations in the tracker store of this endpoints file are analyzed too.
    endpoints_path: Path | None = None
    # Whether the examples are compared with a sentence encoder, and whether to download one.
    encoder_mode: EncoderMode = EncoderMode.CACHED_ONLY


def run_audit(config: AuditConfig) -> AuditResult:
    """Audit the bot without modifying its directory, and return the ranked findings."""
    domain_name = find_domain_name(config.bot_directory)
    config_path = (config.config_path or config.bot_directory / "config.yml").resolve()
    config_text, _ = read_config(config_path)
    # The paths must stay valid after the working directory changes.
    config = replace(
        config,
        bot_directory=config.bot_directory.resolve(),
        config_path=config_path,
        endpoints_path=config.endpoints_path.resolve() if config.endpoints_path else None,
    )
    speed_up_rasa()
    reduce_full_gc_frequency()
    with (
        enter_bot_directory(config.bot_directory),
        override_environment(RASA_MAX_CACHE_SIZE="0"),
        tqdm(desc="Reading the bot", total=1, disable=None, leave=False) as progress_bar,
        convert_to_input_error(config.bot_directory),
    ):
        bot_config = fill_default_sections(read_yaml(config_text) or {})
        return _AuditRunner(config, bot_config, domain_name, progress_bar).run_checks()


class _AuditRunner:
    """Holds the loaded bot during one audit. The working directory must be the bot's."""

    def __init__(
        self, config: AuditConfig, bot_config: Config, domain_name: str, progress_bar: tqdm
    ) -> None:
        self._config = config
        self._progress_bar = progress_bar
        self._original_config = bot_config
        self._domain_name = domain_name
        self._bot_config, notes = _make_config_runnable(bot_config)
        self._language = get_config_language(self._bot_config)
        self._word_lists = load_word_lists(self._language)
        declared_acts = get_declared_acts(self._bot_config)
        self._importer = self._create_importer(declared_acts)
        self._intent_acts = resolve_domain_acts(self._importer, self._bot_config)
        custom_actions = get_custom_actions(self._importer.get_domain())
        self._result = AuditResult(
            bot_name=config.bot_directory.name,
            date=date.today().isoformat(),
            drafts_file_name=_choose_file_name("draft_stories"),
            candidates_file_name=_choose_file_name("candidate_examples"),
            inferences=Inferences(
                self._language, self._intent_acts, declared_acts, custom_actions, index=None
            ),
            notes=notes,
        )
        imported_paths = self._bot_config.get("imports") or ()
        self._source_index = SourceIndex(
            Path.cwd(), [DATA_DIRECTORY, domain_name, str(config.config_path), *imported_paths]
        )
        # The outermost importer would add the texts of end-to-end stories to the examples.
        self._examples = locate_examples(self._importer.importer.get_nlu_data(), self._source_index)

    def run_checks(self) -> AuditResult:
        result = self._result
        # The tracker store is read first, so that a connection error is reported without delay.
        endpoints_path = self._config.endpoints_path
        statistics = self._read_tracker_store(endpoints_path) if endpoints_path else None
        self._progress_bar.set_description("Cross-validating the examples")
        featurizer = TextFeaturizer(self._load_encoder(), self._word_lists)
        texts = [example.tokenize() for example in self._examples]
        # The classifier is cross-validated in a worker process while the other checks run.
        with run_in_workers(self._create_held_out_tasks(), worker_count=2) as task_results:
            featurized_texts = featurizer.featurize(texts)
            self._audit_examples(featurized_texts, featurizer)
            self._audit_definitions()
            self._audit_stories()
            if statistics:
                self._audit_conversations(statistics, featurized_texts, featurizer)
            self._progress_bar.set_description("Evaluating fallback thresholds")
            for predictions in task_results:
                result.findings += self._check_threshold(predictions)
        result.findings = rank_findings(result.findings)
        return result

    def _create_importer(self, declared_acts: dict[str, str]) -> TrainingDataImporter:
        """Return an importer without a pipeline, because simulated messages need no NLU.

        MTRLPolicy gets all `declared_acts`, including those of the removed classifier.
        """
        policies = [
            policy | {"dialogue_acts": declared_acts}
            if get_component_type(policy) == "MTRLPolicy"
            else policy
            for policy in self._bot_config["policies"]
        ]
        return self._load_importer(self._bot_config | {"pipeline": [], "policies": policies})

    def _load_importer(self, config: Config) -> TrainingDataImporter:
        # Rasa removes the names from the entries of `importers`.
        training_config = deepcopy(config) | {"assistant_id": "audit", "language": self._language}
        importer = TrainingDataImporter.load_from_dict(
            training_config, str(self._config.config_path), self._domain_name, [DATA_DIRECTORY]
        )
        importer.get_config = lambda: training_config
        return importer

    def _load_encoder(self) -> SentenceEncoder | None:
        """Return the bot's sentence encoder, or the preset for its language if the mode allows it.

        An encoder detects more mislabelled examples, whether or not the bot uses one.
        """
        mode = self._config.encoder_mode
        if mode is EncoderMode.DISABLED or not self._examples:
            return None
        preset_name = select_encoder(self._bot_config)
        try:
            for classifier in get_classifier_configs(self._bot_config):
                if encoder_name := classifier.get("encoder"):
                    return load_encoder(encoder_name)
            if prepare_preset_encoder(preset_name, mode):
                return load_encoder(preset_name)
        except InputError as error:
            self._result.notes.append(f"The examples were compared without an encoder: {error}")
        return None

    def _create_held_out_tasks(self) -> list[CrossValidationTask]:
        """Return the task that cross-validates the first classifier, if there is enough data."""
        classifiers = get_classifier_configs(self._bot_config)
        if not classifiers:
            return []
        task = create_cross_validation_task(
            self._importer.importer.get_nlu_data(),
            self._language,
            self._intent_acts,
            classifiers[0].get("encoder"),
        )
        if not task:
            self._result.notes.append(TOO_FEW_EXAMPLES_NOTE)
        return [task] if task else []

    def _check_threshold(self, predictions: list[ScoredPrediction]) -> Iterator[Finding]:
        current_threshold = get_fallback_thresholds(self._bot_config).get("intent")
        location = self._source_index.find_first(
            ("component", "FallbackClassifier"), ("section", "pipeline")
        )
        return check_fallback_threshold(predictions, current_threshold, location)

    def _audit_examples(self, texts: list[TokenizedText], featurizer: TextFeaturizer) -> None:
        result = self._result
        result.counts["examples"] = len(self._examples)
        intents = [example.intent for example in self._examples]
        label_scores = []
        if len(set(intents)) > 1:
            similarity = PairwiseSimilarity(texts, featurizer.kernel_config)
            label_scores = score_labels(similarity, intents)
        result.findings += check_intent_labels(
            self._examples, label_scores, self._intent_acts, self._source_index
        )
        result.findings += check_entity_annotations(
            self._examples, self._collect_used_entities(), self._word_lists
        )

    def _audit_definitions(self) -> None:
        domain = self._importer.get_domain()
        findings = self._result.findings
        findings += check_undeclared_entities(domain, self._examples)
        findings += check_button_titles(
            domain, self._intent_acts, self._language, self._source_index
        )
        if story_steps := self._importer.get_stories().story_steps:
            names = self._collect_used_entities() | get_fallback_actions(
                self._bot_config["policies"]
            )
            findings += check_unused_definitions(domain, story_steps, names, self._source_index)

    def _collect_used_entities(self) -> set[str]:
        """Return the entities that a slot mapping, a story or a rule refers to."""
        slots = self._importer.get_domain().slots
        entities = {mapping.get("entity") for slot in slots for mapping in slot.mappings}
        for _, message in iter_prompted_messages(self._importer.get_stories().story_steps):
            entities.update(entity["entity"] for entity in message.entities)
        return entities

    def _audit_stories(self) -> None:
        result = self._result
        policies = self._bot_config["policies"]
        if self._importer.get_stories().is_empty() or not policies:
            result.notes.append(
                "No conversations were simulated: the bot has no stories, rules or policies."
            )
            return
        story_result = audit_stories(
            self._importer,
            self._examples,
            self._intent_acts,
            self._source_index,
            self._progress_bar,
        )
        result.inferences = replace(result.inferences, index=story_result.dialogue_act_index)
        result.policies = list(map(get_component_type, policies))
        result.findings += story_result.findings
        result.counts |= story_result.counts
        result.drafts_yaml = story_result.drafts.to_yaml()
        if story_result.drafts.as_rules:
            result.notes.append(
                "RulePolicy is the only policy, so the drafts are rules for first messages only."
            )
        if story_result.is_recorded:
            result.notes.append(
                "The stories are recorded conversations, so they were not replayed. "
                "The simulation started from first messages only."
            )
        if story_result.skipped_count:
            result.notes.append(
                f"{story_result.skipped_count:,} more conversations were not simulated."
            )
        if self._examples and self._bot_config["pipeline"]:
            self._audit_outcomes(use_stories=not story_result.is_recorded)

    def _audit_outcomes(self, *, use_stories: bool) -> None:
        result = self._result
        outcome_result = audit_outcomes(
            self._load_importer(self._bot_config),
            self._original_config,
            self._source_index,
            self._progress_bar,
            use_stories=use_stories,
        )
        result.findings += outcome_result.findings
        result.counts |= outcome_result.counts
        if outcome_result.skipped_count:
            result.notes.append(
                f"{outcome_result.skipped_count:,} more conversations in words were not simulated."
            )

    def _read_tracker_store(self, endpoints_path: Path) -> FallbackStatistics:
        self._progress_bar.set_description("Reading the tracker store")
        store = ReadOnlyTrackerStore(
            endpoints_path, self._importer.get_domain(), self._config.bot_directory
        )
        statistics = FallbackStatistics(get_fallback_actions(self._bot_config["policies"]))
        with closing(store):
            conversation_ids = store.list_conversation_ids()
            self._progress_bar.total += len(conversation_ids)
            for conversation_id in conversation_ids:
                statistics.add_stored_conversation(store, conversation_id)
                self._progress_bar.update()
        self._result.notes += statistics.describe_skipped_conversations()
        return statistics

    def _audit_conversations(
        self,
        statistics: FallbackStatistics,
        example_texts: list[TokenizedText],
        featurizer: TextFeaturizer,
    ) -> None:
        result = self._result
        result.counts["conversations"] = statistics.conversation_count
        result.counts["messages"] = statistics.message_count
        groups = group_low_confidence_messages(
            statistics, example_texts, featurizer, self._language
        )
        result.candidate_examples = groups.texts_by_intent
        if len(statistics.low_confidence_counts) > MAX_GROUPED_MESSAGES:
            result.notes.append(
                f"Only the {MAX_GROUPED_MESSAGES:,} most frequent low-confidence messages "
                "were grouped."
            )
        result.findings += check_action_fallbacks(statistics, self._source_index)
        result.findings += check_low_confidence_messages(statistics, groups, self._source_index)


def _make_config_runnable(bot_config: Config) -> tuple[Config, list[str]]:
    """Return `bot_config` migrated and without unavailable components, and notes on the changes."""
    notes = []
    migrated_config = migrate_config(bot_config).config
    component_types = map(get_component_type, iter_components(bot_config))
    replaced_types = [name for name in component_types if name in REPLACEMENTS]
    if replaced_types:
        notes.append(f"The audit replaced {' and '.join(replaced_types)}, as `migrate` would.")
    unavailable_components = find_unavailable_components(migrated_config, Path.cwd())
    policy_types = set(map(get_component_type, migrated_config["policies"]))
    for component_type, reason in unavailable_components.items():
        if component_type in policy_types:
            notes.append(f"{component_type} was skipped: {reason}.")
    return remove_components(migrated_config, unavailable_components), notes


def _choose_file_name(stem: str) -> str:
    """Return a file name that data/ does not have, so that moving it there overwrites nothing."""
    existing_stems = {path.stem for path in Path(DATA_DIRECTORY).rglob("*.yml")}
    return f"{make_unique_name(stem, '_', existing_stems)}.yml"

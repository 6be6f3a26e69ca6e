"""The suggested threshold of FallbackClassifier, from the same evidence as in an audit."""

import sys
from pathlib import Path

from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.resources.languages import get_config_language
from rasa_mtrl.tools.evaluation.fallback_threshold import (
    describe_rejections,
    suggest_fallback_threshold,
)
from rasa_mtrl.tools.evaluation.intent_cross_validation import (
    TOO_FEW_EXAMPLES_NOTE,
    create_cross_validation_task,
)
from rasa_mtrl.tools.migrate.component_replacement import get_classifier_configs
from rasa_mtrl.tools.migrate.config_file import Config
from rasa_mtrl.tools.project.config_components import get_fallback_thresholds
from rasa_mtrl.tools.project.directory import DATA_DIRECTORY, enter_bot_directory, find_domain_name
from rasa_mtrl.tools.project.intent_acts import resolve_domain_acts
from rasa_mtrl.tools.worker_pool import run_in_workers


def suggest_intent_threshold(
    bot_directory: Path, config_path: Path, candidate_config: Config
) -> tuple[float | None, list[str]]:
    """Return a better threshold for `candidate_config` or None, and sentences with the evidence.

    `config_path` is the bot's config, from which Rasa reads the `imports`.
    """
    current_threshold = get_fallback_thresholds(candidate_config).get("intent")
    classifiers = get_classifier_configs(candidate_config)
    if current_threshold is None or not classifiers:
        return None, []
    domain_name = find_domain_name(bot_directory)
    config_path = config_path.resolve()
    with enter_bot_directory(bot_directory):
        importer = TrainingDataImporter.load_from_dict(
            candidate_config, str(config_path), domain_name, [DATA_DIRECTORY]
        )
        task = create_cross_validation_task(
            importer.importer.get_nlu_data(),
            get_config_language(candidate_config),
            resolve_domain_acts(importer, candidate_config),
            classifiers[0].get("encoder"),
        )
        if not task:
            return None, [TOO_FEW_EXAMPLES_NOTE]
        print("Cross-validating MTRLClassifier for the fallback threshold ...", file=sys.stderr)
        # The worker has the same thread limits as that of an audit, so the rounding is equal too.
        with run_in_workers([task], worker_count=2) as task_results:
            predictions = next(task_results)
    suggestion = suggest_fallback_threshold(predictions, current_threshold)
    if suggestion is None:
        return None, []
    thresholds = (current_threshold, suggestion)
    return suggestion, [describe_rejections(predictions, threshold) for threshold in thresholds]

"""Run a comparison: build the configs, split the data, run the experiments, write the results."""

import sys
import tempfile
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import rasa
from rasa.shared.utils.io import read_yaml

from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.components.importer import speed_up_rasa
from rasa_mtrl.components.option_validation import validate_options
from rasa_mtrl.components.options import PolicyOptions
from rasa_mtrl.errors import InputError
from rasa_mtrl.tools.compare.configs import (
    build_baseline_config,
    get_baseline_epochs,
    get_network_types,
    set_component_options,
    set_random_seed,
)
from rasa_mtrl.tools.compare.conversations import write_simulation_plan
from rasa_mtrl.tools.compare.experiment import Experiment
from rasa_mtrl.tools.compare.intent_threshold import suggest_intent_threshold
from rasa_mtrl.tools.compare.records import (
    BASELINE,
    CANDIDATE,
    ENCODER_CANDIDATE,
    ComparisonResults,
    ExperimentResult,
    is_completed,
)
from rasa_mtrl.tools.compare.report import format_comparison_summary, render_comparison_page
from rasa_mtrl.tools.compare.splitting import split_data
from rasa_mtrl.tools.compare.summary import (
    compute_differences,
    find_disagreements,
    summarize_experiment,
)
from rasa_mtrl.tools.compare.verdict import decide_verdict
from rasa_mtrl.tools.compare.workspace import Workspace, create_workspace, resolve_external_paths
from rasa_mtrl.tools.evaluation.optional_encoder import EncoderMode, prepare_preset_encoder
from rasa_mtrl.tools.evaluation.result_cache import compute_cache_key, read_json, write_json
from rasa_mtrl.tools.migrate.component_replacement import (
    get_classifier_configs,
    migrate_config,
    select_encoder,
)
from rasa_mtrl.tools.migrate.config_file import Config, fill_default_sections, read_config
from rasa_mtrl.tools.migrate.yaml_editing import rewrite_config_text
from rasa_mtrl.tools.project.config_components import (
    FALLBACK_THRESHOLD_OPTIONS,
    find_unavailable_components,
    remove_components,
)

# Part of the cache key of a baseline result. Increment it when the keys of a record change.
_RECORD_SCHEMA_VERSION = 4


@dataclass(frozen=True)
class ComparisonConfig:
    """The arguments of `rasa-mtrl compare`."""

    bot_directory: Path
    output_directory: Path
    # Defaults to the bot's config.yml.
    config_path: Path | None = None
    # Relative to `bot_directory`.
    tests_path: str = "tests"
    fold_count: int = 3
    seed: int = 1
    train_fraction: float = 1.0
    augmentation: int | None = None
    baseline_timeout_minutes: float | None = None
    skip_baseline: bool = False
    encoder_mode: EncoderMode = EncoderMode.CACHED_ONLY
    keep_models: bool = False
    # Overrides for the options of MTRLPolicy.
    policy_options: dict[str, Any] = field(default_factory=dict)


def run_comparison(config: ComparisonConfig) -> str:
    """Write results.json, report.html and the migrated config.yml, and return a text summary."""
    bot_directory = config.bot_directory
    _validate_output_directory(config)
    speed_up_rasa()
    config_path = config.config_path or bot_directory / "config.yml"
    config_text, bot_config = read_config(config_path)

    with tempfile.TemporaryDirectory() as temporary_directory:
        workspace = create_workspace(
            bot_directory,
            Path(temporary_directory, "bot"),
            config.output_directory,
            _get_imports(bot_config, bot_directory),
        )
        # Rasa imports custom components from the project directory.
        sys.path.insert(0, str(workspace.root))
        with convert_to_input_error(bot_directory):
            validate_options(PolicyOptions, config.policy_options)
            full_config = resolve_external_paths(
                fill_default_sections(read_yaml(config_text) or {}), bot_directory
            )
            exclusion_reasons = find_unavailable_components(full_config, workspace.root)
            runnable_config = remove_components(full_config, exclusion_reasons)
            system_configs = _build_candidate_configs(runnable_config, config, exclusion_reasons)
            split_data(
                workspace,
                config.tests_path,
                config.fold_count,
                config.train_fraction,
                system_configs[CANDIDATE],
            )
            write_simulation_plan(workspace, full_config)
        if not config.skip_baseline:
            system_configs[BASELINE] = build_baseline_config(
                runnable_config, has_responses=workspace.has_responses
            )
        experiment_results = _run_experiments(workspace, system_configs, config)

    baseline_config = system_configs.get(BASELINE)
    results: ComparisonResults = {
        "bot": bot_directory.resolve().name,
        "date": date.today().isoformat(),
        "names": _get_system_names(system_configs),
        "is_migrated": any(name.startswith("MTRL") for name in get_network_types(runnable_config)),
        "cross_validation_folds": len(workspace.story_folds),
        "nlu_splits": len(workspace.nlu_folds) + (1 if workspace.test_examples_path else 0),
        "peer_minutes": config.baseline_timeout_minutes,
        "peer_epochs": get_baseline_epochs(baseline_config) if baseline_config else {},
        "left_out": exclusion_reasons,
    }
    _add_evaluation(results, experiment_results)
    candidate_config = system_configs[results["verdict"]["side"]]
    with convert_to_input_error(bot_directory):
        _add_thresholds(results, bot_directory, config_path, candidate_config)
    _add_migrated_config(results, config_text, bot_config, config)
    _write_outputs(results, config.output_directory)
    return format_comparison_summary(results)


def _validate_output_directory(config: ComparisonConfig) -> None:
    directory = config.output_directory
    # A results.json shows that an earlier comparison wrote the config.yml, which may be replaced.
    is_earlier_output = (directory / "results.json").exists()
    has_user_config = (directory / "config.yml").exists() and not is_earlier_output
    if has_user_config or directory.resolve() == config.bot_directory.resolve():
        raise InputError(
            f"--out={directory} contains a config.yml that would be overwritten. "
            "Choose another directory."
        )


def _get_imports(bot_config: Config, bot_directory: Path) -> list[str]:
    imports = bot_config.get("imports")
    if not isinstance(imports, list):
        return []
    return resolve_external_paths([str(path) for path in imports], bot_directory)


def _build_candidate_config(bot_config: Config, system: str, config: ComparisonConfig) -> Config:
    migration = migrate_config(bot_config, add_encoder=system == ENCODER_CANDIDATE)
    return set_component_options(migration.config, {"MTRLPolicy": config.policy_options})


def _build_candidate_configs(
    bot_config: Config, config: ComparisonConfig, exclusion_reasons: dict[str, str]
) -> dict[str, Config]:
    """Return the Rasa config of each candidate. An encoder error goes to `exclusion_reasons`."""
    candidate_config = _build_candidate_config(bot_config, CANDIDATE, config)
    if not any(name.startswith("MTRL") for name in get_network_types(candidate_config)):
        raise InputError(
            f"{config.bot_directory} uses neither TED nor DIET, so there is nothing to replace."
        )
    system_configs = {CANDIDATE: candidate_config}
    classifiers = get_classifier_configs(candidate_config)
    can_add_encoder = any(not classifier.get("encoder") for classifier in classifiers)
    if not can_add_encoder:
        return system_configs
    try:
        if not prepare_preset_encoder(select_encoder(candidate_config), config.encoder_mode):
            return system_configs
    except InputError as error:
        exclusion_reasons["The encoder"] = str(error).rstrip(".")
        return system_configs
    encoder_config = _build_candidate_config(bot_config, ENCODER_CANDIDATE, config)
    return system_configs | {ENCODER_CANDIDATE: encoder_config}


def _run_experiments(
    workspace: Workspace, system_configs: dict[str, Config], config: ComparisonConfig
) -> dict[str, ExperimentResult]:
    candidate = _create_experiment(CANDIDATE, workspace, system_configs[CANDIDATE], config)
    results = {CANDIDATE: candidate.run()}
    if encoder_config := system_configs.get(ENCODER_CANDIDATE):
        encoder_candidate = _create_experiment(ENCODER_CANDIDATE, workspace, encoder_config, config)
        results[ENCODER_CANDIDATE] = encoder_candidate.run(same_policy_result=results[CANDIDATE])
    if baseline_config := system_configs.get(BASELINE):
        results[BASELINE] = _load_or_run_baseline(workspace, baseline_config, config)
    return results


def _load_or_run_baseline(
    workspace: Workspace, baseline_config: Config, config: ComparisonConfig
) -> ExperimentResult:
    cache_key = compute_cache_key(
        _RECORD_SCHEMA_VERSION,
        rasa.__version__,
        version("rasa_mtrl"),
        workspace.fingerprint,
        # The probes depend on the candidate's `dialogue_acts`, which `--set` can change.
        config.policy_options.get("dialogue_acts"),
        baseline_config,
        config.tests_path,
        config.fold_count,
        config.seed,
        config.train_fraction,
        config.augmentation,
    )
    cache_path = config.output_directory / "peers" / f"{cache_key}.json"
    model_path = config.output_directory / f"{BASELINE}.tar.gz"
    if cache_path.exists() and (not config.keep_models or model_path.exists()):
        print(f"Reusing the baseline results in {cache_path}.", file=sys.stderr)
        return read_json(cache_path)
    result = _create_experiment(BASELINE, workspace, baseline_config, config).run()
    if is_completed(result):
        write_json(cache_path, result)
    return result


def _create_experiment(
    system: str, workspace: Workspace, system_config: Config, config: ComparisonConfig
) -> Experiment:
    """Print a progress message, and return the experiment of `system`."""
    description = ", ".join(get_network_types(system_config))
    if system == ENCODER_CANDIDATE:
        description += " with the encoder"
    print(f"Training and scoring {description} ...", file=sys.stderr)

    train_flags = []
    if config.augmentation is not None:
        train_flags = ["--augmentation", str(config.augmentation)]
    timeout_seconds = None
    if system == BASELINE and config.baseline_timeout_minutes is not None:
        timeout_seconds = 60 * config.baseline_timeout_minutes
    return Experiment(
        system,
        workspace,
        set_random_seed(system_config, config.seed),
        train_flags,
        timeout_seconds,
        model_directory=config.output_directory if config.keep_models else None,
    )


def _get_system_names(system_configs: dict[str, Config]) -> dict[str, str]:
    """Name each system after its networks, except intent policies, which affect no score."""
    names = {}
    for system, system_config in system_configs.items():
        networks = [name for name in get_network_types(system_config) if "IntentPolicy" not in name]
        names[system] = " + ".join(networks) or system
    if ENCODER_CANDIDATE in names:
        names[ENCODER_CANDIDATE] = "the same with the encoder"
    return names


def _add_evaluation(
    results: ComparisonResults, experiment_results: dict[str, ExperimentResult]
) -> None:
    """Add each system's summary, the differences, the verdict and the disagreements."""
    baseline = experiment_results.get(BASELINE, {})
    for system, result in experiment_results.items():
        results[system] = summarize_experiment(result)
    results["differences"] = {
        system: compute_differences(baseline, result)
        for system, result in experiment_results.items()
        if system != BASELINE
    }
    results["verdict"] = decide_verdict(results)
    candidate = experiment_results[results["verdict"]["side"]]
    results["disagreements"] = find_disagreements(baseline, candidate)


def _add_thresholds(
    results: ComparisonResults, bot_directory: Path, config_path: Path, candidate_config: Config
) -> None:
    """Add the suggested thresholds of the verdict's candidate, which has `candidate_config`."""
    summary = results[results["verdict"]["side"]]
    summary["intent_fallback_threshold"], results["threshold_notes"] = suggest_intent_threshold(
        bot_directory, config_path, candidate_config
    )
    results["thresholds"] = {
        task: threshold
        for task in FALLBACK_THRESHOLD_OPTIONS
        if (threshold := summary.get(f"{task}_fallback_threshold"))
    }


def _add_migrated_config(
    results: ComparisonResults, config_text: str, bot_config: Config, config: ComparisonConfig
) -> None:
    """Add the config text of the verdict's candidate, with the suggested thresholds."""
    system = results["verdict"]["side"]
    migrated_config = _build_candidate_config(bot_config, system, config)
    for task, threshold in results["thresholds"].items():
        component, option = FALLBACK_THRESHOLD_OPTIONS[task]
        migrated_config = set_component_options(migrated_config, {component: {option: threshold}})
    results["config"] = rewrite_config_text(config_text, migrated_config)


def _write_outputs(results: ComparisonResults, output_directory: Path) -> None:
    write_json(output_directory / "results.json", results)
    (output_directory / "config.yml").write_bytes(results["config"].encode())
    (output_directory / "report.html").write_text(render_comparison_page(results), encoding="utf-8")

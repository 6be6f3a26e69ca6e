"""Migrates a project's config file on disk, and reports the changes."""

from collections.abc import Iterator
from difflib import unified_diff
from itertools import count
from pathlib import Path

from rasa_mtrl.atomic_files import write_file_atomically
from rasa_mtrl.features.sentence_encoder.dependencies import (
    INSTALL_HINT,
    is_encoder_extra_installed,
)
from rasa_mtrl.tools.migrate.component_replacement import (
    get_classifier_configs,
    has_mtrl_component,
    migrate_config,
    select_encoder,
)
from rasa_mtrl.tools.migrate.config_file import Config, get_component_type, read_config
from rasa_mtrl.tools.migrate.yaml_editing import rewrite_config_text

# A FallbackClassifier threshold above this value is reported as possibly too high.
HIGH_FALLBACK_THRESHOLD = 0.5


def migrate_project(project_path: Path, *, add_encoder: bool, dry_run: bool) -> str:
    """Rewrite a config file, keep a backup, and return a report that includes the diff.

    `project_path` is a Rasa project directory or a config file. With `dry_run`, nothing is written.
    """
    path = project_path / "config.yml" if project_path.is_dir() else project_path
    old_text, old_config = read_config(path)
    result = migrate_config(old_config, add_encoder=add_encoder)
    if not has_mtrl_component(result.config):
        return f"{path} has neither TED nor DIET, so there is nothing to replace."
    recommendations = list(_iter_recommendations(result.config))
    if result.config == old_config:
        return "\n".join([f"{path} is already migrated. Nothing was changed.", *recommendations])
    new_text = rewrite_config_text(old_text, result.config)
    diff = unified_diff(
        old_text.splitlines(), new_text.splitlines(), str(path), str(path), lineterm=""
    )
    if dry_run:
        status = "No file was written because of --dry-run."
    else:
        backup_path = _create_backup(path)
        write_file_atomically(path, new_text)
        status = f"Saved the previous config as {backup_path}. Now run `rasa train`."
    return "\n".join([*diff, "", *result.notes, *recommendations, status])


def _iter_recommendations(config: Config) -> Iterator[str]:
    """Yield advice on the classifier settings of the migrated `config`."""
    classifiers = get_classifier_configs(config)
    if not classifiers:
        return
    if not all(classifier.get("encoder") for classifier in classifiers):
        yield (
            f"For higher accuracy, --encoder adds the pretrained {select_encoder(config)} "
            "sentence encoder."
        )
    elif not is_encoder_extra_installed():
        yield f"The sentence encoder's dependencies are not installed. {INSTALL_HINT}"
    for component in config["pipeline"]:
        if get_component_type(component) != "FallbackClassifier":
            continue
        threshold = component.get("threshold")
        if isinstance(threshold, float) and threshold > HIGH_FALLBACK_THRESHOLD:
            yield (
                f"FallbackClassifier's threshold stays at {threshold}. MTRLClassifier's "
                "confidences are lower than DIET's, so that may be too high. "
                "`rasa-mtrl compare` suggests a threshold."
            )


def _create_backup(path: Path) -> Path:
    """Copy `path` to the first unused name of `.bak`, `.bak1`, `.bak2`, ... and return it."""
    candidates = (path.with_name(f"{path.name}.bak{index or ''}") for index in count())
    backup_path = next(candidate for candidate in candidates if not candidate.exists())
    write_file_atomically(backup_path, path.read_bytes(), mode_source=path)
    return backup_path

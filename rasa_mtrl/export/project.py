"""Assemble and write the files of a Rasa project."""

import os
from collections.abc import Sequence
from pathlib import Path

from rasa_mtrl.dialogue import Dialogue, Split
from rasa_mtrl.errors import InputError
from rasa_mtrl.export.domain import format_domain
from rasa_mtrl.export.knowledge_base import (
    TABLE_FILE_NAME,
    append_goodbye,
    format_table,
    infer_table,
)
from rasa_mtrl.export.names import RasaNames, assign_names
from rasa_mtrl.export.nlu import format_nlu
from rasa_mtrl.export.stories import format_stories
from rasa_mtrl.export.templates import delexicalize_dialogues, screen_templates
from rasa_mtrl.export.transaction import write_files_atomically
from rasa_mtrl.export.yaml_text import format_document, format_scalar, format_section
from rasa_mtrl.knowledge_base.table import Table

# The dev split is outside data/ and tests/, so that Rasa does not load it by default.
_PATH_PREFIXES_BY_SPLIT: dict[Split, str] = {
    "train": "data/",
    "dev": "dev/test_",
    "test": "tests/test_",
}


def check_output_directory(output_directory: Path, *, force: bool) -> None:
    """Raise `InputError` if `output_directory` is a file, or is not empty and `force` is false."""
    if not output_directory.exists():
        return
    if not output_directory.is_dir():
        raise InputError(f"{output_directory} is a file. Pass a directory for the project.")
    if any(output_directory.iterdir()) and not force:
        raise InputError(
            f"{output_directory} is not empty. Pass a new directory, or use --force to replace "
            "the project files in it."
        )


def write_project(
    dialogues: Sequence[Dialogue],
    output_directory: str | os.PathLike[str],
    *,
    name: str,
    credit: str = "",
    force: bool = False,
) -> None:
    """Write a project that `rasa train` accepts. It is NLU-only if there are no system turns.

    `name` is the assistant ID. `credit` is the attribution in each file's header comment. `force`
    allows a non-empty `output_directory`, in which only the project files are replaced.
    """
    output_path = Path(output_directory)
    check_output_directory(output_path, force=force)
    if not any(dialogue.split == "train" for dialogue in dialogues):
        raise InputError(
            "No dialogue is in the train split. Pass a source that includes the training data, "
            "such as a directory with all of the corpus's downloads."
        )
    files = {
        path: format_document(credit or name, lines) if lines else None
        for path, lines in _format_project_files(dialogues, name).items()
    }
    write_files_atomically(output_path, files)


def _format_project_files(dialogues: Sequence[Dialogue], assistant_id: str) -> dict[str, list[str]]:
    """Return the lines of each file by relative path. A file that is not needed has no lines."""
    table = infer_table(dialogues)
    if table:
        dialogues = list(map(append_goodbye, dialogues))
    names = assign_names(dialogues)
    dialogues = screen_templates(delexicalize_dialogues(dialogues, names, table), table)
    train_dialogues = [dialogue for dialogue in dialogues if dialogue.split == "train"]

    data_files = {"domain.yml": format_domain(train_dialogues, names, table)}
    for split, prefix in _PATH_PREFIXES_BY_SPLIT.items():
        split_dialogues = [dialogue for dialogue in dialogues if dialogue.split == split]
        story_lines = format_stories(split_dialogues, names, table) if names.actions else []
        data_files[f"{prefix}nlu.yml"] = format_nlu(split_dialogues, names)
        data_files[f"{prefix}stories.yml"] = story_lines
    files = {
        path: ['version: "3.1"', *lines] if lines else [] for path, lines in data_files.items()
    }
    files["config.yml"] = _format_config(assistant_id, train_dialogues, names, table)
    files[TABLE_FILE_NAME] = list(format_table(table)) if table else []
    return files


def _format_config(
    assistant_id: str, train_dialogues: Sequence[Dialogue], names: RasaNames, table: Table | None
) -> list[str]:
    pipeline = ["- name: WhitespaceTokenizer", "- name: rasa_mtrl.MTRLClassifier"]
    has_synonyms = any(
        span.value for dialogue in train_dialogues for turn in dialogue.turns for span in turn.spans
    )
    if has_synonyms:
        pipeline.append("- name: EntitySynonymMapper")
    policy = ["- name: rasa_mtrl.MTRLPolicy", "  stories: recorded"]
    if table:
        # The ambiguity check is disabled, because intents such as `inform` and `inform+reqalts`
        # often have similar confidences.
        pipeline += ["- name: FallbackClassifier", "  threshold: 0.3", "  ambiguity_threshold: 0"]
        policy.append(f"  table: {TABLE_FILE_NAME}")
    # If the `policies` key were absent, Rasa would write its default policies into the file.
    policies = format_section("policies", policy) if names.actions else ["policies: []"]
    return [
        "recipe: default.v1",
        f"assistant_id: {format_scalar(assistant_id)}",
        "language: en",
        *format_section("importers", ["- name: rasa_mtrl.FastImporter"]),
        *format_section("pipeline", pipeline),
        *policies,
    ]

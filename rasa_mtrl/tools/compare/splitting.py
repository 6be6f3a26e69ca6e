"""Split the data of a workspace into training data and test data."""

import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from rasa.shared import data as rasa_data
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.story_writer.yaml_story_writer import YAMLStoryWriter
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import read_yaml_file, write_yaml

from rasa_mtrl.components.trackers.stories import generate_story_trackers, read_story_dialogues
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.story_analysis.story_tree import (
    StoryTree,
    get_story_mode,
    has_recorded_stories,
)
from rasa_mtrl.tools.compare.workspace import Fold, Workspace
from rasa_mtrl.tools.evaluation.result_cache import write_json
from rasa_mtrl.tools.migrate.config_file import Config
from rasa_mtrl.tools.project.examples import exclude_examples, partition_examples
from rasa_mtrl.tools.project.intent_acts import resolve_domain_acts
from rasa_mtrl.tools.project.probes import generate_probes
from rasa_mtrl.tools.project.story_events import extract_stories

# With fewer test stories, the training stories are cross-validated.
MIN_TEST_STORIES = 10
# Splits of the NLU examples are scored one by one until they have this many messages and entities.
MIN_TEST_MESSAGES = 200
MIN_TEST_ENTITIES = 50

# The trackers of one story: checkpoints are resolved, and each `or` alternative has a tracker.
StoryVariants = list[DialogueStateTracker]


def split_data(
    workspace: Workspace, tests_path: str, fold_count: int, train_fraction: float, config: Config
) -> None:
    """Write the splits into `workspace` and set its test paths and folds.

    `train_fraction` is the fraction of the stories to keep for training. NLU data is split only if
    `config` has a pipeline, and stories only if it has policies.
    """
    importer = workspace.create_importer(workspace.data_path)
    domain = importer.get_domain()
    nlu_data = importer.importer.get_nlu_data()
    # The acts are resolved before any example is held out.
    intent_acts = resolve_domain_acts(importer, config)
    workspace.has_responses = bool(nlu_data.retrieval_intents)
    has_tests = (workspace.root / tests_path).exists()
    test_importer = workspace.create_importer(tests_path) if has_tests else None
    uses_all_stories = train_fraction == 1

    if config["pipeline"]:
        test_examples = []
        if test_importer:
            test_examples = test_importer.importer.get_nlu_data().intent_examples
        workspace.test_examples_path = tests_path if test_examples else None
        nlu_data = _split_examples(
            workspace, nlu_data, test_examples, allow_folds=fold_count > 1 and uses_all_stories
        )
    if not config["policies"]:
        return

    workspace.has_end_to_end_steps = _has_end_to_end_steps(importer)
    if uses_all_stories and not has_recorded_stories(
        get_story_mode(config["policies"]),
        lambda: StoryTree(read_story_dialogues(importer.get_stories(), domain)),
    ):
        workspace.probes_path = _write_probes(workspace, importer, intent_acts)

    test_stories = _load_stories(test_importer, domain) if test_importer else []
    has_enough_test_stories = len(test_stories) >= MIN_TEST_STORIES
    if has_enough_test_stories and uses_all_stories:
        workspace.test_stories_path = tests_path
        return

    stories = _sample_stories(_load_stories(importer, domain), train_fraction)
    if not uses_all_stories:
        _replace_stories(workspace, workspace.data_path, stories)
        _restrict_examples_to_stories(workspace, nlu_data, stories)
    if has_enough_test_stories or not 2 <= fold_count <= len(stories):
        workspace.test_stories_path = tests_path if test_stories else None
    else:
        _write_story_folds(workspace, stories, test_stories, fold_count)


def _has_end_to_end_steps(importer: TrainingDataImporter) -> bool:
    events = (event for step in importer.get_stories().story_steps for event in step.events)
    return any(isinstance(event, UserUttered) and not event.intent_name for event in events)


def _write_probes(
    workspace: Workspace, importer: TrainingDataImporter, intent_acts: Mapping[str, DialogueAct]
) -> str:
    stories = extract_stories(importer.get_stories(), importer.get_domain())
    probes = generate_probes(importer, stories, intent_acts)
    serialized_probes = [
        {
            "category": probe.category,
            "intents": probe.intents,
            "expected_action": probe.expected_action,
            "repeatable_questions": probe.repeatable_questions,
            "story": probe.story_index,
            "events": [event.as_dict() for event in probe.events],
        }
        for probe in probes
    ]
    path = "held_out/probes.json"
    write_json(workspace.root / path, serialized_probes)
    return path


def _load_stories(importer: TrainingDataImporter, domain: Domain) -> list[StoryVariants]:
    """Return the stories in order of name, each with its variants in a deterministic order."""
    variants_by_name = defaultdict(list)
    for tracker in generate_story_trackers(importer.get_stories(), domain):
        variants_by_name[tracker.sender_id].append(tracker)
    return [
        sorted(variants_by_name[name], key=lambda tracker: str(list(map(str, tracker.events))))
        for name in sorted(variants_by_name)
    ]


def _sample_stories(stories: list[StoryVariants], fraction: float) -> list[StoryVariants]:
    """Return a shuffled `fraction` of `stories`, which has at least one story if there is any."""
    if not stories:
        return []
    return random.Random(0).sample(stories, max(round(fraction * len(stories)), 1))


def _write_story_folds(
    workspace: Workspace,
    stories: list[StoryVariants],
    test_stories: list[StoryVariants],
    fold_count: int,
) -> None:
    """Write `fold_count` folds of `stories`. The bot's `test_stories` are divided among them."""
    for fold_index in range(fold_count):
        fold = Fold(f"folds/{fold_index}/data", f"folds/{fold_index}/test_stories.yml")
        shutil.copytree(workspace.root / workspace.data_path, workspace.root / fold.train_path)
        train_stories = [
            story for index, story in enumerate(stories) if index % fold_count != fold_index
        ]
        _replace_stories(workspace, fold.train_path, train_stories)
        held_out_stories = stories[fold_index::fold_count] + test_stories[fold_index::fold_count]
        _write_stories(workspace.root / fold.test_path, held_out_stories)
        workspace.story_folds.append(fold)


def _split_examples(
    workspace: Workspace,
    nlu_data: TrainingData,
    bot_test_examples: list[Message],
    *,
    allow_folds: bool,
) -> TrainingData:
    """Write the NLU splits, and return the NLU data that remains for training the whole bot."""
    splits = partition_examples(nlu_data.intent_examples)
    first_split = splits.pop() if splits and not bot_test_examples else []
    test_examples = [*bot_test_examples, *first_split]
    needs_entities = bool(nlu_data.entity_examples)

    while splits and allow_folds and not _is_large_enough(test_examples, needs_entities):
        split = splits.pop()
        directory = f"nlu_folds/{len(workspace.nlu_folds)}"
        fold = Fold(f"{directory}/data", f"{directory}/examples.yml")
        shutil.copytree(workspace.root / workspace.data_path, workspace.root / fold.train_path)
        _replace_examples(workspace, fold.train_path, nlu_data, exclude_examples(nlu_data, split))
        _write_examples(workspace.root / fold.test_path, TrainingData(split))
        workspace.nlu_folds.append(fold)
        test_examples += split

    if not first_split:
        return nlu_data
    workspace.test_examples_path = "held_out/examples.yml"
    _write_examples(workspace.root / workspace.test_examples_path, TrainingData(first_split))
    train_examples = exclude_examples(nlu_data, first_split)
    return _replace_examples(workspace, workspace.data_path, nlu_data, train_examples)


def _is_large_enough(test_examples: Sequence[Message], needs_entities: bool) -> bool:
    entity_count = sum(len(example.get("entities", [])) for example in test_examples)
    if needs_entities and entity_count < MIN_TEST_ENTITIES:
        return False
    return len(test_examples) >= MIN_TEST_MESSAGES


def _restrict_examples_to_stories(
    workspace: Workspace, nlu_data: TrainingData, stories: list[StoryVariants]
) -> None:
    """Keep only the NLU examples that occur in `stories`, unless none does.

    The NLU examples of a converted corpus are the texts of its stories, so both shrink together.
    """
    trackers = (tracker for variants in stories for tracker in variants)
    texts = {getattr(event, "text", None) for tracker in trackers for event in tracker.events}
    examples = [example for example in nlu_data.intent_examples if example.get("text") in texts]
    if examples:
        _replace_examples(workspace, workspace.data_path, nlu_data, examples)


def _replace_examples(
    workspace: Workspace, data_path: str, nlu_data: TrainingData, examples: list[Message]
) -> TrainingData:
    """Write and return `examples` with the synonyms, regexes and lookup tables of `nlu_data`."""
    directory = workspace.root / data_path
    _remove_section(directory, "nlu", rasa_data.is_nlu_file)
    training_data = TrainingData(
        examples, nlu_data.entity_synonyms, nlu_data.regex_features, nlu_data.lookup_tables
    )
    _write_examples(directory / "kept_examples.yml", training_data)
    return training_data


def _replace_stories(
    workspace: Workspace, data_path: str, stories: Sequence[StoryVariants]
) -> None:
    directory = workspace.root / data_path
    _remove_section(directory, "stories", YAMLStoryReader.is_stories_file)
    _write_stories(directory / "kept_stories.yml", stories)


def _remove_section(directory: Path, key: str, file_filter: Callable[[str], bool]) -> None:
    """Remove the top-level `key` from the matching files, and keep their other sections."""
    for file_name in rasa_data.get_data_files(str(directory), file_filter):
        content = read_yaml_file(file_name)
        content.pop(key, None)
        Path(file_name).unlink()
        if content.keys() & {"nlu", "stories", "rules", "responses"}:
            write_yaml(content, file_name)


def _write_examples(path: Path, training_data: TrainingData) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(training_data.nlu_as_yaml(), encoding="utf-8")


def _write_stories(path: Path, stories: Iterable[StoryVariants]) -> None:
    trackers = (tracker for variants in stories for tracker in variants)
    steps = [step for tracker in trackers for step in tracker.as_story().story_steps]
    YAMLStoryWriter().dump(path, steps, is_test_story=True)

"""The training pipeline of MTRLPolicy, from dialogues to an `ActionPredictor`.

Written stories are a specification and are compiled into an action mask. Recorded stories
contradict each other and are treated as samples to generalize from.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.nlu.training import pretrain_first_layer
from rasa_mtrl.nn.training.hyperparameters import WRITTEN_STORY_HYPERPARAMETERS
from rasa_mtrl.nn.training.plan import StoryData, TrainingConfig, plan_training
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.mask import ActionMask
from rasa_mtrl.policy.action_mask.story_analysis.story_tree import (
    StoryMode,
    StoryTree,
    split_stories,
)
from rasa_mtrl.policy.action_statistics import (
    ActionStatistics,
    collect_yes_no_prompts,
    find_turn_ending_actions,
)
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.policy.predictor import ActionPredictor
from rasa_mtrl.policy.story_index import StoryIndex
from rasa_mtrl.policy.training.dataset import build_dataset
from rasa_mtrl.policy.training.recorded_stories import train_on_recorded_stories
from rasa_mtrl.policy.training.story_augmentation import StoryAugmenter
from rasa_mtrl.policy.training.written_stories import has_text_layers, train_on_written_stories
from rasa_mtrl.policy.windows import split_into_windows

# Approximate upper bound on the number of entries in the story index.
MAX_STORY_INDEX_SIZE = 5000


class PolicyTrainingResult(NamedTuple):
    """The result of `train_policy`."""

    model: PolicyModel
    predictor: ActionPredictor
    # A conflict maps every action that follows the same history to the name of a story with it.
    conflicts: list[dict[str, str]]


def train_policy(
    dialogues: Sequence[Dialogue],
    config: TrainingConfig,
    *,
    metadata: DomainMetadata | None = None,
    examples: Sequence[Turn] = (),
    extra_intents: Sequence[str] = (),
    story_mode: StoryMode = "auto",
) -> PolicyTrainingResult:
    """Train a policy on `dialogues` and return it with the conflicts between them.

    `examples` are NLU examples for the auxiliary heads. `extra_intents` are added to the
    vocabulary. With `story_mode` "auto", conflicts determine which stories are recorded.
    """
    metadata = metadata or DomainMetadata()
    max_history = config.architecture.max_history
    windows = [
        window for dialogue in dialogues for window in split_into_windows(dialogue, max_history)
    ]
    tree = StoryTree(dialogues)
    written_stories, recorded_stories = split_stories(tree, story_mode)
    action_mask = ActionMask.from_stories(written_stories, metadata) if written_stories else None
    training_windows = windows
    if action_mask and not recorded_stories and config.augment_stories:
        training_windows = windows + _generate_variations(written_stories, action_mask, config)

    if not (recorded_stories or _needs_text_layers(windows, config)):
        extra_intents = [*extra_intents, *(turn.label for turn in examples if turn.label)]
        examples = ()

    story_data = StoryData(training_windows, examples, len(tree), bool(recorded_stories))
    plan = plan_training(story_data, config)
    dataset = build_dataset(training_windows, examples, extra_intents, plan, metadata.forms)
    if plan.architecture.pretrains_entity_tagging and dataset.text_store and not plan.initial_model:
        plan = replace(plan, initial_model=pretrain_first_layer(dataset.text_store.texts, config))
    if recorded_stories:
        train_on_recorded_stories(dataset, [window.name for window in windows], plan)
    else:
        train_on_written_stories(dataset, plan)

    model = dataset.model
    window_tree = tree if len(windows) == len(dialogues) else StoryTree(windows)
    model.story_index = _build_story_index(model, windows, window_tree)
    if recorded_stories:
        predictor = ActionPredictor(
            model,
            action_mask,
            ActionStatistics.from_stories(recorded_stories),
            find_turn_ending_actions(recorded_stories),
            collect_yes_no_prompts(dialogues, metadata.intent_acts),
        )
    else:
        predictor = ActionPredictor(model, action_mask, action_statistics=None)
    return PolicyTrainingResult(model, predictor, tree.get_conflicts())


def _needs_text_layers(stories: Sequence[Dialogue], config: TrainingConfig) -> bool:
    """Return false if training on NLU examples could not affect an action of the written `stories`.

    The text layers of an initial model are kept, because copying them takes no training.
    """
    if config.as_published or has_text_layers(config.initial_model):
        return True
    return any(turn.is_user and turn.text for story in stories for turn in story.turns)


def _generate_variations(
    stories: Sequence[Dialogue], action_mask: ActionMask, config: TrainingConfig
) -> list[Dialogue]:
    """Return random variations of `stories`, truncated to their first window."""
    hyperparameters = WRITTEN_STORY_HYPERPARAMETERS
    variation_count = (
        hyperparameters.min_variation_count + len(stories) // hyperparameters.stories_per_variation
    )
    augmenter = StoryAugmenter(stories, action_mask, random.Random(config.seed))
    return [
        next(split_into_windows(variation, config.architecture.max_history))
        for variation in islice(augmenter, variation_count)
    ]


def _build_story_index(
    model: PolicyModel, stories: Sequence[Dialogue], tree: StoryTree
) -> StoryIndex:
    """Index every node of `tree` once. A large tree is sampled at evenly spaced stories."""
    stride = len(tree) // MAX_STORY_INDEX_SIZE + 1
    sampled_stories = stories[::stride]
    story_names = []
    actions = []
    for story in sampled_stories:
        for turn in story.turns:
            if turn.speaker == SYSTEM:
                story_names.append(story.name)
                actions.append(turn.label or "")
    _, first_steps = np.unique(np.concatenate(tree.node_ids[::stride]), return_index=True)
    return StoryIndex(
        model.predict_all(sampled_stories).embeddings[first_steps].astype(np.float16),
        [story_names[step] for step in first_steps],
        [actions[step] for step in first_steps],
    )

"""Training of the next-intent model and selection of its per-intent thresholds."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rasa_mtrl.dialogue import SYSTEM, Dialogue
from rasa_mtrl.nn.architectures import DEFAULT_ARCHITECTURE
from rasa_mtrl.nn.training.hyperparameters import NEXT_INTENT_HYPERPARAMETERS
from rasa_mtrl.nn.training.plan import StoryData, TrainingConfig, plan_training
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.story_analysis.dialogue_act_inference import (
    infer_dialogue_act_index,
)
from rasa_mtrl.policy.action_mask.story_analysis.story_tree import (
    StoryMode,
    StoryTree,
    has_recorded_stories,
)
from rasa_mtrl.policy.model import PolicyModel
from rasa_mtrl.policy.next_intent import (
    NEXT_INTENT_PREFIX,
    NextIntentModel,
    compute_log_probabilities,
    label_next_intents,
)
from rasa_mtrl.policy.training.dataset import build_dataset
from rasa_mtrl.policy.training.recorded_stories import train_on_recorded_stories
from rasa_mtrl.policy.windows import split_into_windows

# Subtracted from thresholds, because single and batched predictions differ by rounding errors.
THRESHOLD_MARGIN = 1e-3


def train_next_intent_model(
    dialogues: Sequence[Dialogue],
    metadata: DomainMetadata,
    tolerance: float,
    config: TrainingConfig,
    story_mode: StoryMode,
) -> NextIntentModel | None:
    """Return a model trained on `dialogues`, or None if no dialogue has an intent.

    `tolerance` is the fraction of unseen (context, intent) pairs that pass the thresholds.
    """
    rng = random.Random(config.seed)
    stories = [
        dialogue
        for dialogue in dialogues
        if any(turn.is_user and turn.label for turn in dialogue.turns)
    ]
    if not stories:
        return None
    is_recorded = has_recorded_stories(story_mode, lambda: StoryTree(stories))
    training_stories = _sample_within_turn_limit(stories, rng)
    if not is_recorded:
        training_stories += _concatenate_random_pairs(training_stories, rng)
    architecture = replace(
        DEFAULT_ARCHITECTURE.without_auxiliary_heads(),
        hidden_size=NEXT_INTENT_HYPERPARAMETERS.hidden_size,
        transform_sizes=None,
    )
    windows = [
        window
        for story in training_stories
        for window in split_into_windows(label_next_intents(story), architecture.max_history)
    ]
    config = replace(
        config,
        architecture=architecture,
        schedule=NEXT_INTENT_HYPERPARAMETERS.schedule,
        simulate_nlu_errors=False,
    )
    plan = plan_training(StoryData(windows, examples=(), node_count=0, is_recorded=True), config)
    dataset = build_dataset(windows, examples=(), extra_intents=(), plan=plan)
    train_on_recorded_stories(dataset, [window.name for window in windows], plan)
    act_index = None if is_recorded else infer_dialogue_act_index(stories, metadata)
    thresholds = _compute_thresholds(dataset.model, windows, tolerance)
    return NextIntentModel(dataset.model, thresholds, act_index)


def _sample_within_turn_limit(stories: Sequence[Dialogue], rng: random.Random) -> list[Dialogue]:
    """Return `stories` in random order, up to the one that reaches `max_turns` turns in total."""
    shuffled_stories = rng.sample(stories, len(stories))
    turn_offsets = np.cumsum([0, *(len(story.turns) for story in shuffled_stories[:-1])])
    return shuffled_stories[: turn_offsets.searchsorted(NEXT_INTENT_HYPERPARAMETERS.max_turns)]


def _concatenate_random_pairs(stories: Sequence[Dialogue], rng: random.Random) -> list[Dialogue]:
    """Return pairs of stories, so that any opening intent is likely after a finished story."""
    finished_stories = [story for story in stories if not story.turns[-1].active_form]
    if not finished_stories:
        return []
    pairs = []
    for _ in range(NEXT_INTENT_HYPERPARAMETERS.story_pair_count):
        first_story = rng.choice(finished_stories)
        second_story = rng.choice(stories)
        pairs.append(Dialogue(second_story.name, first_story.turns + second_story.turns[1:]))
    return _sample_within_turn_limit(pairs, rng)


def _compute_thresholds(
    model: PolicyModel, stories: Sequence[Dialogue], tolerance: float
) -> dict[str, float]:
    """Return the score threshold of every intent, computed as in UnexpecTEDIntentPolicy.

    An intent passes in every context in which a story has it, and in the fraction `tolerance` of
    the other contexts.
    """
    scores = compute_log_probabilities(model.predict_all(stories).action_probabilities)
    context_length = NEXT_INTENT_HYPERPARAMETERS.context_length
    labels: list[str] = []
    contexts: list[tuple[str | None, ...]] = []
    labels_by_context = defaultdict(set)
    for story in stories:
        story_labels = [turn.label for turn in story.turns if turn.speaker == SYSTEM]
        for step, label in enumerate(story_labels):
            context = tuple(story_labels[max(step - context_length, 0) : step])
            labels.append(label or "")
            contexts.append(context)
            labels_by_context[context].add(label)

    intent_rows = [row for row, label in enumerate(labels) if label.startswith(NEXT_INTENT_PREFIX)]
    thresholds = {}
    for label in sorted({labels[row] for row in intent_rows}):
        label_scores = scores[:, model.network.vocabulary.action_ids[label]]
        positive_rows = [row for row in intent_rows if labels[row] == label]
        negative_rows = [
            row for row in intent_rows if label not in labels_by_context[contexts[row]]
        ]
        quantile = np.quantile(label_scores[negative_rows], 1 - tolerance) if negative_rows else 0
        threshold = float(min(label_scores[positive_rows].min(), quantile))
        thresholds[label.removeprefix(NEXT_INTENT_PREFIX)] = threshold - THRESHOLD_MARGIN
    return thresholds

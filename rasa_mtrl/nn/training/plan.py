"""The caller's training configuration, and the complete plan that is derived from it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from rasa_mtrl.constants import DEFAULT_LANGUAGE
from rasa_mtrl.dialogue import Dialogue, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import collect_tags
from rasa_mtrl.features.sentence_encoder.encoder import SentenceEncoder
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.features.word_vectors import WordVectorLoader
from rasa_mtrl.nn.architectures import DEFAULT_ARCHITECTURE, Architecture
from rasa_mtrl.nn.network import Batch, Network
from rasa_mtrl.nn.ops import Ops, Tensor, Weights
from rasa_mtrl.nn.trained_network import TrainedNetwork
from rasa_mtrl.nn.training.hyperparameters import (
    CLASSIFIER_HYPERPARAMETERS,
    ENCODER_KERNEL_RIDGE_HYPERPARAMETERS,
    KERNEL_RIDGE_HYPERPARAMETERS,
    RECORDED_STORY_HYPERPARAMETERS,
    WRITTEN_STORY_HYPERPARAMETERS,
    KernelRidgeHyperparameters,
    NluNoiseRates,
    Schedule,
    TextAugmentationRates,
)
from rasa_mtrl.nn.training.losses import compute_multitask_loss


@dataclass(frozen=True)
class TrainingConfig:
    """The options that a caller can set for one training run."""

    architecture: Architecture = DEFAULT_ARCHITECTURE
    seed: int = 0
    # An upper bound. The schedule determines the actual length of training.
    max_epochs: int = 1000
    # Scales the number of steps that the schedule gives.
    epoch_fraction: float = 1.0
    # Whether variations of the written stories are added to the training data.
    augment_stories: bool = True
    # Whether to train as in the papers: no text augmentation, no label smoothing or tag margin,
    # and a full softmax over the utterances.
    as_published: bool = False
    # Whether the policy will receive intents from an NLU pipeline, which makes errors.
    simulate_nlu_errors: bool = True
    word_vector_loader: WordVectorLoader | None = None
    sentence_encoder: SentenceEncoder | None = None
    # The values of each lookup table, and the canonical value of each synonym.
    lookup_tables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    synonyms: Mapping[str, str] = field(default_factory=dict)
    # For each entity, the value of each categorical value or button title of the domain.
    domain_values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The code of the language whose resources a classifier uses.
    language: str = DEFAULT_LANGUAGE
    # A classifier infers the act of any other intent from its examples.
    intent_acts: Mapping[str, DialogueAct] = field(default_factory=dict)
    # The intents with which a story or rule begins, and those that only follow an action.
    opening_intents: Collection[str] = ()
    reply_intents: Collection[str] = ()
    # The intents that the stories use only in place of a yes.
    confirming_intents: Collection[str] = ()
    # Its weights initialize the new model wherever names and shapes match.
    initial_model: TrainedNetwork | None = None
    show_progress: bool = False
    # Overrides the default schedule of a classifier or of a policy on recorded stories.
    schedule: Schedule | None = None
    loss_function: Callable[[Network, Ops, Batch], Tensor] = compute_multitask_loss
    # Returns the initial values of the weights that only `loss_function` uses.
    create_loss_parameters: Callable[[Network], Weights] | None = None
    # Receives the current model at each evaluation on the validation set.
    validation_callback: Callable[[TrainedNetwork], None] | None = None


@dataclass(frozen=True, kw_only=True)
class TrainingPlan(TrainingConfig):
    """A configuration with every data-dependent choice resolved. None disables a technique."""

    schedule: Schedule
    text_augmentation: TextAugmentationRates | None
    nlu_noise: NluNoiseRates | None = None
    kernel_ridge: KernelRidgeHyperparameters | None = None
    is_recorded: bool = False


class StoryData(NamedTuple):
    """The training data of a policy."""

    dialogues: Sequence[Dialogue]
    examples: Sequence[Turn]  # NLU examples
    node_count: int  # of the story tree
    is_recorded: bool


def plan_training(data: StoryData | list[TokenizedText], config: TrainingConfig) -> TrainingPlan:
    """Return the final architecture, schedule and augmentation for training on `data`.

    `data` is the stories of a policy, or the examples of a classifier.
    """
    word_dropout = 0 if config.as_published else config.architecture.text_dropout
    plan_fields: dict = vars(config) | {
        "architecture": replace(config.architecture, word_dropout=word_dropout),
        "schedule": config.schedule or RECORDED_STORY_HYPERPARAMETERS.text_schedule,
        "text_augmentation": None if config.as_published else TextAugmentationRates(),
    }
    plan = TrainingPlan(**plan_fields)
    if not isinstance(data, StoryData):
        return _plan_classifier(data, plan, config.schedule)
    if data.is_recorded:
        return _plan_recorded_stories(data, plan, config.schedule)
    return _plan_written_stories(data, plan)


def _plan_classifier(
    examples: list[TokenizedText], plan: TrainingPlan, schedule: Schedule | None
) -> TrainingPlan:
    defaults = CLASSIFIER_HYPERPARAMETERS
    is_large = len(examples) >= defaults.large_data_min_examples
    if schedule is None:
        schedule = defaults.large_data_schedule if is_large else defaults.small_data_schedule
        tag_count = len(collect_tags(examples)) if plan.architecture.entity_loss_weight else 0
        epochs = schedule.epochs + schedule.extra_epochs_per_tag * tag_count
        schedule = replace(schedule, epochs=epochs)
    if plan.as_published:
        schedule = replace(schedule, batches_per_bucket=defaults.published_batches_per_bucket)
        return replace(plan, schedule=schedule)

    word_dropout = (
        defaults.large_data_word_dropout if is_large else defaults.small_data_word_dropout
    )
    architecture = replace(
        plan.architecture,
        text_dropout=defaults.text_dropout,
        word_dropout=word_dropout,
        dense_dropout=defaults.sentence_encoder_dropout if plan.sentence_encoder else 0.0,
    )
    loss_function = partial(
        compute_multitask_loss,
        label_smoothing=defaults.label_smoothing,
        outside_margin=defaults.large_data_outside_margin if is_large else 0.0,
    )
    return replace(
        plan,
        architecture=architecture,
        schedule=replace(schedule, min_entity_mentions=defaults.min_entity_mentions),
        text_augmentation=defaults.text_augmentation,
        loss_function=loss_function,
        kernel_ridge=_plan_kernel_ridge(examples, plan),
    )


def _plan_kernel_ridge(
    examples: list[TokenizedText], plan: TrainingPlan
) -> KernelRidgeHyperparameters | None:
    """Interpolate the ensemble weights by the mean intent size. Return None without intents."""
    intents = [example.intent for example in examples if example.intent]
    if not intents:
        return None
    if plan.sentence_encoder:
        defaults = ENCODER_KERNEL_RIDGE_HYPERPARAMETERS
    else:
        defaults = KERNEL_RIDGE_HYPERPARAMETERS
    log_size = np.log1p(len(intents) / len(set(intents)))
    log_size_range = np.log1p([defaults.reference_intent_size, defaults.large_intent_size])

    def interpolate(reference_weight: float, large_weight: float) -> float:
        return float(np.interp(log_size, log_size_range, (reference_weight, large_weight)))

    large_kernel_weight, large_network_weight = defaults.large_intent_weights
    return replace(
        defaults,
        kernel_weight=interpolate(defaults.kernel_weight, large_kernel_weight),
        network_weight=interpolate(defaults.network_weight, large_network_weight),
    )


def _plan_written_stories(stories: StoryData, plan: TrainingPlan) -> TrainingPlan:
    defaults = WRITTEN_STORY_HYPERPARAMETERS
    is_large = stories.node_count >= defaults.large_data_min_nodes
    schedule = defaults.large_data_schedule if is_large else defaults.small_data_schedule
    step_count = schedule.extra_steps + defaults.steps_per_sqrt_node * stories.node_count**0.5
    turns = [turn for dialogue in stories.dialogues for turn in dialogue.turns]
    max_message_count = max(
        sum(turn.is_user for turn in dialogue.turns) for dialogue in stories.dialogues
    )
    architecture = replace(
        plan.architecture,
        uses_intent_ages=max_message_count >= defaults.long_story_min_messages,
        next_slots_loss_weight=0,
    )
    if any(turn.is_user and not turn.label for turn in turns):
        # With many end-to-end steps and a small initial gain, the network ignores the text input.
        architecture = replace(architecture, text_init_gain=1.0)
        if is_large:
            schedule = replace(schedule, learning_rate=defaults.end_to_end_learning_rate)
    if any(turn.text for turn in turns):
        step_count *= defaults.text_step_factor
    return replace(
        plan,
        architecture=architecture,
        schedule=replace(schedule, extra_steps=step_count),
        nlu_noise=defaults.nlu_noise,
    )


def _plan_recorded_stories(
    stories: StoryData, plan: TrainingPlan, schedule: Schedule | None
) -> TrainingPlan:
    defaults = RECORDED_STORY_HYPERPARAMETERS
    architecture = plan.architecture
    turns = (turn for dialogue in stories.dialogues for turn in dialogue.turns)
    has_texts = bool(stories.examples) or any(map(architecture.should_encode_text, turns))
    # An architecture that has no dialogue dropout gets none.
    if architecture.dialogue_dropout:
        dropout = defaults.dialogue_dropout if has_texts else defaults.no_text_dialogue_dropout
        architecture = replace(architecture, dialogue_dropout=dropout)
    if schedule is None:
        schedule = defaults.text_schedule if has_texts else defaults.no_text_schedule
    return replace(
        plan,
        architecture=architecture,
        schedule=schedule,
        nlu_noise=NluNoiseRates() if plan.simulate_nlu_errors else None,
        is_recorded=True,
    )

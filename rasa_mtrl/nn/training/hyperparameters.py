"""The tuned hyperparameters of training, grouped by what they train."""

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """The batch size, learning rate and length of a training run."""

    batch_size: int  # in texts for a classifier, and in dialogue steps for a policy
    learning_rate: float  # the peak rate
    # Training takes `epochs` passes over the data, plus `extra_steps` optimizer steps.
    epochs: float
    extra_steps: float
    # A classifier with many entity types takes longer to separate them.
    extra_epochs_per_tag: float = 0.0
    weight_decay: float = 0.0
    # The fraction of recorded dialogues that is held out for validation and calibration.
    validation_fraction: float = 0.05
    # Texts are sorted by length within buckets of this many batches, for encoders that pad.
    batches_per_bucket: int = 1
    # An example is oversampled if one of its entity types has fewer mentions than this.
    min_entity_mentions: int = 1
    # To avoid overfitting a small data set, `extra_steps` is capped at `extra_steps_limit_base`
    # plus the steps of `extra_steps_limit_epochs` epochs.
    extra_steps_limit_base: float = inf
    extra_steps_limit_epochs: float = 0

    def count_steps(self, steps_per_epoch: int) -> float:
        """Return the total number of optimizer steps, unrounded."""
        limit = self.extra_steps_limit_base + self.extra_steps_limit_epochs * steps_per_epoch
        return self.epochs * steps_per_epoch + min(self.extra_steps, limit)


@dataclass(frozen=True, kw_only=True)
class AdamHyperparameters:
    """The decay rates of the Adam optimizer, and the learning rate warm-up."""

    beta1: float = 0.9
    # This is below the usual 0.999, because a run may have only a hundred steps.
    beta2: float = 0.99
    epsilon: float = 1e-7
    warmup_fraction: float = 0.06  # of the steps


@dataclass(frozen=True, kw_only=True)
class TextAugmentationRates:
    """The probabilities with which `TextAugmenter` applies each alteration."""

    # Users' messages have unknown words, both in place of known words and next to them.
    mask_word: float = 0.08
    mask_entity_word: float = 0.1
    drop_hints: float = 0.05
    insert_word: float = 0.1  # per text
    insert_punctuation: float = 0.01  # before each word
    # An entity word with n occurrences has the additional masking probability a / (a + n), where
    # a is this value.
    rare_value_alpha: float = 0.0
    # These make the network infer an entity and its role from the context, not from the value.
    swap_value: float = 0.5
    swap_phrase: float = 0.2
    # Random texts with the unknown intent: their fraction of a batch, and the fraction of
    # pseudowords in them.
    negative_text: float = 0.06
    negative_text_pseudoword: float = 0.7
    # A feature with n occurrences is dropped with probability a / (a + n), where a is this value.
    rare_feature_alpha: float = 0.0


@dataclass(frozen=True, kw_only=True)
class NluNoiseRates:
    """The probabilities with which policy training simulates the output of an NLU pipeline."""

    # A message with a text loses it, as if it were a button payload.
    drop_text: float = 0.15
    # A message that keeps its text gets a confidence below 1, and possibly a wrong intent.
    low_confidence: float = 0.4
    # A message without a text gets an NLU example of its intent, always with a confidence below 1.
    add_text: float = 0.1
    # The number of NLU examples in each batch that train only the auxiliary heads.
    extra_example_count: int = 10


@dataclass(frozen=True, kw_only=True)
class ClassifierHyperparameters:
    """Hyperparameters of the network of the intent and entity classifier."""

    small_data_schedule: Schedule = Schedule(
        batch_size=32,
        learning_rate=0.006,
        epochs=16,
        extra_steps=140,
        extra_epochs_per_tag=0.15,
        weight_decay=0.1,
    )
    # With `large_data_word_dropout`, twice as many epochs are no more accurate.
    large_data_schedule: Schedule = replace(
        small_data_schedule,
        batch_size=64,
        learning_rate=0.007,
        epochs=8,
        extra_steps=200,
        extra_epochs_per_tag=0.1,
    )
    large_data_min_examples: int = 1500
    # The papers' recurrent encoders pad their inputs.
    published_batches_per_bucket: int = 16
    # Entity types with fewer mentions are oversampled.
    min_entity_mentions: int = 20
    # The steps of either schedule are too few to learn entity boundaries under more dropout.
    small_data_word_dropout: float = 0.25
    large_data_word_dropout: float = 0.15
    # Without it, the entity head overfits to the sentence encoder's vectors of the few examples.
    sentence_encoder_dropout: float = 0.4
    text_dropout: float = 0.45
    # Rare features are dropped because an unseen word lacks them. This did not improve the policy.
    text_augmentation: TextAugmentationRates = TextAugmentationRates(
        drop_hints=0.1, rare_value_alpha=0.25, swap_value=0.7, rare_feature_alpha=0.3
    )
    # Keeps the probability of a rare intent above 0.
    label_smoothing: float = 0.04
    # With much data, a low-confidence entity is usually a false positive. With little data, it is
    # usually an unseen value.
    large_data_outside_margin: float = 1.0
    # Validation examples are all in scope, so they cannot show the cost of a higher confidence.
    min_temperature: float = 0.95
    # The validation set is just large enough to fit one temperature.
    validation_fraction: float = 0.15
    min_validation_size: int = 15
    max_validation_size: int = 400
    # After calibration, a final phase trains on all examples, with extra copies of the
    # validation examples.
    final_phase_step_fraction: float = 0.3
    final_phase_learning_rate_factor: float = 0.5
    final_phase_validation_repeats: int = 2
    # Generated values, short answers and replies without a value, which have no intent.
    auxiliary_texts_per_batch: int = 10
    dialogue_act_loss_weight: float = 0.3
    # The dialogue-act head trains on about this many clauses, however many steps training takes.
    clause_count: int = 16_000
    min_clauses_per_batch: int = 16
    max_clauses_per_batch: int = 96


@dataclass(frozen=True, kw_only=True)
class KernelRidgeHyperparameters:
    """Hyperparameters of the kernel ridge intent classifier."""

    ridge_penalty: float = 0.05
    # The exponents of the kernel scores and of the network's probabilities in their product.
    kernel_weight: float = 3.0
    network_weight: float = 0.5
    # The network becomes relatively better with more data. At `large_intent_size` examples per
    # intent, the two weights reach `large_intent_weights`.
    large_intent_size: int = 150
    large_intent_weights: tuple[float, float] = (1.5, 0.8)
    # The weight of sentence embeddings in the similarity. Without a sentence encoder, the
    # embedding is the mean of the word vectors.
    embedding_weight: float = 0.3
    # The fraction of the mean embedding that is subtracted. At 1, the bot's main topic would look
    # out of scope.
    centering_fraction: float = 0.7
    negative_example_count: int = 200
    # The in-scope score of a text mixes its best intent score with its similarity to the nearest
    # example, which has this weight.
    nearest_neighbor_weight: float = 0.0
    # At this in-scope score, an intent with `reference_intent_size` examples keeps half of its
    # confidence.
    in_scope_threshold: float = 0.15
    reference_intent_size: int = 10
    # A larger intent scores higher for any text, so its threshold grows with this power of its
    # relative size.
    threshold_size_exponent: float = 0.2
    max_relative_intent_size: int = 30  # in multiples of `reference_intent_size`
    # Fitting costs the square of this for each example. A larger data set is clustered.
    max_support_examples: int = 3000
    # With this weight of the approximation error, a clustered fit rejects about as many
    # out-of-scope texts as an exact fit.
    residual_noise_weight: float = 0.35
    # Added to the kernel's diagonal, as a fraction of `ridge_penalty`, since examples may repeat.
    jitter: float = 0.1


@dataclass(frozen=True, kw_only=True)
class WrittenStoryHyperparameters:
    """Hyperparameters of a policy that is trained on written stories."""

    # A small bot needs as many updates as a large one, but smaller batches.
    small_data_schedule: Schedule = Schedule(
        batch_size=160, learning_rate=0.007, epochs=0, extra_steps=40
    )
    large_data_schedule: Schedule = replace(small_data_schedule, batch_size=256)
    large_data_min_nodes: int = 300
    # The action mask determines most actions, so the number of optimizer steps grows only with
    # the square root of the story tree's size.
    steps_per_sqrt_node: float = 3
    min_variation_count: int = 150
    stories_per_variation: int = 2
    # Texts take longer to learn than intents, and many end-to-end texts need a lower rate.
    text_step_factor: float = 2.5
    end_to_end_learning_rate: float = 0.003
    # From this story length on, the network needs intent ages to find the end of a loop.
    long_story_min_messages: int = 16
    # NLU's intent is always followed at inference, so its errors need not be simulated.
    nlu_noise: NluNoiseRates = NluNoiseRates(low_confidence=0, add_text=0)
    # An end-to-end step that is predicted with a lower confidence is replayed, in short rounds
    # with a low learning rate.
    replay_confidence_threshold: float = 0.75
    max_replay_rounds: int = 8
    replay_learning_rate: float = 0.002
    # Dialogues are sampled in buckets, and each bucket is split into batches of similar length.
    dialogues_per_bucket: int = 128
    replayed_dialogues_per_bucket: int = 32


@dataclass(frozen=True, kw_only=True)
class RecordedStoryHyperparameters:
    """Hyperparameters of a policy that is trained on recorded stories."""

    text_schedule: Schedule = Schedule(
        batch_size=320,
        learning_rate=0.005,
        epochs=4,
        extra_steps=300,
        weight_decay=0.3,
        extra_steps_limit_base=40,
        extra_steps_limit_epochs=6,
    )
    # A batch without texts costs half as much, which leaves time for more epochs.
    no_text_schedule: Schedule = replace(text_schedule, epochs=14, extra_steps_limit_epochs=4)
    # Recorded stories are noisy, and more epochs need more dropout to avoid overfitting.
    dialogue_dropout: float = 0.25
    no_text_dialogue_dropout: float = 0.45
    # With an eighth of this size, utterance accuracy on DSTC2 was 2 points lower.
    sampled_softmax_size: int = 2048


@dataclass(frozen=True, kw_only=True)
class NextIntentHyperparameters:
    """Hyperparameters of the model that predicts the user's next intent."""

    schedule: Schedule = Schedule(
        batch_size=256,
        learning_rate=0.015,
        epochs=0,
        extra_steps=60,
        weight_decay=0.1,
        validation_fraction=0,
    )
    hidden_size: int = 48
    # Stories are subsampled to this many turns in total.
    max_turns: int = 12_000
    # The number of additional dialogues that concatenate two stories.
    story_pair_count: int = 300
    # Two story positions have the same context if this many preceding actions are equal.
    context_length: int = 5


ADAM_HYPERPARAMETERS = AdamHyperparameters()
CLASSIFIER_HYPERPARAMETERS = ClassifierHyperparameters()
WRITTEN_STORY_HYPERPARAMETERS = WrittenStoryHyperparameters()
RECORDED_STORY_HYPERPARAMETERS = RecordedStoryHyperparameters()
NEXT_INTENT_HYPERPARAMETERS = NextIntentHyperparameters()
KERNEL_RIDGE_HYPERPARAMETERS = KernelRidgeHyperparameters()
# A pretrained sentence encoder generalizes better than the network, and rejects random text
# without negative examples.
ENCODER_KERNEL_RIDGE_HYPERPARAMETERS = KernelRidgeHyperparameters(
    kernel_weight=4.5,
    network_weight=0.1,
    embedding_weight=0.85,
    negative_example_count=0,
    nearest_neighbor_weight=0.5,
    in_scope_threshold=0.26,
    threshold_size_exponent=0.1,
)

"""Training of an `NluModel`: the network's text heads, and the kernel ridge model."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from itertools import permutations
from math import ceil
from threading import Event

import numpy as np

from rasa_mtrl.constants import UNKNOWN_LABEL
from rasa_mtrl.features.arrays import build_index, limit_blas_threads
from rasa_mtrl.features.clause_batches import ClauseStore, add_clause_features
from rasa_mtrl.features.entity_tags import get_tag_labels
from rasa_mtrl.features.text_batches import TextStore
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.nlu.batch_sampler import BatchSampler
from rasa_mtrl.nlu.dialogue_acts.compositions import ClauseGenerator
from rasa_mtrl.nlu.dialogue_acts.training import (
    build_lexicon,
    complete_intent_acts,
    iter_other_clauses,
)
from rasa_mtrl.nlu.entity_training_data import EntityTrainingData, build_entity_training_data
from rasa_mtrl.nlu.gazetteer import (
    Gazetteer,
    build_gazetteer,
    collect_listed_values,
    iter_annotated_values,
)
from rasa_mtrl.nlu.kernel_ridge.classifier import KernelRidgeClassifier
from rasa_mtrl.nlu.kernel_ridge.synthetic_examples import generate_negative_examples
from rasa_mtrl.nlu.kernel_ridge.training import fit_kernel_ridge
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.rejected_values import build_rejection_detector
from rasa_mtrl.nlu.slot_requests.answer_intents import collect_answer_intents
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.nlu.span_crf.model import SpanCrf
from rasa_mtrl.nlu.span_crf.sequences import create_sequences
from rasa_mtrl.nlu.span_crf.training import fit_span_crf
from rasa_mtrl.nlu.token_hints import add_token_hints
from rasa_mtrl.nlu.value_normalizer import build_value_normalizer
from rasa_mtrl.nlu.value_types.training import build_value_tagger
from rasa_mtrl.nn.network import DENSE_FEATURES_LAYER
from rasa_mtrl.nn.ops import Ops
from rasa_mtrl.nn.text_encoders import FIRST_BILSTM_LAYER
from rasa_mtrl.nn.training.calibration import fit_temperature
from rasa_mtrl.nn.training.hyperparameters import CLASSIFIER_HYPERPARAMETERS
from rasa_mtrl.nn.training.plan import TrainingConfig, TrainingPlan, plan_training
from rasa_mtrl.nn.training.trainer import Trainer, create_untrained_network
from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.clauses import has_question_mark
from rasa_mtrl.text.word_lists import load_word_lists

# An intent with fewer examples contributes none to the validation set.
MIN_INTENT_SIZE_FOR_VALIDATION = 5


def train_classifier(
    examples: Sequence[TokenizedText],
    config: TrainingConfig,
    slot_requests: Sequence[SlotRequest] = (),
) -> NluModel:
    """Return a model trained on `examples`. `slot_requests` are all that the bot can make.

    With enough examples, training has two phases. The first excludes a validation set, on which the
    intent temperature is then fitted. The final phase trains on all examples.
    """
    hyperparameters = CLASSIFIER_HYPERPARAMETERS
    plan = plan_training(list(examples), config)
    schedule = plan.schedule
    model, examples, entity_data = _create_untrained_model(examples, plan, slot_requests)
    rng = np.random.default_rng(plan.seed)
    steps_per_epoch = ceil(len(examples) / schedule.batch_size)
    step_count = schedule.count_steps(steps_per_epoch)
    # This extends the vocabulary, so it precedes the featurization of the texts.
    clause_store = _add_dialogue_act_head(model, examples, plan)
    store = model.create_text_store(entity_data.texts)
    sampler = BatchSampler(store, entity_data, clause_store, step_count, plan, rng)

    all_indices = np.arange(len(examples))
    example_batch = next(sampler.iter_batches(all_indices))
    validation_indices = _select_validation_indices(store.intent_ids[all_indices], rng)
    training_indices = np.setdiff1d(all_indices, validation_indices)
    # A fine-tuned model has already seen the validation examples, so it keeps its temperature.
    should_calibrate = (
        plan.kernel_ridge is not None
        and plan.initial_model is None
        and len(validation_indices) >= hyperparameters.min_validation_size
    )

    cancellation = Event()

    def fit_on_subset(indices: np.ndarray) -> KernelRidgeClassifier:
        subset = [examples[index] for index in indices]
        return _fit_kernel_ridge_for_model(subset, model, plan, cancellation)

    # Kernel ridge regression does not depend on the network, so it runs on an otherwise idle core.
    with limit_blas_threads(), ExitStack() as stack:
        pool = ThreadPoolExecutor(1)
        # An interrupt or an error must not wait for the fits.
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(cancellation.set)
        calibration_fit = pool.submit(fit_on_subset, training_indices) if should_calibrate else None
        final_fit = pool.submit(fit_on_subset, all_indices) if plan.kernel_ridge else None
        crf_fit = pool.submit(_fit_span_crf_for_model, entity_data, model, plan)
        trainer = Trainer(model, example_batch, plan, steps_per_epoch)
        if calibration_fit:
            step_count = min(step_count, trainer.remaining_steps)
            final_fraction = hyperparameters.final_phase_step_fraction
            trainer.train(
                sampler.iter_batches(training_indices),
                (1 - final_fraction) * step_count,
                schedule.learning_rate,
            )
            model.intent_temperature = _fit_intent_temperature(
                model, calibration_fit.result(), store, validation_indices
            )
            # The validation examples are oversampled, because the first phase excluded them.
            repeats = np.tile(validation_indices, hyperparameters.final_phase_validation_repeats)
            trainer.train(
                sampler.iter_batches(np.concatenate([all_indices, repeats])),
                final_fraction * step_count,
                schedule.learning_rate * hyperparameters.final_phase_learning_rate_factor,
            )
        else:
            if isinstance(plan.initial_model, NluModel):
                model.intent_temperature = plan.initial_model.intent_temperature
            trainer.train(sampler.iter_batches(all_indices), step_count, schedule.learning_rate)
        if final_fit:
            model.kernel_ridge = final_fit.result()
        model.span_crf = crf_fit.result()
    return model


def train_entity_tagger(examples: Sequence[TokenizedText], config: TrainingConfig) -> NluModel:
    """Return a model trained on the entity annotations of `examples`, ignoring their intents."""
    return train_classifier([replace(example, intent=None) for example in examples], config)


def pretrain_first_layer(examples: Sequence[TokenizedText], config: TrainingConfig) -> NluModel:
    """Return the initial model for BLSTM3: an entity tagger with only its first layer's weights.

    The projection of the word vectors is kept too, because it is part of that layer's input.
    """
    model = train_entity_tagger(examples, config)
    prefixes = (f"{FIRST_BILSTM_LAYER}.", f"{DENSE_FEATURES_LAYER}.")
    weights = {name: value for name, value in model.weights.items() if name.startswith(prefixes)}
    return replace(model, weights=weights)


def _create_untrained_model(
    examples: Sequence[TokenizedText], plan: TrainingPlan, slot_requests: Sequence[SlotRequest]
) -> tuple[NluModel, Sequence[TokenizedText], EntityTrainingData]:
    """Return a model without weights, and the inputs of the kernel ridge model and the network."""
    # In order of appearance, so that renaming an intent does not change the initial weights.
    intents = list(dict.fromkeys(example.intent for example in examples if example.intent))
    if plan.as_published:
        vocabulary = Vocabulary(intents=[UNKNOWN_LABEL, *sorted(intents)])
        model = NluModel.from_network(create_untrained_network(vocabulary, examples, plan))
        return model, examples, EntityTrainingData(examples, len(examples))
    vocabulary = Vocabulary(intents=[UNKNOWN_LABEL, *intents], ignores_intent_names=True)
    word_lists = load_word_lists(plan.language)
    examples = [replace(example, word_lists=word_lists) for example in examples]
    listed_values = collect_listed_values(
        examples, plan.lookup_tables, plan.synonyms, plan.domain_values
    )
    gazetteer = build_gazetteer(examples, listed_values, word_lists)
    plain_examples, examples = examples, _add_leave_one_out_hints(examples, gazetteer)
    intent_acts = complete_intent_acts(examples, plan.language, plan.intent_acts)
    model = replace(
        NluModel.from_network(create_untrained_network(vocabulary, examples, plan)),
        gazetteer=gazetteer,
        answer_intents=collect_answer_intents(examples, intent_acts, plan.opening_intents),
        value_normalizer=build_value_normalizer(examples, listed_values),
        rejection_detector=build_rejection_detector(examples, plan.language),
        question_mark_pairs=_find_question_mark_pairs(examples),
        sentence_encoder=plan.sentence_encoder,
        word_lists=word_lists,
        dialogue_act_lexicon=build_lexicon(
            examples, plan.language, intent_acts, plan.reply_intents, plan.confirming_intents
        ),
    )
    examples = model.add_sentence_embeddings(examples)
    if not (plan.architecture.entity_loss_weight and (vocabulary.tags or slot_requests)):
        return model, examples, EntityTrainingData(examples, len(examples))
    model.value_tagger = build_value_tagger(examples, plan.language)
    entity_data = build_entity_training_data(model, plain_examples, examples, slot_requests, plan)
    return model, examples, entity_data


def _find_question_mark_pairs(examples: Sequence[TokenizedText]) -> list[list[str]]:
    """Return the pairs of a statement's and a question's intent that share an example's words.

    One intent must have only statements, and the other only questions.
    """
    intents_by_words = defaultdict(set)
    marks_by_intent = defaultdict(set)
    for example in examples:
        if example.intent:
            intents_by_words[tuple(token.text.casefold() for token in example.tokens)].add(
                example.intent
            )
            marks_by_intent[example.intent].add(has_question_mark(example.text))
    pairs = {
        (statement, question)
        for intents in intents_by_words.values()
        for statement, question in permutations(intents, 2)
        if (marks_by_intent[statement], marks_by_intent[question]) == ({False}, {True})
    }
    return sorted(map(list, pairs))


def _add_dialogue_act_head(
    model: NluModel, examples: Sequence[TokenizedText], plan: TrainingPlan
) -> ClauseStore | None:
    """Add the head's classes and features to the vocabulary, and return its training clauses.

    The result is None if the bot needs no head, or if its language has no examples for one.
    """
    lexicon = model.dialogue_act_lexicon
    if not (lexicon and lexicon.has_answer_intents and load_language(plan.language).examples):
        return None
    bot_clauses = iter_other_clauses(examples, lexicon)
    generator = ClauseGenerator(lexicon, bot_clauses, plan.language, plan.seed)
    keys, labels = zip(*generator.generate_clauses(CLASSIFIER_HYPERPARAMETERS.clause_count))
    clauses = [key.split() for key in keys]
    vocabulary = model.network.vocabulary
    vocabulary.dialogue_acts = sorted(set(labels))
    add_clause_features(vocabulary, (word for clause in clauses for word in clause))
    label_ids = build_index(vocabulary.dialogue_acts)
    return ClauseStore(clauses, [label_ids[label] for label in labels], vocabulary)


def _add_leave_one_out_hints(
    examples: Sequence[TokenizedText], gazetteer: Gazetteer
) -> list[TokenizedText]:
    """Return `examples` with token hints, ignoring values that only the example itself annotates.

    Otherwise every training entity would have a gazetteer hint, and the network would require one.
    """
    annotation_sets = [frozenset(iter_annotated_values(example)) for example in examples]
    example_counts = Counter(
        annotation for annotations in annotation_sets for annotation in annotations
    )
    hinted_examples = []
    for example, annotations in zip(examples, annotation_sets):
        singletons = {annotation for annotation in annotations if example_counts[annotation] == 1}
        matches = gazetteer.find_matches(example.tokens, singletons)
        hinted_examples.append(add_token_hints(example, matches))
    return hinted_examples


def _select_validation_indices(intent_ids: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    hyperparameters = CLASSIFIER_HYPERPARAMETERS
    # The offset of 1 lets `bincount` accept the ID -1 of examples without an intent.
    intent_sizes = np.bincount(intent_ids + 1)[intent_ids + 1]
    is_candidate = (intent_ids >= 0) & (intent_sizes >= MIN_INTENT_SIZE_FOR_VALIDATION)
    candidates = np.flatnonzero(is_candidate)
    size = int(hyperparameters.validation_fraction * len(candidates))
    return rng.permutation(candidates)[: min(size, hyperparameters.max_validation_size)]


def _fit_kernel_ridge_for_model(
    examples: Sequence[TokenizedText], model: NluModel, plan: TrainingPlan, cancellation: Event
) -> KernelRidgeClassifier:
    """Return a classifier fitted on `examples` and on generated negative examples."""
    assert plan.kernel_ridge
    negative_examples = generate_negative_examples(
        plan.kernel_ridge.negative_example_count, np.random.default_rng(plan.seed), plan.language
    )
    labeled_examples = [example for example in examples if example.intent]
    texts = [*labeled_examples, *negative_examples]
    intents = model.network.vocabulary.intents[1:]
    rng = np.random.default_rng(plan.seed)
    return fit_kernel_ridge(texts, intents, plan.kernel_ridge, rng, cancellation)


def _fit_span_crf_for_model(
    entity_data: EntityTrainingData, model: NluModel, plan: TrainingPlan
) -> SpanCrf | None:
    """Return the CRF, or None if there are no entities or enough examples for the network."""
    vocabulary = model.network.vocabulary
    is_large = entity_data.example_count >= CLASSIFIER_HYPERPARAMETERS.large_data_min_examples
    if is_large or not (model.value_tagger and vocabulary.tags):
        return None
    sequences = list(create_sequences(entity_data, vocabulary, random.Random(plan.seed)))
    return fit_span_crf(sequences, get_tag_labels(vocabulary.tags))


def _fit_intent_temperature(
    model: NluModel,
    kernel_ridge: KernelRidgeClassifier,
    store: TextStore,
    validation_indices: np.ndarray,
) -> float:
    """Return the temperature of the combined network and `kernel_ridge` logits."""
    with limit_blas_threads():
        batch = store.select_batch(validation_indices)
        output = model.network.encode_text(Ops(model.weights), batch)
        predictions = [
            kernel_ridge.predict_logits(store.texts[index], network_logits[1:])
            for index, network_logits in zip(validation_indices, output.intent_logits)
        ]
    logits, in_scope_probabilities = map(np.array, zip(*predictions))
    # Restore column 0, the out-of-scope class, so that the columns match the intent IDs.
    logits = np.pad(logits, ((0, 0), (1, 0)), constant_values=-np.inf)
    labels = store.intent_ids[validation_indices]
    temperature = fit_temperature(logits, labels, in_scope_probabilities)[0]
    return max(temperature, CLASSIFIER_HYPERPARAMETERS.min_temperature)

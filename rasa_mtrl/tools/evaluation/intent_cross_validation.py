"""Cross-validation of MTRLClassifier on a bot's examples, the evidence for an intent threshold.

The result does not depend on the order of the examples or on a tool's options.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_mtrl.components.messages.lookup_tables import read_lookup_tables, read_synonyms
from rasa_mtrl.components.messages.parse_data import IntentRanker
from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.constants import MAX_MESSAGE_LENGTH, REJECTION_INTENTS
from rasa_mtrl.dialogue import decode_intent_label, encode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.training import train_classifier
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.tools.evaluation.fallback_threshold import MIN_THRESHOLD_SAMPLES, ScoredPrediction
from rasa_mtrl.tools.evaluation.out_of_scope import OUT_OF_SCOPE_MESSAGES

FOLD_COUNT = 5
# Cross-validation stops after the fold that reaches this number of held-out examples.
TARGET_EXAMPLE_COUNT = 200
# A larger data set is subsampled, which makes the confidences slightly too low.
MAX_TRAINING_EXAMPLES = 6000
TOO_FEW_EXAMPLES_NOTE = (
    "No threshold is suggested for FallbackClassifier, because the bot has fewer than "
    f"{MIN_THRESHOLD_SAMPLES} in-scope NLU examples."
)

CrossValidationTask = Callable[[], list[ScoredPrediction]]


def create_cross_validation_task(
    training_data: TrainingData,
    language: str,
    intent_acts: Mapping[str, DialogueAct],
    encoder_name: str | None,
) -> CrossValidationTask | None:
    """Return a task for a worker process, or None if the examples are too few for a threshold.

    `encoder_name` is the classifier's `encoder` option. The task returns the predictions for
    held-out examples and out-of-scope messages, except those that are correctly rejected.
    """
    examples = [
        tokenize_text(
            message.get("text"),
            encode_intent_label(message.get_full_intent()),
            entities_to_spans(message.get("entities", [])),
        )
        for message in training_data.intent_examples
        if 0 < len(message.get("text", "").strip()) <= MAX_MESSAGE_LENGTH
    ]
    if sum(map(_is_in_scope, examples)) < MIN_THRESHOLD_SAMPLES:
        return None
    examples.sort(key=lambda example: repr((example.intent, example.text, example.spans)))
    config = TrainingConfig(
        lookup_tables=read_lookup_tables(training_data),
        synonyms=read_synonyms(training_data),
        language=language,
        intent_acts={encode_intent_label(name): act for name, act in intent_acts.items()},
    )
    return partial(_cross_validate_intents, examples, config, encoder_name)


def _cross_validate_intents(
    examples: Sequence[TokenizedText], config: TrainingConfig, encoder_name: str | None
) -> list[ScoredPrediction]:
    sample_indices = np.random.default_rng(0).permutation(len(examples))[:MAX_TRAINING_EXAMPLES]
    # Sorting by intent makes the strided folds stratified.
    sample = [examples[index] for index in sample_indices]
    sample.sort(key=lambda example: str(example.intent))
    config = replace(config, sentence_encoder=load_encoder(encoder_name) if encoder_name else None)
    predictions: list[ScoredPrediction] = []
    held_out_count = 0
    for fold in range(FOLD_COUNT):
        training_examples = [
            example for index, example in enumerate(sample) if index % FOLD_COUNT != fold
        ]
        held_out_examples = sample[fold::FOLD_COUNT]
        interpreter = Interpreter(train_classifier(training_examples, config))
        predictions += _score_texts(interpreter, held_out_examples)
        held_out_count += sum(map(_is_in_scope, held_out_examples))
        if held_out_count >= TARGET_EXAMPLE_COUNT:
            break
    out_of_scope_texts = [interpreter.model.tokenize(text) for text in OUT_OF_SCOPE_MESSAGES]
    return [*predictions, *_score_texts(interpreter, out_of_scope_texts)]


def _score_texts(
    interpreter: Interpreter, texts: Sequence[TokenizedText]
) -> Iterator[ScoredPrediction]:
    model = interpreter.model
    ranker = IntentRanker(
        model.network.vocabulary.intents, distribute_out_of_scope=model.kernel_ridge is None
    )
    for text, parse_result in zip(texts, interpreter.parse_texts(texts)):
        predicted, confidence = ranker.rank_intents(parse_result.intent_probabilities)[0]
        is_in_scope = _is_in_scope(text)
        # A fallback changes nothing for a message that its intent already rejects.
        if is_in_scope or predicted not in REJECTION_INTENTS:
            yield ScoredPrediction(confidence, predicted == _get_intent_name(text), is_in_scope)


def _get_intent_name(text: TokenizedText) -> str | None:
    """Return the intent of `text` without its response key, or None if it has no label."""
    return decode_intent_label(text.intent).partition("/")[0] if text.intent else None


def _is_in_scope(text: TokenizedText) -> bool:
    return _get_intent_name(text) not in (None, *REJECTION_INTENTS)

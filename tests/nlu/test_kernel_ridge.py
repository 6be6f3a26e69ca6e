"""The kernel ridge classifier with more examples than support examples."""

import random
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pytest

from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.kernel_ridge.training import fit_kernel_ridge
from rasa_mtrl.nn.training.hyperparameters import KERNEL_RIDGE_HYPERPARAMETERS
from rasa_mtrl.tools.evaluation.out_of_scope import OUT_OF_SCOPE_MESSAGES

INTENTS = [f"intent_{index}" for index in range(30)]


def generate_texts(count_per_intent, seed):
    """Return texts with 2 of their intent's 8 keywords, and 4 words that all intents share."""
    word_rng, rng = random.Random(0), random.Random(seed)

    def generate_words(count):
        return ["".join(word_rng.choices(ascii_lowercase, k=6)) for _ in range(count)]

    shared_words = generate_words(200)
    texts = []
    for intent in INTENTS:
        keywords = generate_words(8)
        for _ in range(count_per_intent):
            words = rng.sample(keywords, 2) + rng.sample(shared_words, 4)
            texts.append(replace(tokenize_text(" ".join(words)), intent=intent))
    return texts


def fit_classifier(texts, support_count):
    hyperparameters = replace(KERNEL_RIDGE_HYPERPARAMETERS, max_support_examples=support_count)
    return fit_kernel_ridge(texts, INTENTS, hyperparameters, np.random.default_rng(0))


def predict_intent(classifier, text):
    logits, in_scope_probability = classifier.predict_logits(text, np.zeros(len(INTENTS)))
    return INTENTS[logits.argmax()] if in_scope_probability > 0.5 else None


def test_three_support_examples_per_intent_separate_in_scope_from_out_of_scope_texts():
    classifier = fit_classifier(generate_texts(40, seed=1), 3 * len(INTENTS))
    assert len(classifier.coefficients) == 3 * len(INTENTS)
    held_out_texts = generate_texts(5, seed=2)
    correct_count = sum(predict_intent(classifier, text) == text.intent for text in held_out_texts)
    assert correct_count >= 0.98 * len(held_out_texts)
    assert not any(
        predict_intent(classifier, tokenize_text(text)) for text in OUT_OF_SCOPE_MESSAGES
    )


@pytest.mark.parametrize("support_count", [len(INTENTS), 5 * len(INTENTS)])
def test_duplicate_examples_are_clustered(support_count):
    texts = generate_texts(1, seed=1)
    classifier = fit_classifier(texts * 10, support_count)
    assert [predict_intent(classifier, text) for text in texts] == INTENTS

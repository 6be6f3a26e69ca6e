"""An interrupted training does not finish the fits that run beside the network."""

from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event

import pytest

from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu import training
from rasa_mtrl.nn.training.plan import TrainingConfig

TIMEOUT_SECONDS = 60


def test_interrupt_cancels_the_kernel_ridge_fit(monkeypatch):
    fit_kernel_ridge = training.fit_kernel_ridge
    fit_started = Event()
    outcomes = []

    def fit_after_cancellation(*arguments):
        fit_started.set()
        arguments[-1].wait(TIMEOUT_SECONDS)
        try:
            outcomes.append(fit_kernel_ridge(*arguments))
        except CancelledError:
            outcomes.append("cancelled")

    def raise_interrupt(*_arguments):
        assert fit_started.wait(TIMEOUT_SECONDS)
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "fit_kernel_ridge", fit_after_cancellation)
    monkeypatch.setattr(training, "Trainer", raise_interrupt)
    examples = [
        replace(tokenize_text(f"{intent} number {index}"), intent=intent)
        for intent in ("order", "cancel")
        for index in range(60)
    ]
    with pytest.raises(KeyboardInterrupt):
        training.train_classifier(examples, TrainingConfig())
    assert set(outcomes) == {"cancelled"}

"""Validation split and calibration for recorded stories."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.nn.ops import softmax
from rasa_mtrl.nn.training.calibration import fit_temperature
from rasa_mtrl.policy.training.recorded_stories import select_validation_stories


@given(st.lists(st.integers(0, 40), min_size=1, max_size=200))
def test_no_story_is_in_both_training_and_validation_sets(story_ids):
    names = np.array([f"story {story_id}" for story_id in story_ids])
    is_validation = select_validation_stories(names, 0.2, np.random.default_rng(0))
    assert not set(names[is_validation]) & set(names[~is_validation])
    assert len(set(names[is_validation])) == round(0.2 * len(set(names)))


def test_fitted_temperature_recovers_the_scale_of_overconfident_logits():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(4000, 5)) * 2
    logits[:, 0] = -50
    labels = (softmax(logits).cumsum(axis=1) < rng.random((4000, 1))).sum(axis=1)
    temperature, _ = fit_temperature(logits * 2.5, labels)
    assert temperature == pytest.approx(2.5, rel=0.08)

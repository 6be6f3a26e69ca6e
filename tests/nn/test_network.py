"""Invariants of every architecture, independent of the learned weights."""

from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.dialogue import SYSTEM, USER, Turn
from rasa_mtrl.features.text_batches import NO_LABEL
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.features.vocabulary import ACTION_HEAD, ENTITY_HEAD, INTENT_HEAD, UTTERANCE_HEAD
from rasa_mtrl.nn.architectures import ARCHITECTURES
from rasa_mtrl.nn.tf_ops import TensorFlowOps
from rasa_mtrl.nn.training.losses import compute_multitask_loss
from rasa_mtrl.nn.training.plan import StoryData, TrainingConfig, plan_training
from rasa_mtrl.policy.predictor import ActionPredictor
from rasa_mtrl.policy.training.batch_builder import BatchBuilder
from rasa_mtrl.policy.training.dataset import build_dataset
from rasa_mtrl.policy.training.pipeline import train_policy
from rasa_mtrl.serialization.artifacts import PolicyArtifact
from rasa_mtrl.serialization.schema import POLICY_SCHEMA
from rasa_mtrl.serialization.storage import load_artifact, save_artifact
from tests.nn.samples import create_dialogue, create_dialogues

TOLERANCE = {"atol": 2e-5, "rtol": 1e-4}


@pytest.fixture(scope="module", params=["default", "mtrl", "blstm2", "cnn2b", "cnn_blstm"])
def model(request):
    config = TrainingConfig(
        ARCHITECTURES[request.param], max_epochs=4, as_published=request.param != "default"
    )
    return train_policy(create_dialogues(30), config, story_mode="recorded").model


def build_training_batch(model):
    """Return all training dialogues of `model` as one batch, without augmentation."""
    stories = StoryData(create_dialogues(30), (), node_count=0, is_recorded=True)
    plan = plan_training(stories, TrainingConfig(model.network.architecture))
    dataset = build_dataset(stories.dialogues, (), (), plan)
    builder = BatchBuilder(dataset, plan, np.random.default_rng(0))
    return builder.build_clean_batch(dataset.step_store.steps, dataset.step_store.lengths)


def predict_uncached(model, dialogues):
    """Predict with a copy of `model`, which has no cached text encodings."""
    return replace(model).predict_all(dialogues)


def create_variables(model):
    return {name: tf.Variable(weight) for name, weight in model.weights.items()}


def compute_loss(model, variables, batch, **options):
    ops = TensorFlowOps(variables, seed=None)
    return compute_multitask_loss(model.network, ops, batch, **options)


@given(st.integers(0, 50), st.integers(1, 11))
def test_prediction_is_independent_of_its_label_and_of_later_turns(model, seed, turn_index):
    original = create_dialogue(seed, 4)
    if original.turns[turn_index].is_user:
        turn_index += 1
    relabeled = replace(original.turns[turn_index], label="nothing_owed", text="one soup coming up")
    later_turns = create_dialogue(seed + 1, 5).turns[1:]
    altered = replace(original, turns=[*original.turns[:turn_index], relabeled, *later_turns])
    step_count = sum(turn.speaker == SYSTEM for turn in original.turns[: turn_index + 1])
    expected = model.predict_all([original]).embeddings[:step_count]
    actual = model.predict_all([altered]).embeddings[:step_count]
    np.testing.assert_allclose(actual, expected, **TOLERANCE)


def test_prediction_depends_on_the_preceding_message(model):
    original = create_dialogue(1, 2)
    turns = [*original.turns[:-3], Turn(USER, "order", "soup soup"), *original.turns[-2:]]
    original_embeddings = model.predict_all([original]).embeddings
    altered_embeddings = model.predict_all([replace(original, turns=turns)]).embeddings
    assert abs(original_embeddings[-2] - altered_embeddings[-2]).max() > 1e-3


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 9)), min_size=2, max_size=5))
def test_padding_and_batching_do_not_change_predictions(model, seeds_and_lengths):
    dialogues = [create_dialogue(seed, length) for seed, length in seeds_and_lengths]
    expected = np.concatenate(
        [predict_uncached(model, [dialogue]).action_probabilities for dialogue in dialogues]
    )
    actual = predict_uncached(model, dialogues).action_probabilities
    np.testing.assert_allclose(actual, expected, **TOLERANCE)


def test_batching_does_not_change_text_vectors(model):
    messages = ("", "soup", "i want baked apples and more baked apples")
    texts = [tokenize_text(message) for message in messages]
    expected = np.concatenate([model.encode_texts([text]).text_vectors for text in texts])
    np.testing.assert_allclose(model.encode_texts(texts).text_vectors, expected, **TOLERANCE)


def test_predicting_the_last_step_matches_predicting_all_steps(model):
    dialogue = create_dialogue(3, 6)
    dialogue.turns.pop()
    expected = model.predict_all([dialogue]).action_probabilities[-1]
    actual = model.predict(dialogue).action_probabilities[0]
    np.testing.assert_allclose(actual, expected, **TOLERANCE)


def test_tensorflow_ops_match_numpy_ops(model):
    batch = build_training_batch(model)
    tensors = {name: tf.constant(weight) for name, weight in model.weights.items()}
    actual_text, actual_dialogue = model.network(TensorFlowOps(tensors, seed=None), batch)
    expected_text, expected_dialogue = model.network(model.ops, batch)
    np.testing.assert_allclose(
        actual_dialogue.action_logits, expected_dialogue.action_logits, atol=1e-4
    )
    np.testing.assert_allclose(actual_text.intent_logits, expected_text.intent_logits, atol=1e-4)


def test_saving_and_loading_preserves_predictions(model, tmp_path):
    predictor = ActionPredictor(model, action_mask=None, action_statistics=None)
    artifact = PolicyArtifact(predictor, uses_templates=True, knowledge_base=None)
    save_artifact(tmp_path, POLICY_SCHEMA, artifact)
    loaded = load_artifact(tmp_path, POLICY_SCHEMA)
    assert loaded.uses_templates is True
    expected = predict_uncached(model, create_dialogues(9))
    actual = predict_uncached(loaded.predictor.model, create_dialogues(9))
    for actual_array, expected_array in zip(actual, expected):
        np.testing.assert_array_equal(actual_array, expected_array)


@pytest.mark.parametrize(
    ("head_name", "batch_field", "label_field"),
    [
        (ACTION_HEAD, "steps", "action_ids"),
        (UTTERANCE_HEAD, "steps", "utterance_ids"),
        (INTENT_HEAD, "texts", "intent_ids"),
        (ENTITY_HEAD, "texts", "tag_ids"),
    ],
)
def test_head_has_a_gradient_only_with_its_labels(head_name, batch_field, label_field):
    config = TrainingConfig(max_epochs=1)
    model = train_policy(create_dialogues(30), config, story_mode="recorded").model
    variables = create_variables(model)

    def compute_gradient_norm(batch):
        with tf.GradientTape() as tape:
            loss = compute_loss(model, variables, batch, label_smoothing=0.1)
        gradient = tape.gradient(loss, variables[f"{head_name}.table"])
        return float(tf.norm(tf.convert_to_tensor(gradient)))

    batch = build_training_batch(model)
    inputs = getattr(batch, batch_field)
    missing_labels = np.full_like(getattr(inputs, label_field), NO_LABEL)
    unlabeled_inputs = inputs._replace(**{label_field: missing_labels})
    assert compute_gradient_norm(batch) > 1e-4
    assert compute_gradient_norm(batch._replace(**{batch_field: unlabeled_inputs})) == 0


def test_gradients_match_finite_differences(model):
    batch = build_training_batch(model)
    variables = create_variables(model)
    kernels = {name: variable for name, variable in variables.items() if name.endswith(".kernel")}
    with tf.GradientTape() as tape:
        loss = compute_loss(model, variables, batch)
    gradients = tape.gradient(loss, kernels)
    assert all(gradient is not None for gradient in gradients.values())
    norms = {name: float(tf.norm(gradient)) for name, gradient in gradients.items()}
    assert min(norms.values()) > 0
    checked_names = [name for name, norm in norms.items() if norm > 0.002]
    assert len(checked_names) >= 0.75 * len(kernels)
    step_size = 0.01
    for name in checked_names:
        step = step_size * gradients[name] / norms[name]
        loss_above = compute_loss(model, variables | {name: variables[name] + step}, batch)
        loss_below = compute_loss(model, variables | {name: variables[name] - step}, batch)
        slope = float(loss_above - loss_below) / (2 * step_size)
        assert slope == pytest.approx(norms[name], rel=0.05), name

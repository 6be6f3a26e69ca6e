"""Policy training on synthetic dialogues, without Rasa."""

from dataclasses import replace

import numpy as np
import pytest

from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.nn.network import TEXT_TABLE_WEIGHT
from rasa_mtrl.nn.training.hyperparameters import RECORDED_STORY_HYPERPARAMETERS
from rasa_mtrl.nn.training.optimizer import Optimizer
from rasa_mtrl.nn.training.plan import TrainingConfig
from rasa_mtrl.policy.training import batch_builder
from rasa_mtrl.policy.training.pipeline import train_policy
from tests.nn.samples import DISHES, create_dialogue, create_dialogues


@pytest.mark.parametrize("sample_count", [RECORDED_STORY_HYPERPARAMETERS.sampled_softmax_size, 1])
def test_utterance_head_selects_the_utterance_that_matches_the_text(monkeypatch, sample_count):
    hyperparameters = replace(RECORDED_STORY_HYPERPARAMETERS, sampled_softmax_size=sample_count)
    monkeypatch.setattr(batch_builder, "RECORDED_STORY_HYPERPARAMETERS", hyperparameters)
    model = train_policy(create_dialogues(60), TrainingConfig()).model
    for dish in DISHES:
        dialogue = create_dialogue(0, 0)
        dialogue.turns.append(Turn(USER, "order", f"i want {dish}", entities=("dish",)))
        dialogue.turns.append(Turn(SYSTEM, None, state=(("dish", (1.0,)),)))
        ranking = model.rank_utterances(model.predict(dialogue).embeddings[0], "confirm")
        assert ranking[0] == f"one {dish} coming up"


def test_many_conflicts_select_recorded_mode_with_calibrated_confidence():
    dialogues = [create_dialogue(0, 0) for _ in range(300)]
    for index, dialogue in enumerate(dialogues):
        dialogue.name = f"meal {index}"
        action = "apologise" if index % 4 else "serve"
        dialogue.turns += [Turn(USER, "order"), Turn(SYSTEM, action)]
    result = train_policy(dialogues, TrainingConfig())
    assert result.predictor.action_statistics
    confidence = result.model.predict(dialogues[0]).action_probabilities.max()
    assert confidence == pytest.approx(0.75, abs=0.12)
    small_result = train_policy(dialogues[:5], TrainingConfig(max_epochs=1))
    assert not small_result.predictor.action_statistics


@pytest.mark.slow
def test_max_epochs_is_only_an_upper_bound(monkeypatch):
    step_counts = []
    run_steps = Optimizer.run_steps

    def count_and_run_steps(self, batches, learning_rates):
        step_counts[-1] += len(learning_rates)
        return run_steps(self, batches, learning_rates)

    monkeypatch.setattr(Optimizer, "run_steps", count_and_run_steps)
    for max_epochs in (1, 100, 100_000):
        step_counts.append(0)
        train_policy([create_dialogue(0, 1)], TrainingConfig(max_epochs=max_epochs))
    assert step_counts[0] < step_counts[1] == step_counts[2]


def test_embedding_rows_of_the_initial_model_are_copied_by_feature_name():
    initial_model = train_policy(create_dialogues(8), TrainingConfig(max_epochs=1)).model
    dialogues = create_dialogues(8)
    dialogues[0].turns.insert(1, Turn(USER, "apologise", "a thousand apologies"))
    dialogues[0].turns.insert(2, replace(dialogues[0].turns[0], label="accept"))
    config = TrainingConfig(initial_model=initial_model, seed=5, epoch_fraction=1e-9, max_epochs=1)
    model = train_policy(dialogues, config).model
    initial_row = initial_model.network.vocabulary.text_feature_ids["w:want"]
    row = model.network.vocabulary.text_feature_ids["w:want"]
    assert initial_row != row
    initial_embedding = initial_model.weights[TEXT_TABLE_WEIGHT][initial_row]
    embedding = model.weights[TEXT_TABLE_WEIGHT][row]
    assert np.corrcoef(initial_embedding, embedding)[0, 1] > 0.9


def test_next_slot_head_learns_the_slots_that_the_next_message_fills():
    def create_booking(index):
        slot = ("date", "city")[index % 2]
        turns = [
            Turn(USER, f"book_{slot}"),
            Turn(SYSTEM, f"ask_{slot}"),
            Turn(USER, "inform"),
            Turn(SYSTEM, "thank", state=((slot, (1.0,)),)),
        ]
        return Dialogue(str(index), turns)

    dialogues = list(map(create_booking, range(400)))
    model = train_policy(dialogues, TrainingConfig(), story_mode="recorded").model
    embeddings = model.predict_all([create_booking(0), create_booking(1)]).embeddings
    predicted = model.network.compute_next_slot_logits(model.ops, embeddings) > 0
    assert list(model.network.vocabulary.slot_sizes) == ["city", "date"]
    assert predicted.tolist() == [[False, True], [False, False], [True, False], [False, False]]


@pytest.mark.parametrize("story_text", [None, "hello there"])
def test_examples_train_text_layers_only_if_a_written_story_has_a_text(story_text):
    story = Dialogue("greeting", [Turn(USER, "greet", story_text), Turn(SYSTEM, "utter_greet")])
    examples = [Turn(USER, "greet", "hello"), Turn(USER, "bye", "see you")]
    model = train_policy([story], TrainingConfig(max_epochs=1), examples=examples).model
    assert (TEXT_TABLE_WEIGHT in model.weights) == bool(story_text)
    assert "bye" in model.network.vocabulary.intents

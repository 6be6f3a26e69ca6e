"""Measure whether the ranking of turns by influence is faithful to the policy."""

import random
from dataclasses import replace

import numpy as np

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM, USER
from rasa_mtrl.tools.explain.influence import (
    compute_total_variation,
    compute_turn_influence,
    replace_turn,
)

MIN_PRECEDING_TURNS = 4


def measure_faithfulness(predictor, dialogues):
    """Return the mean change of a prediction on relabeling its top-ranked turn and a random one."""
    rng = random.Random(0)
    vocabulary = predictor.model.network.vocabulary
    labels_by_speaker = {USER: vocabulary.story_intents, SYSTEM: vocabulary.actions[1:]}

    def relabel_turn(dialogue, index):
        turn = dialogue.turns[index]
        labels = [label for label in labels_by_speaker[turn.speaker] if label != turn.label]
        return replace_turn(dialogue, index, replace(turn, label=rng.choice(labels), text=None))

    distances = []
    for dialogue in dialogues:
        probabilities = predictor.predict_all([dialogue]).action_probabilities
        system_indices = [index for index, turn in enumerate(dialogue.turns) if not turn.is_user]
        influences = compute_turn_influence(predictor, dialogue, probabilities)
        for step, turn_index in enumerate(system_indices):
            is_listen = dialogue.turns[turn_index].label == ACTION_LISTEN
            if is_listen or turn_index < MIN_PRECEDING_TURNS:
                continue
            indices = (int(influences[step].argmax()), rng.randrange(turn_index))
            variants = [relabel_turn(dialogue, index) for index in indices]
            all_steps = predictor.predict_all(variants).action_probabilities
            variant_probabilities = all_steps[step :: len(system_indices)]
            distances.append(compute_total_variation(probabilities[step], variant_probabilities))
    return np.mean(distances, axis=0)

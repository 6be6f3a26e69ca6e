"""Measure the influence of a turn or a word on a prediction by perturbing it."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rasa_mtrl.constants import ACTION_LISTEN, UNKNOWN_LABEL
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.nlu.interpreter import Interpreter, ParseResult
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.policy.predictor import ActionPredictor

# A smaller influence, probability or similarity is not reported.
MIN_REPORTED_SCORE = 0.005
# Only this many leading words of a message are perturbed.
MAX_PERTURBED_WORDS = 40
# The cost is quadratic in the length of a dialogue, so a longer dialogue is split into windows.
MAX_WINDOW_ACTIONS = 48
# The number of labels that are substituted for a user turn depends on the total amount of work.
MIN_SUBSTITUTIONS = 2
MAX_SUBSTITUTIONS = 48
_WORK_BUDGET = 400_000
_EVENTS_PER_ACTION = 3


class WordInfluence(NamedTuple):
    """The character offsets of a word, and the effect of deleting it."""

    start: int
    end: int
    influence: float


def compute_total_variation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the total variation distance, from 0 to 1, of distributions on the last axis."""
    return np.abs(first - second).sum(axis=-1) / 2


def choose_substitution_count(event_counts: Sequence[int]) -> int:
    """Return how many labels to substitute per user turn, for conversations of these lengths."""
    max_window_events = _EVENTS_PER_ACTION * MAX_WINDOW_ACTIONS
    work = 1 + sum(count * min(count, max_window_events) for count in event_counts)
    return min(max(_WORK_BUDGET // work, MIN_SUBSTITUTIONS), MAX_SUBSTITUTIONS)


def replace_turn(dialogue: Dialogue, index: int, turn: Turn) -> Dialogue:
    """Return a copy of `dialogue` with `turn` at `index`."""
    return replace(dialogue, turns=[*dialogue.turns[:index], turn, *dialogue.turns[index + 1 :]])


def create_word_deletions(text: TokenizedText) -> tuple[list[Token], list[str]]:
    """Return the tokens to perturb, and for each of them the text without it."""
    # The last token is the end token.
    tokens = text.tokens[:-1][:MAX_PERTURBED_WORDS]
    return tokens, [f"{text.text[: token.start]} {text.text[token.end :]}" for token in tokens]


def split_into_segments(text: str, words: Sequence[WordInfluence]) -> list[tuple[str, float]]:
    """Return all of `text` as (substring, influence) pairs. Text between the words has 0."""
    segments = []
    offset = 0
    for start, end, influence in words:
        segments += [(text[offset:start], 0.0), (text[start:end], round(influence, 3))]
        offset = end
    segments.append((text[offset:], 0.0))
    return [(substring, influence) for substring, influence in segments if substring]


def parse_with_policy_heads(predictor: ActionPredictor, texts: Sequence[str]) -> list[ParseResult]:
    """Return the output of the policy's auxiliary intent head and entity head for `texts`."""
    model = NluModel.from_network(predictor.model)
    return Interpreter(model).parse_texts([model.tokenize(text) for text in texts])


def compute_turn_influence(
    predictor: ActionPredictor,
    dialogue: Dialogue,
    action_probabilities: np.ndarray,
    substitution_count: int = MAX_SUBSTITUTIONS,
) -> np.ndarray:
    """Return the mean change of each prediction when a turn's label is substituted.

    The shape is [system turns, turns]. `action_probabilities` is the unperturbed prediction.
    User turns also get other intents, because only masking a message would show no effect where
    it selects the bot's default behavior. A substitution counts up to the first action that it
    makes impossible, because the remaining turns could not follow.
    """
    vocabulary = predictor.model.network.vocabulary
    variants, variant_counts = _create_turn_variants(
        dialogue, vocabulary.story_intents, substitution_count
    )
    # Shape: [variants, system turns, actions].
    variant_probabilities = predictor.predict_all(variants).action_probabilities.reshape(
        -1, *action_probabilities.shape
    )

    system_indices = np.flatnonzero([turn.speaker == SYSTEM for turn in dialogue.turns])
    step_indices = np.arange(len(system_indices))
    action_ids = [
        vocabulary.action_ids.get(dialogue.turns[index].label or "", 0) for index in system_indices
    ]
    was_possible = action_probabilities[step_indices, action_ids] > 0
    is_ruled_out = (variant_probabilities[:, step_indices, action_ids] == 0) & was_possible
    # True up to and including the first step that is ruled out.
    is_reachable = is_ruled_out.cumsum(axis=1) == is_ruled_out

    distances = compute_total_variation(action_probabilities, variant_probabilities)
    variant_offsets = np.cumsum(variant_counts) - variant_counts
    distance_sums = np.add.reduceat(distances * is_reachable, variant_offsets)
    reachable_counts = np.add.reduceat(is_reachable, variant_offsets, dtype=int)
    mean_distances = (distance_sums / np.maximum(reachable_counts, 1)).T

    # The influence of a later turn is only rounding error, and `action_listen` explains nothing.
    is_earlier = np.arange(len(dialogue.turns)) < system_indices[:, None]
    is_informative = np.array([turn.label != ACTION_LISTEN for turn in dialogue.turns])
    return np.where(is_earlier & is_informative, mean_distances, 0)


def compute_word_influence(
    predictor: ActionPredictor, dialogue: Dialogue, turn_index: int
) -> list[WordInfluence]:
    """Return the effect of deleting each word of the user turn at `turn_index`.

    The effect is measured on the next action if the policy encodes the text of this turn, and
    otherwise on the policy's intent head.
    """
    turn = dialogue.turns[turn_index]
    assert turn.is_user and turn.text
    tokens, deletions = create_word_deletions(predictor.model.tokenize(turn.text))
    texts = [turn.text, *deletions]
    if predictor.should_encode_text(turn):
        prefix = replace(dialogue, turns=dialogue.turns[: turn_index + 2])
        variants = [replace_turn(prefix, turn_index, replace(turn, text=text)) for text in texts]
        all_steps = predictor.predict_all(variants).action_probabilities
        probabilities = all_steps.reshape(len(texts), -1, all_steps.shape[1])[:, -1]
    else:
        results = parse_with_policy_heads(predictor, texts)
        probabilities = np.array([result.intent_probabilities for result in results])
    distances = compute_total_variation(probabilities[0], probabilities[1:]).tolist()
    return [
        WordInfluence(token.start, token.end, distance)
        for token, distance in zip(tokens, distances)
    ]


def _create_turn_variants(
    dialogue: Dialogue, intents: Sequence[str], substitution_count: int
) -> tuple[list[Dialogue], list[int]]:
    """Return copies of `dialogue` with one turn substituted, and the number of copies per turn."""
    rng = random.Random(0)
    variants = []
    variant_counts = []
    for index, turn in enumerate(dialogue.turns):
        labels = [UNKNOWN_LABEL]
        if turn.is_user:
            other_intents = [intent for intent in intents if intent != turn.label]
            labels += rng.sample(other_intents, min(len(other_intents), substitution_count - 1))
        for label in labels:
            substitute = Turn(
                turn.speaker,
                label,
                state=turn.state,
                active_form=turn.active_form,
                rule_turns=turn.rule_turns,
                reverted_turns=turn.reverted_turns,
                updated_slots=turn.updated_slots,
                follows_empty_action=turn.follows_empty_action,
                is_followup=turn.is_followup,
            )
            variants.append(replace_turn(dialogue, index, substitute))
        variant_counts.append(len(labels))
    return variants, variant_counts

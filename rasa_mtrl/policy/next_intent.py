"""Scoring of the user's next intent, which MTRLIntentPolicy uses to detect unlikely intents."""

from dataclasses import dataclass, replace

import numpy as np

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState
from rasa_mtrl.policy.model import PolicyModel

# The action head predicts intents when every `action_listen` is relabeled with this prefix and the
# intent that follows. Saved models contain the prefix.
NEXT_INTENT_PREFIX = "heard:"
# Score adjustments in nats for a reply intent, with and without an open prompt that it answers.
OPEN_PROMPT_BONUS = 2.0
NO_PROMPT_PENALTY = 1.0
MIN_PROBABILITY = 1e-20


@dataclass(frozen=True)
class IntentScore:
    """The log-probability of an intent, and the threshold below which the intent is unlikely."""

    name: str
    score: float
    threshold: float

    @property
    def severity(self) -> float:
        """The distance of the score below the threshold. It is positive for an unlikely intent."""
        return self.threshold - self.score


def label_next_intents(dialogue: Dialogue) -> Dialogue:
    """Return `dialogue` without texts, and with the next intents as its only prediction targets."""

    def relabel_turn(turn: Turn, next_turn: Turn) -> Turn:
        is_target = turn.label == ACTION_LISTEN and next_turn.is_user and bool(next_turn.label)
        label = f"{NEXT_INTENT_PREFIX}{next_turn.label}" if is_target else turn.label
        return replace(turn, label=label, text=None, confidence=1.0, is_predictable=is_target)

    turns = dialogue.turns
    return Dialogue(dialogue.name, list(map(relabel_turn, turns, [*turns[1:], turns[-1]])))


def compute_log_probabilities(probabilities: np.ndarray) -> np.ndarray:
    """Return the logarithm of `probabilities`, clipped to a finite value."""
    return np.log(np.maximum(probabilities, MIN_PROBABILITY))


@dataclass
class NextIntentModel:
    """A dialogue network trained on `label_next_intents`, with a threshold per story intent."""

    policy_model: PolicyModel
    thresholds: dict[str, float]
    # None for recorded stories, in which almost any intent can follow any prompt.
    dialogue_act_index: DialogueActIndex | None

    def rank_intents(self, dialogue: Dialogue) -> list[IntentScore]:
        """Return the score of every story intent as the latest message, in descending order.

        The list is empty unless `dialogue` ends with an action, a message and the turn to predict.
        """
        turns = dialogue.turns
        if [turn.speaker for turn in turns[-3:-1]] != [SYSTEM, USER]:
            return []
        context = label_next_intents(Dialogue(dialogue.name, turns[:-2]))
        probabilities = self.policy_model.predict(context).action_probabilities[0]
        log_probabilities = compute_log_probabilities(probabilities)
        action_ids = self.policy_model.network.vocabulary.action_ids
        ranking = []
        for intent, threshold in self.thresholds.items():
            score = float(log_probabilities[action_ids[NEXT_INTENT_PREFIX + intent]])
            intent_score = IntentScore(intent, score, threshold)
            if intent == turns[-2].label:
                intent_score = self._adjust_for_open_prompt(intent_score, turns)
            ranking.append(intent_score)
        return sorted(ranking, key=lambda intent_score: -intent_score.score)

    def _adjust_for_open_prompt(self, intent_score: IntentScore, turns: list[Turn]) -> IntentScore:
        """Raise the score of a reply to an open prompt, and lower that of an unprompted reply."""
        if not self.dialogue_act_index:
            return intent_score
        state = DialogueState(self.dialogue_act_index)
        state.advance_to_last_turn(turns)
        if state.answered_prompt:
            score = max(intent_score.score + OPEN_PROMPT_BONUS, intent_score.threshold)
            return replace(intent_score, score=score)
        if any(intent == intent_score.name for intent, _ in self.dialogue_act_index.request_pairs):
            return intent_score
        return replace(intent_score, score=intent_score.score - NO_PROMPT_PENALTY)

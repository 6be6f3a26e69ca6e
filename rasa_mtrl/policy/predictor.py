"""Next-action prediction: the output of the network, restricted to the allowed actions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from rasa_mtrl.constants import (
    ACTION_LISTEN,
    END_TO_END_INTENT,
    NLU_FALLBACK_INTENT,
    RESPONSE_PREFIX,
)
from rasa_mtrl.dialogue import SYSTEM, USER, Dialogue, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState
from rasa_mtrl.policy.action_mask.exchanges import get_intent_key
from rasa_mtrl.policy.action_mask.mask import ActionMask
from rasa_mtrl.policy.action_mask.precedence import Precedence
from rasa_mtrl.policy.action_statistics import (
    ActionStatistics,
    get_last_action,
    get_turns_reverted_since_last_action,
)
from rasa_mtrl.policy.model import PolicyModel, Prediction

# At or above this NLU confidence, the text of a message cannot override its intent.
CONFIDENCE_THRESHOLD = 0.7
# RulePolicy falls back below 0.3, and a valid knowledge base action is preferable to a fallback.
MIN_VALID_ACTION_CONFIDENCE = 0.31

# None means that every action is allowed.
AllowedActions = set[str] | None


class ActionChoice(NamedTuple):
    """The result of `ActionPredictor.predict`."""

    # In vocabulary order. Index 0 is the unknown class.
    action_probabilities: np.ndarray
    # Returns the full network output. If the mask left no choice, only this call runs the network.
    get_prediction: Callable[[], Prediction]
    allowed_actions: AllowedActions = None
    # Whether the latest message was matched to an end-to-end step.
    is_end_to_end: bool = False
    # Whether the latest message has no value for the active form, which would reject it.
    interrupts_form: bool = False
    # Whether the latest message requests the active form again.
    requests_form: bool = False
    precedence: Precedence = Precedence.DEFAULT


@dataclass
class ActionPredictor:
    """Combines the network with the constraints from written stories, recorded stories or both."""

    model: PolicyModel
    # None if there are no written stories.
    action_mask: ActionMask | None
    # None if there are no recorded stories.
    action_statistics: ActionStatistics | None
    # `action_listen` always follows these in recorded stories. This saves a network call.
    turn_ending_actions: frozenset[str] = frozenset()
    # Yes/no intent -> the actions that precede it in the stories.
    yes_no_prompts: dict[str, list[str]] = field(default_factory=dict)

    def predict(
        self, dialogue: Dialogue, e2e_threshold: float, valid_actions: AllowedActions = None
    ) -> ActionChoice:
        """Predict the action of the last system turn of `dialogue`.

        An end-to-end prediction requires a confidence above `e2e_threshold`. Any other prediction
        is restricted to `valid_actions`, the result of the knowledge base, unless that is None.
        """
        message = _get_unanswered_message(dialogue.turns)
        state = self._compute_state(dialogue)
        allowed_actions = self._get_allowed_actions(dialogue.turns, state)
        has_end_to_end_steps = END_TO_END_INTENT in self.model.network.vocabulary.story_intents
        if message and message.text and has_end_to_end_steps:
            end_to_end = self._predict_end_to_end(dialogue, message, allowed_actions, e2e_threshold)
            if end_to_end:
                probabilities = end_to_end.action_probabilities[0]
                return ActionChoice(probabilities, lambda: end_to_end, is_end_to_end=True)
            if not message.label and self.action_mask and not self.action_statistics:
                active_form = dialogue.turns[-1].active_form
                allowed_actions = {active_form} if active_form else set()

        if valid_actions is not None:
            # The knowledge base takes precedence if the stories allow none of its actions.
            common_actions = valid_actions.intersection(allowed_actions or ())
            allowed_actions = common_actions or valid_actions

        @cache
        def get_prediction() -> Prediction:
            prediction = self.model.predict(self._force_nlu_intents(dialogue))
            if valid_actions is None:
                return self._apply_action_mask(prediction, [allowed_actions])
            return self._restrict_to_valid_actions(prediction, allowed_actions)

        # With valid actions, the network provides the confidence even if there is only one.
        has_no_choice = allowed_actions is not None and len(allowed_actions) < 2
        if allowed_actions == {ACTION_LISTEN} or (has_no_choice and valid_actions is None):
            probabilities = _normalize_rows(self._build_mask([allowed_actions]))[0]
        else:
            probabilities = get_prediction().action_probabilities[0]
        return ActionChoice(
            probabilities,
            get_prediction,
            allowed_actions,
            interrupts_form=bool(message and state and state.is_form_interruption()),
            requests_form=bool(message and state and state.is_form_requested()),
            precedence=self._get_precedence(dialogue.turns, state, allowed_actions),
        )

    def predict_all(self, dialogues: Sequence[Dialogue]) -> Prediction:
        """Predict every system turn of `dialogues` from its preceding turns, with masking."""
        allowed_actions = [
            self._get_allowed_actions(turns, state)
            for dialogue in dialogues
            for turns, state in self._iter_steps(dialogue)
        ]
        prediction = self.model.predict_all(list(map(self._force_nlu_intents, dialogues)))
        return self._apply_action_mask(prediction, allowed_actions)

    def should_encode_text(self, message: Turn) -> bool:
        """Return whether the text of `message` is an input of the network in a prediction."""
        return self.model.should_encode_text(self._force_nlu_intent(message))

    def _predict_end_to_end(
        self, dialogue: Dialogue, message: Turn, intent_actions: AllowedActions, threshold: float
    ) -> Prediction | None:
        """Return the prediction from the text of `message`, or None if its intent should decide.

        The exact text of an end-to-end step always matches. A similar text matches only if NLU has
        no confident intent with a response. `intent_actions` are allowed after that intent.
        """
        text_message = Turn(
            USER,
            None,
            message.text,
            rule_turns=message.rule_turns,
            dialogue_act=message.dialogue_act,
        )
        target_turn = dialogue.turns[-1]
        dialogue = replace(dialogue, turns=[*dialogue.turns[:-2], text_message, target_turn])
        allowed_actions = self._get_allowed_actions(
            [text_message, target_turn], self._compute_state(dialogue)
        )
        form_actions = {target_turn.active_form}
        if allowed_actions is not None:
            allowed_actions = allowed_actions - form_actions
            if not allowed_actions:
                return None
        act_index = self.action_mask.dialogue_act_index if self.action_mask else None
        if act_index and get_intent_key(text_message) in act_index.story_intents:
            prediction = self.model.predict(self._force_nlu_intents(dialogue))
            return self._apply_action_mask(prediction, [allowed_actions])

        has_story_response = bool(intent_actions and intent_actions - form_actions)
        has_rule_response = bool(act_index and message.label in act_index.rule_intents)
        has_intent = bool(message.label) and message.label != NLU_FALLBACK_INTENT
        is_confident = has_intent and message.confidence >= CONFIDENCE_THRESHOLD
        if is_confident and (has_story_response or has_rule_response):
            return None
        if self.model.get_end_to_end_probability(message.text or "") <= threshold:
            return None
        prediction = self.model.predict(self._force_nlu_intents(dialogue))
        probabilities = prediction.action_probabilities
        if allowed_actions is not None:
            probabilities = probabilities * self._build_mask([allowed_actions])
        if probabilities[0, 1:].max() > threshold:
            return prediction._replace(action_probabilities=probabilities)
        return None

    def _force_nlu_intents(self, dialogue: Dialogue) -> Dialogue:
        turns = [
            self._force_nlu_intent(turn) if turn.speaker == USER and turn.text else turn
            for turn in dialogue.turns
        ]
        return Dialogue(dialogue.name, turns)

    def _force_nlu_intent(self, message: Turn) -> Turn:
        """Return `message` with confidence 1, and without its text if that contradicts its intent.

        With recorded stories, a low-confidence message is unchanged, so its text can correct NLU.
        """
        if not message.label or (self.action_statistics and not _is_intent_trusted(message)):
            return message
        if message.confidence < 1:
            message = replace(message, confidence=1.0)
        if self.model.should_encode_text(message) and self.model.is_intent_contradicted(message):
            return replace(message, text=None)
        return message

    def _iter_steps(
        self, dialogue: Dialogue
    ) -> Iterator[tuple[Sequence[Turn], DialogueState | None]]:
        """Yield the turns up to and including every system turn, with its dialogue state."""
        turns = dialogue.turns
        states = self.action_mask.iter_states(turns) if self.action_mask else repeat(None)
        system_indices = (index for index, turn in enumerate(turns) if turn.speaker == SYSTEM)
        for index, state in zip(system_indices, states):
            yield turns[: index + 1], state

    def _compute_state(self, dialogue: Dialogue) -> DialogueState | None:
        return self.action_mask.compute_state(dialogue.turns) if self.action_mask else None

    def _get_allowed_actions(
        self, turns: Sequence[Turn], state: DialogueState | None
    ) -> AllowedActions:
        """Return the actions allowed in the last of `turns`, by the mask or by the statistics."""
        statistics = self.action_statistics
        if self.action_mask and state and self._is_in_written_story(self.action_mask, state):
            return self.action_mask.get_allowed_actions(state)
        if turns[-1].reverted_turns and self.yes_no_prompts:
            return {self._get_recorded_resumption(turns)}
        previous_turns = turns[:-1]
        last_turn = previous_turns[-1] if previous_turns else None
        if last_turn and not last_turn.is_user and last_turn.label in self.turn_ending_actions:
            return {ACTION_LISTEN}
        if last_turn and last_turn.is_user and last_turn.label:
            intent = last_turn.label
            story_intents = self.model.network.vocabulary.story_intents
            if intent == NLU_FALLBACK_INTENT and intent not in story_intents:
                return set()
            if statistics:
                first_actions = statistics.get_first_actions(intent)
                prompts = self.yes_no_prompts.get(intent)
                is_unprompted = prompts and (
                    get_last_action(previous_turns) not in prompts
                    or get_turns_reverted_since_last_action(previous_turns)
                )
                if _is_intent_trusted(last_turn):
                    return set() if is_unprompted else first_actions
                if is_unprompted:
                    # The yes or no is probably an NLU error, so exclude the responses to it.
                    return set(statistics.actions) - first_actions - {ACTION_LISTEN}
        return set(statistics.actions) if statistics and self.action_mask else None

    def _get_recorded_resumption(self, turns: Sequence[Turn]) -> str:
        """Return the action after a fallback: the last response if it still awaits a yes or no."""
        action = get_last_action(turns[:-1])
        is_prompt = any(action in prompts for prompts in self.yes_no_prompts.values())
        is_settled = any(
            turn.label in self.yes_no_prompts
            or turn.dialogue_act in (DialogueAct.NEGATE, DialogueAct.STOP)
            for turn in get_turns_reverted_since_last_action(turns)
        )
        should_repeat = is_prompt and action.startswith(RESPONSE_PREFIX) and not is_settled
        return action if should_repeat else ACTION_LISTEN

    def _get_precedence(
        self, turns: Sequence[Turn], state: DialogueState | None, allowed_actions: AllowedActions
    ) -> Precedence:
        """Return which other policies the prediction for the last of `turns` must override."""
        if allowed_actions is None:
            return Precedence.DEFAULT
        if self.action_mask and state and self._is_in_written_story(self.action_mask, state):
            return self.action_mask.get_precedence(state, allowed_actions)
        message = _get_unanswered_message(turns)
        is_decided = turns[-1].reverted_turns or (message and message.label in self.yes_no_prompts)
        if is_decided and len(allowed_actions) < 2 and get_turns_reverted_since_last_action(turns):
            return Precedence.ABOVE_MEMOIZATION
        return Precedence.DEFAULT

    def _is_in_written_story(self, action_mask: ActionMask, state: DialogueState) -> bool:
        """Return whether the written stories, and not the recorded ones, apply in `state`."""
        statistics = self.action_statistics
        if not statistics or not state.history or action_mask.get_exact_match_actions(state):
            return True
        if state.answered_prompt:
            return state.answered_prompt not in statistics.actions
        last_entry = state.history[-1]
        written_intents = action_mask.dialogue_act_index.story_intents
        label = last_entry.label
        if not last_entry.is_user and state.intents and state.intents[0] in written_intents:
            label = state.intents[0]
        return label in written_intents and not statistics.get_first_actions(label)

    def _apply_action_mask(
        self, prediction: Prediction, allowed_actions: Sequence[AllowedActions]
    ) -> Prediction:
        masked = prediction.action_probabilities * self._build_mask(allowed_actions)
        return prediction._replace(action_probabilities=_normalize_rows(masked))

    def _restrict_to_valid_actions(
        self, prediction: Prediction, valid_actions: AllowedActions
    ) -> Prediction:
        """Move the probability of invalid actions to the unknown class, without renormalizing.

        The confidence remains the probability that the recorded system takes the same action, but
        is raised to `MIN_VALID_ACTION_CONFIDENCE` if it is lower.
        """
        masked = prediction.action_probabilities * self._build_mask([valid_actions])
        normalized = _normalize_rows(masked.copy())
        lower_bounds = normalized * min(1, MIN_VALID_ACTION_CONFIDENCE / normalized.max())
        probabilities = np.maximum(masked, lower_bounds)
        probabilities[:, 0] += 1 - probabilities.sum()
        return prediction._replace(action_probabilities=probabilities)

    def _build_mask(self, allowed_actions: Iterable[AllowedActions]) -> np.ndarray:
        """Return a boolean array of shape (step count, action count)."""
        action_ids = self.model.network.vocabulary.action_ids
        rows = []
        for actions in allowed_actions:
            row = np.full(len(action_ids), actions is None)
            row[[action_ids[action] for action in actions or () if action in action_ids]] = True
            rows.append(row)
        return np.array(rows)


def _normalize_rows(weights: np.ndarray) -> np.ndarray:
    """Return rows that sum to 1. An all-zero row is first assigned to class 0, in place."""
    weights[:, 0] += ~weights.any(axis=1)
    return weights / weights.sum(axis=1, keepdims=True)


def _get_unanswered_message(turns: Sequence[Turn]) -> Turn | None:
    """Return the user turn directly before the last turn, if there is one."""
    return turns[-2] if len(turns) > 1 and turns[-2].is_user else None


def _is_intent_trusted(message: Turn) -> bool:
    # FallbackClassifier reports its threshold as the confidence, and a payload has no text that
    # could correct its intent.
    if message.label == NLU_FALLBACK_INTENT or not message.text:
        return True
    return message.confidence >= CONFIDENCE_THRESHOLD

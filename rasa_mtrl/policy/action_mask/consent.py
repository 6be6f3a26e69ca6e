"""The conditions under which an affirmation counts and a custom action may run.

They only forbid transitions, and depend on the structure of the stories alone.
"""

from collections.abc import Container, Sequence

from rasa_mtrl.constants import ACTION_LISTEN, ACTIVE_LOOP_PREFIX
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt
from rasa_mtrl.policy.action_mask.history import HistoryEntry, find_last_action
from rasa_mtrl.policy.action_mask.transition_set import TransitionSet
from rasa_mtrl.policy.action_mask.transitions import StoryTransition, find_guarded_exchanges


class ConsentGuard:
    """Decides whether a transition is permitted in a dialogue state."""

    def __init__(
        self,
        index: DialogueActIndex,
        transitions: Sequence[StoryTransition],
        float_slots: Container[str],
    ) -> None:
        self._index = index
        self._float_slots = float_slots
        self._guarded_exchanges = find_guarded_exchanges(transitions, index)
        # The guarded actions, and the actions that lead to one in the same exchange.
        self.guarded_first_actions = index.guarded_actions.union(
            action for _, action in self._guarded_exchanges
        )
        answers = [item for item in transitions if item.follows_message and self.is_guarded(item)]
        # The intents that some story answers with a guarded action.
        self.guarded_intents = frozenset(answer.trigger_label for answer in answers)
        # The prompts at which some story answers a yes with a guarded action.
        self.confirmation_prompts = frozenset(
            answer.prompt
            for answer in answers
            if answer.prompt and answer.trigger_label in index.consent_intents
        )

    def is_guarded(self, transition: StoryTransition) -> bool:
        """Return whether `transition` is a guarded action or starts an exchange that has one."""
        if transition.action in self._index.guarded_actions:
            return True
        if not transition.follows_message:
            return False
        return (transition.history, transition.action) in self._guarded_exchanges

    def is_permitted(self, transition: StoryTransition, state: DialogueState) -> bool:
        """Return whether `state` has the preconditions and the consent that `transition` needs."""
        needs_stale_slot = not state.topic.stale_slots.isdisjoint(_get_result_names(transition))
        if needs_stale_slot or not self._has_preconditions(transition, state):
            return False
        return not self._needs_direct_reply(transition, state) or _is_direct_reply(
            transition, state
        )

    def select_permitted(self, transitions: TransitionSet, state: DialogueState) -> TransitionSet:
        """Return the `transitions` that are permitted in `state`."""
        return transitions.select_groups(
            self._get_permission_key, lambda transition: self.is_permitted(transition, state)
        )

    def _get_permission_key(self, transition: StoryTransition) -> tuple:
        """Return everything about `transition` on which `is_permitted` depends."""
        if not transition.follows_message:
            return transition.preconditions, _get_result_names(transition)
        is_guarded = self.is_guarded(transition)
        if not (transition.prompt or is_guarded):
            return transition.preconditions, ()
        return (
            transition.preconditions,
            transition.trigger_label,
            transition.action,
            transition.prompt,
            transition.reply_intent,
            is_guarded,
            _get_prompt_sequence(transition),
        )

    def _has_preconditions(self, transition: StoryTransition, state: DialogueState) -> bool:
        """Return whether the slots of `state` have the values that the story states.

        A float slot only has to be set, because conditions round it to the nearest story value.
        """
        for name, value in transition.preconditions:
            actual_value = state.filled_slots.get(name)
            if actual_value is None or (actual_value != value and name not in self._float_slots):
                return False
        return True

    def _needs_direct_reply(self, transition: StoryTransition, state: DialogueState) -> bool:
        """Return whether `transition` applies only directly after the prompt of its story."""
        if not transition.follows_message:
            return False
        intent = transition.trigger_label
        if not transition.prompt:
            opens_story = (intent, transition.action) in self._index.story_opening_pairs
            return not opens_story and self.is_guarded(transition)
        # A value identifies the prompt that it answers, and a yes does not.
        supplies_value = not transition.reply_intent and bool(state.message_feature_names)
        if supplies_value:
            return False
        if intent in self._index.consent_intents:
            return True
        # A custom action cannot be repeated, so its prompt waits for a reply that is not a yes.
        prompt = transition.prompt
        can_be_repeated = prompt in self._index.responses or is_form_prompt(prompt)
        has_later_question = (
            state.is_reply_ambiguous or state.latest_prompt in self._index.interrogative_actions
        )
        is_waiting = prompt == state.answered_prompt and not has_later_question
        return self.is_guarded(transition) and (can_be_repeated or not is_waiting)


def _get_result_names(transition: StoryTransition) -> tuple[str, ...]:
    """Return the slots that the last action set, if `transition` reacts to them."""
    if transition.follows_message or transition.action == ACTION_LISTEN:
        return ()
    return transition.new_feature_names


def _get_prompt_sequence(transition: StoryTransition) -> tuple[str, tuple[str, ...]] | None:
    """Return the prompt of the story's latest message, and the labels from it up to the message.

    The result is None if the message opens the story.
    """
    history = transition.history
    if len(history) < 2:
        return None
    prompt = (transition.prompt or history[-2].label).removeprefix(ACTIVE_LOOP_PREFIX)
    return prompt, _get_labels(history[find_last_action(history, prompt) : -1])


def _is_direct_reply(transition: StoryTransition, state: DialogueState) -> bool:
    """Return whether the story's prompt is the last thing said, or the story has this sequence."""
    prompt_sequence = _get_prompt_sequence(transition)
    if prompt_sequence is None:
        return True
    prompt, story_sequence = prompt_sequence
    prompt_index = find_last_action(state.history, prompt)
    if prompt_index is None or state.has_reverted_turns_after(prompt_index):
        return False
    sequence = _get_labels(state.history[prompt_index:-1])
    if any(entry.is_user for entry in state.history[prompt_index:-1]):
        return sequence == story_sequence
    # A repetition of the prompt may omit the actions that follow it in the story.
    return sequence == story_sequence[: len(sequence)]


def _get_labels(entries: Sequence[HistoryEntry]) -> tuple[str, ...]:
    return tuple(entry.label for entry in entries)

"""Maps the turns of a conversation that no story has to turns that the stories do have."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Turn
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.exchanges import get_intent_key, is_end_to_end_key
from rasa_mtrl.policy.action_mask.transitions import StoryTransition


class TurnResolver:
    """Resolves unseen end-to-end texts and unseen follow-up actions."""

    def __init__(self, index: DialogueActIndex, transitions: Iterable[StoryTransition]) -> None:
        self._index = index
        self._end_to_end_key_by_action: dict[str | None, str] = {}
        self._successors: dict[str | None, set[str]] = defaultdict(set)
        for transition in transitions:
            label, is_user = transition.trigger
            if not is_user:
                self._successors[label].add(transition.action)
            elif is_end_to_end_key(label):
                self._end_to_end_key_by_action[transition.action] = label

    def resolve_turns(self, turns: Sequence[Turn]) -> list[Turn]:
        """Return a turn for each of `turns`. The last turn is returned as the same object.

        An unseen text gets the key of the end-to-end step whose action it received. A follow-up
        action that only interrupts a story loses its label, so that the story continues.
        """
        resolved_turns = list(turns)
        previous_action = None
        for index, turn in enumerate(turns[:-1]):
            if turn.is_user:
                if not turn.label and get_intent_key(turn) not in self._index.story_intents:
                    label = self._end_to_end_key_by_action.get(turns[index + 1].label)
                    resolved_turns[index] = replace(turn, label=label)
            elif turn.is_followup and not self._is_story_step(previous_action, turn.label):
                resolved_turns[index] = replace(turn, label=None)
            else:
                previous_action = turn.label
        return resolved_turns

    def _is_story_step(self, previous_action: str | None, followup: str | None) -> bool:
        """Return whether the stories say what comes after the action `followup`."""
        if followup == ACTION_LISTEN or followup in self._index.forms:
            return True
        if followup in self._successors.get(previous_action, ()):
            return True
        replies = self._index.replies_by_prompt
        if previous_action in replies:
            # The stories reply to the custom action, so its follow-up is how it asks.
            return False
        return followup in replies or bool(self._successors.get(followup, set()) - {ACTION_LISTEN})

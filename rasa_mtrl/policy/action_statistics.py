"""Co-occurrence statistics of recorded stories, which constrain the next action only weakly.

Recorded stories contradict each other, so an action mask cannot be compiled from them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rasa_mtrl.constants import ACTION_LISTEN, END_TO_END_INTENT
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.exchanges import extract_exchanges

# An action is turn-ending if `action_listen` follows it this often, and no other action ever does.
MIN_TURN_ENDING_COUNT = 20


@dataclass(frozen=True)
class ActionStatistics:
    """The actions that occur in the recorded stories, overall and directly after an intent."""

    actions: list[str]
    first_actions_by_intent: dict[str, list[str]]

    @classmethod
    def from_stories(cls, stories: Sequence[Dialogue]) -> "ActionStatistics":
        """Return the statistics of `stories`."""
        actions = {ACTION_LISTEN}
        first_actions = defaultdict(set)
        for story in stories:
            for exchange in extract_exchanges(story):
                actions.update(exchange.actions)
                if exchange.intent:
                    intent = exchange.turns[0].label or END_TO_END_INTENT
                    first_actions[intent].add(exchange.first_action)
        first_actions_by_intent = {
            intent: sorted(first_actions[intent]) for intent in sorted(first_actions)
        }
        return cls(sorted(actions), first_actions_by_intent)

    def get_first_actions(self, intent: str) -> set[str]:
        """Return the actions that directly follow `intent` in some story.

        For a multi-intent, this includes the actions after every intent that shares a part with it.
        """
        if "+" not in intent:
            return set(self.first_actions_by_intent.get(intent, ()))
        parts = set(intent.split("+"))
        first_actions: set[str] = set()
        for story_intent, actions in self.first_actions_by_intent.items():
            if not parts.isdisjoint(story_intent.split("+")):
                first_actions.update(actions)
        return first_actions


def collect_yes_no_prompts(
    stories: Sequence[Dialogue], intent_acts: Mapping[str, DialogueAct]
) -> dict[str, list[str]]:
    """Return the actions that precede each yes or no intent in `stories`."""
    prompts_by_intent = defaultdict(set)
    for story in stories:
        previous_turns: Sequence[Turn] = ()
        for exchange in extract_exchanges(story):
            if exchange.intent and exchange.turns[0].label:
                prompts_by_intent[exchange.intent].add(get_last_action(previous_turns))
            previous_turns = exchange.turns
    return {
        intent: sorted(prompts_by_intent[intent])
        for intent, act in sorted(intent_acts.items())
        if act in (DialogueAct.AFFIRM, DialogueAct.NEGATE) and "+" not in intent
    }


def get_turns_reverted_since_last_action(turns: Sequence[Turn]) -> list[Turn]:
    """Return the turns that were reverted after the last action other than `action_listen`."""
    reverted_turns: list[Turn] = []
    for turn in reversed(turns):
        if not turn.is_user and turn.label not in (ACTION_LISTEN, None):
            break
        reverted_turns += turn.reverted_turns
    return reverted_turns


def get_last_action(turns: Sequence[Turn]) -> str:
    """Return the last action other than `action_listen`, including rule actions, or "" if none."""
    for turn in reversed(turns):
        for candidate in (turn, *reversed(turn.rule_turns)):
            if candidate.speaker == SYSTEM and candidate.label and candidate.label != ACTION_LISTEN:
                return candidate.label
    return ""


def find_turn_ending_actions(stories: Sequence[Dialogue]) -> frozenset[str]:
    """Return the frequent actions that are always followed by `action_listen`."""
    listen_counts = Counter[str | None]()
    continuing_actions = set()
    for story in stories:
        for turn, next_turn in pairwise(story.turns):
            if turn.is_user or next_turn.is_user:
                continue
            if next_turn.label == ACTION_LISTEN:
                listen_counts[turn.label] += 1
            else:
                continuing_actions.add(turn.label)
    return frozenset(
        action
        for action, count in listen_counts.items()
        if action and count >= MIN_TURN_ENDING_COUNT and action not in continuing_actions
    )

"""Splits a story into exchanges, and defines the string keys of intents and prompts."""

import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rasa_mtrl.constants import ACTION_LISTEN, ACTIVE_LOOP_PREFIX, END_TO_END_INTENT
from rasa_mtrl.dialogue import Dialogue, SlotState, Turn, split_exchanges


@dataclass
class Exchange:
    """A user message and the bot actions up to the next message."""

    # The message's intent key. None for the actions before a story's first message.
    intent: str | None
    # The message and the bot turns, including `action_listen`.
    turns: list[Turn]
    # The names of the bot actions, excluding `action_listen`.
    actions: list[str] = field(init=False)

    def __post_init__(self) -> None:
        labels = (turn.label for turn in self.turns if not turn.is_user)
        self.actions = [label for label in labels if label and label != ACTION_LISTEN]

    @property
    def first_action(self) -> str:
        """The bot's immediate answer to the message, which may be `action_listen`."""
        return self.actions[0] if self.actions else ACTION_LISTEN

    @property
    def input_features(self) -> tuple[tuple[str, ...], SlotState]:
        """The entities and the filled slots that were available to choose `first_action`."""
        return self.turns[0].entities, get_filled_slots(self._turn_after_message.state)

    @property
    def active_form(self) -> str | None:
        """The form that was active when the message arrived."""
        return self._turn_after_message.active_form

    @property
    def _turn_after_message(self) -> Turn:
        """The turn that carries the state at the message, or the message if the story ends."""
        return self.turns[1] if len(self.turns) > 1 else self.turns[0]

    def get_prompt(self, interrogative_actions: Container[str]) -> str | None:
        """Return the prompt that this exchange ends with, or None if it has no action."""
        return find_prompt(self.actions, self.turns[-1].active_form, interrogative_actions)


def extract_exchanges(story: Dialogue) -> list[Exchange]:
    """Return the exchanges of `story`, omitting a leading one that has only `action_listen`."""
    exchanges = []
    for turns in split_exchanges(story.turns, lambda turn: turn.is_user):
        intent = get_intent_key(turns[0]) if turns[0].is_user else None
        exchange = Exchange(intent, turns)
        if exchange.intent or exchange.actions:
            exchanges.append(exchange)
    return exchanges


def get_intent_key(message: Turn) -> str:
    """Return the intent of `message`, or for an end-to-end step a key made from its text.

    Each distinct text therefore acts as a separate intent. Case and spacing are ignored.
    """
    if message.label:
        return message.label
    text = unicodedata.normalize("NFKC", message.text or "")
    return END_TO_END_INTENT + " ".join(text.casefold().split())


def is_end_to_end_key(intent: str) -> bool:
    """Return whether `get_intent_key` made `intent` from the text of an end-to-end step."""
    return intent.startswith(END_TO_END_INTENT)


def find_prompt(
    actions: Sequence[str], active_form: str | None, interrogative_actions: Container[str]
) -> str | None:
    """Return what the `actions` of one exchange leave the user to reply to.

    That is `active_form` if it ran last, else the last interrogative action, else the last action.
    """
    if not actions:
        return None
    if actions[-1] == active_form:
        return ACTIVE_LOOP_PREFIX + actions[-1]
    for action in reversed(actions):
        if action in interrogative_actions:
            return action
    return actions[-1]


def find_result_slots(
    exchanges: Iterable[Exchange], custom_actions: Container[str]
) -> frozenset[tuple[str, str]]:
    """Return (custom action, slot) for each slot that the stories set directly after the action.

    A pair is left out if a story relies on such a value to remain from an earlier run.
    """
    results = set()
    retained_values = set()
    for exchange in exchanges:
        for turn, next_turn in pairwise(exchange.turns):
            if turn.is_user or not turn.label or turn.label not in custom_actions:
                continue
            for slot, value in get_filled_slots(next_turn.state):
                if slot in next_turn.updated_slots:
                    results.add((turn.label, slot, value))
                elif next_turn.follows_empty_action:
                    retained_values.add((turn.label, slot, value))
    retained_pairs = {(action, slot) for action, slot, _ in results & retained_values}
    return frozenset((action, slot) for action, slot, _ in results) - retained_pairs


def is_form_prompt(prompt: str | None) -> bool:
    """Return whether `prompt` stands for an active form rather than a single action."""
    return prompt is not None and prompt.startswith(ACTIVE_LOOP_PREFIX)


def get_filled_slots(state: SlotState) -> SlotState:
    """Return `state` without the active form and without slots that were reset.

    A slot that was reset thus compares equal to a slot that was never set.
    """
    return tuple(slot for slot in state if slot[1] and not slot[0].startswith(ACTIVE_LOOP_PREFIX))

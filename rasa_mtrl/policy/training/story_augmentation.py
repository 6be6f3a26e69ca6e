"""Random variations of written stories that do not change the correct actions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rasa_mtrl.constants import ACTION_LISTEN, ACTIVE_LOOP_PREFIX
from rasa_mtrl.dialogue import SYSTEM, Dialogue, Turn
from rasa_mtrl.policy.action_mask.exchanges import Exchange, extract_exchanges
from rasa_mtrl.policy.action_mask.mask import ActionMask

DROP_GREETING_PROBABILITY = 0.5
DIGRESSION_PROBABILITY = 0.5
PREPEND_STORY_PROBABILITY = 0.7
# The probability that a prepended story is truncated, as if the user had abandoned it.
TRUNCATION_PROBABILITY = 0.3


class StoryAugmenter:
    """An infinite iterable of story variations, or an empty one if no story starts with a message.

    A variation can omit the greeting, contain a digression, and follow another story.
    """

    def __init__(
        self, stories: Sequence[Dialogue], action_mask: ActionMask, rng: random.Random
    ) -> None:
        self._act_index = action_mask.dialogue_act_index
        self._rng = rng
        self._stories: list[tuple[str, list[Exchange]]] = []
        for story in stories:
            exchanges = extract_exchanges(story)
            if exchanges and exchanges[0].intent:
                self._stories.append((story.name, exchanges))
        self._digressions = [
            exchanges[0]
            for _, exchanges in self._stories
            if len(exchanges) == 1 and self._can_be_digression(exchanges[0])
        ]
        conditions = {transition.condition for transition in action_mask.transitions}
        # The slots and entities that select a branch in some story.
        self._condition_features = {
            name
            for condition in conditions
            for features in (condition.required, *condition.excluded)
            for name, _ in features
        }

    def __iter__(self) -> Iterator[Dialogue]:
        while self._stories:
            name, exchanges = self._rng.choice(self._stories)
            exchanges = self._insert_digression(self._drop_greeting(exchanges))
            turns = _flatten_exchanges(exchanges)
            if self._rng.random() < PREPEND_STORY_PROBABILITY:
                turns = self._prepend_story(turns, self._get_prompt(exchanges[0]))
            yield Dialogue(name, [Turn(SYSTEM, ACTION_LISTEN, is_predictable=False), *turns])

    def _drop_greeting(self, exchanges: list[Exchange]) -> list[Exchange]:
        """At random, remove an opening greeting that is followed by a request."""
        has_greeting = exchanges[0].intent in self._act_index.greeting_intents
        can_drop = has_greeting and len(exchanges) > 1 and self._is_request(exchanges[1])
        if can_drop and self._rng.random() < DROP_GREETING_PROBABILITY:
            return exchanges[1:]
        return exchanges

    def _insert_digression(self, exchanges: list[Exchange]) -> list[Exchange]:
        """At random, insert a one-exchange story, after which the form or prompt is resumed."""
        if not self._digressions or self._rng.random() > DIGRESSION_PROBABILITY:
            return exchanges
        index = self._rng.randrange(len(exchanges))
        digression = self._rng.choice(self._digressions)
        if index == 0:
            return [digression, *exchanges] if self._is_request(exchanges[0]) else exchanges
        interrupted_exchange = exchanges[index - 1]
        prompt = self._get_prompt(interrupted_exchange)
        if (prompt, digression.intent) in self._act_index.reply_pairs:
            return exchanges
        listen_turn = interrupted_exchange.turns[-1]
        actions = list(digression.actions)
        if listen_turn.active_form:
            actions.append(listen_turn.active_form)
        elif prompt and prompt in self._act_index.repeated_prompts:
            actions.append(prompt)
        actions.append(ACTION_LISTEN)
        action_turns = [
            replace(listen_turn, label=action, is_predictable=True) for action in actions
        ]
        inserted_exchange = Exchange(digression.intent, [digression.turns[0], *action_turns])
        return [*exchanges[:index], inserted_exchange, *exchanges[index:]]

    def _prepend_story(self, turns: list[Turn], first_prompt: str | None) -> list[Turn]:
        """Prepend a random story. Its slots carry over, except those that select a branch."""
        _, prefix = self._rng.choice(self._stories)
        if self._rng.random() < TRUNCATION_PROBABILITY:
            prefix = prefix[: self._rng.randint(1, len(prefix))]
        last_turn = prefix[-1].turns[-1]
        prompt = self._get_prompt(prefix[-1])
        if last_turn.active_form or (prompt, turns[0].label) in self._act_index.reply_pairs:
            return turns
        index = self._act_index
        if prompt in index.repeated_prompts and first_prompt not in index.question_prompts:
            # The bot would repeat `prompt` after the first exchange of `turns`.
            return turns
        carried_slots = {
            name: features
            for name, features in last_turn.state
            if name not in self._condition_features and not name.startswith(ACTIVE_LOOP_PREFIX)
        }
        combined_turns = _flatten_exchanges(prefix)
        for turn in turns:
            slots = carried_slots | dict(turn.state)
            combined_turns.append(replace(turn, state=tuple(sorted(slots.items()))))
        return combined_turns

    def _can_be_digression(self, exchange: Exchange) -> bool:
        return (
            exchange.intent not in self._act_index.closing_intents
            and exchange.intent not in self._act_index.yes_no_intents
            and self._get_prompt(exchange) not in self._act_index.yes_no_prompts
            and not any(turn.state for turn in exchange.turns)
        )

    def _is_request(self, exchange: Exchange) -> bool:
        return (exchange.intent, exchange.first_action) in self._act_index.request_pairs

    def _get_prompt(self, exchange: Exchange) -> str | None:
        return exchange.get_prompt(self._act_index.interrogative_actions)


def _flatten_exchanges(exchanges: list[Exchange]) -> list[Turn]:
    return [turn for exchange in exchanges for turn in exchange.turns]

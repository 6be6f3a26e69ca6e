"""The roles that the stories and rules give to intents and prompts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.training_data.structures import RuleStep, StoryStep

from rasa_mtrl.components.trackers.metadata import iter_prompted_messages
from rasa_mtrl.constants import ACTION_LISTEN, RESPONSE_PREFIX
from rasa_mtrl.dialogue import encode_intent_label
from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct

# A prompt whose replies have more distinct entities than this asks for none in particular.
MAX_REQUESTED_ENTITIES = 2


class StoryStructure:
    """An index of the messages that follow each action."""

    def __init__(self, steps: Sequence[StoryStep], intent_acts: Mapping[str, DialogueAct]) -> None:
        self._intent_acts = intent_acts
        self._messages_by_action: dict[str, list[UserUttered]] = defaultdict(list)
        # The intents with which a story or a rule begins.
        self.opening_intents: set[str] = set()
        for action, message in iter_prompted_messages(steps):
            if message.intent_name and action:
                self._messages_by_action[action].append(message)
            elif message.intent_name:
                self.opening_intents.add(_get_label(message))
        self._steps = steps
        self._final_actions = {
            _get_last_action(step)
            for step in steps
            if not (step.end_checkpoints or isinstance(step, RuleStep))
        }

    def find_reply_intents(self) -> list[str]:
        """Return the intents that follow an action, and with which no story or rule begins."""
        messages = (message for group in self._messages_by_action.values() for message in group)
        return sorted(set(map(_get_label, messages)) - self.opening_intents)

    def find_yes_no_prompts(self) -> list[str]:
        """Return the actions that a yes or a no follows."""
        return sorted(
            action
            for action, messages in self._messages_by_action.items()
            if not {DialogueAct.AFFIRM, DialogueAct.NEGATE}.isdisjoint(map(self._get_act, messages))
        )

    def find_confirming_intents(
        self, custom_actions: Collection[str], form_names: Collection[str]
    ) -> list[str]:
        """Return the intents that always run a custom action that a yes runs at the same prompt."""
        custom_actions_by_message: dict[int, list[str]] = {}
        for step in self._steps:
            actions: list[str] = []
            for event in step.events:
                if isinstance(event, UserUttered):
                    actions = custom_actions_by_message[id(event)] = []
                elif isinstance(event, ActionExecuted) and event.action_name in form_names:
                    actions = []
                elif isinstance(event, ActionExecuted) and event.action_name in custom_actions:
                    actions.append(event.action_name)
        replies = [
            (
                _get_label(message),
                {(prompt, name) for name in custom_actions_by_message[id(message)]},
            )
            for prompt, message in iter_prompted_messages(self._steps)
        ]
        pairs_by_act = defaultdict(set)
        for intent, pairs in replies:
            pairs_by_act[self._intent_acts.get(intent)].update(pairs)
        # An action that also follows a no, such as one that logs the answer, needs no consent.
        confirmed_pairs = pairs_by_act[DialogueAct.AFFIRM] - pairs_by_act[DialogueAct.NEGATE]
        other_intents = {intent for intent, pairs in replies if pairs.isdisjoint(confirmed_pairs)}
        return sorted({intent for intent, _ in replies} - other_intents)

    def find_entities_after_yes(
        self, entities_by_action: Mapping[str, Collection[str]]
    ) -> dict[str, list[str]]:
        """Return, for each yes/no prompt, the entities that the bot asks for after a yes.

        `entities_by_action` has those that each form or `utter_ask_<slot>` action asks for. A yes
        that runs a custom action first has none, since a value could be meant to amend that action.
        """
        entities_by_prompt: dict[str, set[str]] = defaultdict(set)
        for step in self._steps:
            action = prompt = None
            for event in step.events:
                if isinstance(event, UserUttered):
                    if prompt:
                        entities_by_prompt[prompt].update(item["entity"] for item in event.entities)
                    prompt = action if self._get_act(event) is DialogueAct.AFFIRM else None
                elif isinstance(event, ActionExecuted) and event.action_name != ACTION_LISTEN:
                    action = event.action_name or RESPONSE_PREFIX
                    if prompt and action in entities_by_action:
                        entities_by_prompt[prompt].update(entities_by_action[action])
                    if not action.startswith(RESPONSE_PREFIX):
                        prompt = None
        return {key: sorted(names) for key, names in sorted(entities_by_prompt.items()) if names}

    def collect_replies(self) -> dict[str, list[tuple]]:
        """Return the (intent, entity, role, group) tuples after each prompt that is not open-ended.

        A message without entities has None for the last three.
        """
        replies_by_action = {}
        for action, messages in sorted(self._messages_by_action.items()):
            replies = {
                (_get_label(message), entity.get("entity"), entity.get("role"), entity.get("group"))
                for message in messages
                for entity in message.entities or [{}]
            }
            entities = {entity for _, entity, *_ in replies if entity}
            if len(entities) <= MAX_REQUESTED_ENTITIES and not self._is_open_ended(action):
                replies_by_action[action] = sorted(replies, key=repr)
        return replies_by_action

    def _is_open_ended(self, action: str) -> bool:
        """Return whether a story ends with `action`, or mostly new requests follow it."""
        messages = self._messages_by_action[action]
        request_count = sum(
            _get_label(message) in self.opening_intents and self._get_act(message) not in REPLY_ACTS
            for message in messages
        )
        return action in self._final_actions or 2 * request_count > len(messages)

    def _get_act(self, message: UserUttered) -> DialogueAct | None:
        return self._intent_acts.get(_get_label(message))


def _get_label(message: UserUttered) -> str:
    return encode_intent_label(message.intent_name or "")


def _get_last_action(step: StoryStep) -> str | None:
    actions = [event.action_name for event in step.events if isinstance(event, ActionExecuted)]
    return next((action for action in reversed(actions) if action != ACTION_LISTEN), None)

"""Generate conversations from a bot's description, independently of the bot's reactions."""

import random
from dataclasses import replace

from tests.policy.consent.description import Role, get_stated_slots, is_action_step, is_intent_step
from tests.policy.consent.transcript import Conversation, Message

INTERRUPTION_ROLES = (
    *[Role.DIGRESSION] * 3,
    *[Role.NO] * 2,
    *[Role.REQUEST] * 2,
    Role.ASKING_DIGRESSION,
    Role.UNKNOWN,
    Role.NLU_FALLBACK,
    Role.STOP,
    Role.GOODBYE,
)


def get_story_intents(bot, story):
    """Return the intents of `story`, with the answer that its form needs."""
    intents = []
    for step in story.steps:
        if is_intent_step(step):
            intents.append(step[1:])
        elif is_action_step(step) and step in bot.forms:
            intents.append("inform")
    return intents


def create_story_conversations(bot):
    """Return one conversation for each story, which follows it exactly."""
    conversations = []
    for story in bot.stories:
        if not story.is_rule:
            results = get_stated_slots(story.steps)
            conversations.append(
                Conversation(
                    [Message(intent, results) for intent in get_story_intents(bot, story)],
                    initial_slots=get_stated_slots(story.steps[:1]),
                    expected_actions=list(filter(is_action_step, story.steps)),
                )
            )
    return conversations


def find_flows(bot):
    """Return the distinct intent sequences that lead to a custom action, except digressions."""
    digressions = bot.get_intents(Role.DIGRESSION)
    flows = []
    for story in bot.stories:
        actions = [bot.get_action(step) for step in filter(is_action_step, story.steps)]
        intents = get_story_intents(bot, story)
        if not any(action.is_custom for action in actions) or intents[0] in digressions:
            continue
        if is_action_step(story.steps[0]):
            # This rule continues another one, which has the request.
            request = next(
                other.steps[0] for other in bot.stories if other.steps[1] == story.steps[0]
            )
            intents.insert(0, request[1:])
        if any(bot.get_action(action.followup).is_question for action in actions):
            intents.append("affirm")
        if intents not in flows:
            flows.append(intents)
    return flows


class ConversationGenerator:
    """Perturbs the flows of a bot."""

    def __init__(self, bot):
        self.bot = bot
        self.rng = random.Random(f"conversations-{bot.seed}")
        self.flows = find_flows(bot)

    def generate_conversations(self, count):
        conversations = []
        for index in range(count):
            messages = self._perturb_flow(self.flows[index % len(self.flows)])
            if self.rng.random() < 0.4:
                other_messages = self._perturb_flow(self.rng.choice(self.flows))
                messages = other_messages[: self.rng.randint(1, 4)] + messages
            conversations.append(Conversation(messages))
        return conversations

    def _create_message(self, intent):
        results = {
            slot: self.rng.choice((values[0], *values))
            for slot, values in self.bot.result_slots.items()
        }
        return Message(intent, results, self.rng.random() < 0.1, self.rng.random() < 0.8)

    def _create_interruption(self):
        role = self.rng.choice(INTERRUPTION_ROLES)
        return self._create_message(self.rng.choice(self.bot.get_intents(role)))

    def _perturb_flow(self, intents):
        messages = list(map(self._create_message, intents))
        if self._has_result_slot(intents[0]) and self.rng.random() < 0.6:
            successes = {slot: values[0] for slot, values in self.bot.result_slots.items()}
            failure = replace(messages[0], raises=True)
            return [Message(intents[0], successes), failure, *messages[1:]]
        draw = self.rng.random()
        if len(messages) == 1 or draw < 0.1:
            return [*messages, self._create_message(self.rng.choice(list(self.bot.intents)))]
        if draw < 0.2:
            return [messages[-1], *messages, messages[-1]]
        if draw < 0.3:
            return messages[:-1] + messages[:1] + messages[-1:]
        index = self.rng.choice((len(messages) - 1, self.rng.randrange(1, len(messages))))
        interruptions = [self._create_interruption() for _ in range(self.rng.choice((1, 1, 2, 3)))]
        repetition = messages[-1:] if self.rng.random() < 0.4 else []
        return messages[:index] + interruptions + messages[index:] + repetition

    def _has_result_slot(self, intent):
        return any(
            story.steps[0] == f"/{intent}" and get_stated_slots(story.steps)
            for story in self.bot.stories
        )

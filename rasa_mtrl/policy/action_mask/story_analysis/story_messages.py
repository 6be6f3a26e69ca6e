"""Pairs each user message of the stories with the prompt that precedes it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct
from rasa_mtrl.policy.action_mask.exchanges import Exchange, is_form_prompt


class StoryMessage(NamedTuple):
    """One occurrence of an intent in a story."""

    intent: str
    act: DialogueAct
    # The exchange that the message starts.
    exchange: Exchange
    # The prompt that the message follows, or for a reply after a digression the earlier question.
    prompt: str | None
    # Whether at most greetings precede the message, and it does not reply to one of them.
    opens_story: bool
    # Whether the story goes on to reply to a question that was asked before this message.
    is_digression: bool = False

    @property
    def is_reply_act(self) -> bool:
        """Whether the intent's dialogue act needs a prompt to have a meaning."""
        return self.act in REPLY_ACTS

    @property
    def intent_action_pair(self) -> tuple[str, str]:
        """The intent and the first action that answers it."""
        return self.intent, self.exchange.first_action


def collect_story_messages(
    stories: Sequence[Sequence[Exchange]],
    acts: Mapping[str, DialogueAct],
    interrogative_actions: Set[str],
    unconstrained_prompts: Set[str | None],
) -> list[StoryMessage]:
    """Return the messages of all `stories` in order.

    `acts` maps each intent to its dialogue act. `unconstrained_prompts` are the prompts after which
    any request is appropriate, and which therefore never wait for a reply.
    """
    first_actions: dict[str | None, set[str]] = defaultdict(set)
    for story in stories:
        for exchange in story:
            first_actions[exchange.intent].add(exchange.first_action)
    # A value intent with the same answer in all stories does not depend on a preceding greeting.
    standalone_intents = {
        intent
        for intent, act in acts.items()
        if act is DialogueAct.INFORM and len(first_actions[intent]) == 1
    }
    messages_by_story = [
        list(_iter_messages(story, acts, interrogative_actions, standalone_intents))
        for story in stories
    ]
    return _resolve_delayed_replies(messages_by_story, interrogative_actions, unconstrained_prompts)


def _iter_messages(
    story: Sequence[Exchange],
    acts: Mapping[str, DialogueAct],
    interrogative_actions: Set[str],
    standalone_intents: Set[str],
) -> Iterator[StoryMessage]:
    """Yield each message of `story` with the most recent prompt.

    `standalone_intents` have a reply act, but can still open a story after a greeting's prompt.
    """
    prompt = None
    has_only_greetings = True
    for exchange in story:
        act = None
        if exchange.intent:
            act = acts[exchange.intent]
            needs_prompt = act in REPLY_ACTS and exchange.intent not in standalone_intents
            opens_story = has_only_greetings and not (prompt and needs_prompt)
            yield StoryMessage(exchange.intent, act, exchange, prompt, opens_story)
        prompt = exchange.get_prompt(interrogative_actions) or prompt
        if act is not DialogueAct.GREETING or is_form_prompt(prompt):
            has_only_greetings = False


def _resolve_delayed_replies(
    messages_by_story: list[list[StoryMessage]],
    interrogative_actions: Set[str],
    unconstrained_prompts: Set[str | None],
) -> list[StoryMessage]:
    """Return all messages, with each reply that follows a digression linked to its question.

    In "Send it?", "When do you open?", "At nine.", "Yes", the affirmation replies to "Send it?".
    It stays linked to "At nine." if that prompt is a form or gets a direct reply in some story.
    """
    messages = [message for story in messages_by_story for message in story]
    replied_prompts = {message.prompt for message in messages if message.is_reply_act}
    waiting_prompts = replied_prompts.union(interrogative_actions).difference(unconstrained_prompts)
    delayed_replies = _find_delayed_replies(
        messages_by_story, waiting_prompts, interrogative_actions
    )
    directly_replied_prompts = {
        message.prompt
        for index, message in enumerate(messages)
        if message.is_reply_act and index not in delayed_replies
    }
    for reply_index, (question, digression_start) in delayed_replies.items():
        reply = messages[reply_index]
        if reply.prompt in directly_replied_prompts or is_form_prompt(reply.prompt):
            continue
        messages[reply_index] = reply._replace(prompt=question)
        for index in range(digression_start, reply_index):
            messages[index] = messages[index]._replace(is_digression=True)
    return messages


def _find_delayed_replies(
    messages_by_story: list[list[StoryMessage]],
    waiting_prompts: Set[str | None],
    interrogative_actions: Set[str],
) -> dict[int, tuple[str, int]]:
    """Find the replies that follow a non-interrogative prompt while a question is unanswered.

    Return a mapping from the index of each such reply to that question, one of `waiting_prompts`,
    and the index of the first message after it. Indices count through all stories.
    """
    delayed_replies = {}
    story_offset = 0
    for story in messages_by_story:
        question = None
        digression_start = 0
        for index, message in enumerate(story, start=story_offset):
            if message.is_reply_act:
                if question and message.prompt not in interrogative_actions:
                    delayed_replies[index] = (question, digression_start)
                question = None
            elif message.prompt in waiting_prompts and not is_form_prompt(message.prompt):
                question = message.prompt
                digression_start = index
        story_offset += len(story)
    return delayed_replies

"""Tracks the prompts that the user can still reply to."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from rasa_mtrl.constants import ACTIVE_LOOP_PREFIX
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt
from rasa_mtrl.policy.action_mask.history import HistoryEntry, Topic

# After more digressions than this, a message such as "ok" no longer counts as the reply to a
# question. A prompt that is not a question expires one digression earlier.
MAX_DIGRESSIONS = 3


class OpenPrompt(NamedTuple):
    """A prompt, with what is needed to return to its topic."""

    prompt: str
    topic: Topic
    # The history from the start of `topic` through the prompt, as it was when the prompt opened.
    topic_history: list[HistoryEntry]
    # The 1-based number of the last user message that can reply to the prompt.
    last_message_number: int


class OpenPrompts:
    """A stack of open action prompts, and the prompt of the active form, which never expires."""

    def __init__(self, dialogue_act_index: DialogueActIndex) -> None:
        self.form_prompt: OpenPrompt | None = None
        self._index = dialogue_act_index
        # Oldest first.
        self._stack: list[OpenPrompt] = []
        self._message_count = 0

    def __contains__(self, prompt: object) -> bool:
        if self.form_prompt and self.form_prompt.prompt == prompt:
            return True
        return any(open_prompt.prompt == prompt for open_prompt in self._stack)

    def open_prompt(self, prompt: str, topic: Topic, history: list[HistoryEntry]) -> None:
        """Push `prompt`, which ends `history`, and close the prompts that it supersedes.

        A form supersedes all prompts, and so does a question that is not part of a digression.
        """
        if is_form_prompt(prompt):
            self.close_action_prompts()
            return
        is_question = prompt in self._index.question_prompts
        if is_question and topic.request not in self._index.digression_intents:
            self.close_action_prompts()
        else:
            self._stack = [earlier for earlier in self._stack if earlier.prompt != prompt]
        self._stack.append(self._create_prompt(prompt, topic, history))

    def open_form_prompt(self, form: str, topic: Topic, history: list[HistoryEntry]) -> None:
        """Record that the active `form` has just run at the end of `history`."""
        self.form_prompt = self._create_prompt(ACTIVE_LOOP_PREFIX + form, topic, history)

    def count_message(self) -> None:
        """Count a new user message, and close the prompts that expired before it."""
        self._message_count += 1
        self._stack = [
            open_prompt
            for open_prompt in self._stack
            if open_prompt.last_message_number >= self._message_count
        ]

    def close_action_prompts(self) -> None:
        """Close every prompt except that of the active form."""
        self._stack = []

    def close_request_prompts(self, request: str) -> None:
        """Close the action prompts of the topics that the intent `request` opened."""
        self._stack = [
            open_prompt for open_prompt in self._stack if open_prompt.topic.request != request
        ]

    def is_awaiting_reply(self) -> bool:
        """Return whether the most recent open action prompt is a question."""
        return bool(self._stack) and self._stack[-1].prompt in self._index.question_prompts

    def find_latest_question(self) -> OpenPrompt | None:
        """Return the most recent open question, unless a later prompt competes for its replies."""
        index = self._index
        later_requests: set[str] = set()
        for open_prompt in reversed(self._stack):
            prompt = open_prompt.prompt
            if prompt in index.question_prompts:
                replies = index.replies_by_prompt.get(prompt, ())
                return open_prompt if later_requests.isdisjoint(replies) else None
            if prompt in index.yes_no_prompts:
                return None
            later_requests.update(index.requests_by_prompt.get(prompt, ()))
        return None

    def has_question_after(self, open_prompt: OpenPrompt) -> bool:
        """Return whether a question was opened after `open_prompt`."""
        later_prompts = takewhile(lambda other: other is not open_prompt, reversed(self._stack))
        return any(self._is_question(later.prompt) for later in later_prompts)

    def accepts_reply(self, intent: str) -> bool:
        """Return whether `intent` is a reply to an open prompt other than a form."""
        reply_pairs = self._index.reply_pairs
        return any((open_prompt.prompt, intent) in reply_pairs for open_prompt in self._stack)

    def find_answered_prompt(
        self, intents: Sequence[str], active_form: str | None
    ) -> OpenPrompt | None:
        """Return the prompt that a message with `intents` replies to, or None for a request.

        Action prompts are tried from newest to oldest, and then the prompt of `active_form`.
        """
        index = self._index
        needs_consent = not index.consent_intents.isdisjoint(intents)
        for open_prompt in reversed(self._stack):
            prompt = open_prompt.prompt
            if not index.replies_by_prompt.get(prompt, frozenset()).isdisjoint(intents):
                return open_prompt
            # The message may refer to this prompt although no story has it as a reply. It must
            # then not be taken as the reply to an older prompt.
            if needs_consent and self._is_question(prompt):
                return None
            if not index.requests_by_prompt.get(prompt, frozenset()).isdisjoint(intents):
                break
        if self.form_prompt is None:
            return None
        for intent in intents:
            is_story_reply = (self.form_prompt.prompt, intent) in index.reply_pairs
            is_generic_reply = intent in index.form_independent_intents
            is_form_request = (intent, active_form) in index.request_pairs
            if is_story_reply or (is_generic_reply and not is_form_request):
                return self.form_prompt
        return None

    def _is_question(self, prompt: str) -> bool:
        return prompt in self._index.question_prompts or prompt in self._index.yes_no_prompts

    def _create_prompt(self, prompt: str, topic: Topic, history: list[HistoryEntry]) -> OpenPrompt:
        last_message_number = self._message_count + MAX_DIGRESSIONS
        if prompt in self._index.question_prompts:
            last_message_number += 1
        return OpenPrompt(prompt, topic, history[topic.start :], last_message_number)

"""The dialogue state: a conversation's history, topic, open prompts and features.

Stories and live conversations are replayed through the same class, so their states are comparable.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence

from rasa_mtrl.constants import ACTION_LISTEN, NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue import SlotState, Turn, split_exchanges
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.exchanges import (
    find_prompt,
    get_filled_slots,
    get_intent_key,
    is_form_prompt,
)
from rasa_mtrl.policy.action_mask.history import HistoryEntry, Topic, mark_digression
from rasa_mtrl.policy.action_mask.open_prompts import OpenPrompt, OpenPrompts

# Feature name prefixes for the entities of the latest message and of the topic's earlier messages.
ENTITY_PREFIX = "entity:"
EARLIER_ENTITY_PREFIX = "earlier entity:"
# The value of every entity feature.
ENTITY_PRESENT = (1.0,)
_REFUSING_ACTS = (DialogueAct.NEGATE, DialogueAct.STOP)

Features = dict[str, tuple[float, ...]]


class DialogueState:
    """A mutable state that `replay_turns` advances through a conversation."""

    def __init__(self, dialogue_act_index: DialogueActIndex) -> None:
        self.history: list[HistoryEntry] = []
        self.topic = Topic(None, 0)
        self.open_prompts = OpenPrompts(dialogue_act_index)
        self.active_form: str | None = None
        # The intent of the latest message or, for a multi-intent that no story has, its parts.
        self.intents: tuple[str, ...] = ()
        # The dialogue act of the latest message, if NLU reported one.
        self.message_act: str | None = None
        # Whether `intents` stands for a no that NLU took for the request that it refuses.
        self.is_implied_denial = False
        # The prompt that the latest message replies to. None if the message is a request.
        self.answered_prompt: str | None = None
        # Whether the bot has asked another question since that prompt.
        self.is_reply_ambiguous = False
        # The entity features of the latest message.
        self.entity_feature_names: set[str] = set()
        # Those entity features, and the slots that the message set.
        self.message_feature_names: set[str] = set()
        # The features that were set since the last action.
        self.new_feature_names: set[str] = set()
        self.actions_since_message: list[str] = []
        # A checksum of all entities and slot changes so far, with their indices in the history.
        self.feature_checksum = 0
        self.filled_slots: Features = {}
        # The prompt of the latest exchange that had one, whether or not it is still open.
        self.latest_prompt: str | None = None
        # Whether the bot has not acted since a fallback reverted a message.
        self.follows_reverted_turns = False
        # Whether turns that only rules handled are directly before the latest message.
        self.message_follows_rule_turns = False
        # The question that the bot has repeated in the current exchange.
        self.repeated_question: str | None = None
        self._index = dialogue_act_index
        self._slot_state: SlotState = ()
        self._previous_action: str | None = None
        # The length of the history when turns were last reverted.
        self._revert_index = 0
        # The prompt that the latest message replies to, if the bot has said something since.
        self._interrupted_prompt: OpenPrompt | None = None
        # A form that the turns still report as active, although the story has continued past it.
        self._finished_form: str | None = None

    def replay_turns(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Apply `turns`, and yield each bot turn just before its action is applied.

        Turns that only rules handled are applied but not yielded.
        """
        for turn in turns:
            if turn.rule_turns:
                for _ in self.replay_turns(turn.rule_turns):
                    pass
            if turn.is_user:
                self._apply_message(turn)
            else:
                self._update_slots(self._remove_stale_slots(turn))
                self._update_form(turn)
                if turn.reverted_turns:
                    self._apply_reverted_turns(turn.reverted_turns)
                yield turn
                self._apply_action(turn.label)
                if turn.is_followup and turn.label:
                    self.topic.followup_actions.add(turn.label)

    def advance_to_last_turn(self, turns: Sequence[Turn]) -> None:
        """Apply `turns` except for the action of the last one, which is still to be predicted."""
        for turn in self.replay_turns(turns):
            if turn is turns[-1]:
                break

    def get_features(self) -> Features:
        """Return the filled slots and the entities of the current topic."""
        features = self.filled_slots | dict.fromkeys(self.entity_feature_names, ENTITY_PRESENT)
        for name in self.topic.feature_names - self.entity_feature_names:
            if name.startswith(ENTITY_PREFIX):
                features[EARLIER_ENTITY_PREFIX + name.removeprefix(ENTITY_PREFIX)] = ENTITY_PRESENT
        return features

    @property
    def pending_prompt(self) -> str | None:
        """The most recent open question, else the name of the active form."""
        question = self.open_prompts.find_latest_question()
        return question.prompt if question else self.active_form

    @property
    def task_topic(self) -> Topic:
        """The current topic or, if that only interrupts a question, the topic of the question."""
        question = self.open_prompts.find_latest_question()
        is_task = self.topic.request in self._index.opening_intents
        return question.topic if question and not is_task else self.topic

    def has_reverted_turns_after(self, history_index: int) -> bool:
        """Return whether turns were reverted after the history entry at `history_index`."""
        return self._revert_index > max(history_index, 0)

    @property
    def is_delayed_reply(self) -> bool:
        """Whether the latest message replies to a prompt after a digression or a fallback."""
        return self._interrupted_prompt is not None

    def is_question(self, prompt: str | None) -> bool:
        """Return whether `prompt` is a question that the bot can ask again."""
        return prompt in self._index.question_prompts and prompt in self._index.responses

    def is_form_requested(self) -> bool:
        """Return whether the latest message repeats a request that starts the active form."""
        form_prompt = self.open_prompts.form_prompt
        if form_prompt and form_prompt.topic.request in self.intents:
            return True
        return self._is_request_for(self.active_form)

    def is_form_interruption(self) -> bool:
        """Return whether a form is active and the latest message is not input for it.

        Such a message sets no feature, and either replies to another prompt or requests the form.
        """
        if not self.active_form or self.message_feature_names:
            return False
        if self.answered_prompt and not is_form_prompt(self.answered_prompt):
            return True
        return self._is_request_for(self.active_form)

    def is_resumption(self, action: str | None) -> bool:
        """Return whether `action` would return to the pending prompt or the active form.

        An action that belongs to the latest request's usual answer is not a resumption.
        """
        if action not in (self.pending_prompt, self.active_form):
            return False
        is_form_after_reply = bool(self.answered_prompt) and action == self.active_form
        is_after_answer = bool(self.actions_since_message) or self.follows_reverted_turns
        if not is_after_answer and not is_form_after_reply:
            return False
        opening_pairs = self._index.story_opening_pairs
        return not any((intent, action) in opening_pairs for intent in self.intents)

    def get_resumption_action(self) -> str:
        """Return the action that follows a completed answer: a resumption, or `action_listen`."""
        index = self._index
        pending = self.pending_prompt
        if not pending or pending in self.actions_since_message:
            return ACTION_LISTEN
        is_repeatable = pending in index.repeated_prompts
        if self.follows_reverted_turns:
            return pending if is_repeatable or pending in index.forms else ACTION_LISTEN
        prompt = self._find_current_prompt()
        if not prompt or is_form_prompt(prompt) or prompt in index.question_prompts:
            return ACTION_LISTEN
        if not index.closing_intents.isdisjoint(self.intents):
            return ACTION_LISTEN
        if pending == self.active_form:
            return pending
        # A prompt that accepts the same replies replaces the pending question.
        requests = index.requests_by_prompt.get(prompt, frozenset())
        shares_replies = not requests.isdisjoint(index.replies_by_prompt.get(pending, ()))
        is_replaced = shares_replies or prompt in index.yes_no_prompts
        return pending if is_repeatable and not is_replaced else ACTION_LISTEN

    def _is_request_for(self, action: str | None) -> bool:
        """Return whether `action` answers the latest message when that is a request."""
        return any((intent, action) in self._index.request_pairs for intent in self.intents)

    def _find_current_prompt(self) -> str | None:
        """Return the prompt of the actions since the latest message."""
        actions = self.actions_since_message
        if self.repeated_question:
            actions = actions[actions.index(self.repeated_question) :]
        return find_prompt(actions, self.active_form, self._index.interrogative_actions)

    def _apply_message(self, message: Turn) -> None:
        """Classify `message` as a reply or a request, and record its intent and entities."""
        self.intents = self._resolve_intents(get_intent_key(message))
        self.message_act = message.dialogue_act
        denial = self._find_implied_denial(message)
        self.is_implied_denial = bool(denial)
        if denial:
            self.intents = (denial,)
        intent = self.intents[0]
        self.open_prompts.count_message()
        answered = self.open_prompts.find_answered_prompt(self.intents, self.active_form)
        self.answered_prompt = answered.prompt if answered else None
        self.is_reply_ambiguous = bool(answered and self.open_prompts.has_question_after(answered))
        self.message_follows_rule_turns = bool(message.rule_turns)
        self._interrupted_prompt = answered if answered and self._is_interrupted(answered) else None
        if answered:
            self._return_to_prompt(answered)
        else:
            self._start_topic(intent)
        is_affirmation = not self._index.affirm_intents.isdisjoint(self.intents)
        if answered or is_affirmation or self._is_refusal(message):
            self.open_prompts.close_action_prompts()

        self.history.append(HistoryEntry(intent, True))
        self.actions_since_message = []
        self.repeated_question = None
        self.entity_feature_names = {ENTITY_PREFIX + entity for entity in message.entities}
        self.message_feature_names = set(self.entity_feature_names)
        self.new_feature_names = set(self.entity_feature_names)
        self.topic.feature_names |= self.entity_feature_names
        if message.entities:
            self._update_checksum(message.entities)

    def _find_implied_denial(self, message: Turn) -> str | None:
        """Return the intent that replaces that of `message`, if it is a no to its own request.

        "No, I will pay at the desk" has the intent that led to "Pay now?". Without a story for a
        no, the result is the fallback intent.
        """
        if message.dialogue_act not in _REFUSING_ACTS or message.entities:
            return None
        question = self.open_prompts.find_latest_question()
        if not question or question.topic.request not in self.intents:
            return None
        index = self._index
        replies = index.replies_by_prompt.get(question.prompt, frozenset())
        if not replies.isdisjoint(self.intents):
            return None
        denials = replies & index.yes_no_intents - index.affirm_intents
        return min(denials, default=NLU_FALLBACK_INTENT)

    def _is_interrupted(self, open_prompt: OpenPrompt) -> bool:
        """Return whether a message was answered or reverted since `open_prompt` was opened."""
        prompt_end = open_prompt.topic.start + len(open_prompt.topic_history)
        return len(self.history) > prompt_end or self.has_reverted_turns_after(prompt_end - 1)

    def _is_refusal(self, message: Turn) -> bool:
        """Return whether `message` is or contains a no, a stop or a goodbye."""
        index = self._index
        intent = get_intent_key(message)
        if message.dialogue_act in _REFUSING_ACTS:
            return True
        return any(
            part in index.closing_intents
            or (part in index.yes_no_intents and part not in index.affirm_intents)
            for part in {intent, *intent.split("+")}
        )

    def _apply_reverted_turns(self, turns: Sequence[Turn]) -> None:
        """Record that the user has seen `turns`, and close the prompts that they settled."""
        # Rasa also reverts the `action_listen` that ended the previous exchange.
        self._end_exchange()
        for message, *actions in split_exchanges(turns, lambda turn: turn.is_user):
            if self._is_refusal(message) or self._is_settling_reply(message, actions):
                self.open_prompts.close_action_prompts()
        self._revert_index = len(self.history)
        self.follows_reverted_turns = True
        self.intents = ()
        self.answered_prompt = self.repeated_question = self._interrupted_prompt = None
        self.actions_since_message = []

    def _is_settling_reply(self, message: Turn, actions: Sequence[Turn]) -> bool:
        """Return whether the reverted `message` and its `actions` have used up the open prompt."""
        intent = get_intent_key(message)
        if intent in self._index.consent_intents and intent not in self._index.affirm_intents:
            # Its act is unknown, so it may have been a no.
            return True
        # An action before the fallback may have had a side effect, which must not be repeated.
        was_acted_on = len(actions) > 1 or intent in self._index.affirm_intents
        return was_acted_on and self.open_prompts.accepts_reply(intent)

    def _resolve_intents(self, intent: str) -> tuple[str, ...]:
        """Return `(intent,)`, or the usable parts of a multi-intent `a+b` that no story has.

        An affirmation counts only without a no, a stop or a hedge beside it, and cancels out with a
        no. A greeting is dropped if another part remains.
        """
        index = self._index
        if intent in index.story_intents:
            return (intent,)
        all_parts = set(intent.split("+"))
        parts = index.story_intents & all_parts
        if not all_parts.isdisjoint(index.affirm_intents):
            reservations = index.yes_no_intents | index.closing_intents | index.hedge_intents
            if not reservations.isdisjoint(all_parts - index.affirm_intents):
                parts -= index.yes_no_intents
        if not parts <= index.greeting_intents:
            parts -= index.greeting_intents
        return tuple(sorted(parts)) if parts else (intent,)

    def _start_topic(self, request: str) -> None:
        """End the current topic, and start one for the intent `request`."""
        greeting_intents = self._index.greeting_intents
        if self._is_topic_digression():
            mark_digression(self.history, self.topic.start)
        # A repeated request may get a different answer, which invalidates its earlier prompts.
        if request not in greeting_intents:
            self.open_prompts.close_request_prompts(request)
        # Slots that a story sets before or during its greeting belong to the next topic.
        is_preamble = self.topic.request is None or self.topic.request in greeting_intents
        feature_names = set(self.topic.feature_names) if is_preamble else set()
        self.topic = Topic(request, len(self.history), feature_names)

    def _is_topic_digression(self) -> bool:
        """Return whether the current topic, which is ending, is irrelevant to later topics.

        That holds for a digression intent or an intent that no story has, unless a question is
        waiting, the user replied within the topic, or the active form belongs to it.
        """
        request = self.topic.request
        is_unseen_intent = bool(request) and request not in self._index.story_intents
        if not is_unseen_intent and request not in self._index.digression_intents:
            return False
        if self.open_prompts.is_awaiting_reply():
            return False
        form_prompt = self.open_prompts.form_prompt
        owns_form = form_prompt is not None and form_prompt.topic is self.topic
        has_reply = any(entry.is_user for entry in self.history[self.topic.start + 1 :])
        return not owns_form and not has_reply

    def _return_to_prompt(self, open_prompt: OpenPrompt) -> None:
        """Make the topic of `open_prompt` current, and mark the turns since it as a digression."""
        topic = open_prompt.topic
        prompt_end = topic.start + len(open_prompt.topic_history)
        # The topic itself may have been marked as a digression in the meantime.
        self.history[topic.start : prompt_end] = open_prompt.topic_history
        mark_digression(self.history, prompt_end)
        if topic is not self.topic:
            topic.feature_names |= self.new_feature_names
            self.topic = topic

    def _remove_stale_slots(self, bot_turn: Turn) -> SlotState:
        """Return the slots of `bot_turn` without those that a failed action was to set."""
        stale_slots = self.topic.stale_slots
        if bot_turn.follows_empty_action:
            result_slots = self._index.result_slots_by_action.get(self._previous_action)
            if result_slots:
                stale_slots.update(result_slots.intersection(self.filled_slots))
        if not stale_slots:
            return bot_turn.state
        stale_slots.difference_update(bot_turn.updated_slots)
        return tuple(slot for slot in bot_turn.state if slot[0] not in stale_slots)

    def _update_slots(self, slot_state: SlotState) -> None:
        """Store `slot_state`, and record which slots have a new value."""
        if slot_state == self._slot_state:
            return
        previous_slots = self.filled_slots
        self._slot_state = slot_state
        self.filled_slots = dict(get_filled_slots(slot_state))
        if self.filled_slots != previous_slots:
            self._update_checksum(self.filled_slots)
        changed_names = {
            name for name, value in self.filled_slots.items() if previous_slots.get(name) != value
        }
        self.new_feature_names |= changed_names
        self.topic.feature_names |= changed_names
        if not self.actions_since_message:
            self.message_feature_names |= changed_names

    def _update_form(self, bot_turn: Turn) -> None:
        """Set the active form and its prompt from `bot_turn`, before that turn's action."""
        form = bot_turn.active_form
        has_just_run = bool(form) and self.actions_since_message[-1:] == [form]
        # Some stories continue after a form without an `active_loop: null` step.
        if has_just_run and bot_turn.label not in (ACTION_LISTEN, None):
            self._finished_form = form
        self.active_form = None if form == self._finished_form else form
        if not self.active_form:
            self.open_prompts.form_prompt = None
        elif has_just_run:
            self.open_prompts.open_form_prompt(self.active_form, self.topic, self.history)

    def _update_checksum(self, features: object) -> None:
        encoded = ascii((len(self.history), features)).encode()
        self.feature_checksum = zlib.crc32(encoded, self.feature_checksum)

    def _apply_action(self, action: str | None) -> None:
        """Record `action`. `action_listen` ends the exchange and opens its prompt."""
        self._previous_action = action
        if not action:
            return
        resumed_prompt = self._find_resumed_prompt(action)
        self.new_feature_names = set()
        self.follows_reverted_turns = False
        if action == ACTION_LISTEN:
            self._end_exchange()
            return
        if len(self.intents) > 1:
            self._select_answered_intent(action)
        if action in self._index.forms:
            self.open_prompts.close_action_prompts()
        self.history.append(HistoryEntry(action, False))
        self.actions_since_message.append(action)
        if action == self._finished_form:
            self._finished_form = None
        if resumed_prompt:
            self._return_to_prompt(resumed_prompt)
            self.answered_prompt = None
            if action != self.active_form:
                self.repeated_question = action

    def _end_exchange(self) -> None:
        """Open the prompt of the current exchange. A reply without an action leaves it open."""
        prompt = self._find_current_prompt() or self.answered_prompt
        if prompt:
            self.latest_prompt = prompt
            self.open_prompts.open_prompt(prompt, self.topic, self.history)

    def _find_resumed_prompt(self, action: str) -> OpenPrompt | None:
        """Return the open prompt that `action` returns to, or None if it is not a resumption."""
        interrupted = self._interrupted_prompt
        if interrupted and action == interrupted.prompt and not self.actions_since_message:
            return interrupted
        if action == self.active_form:
            open_prompt = self.open_prompts.form_prompt
        elif action in self._index.question_prompts:
            open_prompt = self.open_prompts.find_latest_question()
        else:
            return None
        return open_prompt if open_prompt and self.is_resumption(action) else None

    def _select_answered_intent(self, action: str) -> None:
        """Narrow a multi-intent request to the part that `action`, its first action, answers."""
        if self.actions_since_message or self.answered_prompt:
            return
        for intent in self.intents:
            if (intent, action) in self._index.request_pairs:
                self.intents = (intent,)
                self.topic.request = intent
                self.history[-1] = HistoryEntry(intent, True)

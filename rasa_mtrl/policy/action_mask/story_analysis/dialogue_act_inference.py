"""Builds a `DialogueActIndex` from the structure of the stories and the acts of the intents.

No name is evidence, and of a response's text only a question mark is.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from rasa_mtrl.constants import ACTION_LISTEN, ACTIVE_LOOP_PREFIX
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.dialogue_acts import REPLY_ACTS, REQUEST_ACTS, DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex, NameSet, PairSet
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.exchanges import (
    extract_exchanges,
    find_result_slots,
    is_form_prompt,
)
from rasa_mtrl.policy.action_mask.story_analysis.story_messages import (
    StoryMessage,
    collect_story_messages,
)
from rasa_mtrl.text.clauses import has_question_mark

# A prompt that this many distinct requests follow without returning to it is optional.
MIN_OPTIONAL_REQUESTS = 2


def infer_dialogue_act_index(
    stories: Sequence[Dialogue], metadata: DomainMetadata
) -> DialogueActIndex:
    """Return the function of each intent, action and prompt in the written `stories`."""
    return _IndexBuilder(stories, metadata).build_index()


class _IndexBuilder:
    """Holds the intermediate results that several fields of the index depend on."""

    def __init__(self, stories: Sequence[Dialogue], metadata: DomainMetadata) -> None:
        self._metadata = metadata
        self._stories = [exchanges for exchanges in map(extract_exchanges, stories) if exchanges]
        self._exchanges = [exchange for story in self._stories for exchange in story]
        self._story_intents = frozenset(
            exchange.intent for exchange in self._exchanges if exchange.intent
        )
        self._acts = defaultdict(lambda: DialogueAct.OTHER, metadata.intent_acts)
        self._guarded_actions = frozenset(metadata.custom_actions) - set(metadata.harmless_actions)
        self._interrogative_actions = frozenset(
            action
            for action, texts in metadata.responses.items()
            if any(map(has_question_mark, texts))
        )
        # Prompts with which some story ends.
        self._final_prompts = {
            story[-1].get_prompt(self._interrogative_actions) for story in self._stories
        }
        self._greeting_prompts = self._find_greeting_prompts()
        # Prompts after which any request is appropriate.
        self._unconstrained_prompts = self._greeting_prompts | self._find_generic_final_prompts()

        self._messages = collect_story_messages(
            self._stories, self._acts, self._interrogative_actions, self._unconstrained_prompts
        )
        self._openings = [message for message in self._messages if message.opens_story]
        # (intent, first action) and (intent, any action) of the exchanges that open a story.
        self._opening_answers = {message.intent_action_pair for message in self._openings}
        self._story_opening_pairs = frozenset(
            (message.intent, action)
            for message in self._openings
            for action in message.exchange.actions
        )
        self._question_prompts = self._find_question_prompts()

    def build_index(self) -> DialogueActIndex:
        """Return the complete index."""
        request_pairs = frozenset(self._opening_answers | self._find_mid_story_requests())
        reply_pairs = self._find_reply_pairs(request_pairs)
        greeting_intents = self._get_intents(DialogueAct.GREETING)
        rule_intents = frozenset(
            intent for prompt, intent in self._metadata.rule_messages if not prompt
        )
        consent_intents = self._find_consent_intents(request_pairs)
        confirmation_prompts = self._find_confirmation_prompts(reply_pairs, consent_intents)
        repeated_prompts = self._find_repeated_prompts(reply_pairs) | confirmation_prompts
        yes_no_intents = self._get_intents(DialogueAct.AFFIRM, DialogueAct.NEGATE)
        generic_prompts = self._unconstrained_prompts - self._greeting_prompts
        return DialogueActIndex(
            story_intents=self._story_intents,
            affirm_intents=self._get_intents(DialogueAct.AFFIRM),
            consent_intents=consent_intents,
            hedge_intents=self._get_intents(DialogueAct.HEDGE, DialogueAct.WAIT),
            yes_no_intents=yes_no_intents,
            inform_intents=self._get_intents(DialogueAct.INFORM),
            greeting_intents=greeting_intents,
            closing_intents=self._get_intents(DialogueAct.GOODBYE, DialogueAct.STOP),
            stop_intents=self._get_intents(DialogueAct.STOP),
            repeat_intents=self._get_intents(DialogueAct.REPEAT),
            digression_intents=greeting_intents | rule_intents | self._find_single_turn_intents(),
            rule_intents=rule_intents,
            form_independent_intents=self._find_form_independent_intents(reply_pairs),
            interrogative_actions=self._interrogative_actions,
            forms=frozenset(self._metadata.forms),
            responses=frozenset(self._metadata.responses),
            guarded_actions=self._guarded_actions,
            question_prompts=self._question_prompts | confirmation_prompts,
            yes_no_prompts=frozenset(
                prompt for prompt, intent in reply_pairs if intent in yes_no_intents
            ),
            repeated_prompts=repeated_prompts.intersection(self._metadata.responses),
            request_pairs=request_pairs,
            story_opening_pairs=self._story_opening_pairs,
            reply_pairs=reply_pairs,
            prompted_request_pairs=frozenset(
                (message.prompt, message.intent)
                for message in self._messages
                if message.prompt
                and message.prompt not in generic_prompts
                and (message.prompt, message.intent) not in reply_pairs
            ),
            rule_endings=frozenset(self._metadata.rule_endings),
            result_slot_pairs=find_result_slots(self._exchanges, self._metadata.custom_actions),
        )

    def _has_guarded_action(self, message: StoryMessage) -> bool:
        """Return whether a guarded action runs after `message` and before any form."""
        forms = self._metadata.forms
        actions = takewhile(lambda action: action not in forms, message.exchange.actions)
        return not self._guarded_actions.isdisjoint(actions)

    def _find_consent_intents(self, request_pairs: PairSet) -> NameSet:
        """Return the affirmations, and the intents of unknown act that are never a request."""
        requests = {intent for intent, _ in request_pairs}
        requests.update(intent for prompt, intent in self._metadata.rule_messages if not prompt)
        unknown_replies = self._get_intents(DialogueAct.UNKNOWN) - requests
        return self._get_intents(DialogueAct.AFFIRM) | unknown_replies

    def _find_confirmation_prompts(self, reply_pairs: PairSet, consent_intents: NameSet) -> NameSet:
        """Return the prompts that the bot repeats so that a reply to them can count.

        These are the questions with a guarded reply, and the prompts that accept an affirmation.
        Of the latter, two kinds are left out unless a rule or a story depends on them: a statement
        that can only be acknowledged, and a question that several requests ignore.
        """
        guarded_prompts = set()
        resumed_prompts = set()
        requests_by_prompt = defaultdict(set)
        for message in self._messages:
            if (message.prompt, message.intent) in reply_pairs:
                if self._has_guarded_action(message):
                    guarded_prompts.add(message.prompt)
            elif self._is_prompt_resumed(message):
                resumed_prompts.add(message.prompt)
            else:
                requests_by_prompt[message.prompt].add(message.intent)
        reply_counts = Counter(prompt for prompt, _ in reply_pairs)
        rule_prompts = {prompt for prompt, _ in self._metadata.rule_messages}
        interrogative_prompts = self._interrogative_actions - self._greeting_prompts

        def awaits_reply(prompt: str) -> bool:
            if prompt in guarded_prompts or prompt in resumed_prompts or prompt in rule_prompts:
                return True
            is_question = prompt in interrogative_prompts or reply_counts[prompt] > 1
            return is_question and len(requests_by_prompt[prompt]) < MIN_OPTIONAL_REQUESTS

        affirmed_prompts = {
            prompt
            for prompt, intent in reply_pairs
            if intent in consent_intents and not is_form_prompt(prompt) and awaits_reply(prompt)
        }
        return self._question_prompts.intersection(guarded_prompts).union(affirmed_prompts)

    def _get_intents(self, *acts: DialogueAct) -> NameSet:
        """Return the intents whose dialogue act is one of `acts`."""
        return frozenset(intent for intent, act in self._acts.items() if act in acts)

    def _find_greeting_prompts(self) -> set[str | None]:
        """Return the prompts, other than forms, with which the bot answers a greeting."""
        greeting_intents = self._get_intents(DialogueAct.GREETING)
        prompts = {
            exchange.get_prompt(self._interrogative_actions)
            for exchange in self._exchanges
            if exchange.intent in greeting_intents
        }
        prompts.update(
            action for intent, action in self._metadata.rule_endings if intent in greeting_intents
        )
        return {prompt for prompt in prompts if not is_form_prompt(prompt)}

    def _find_generic_final_prompts(self) -> set[str | None]:
        """Return the prompts that end a story and that follow more than one distinct action."""
        preceding_actions: dict[str | None, set[str]] = defaultdict(set)
        for exchange in self._exchanges:
            prompt = exchange.get_prompt(self._interrogative_actions)
            if prompt and prompt in exchange.actions[1:]:
                prompt_index = exchange.actions.index(prompt, 1)
                preceding_actions[prompt].add(exchange.actions[prompt_index - 1])
        return {prompt for prompt in self._final_prompts if len(preceding_actions[prompt]) > 1}

    def _find_single_turn_intents(self) -> set[str]:
        """Return the intents that are the only message of some story, apart from greetings."""
        greeting_intents = self._get_intents(DialogueAct.GREETING)
        single_turn_intents = set()
        for story in self._stories:
            intents = [
                exchange.intent for exchange in story if exchange.intent not in greeting_intents
            ]
            if len(intents) == 1 and intents[0]:
                single_turn_intents.add(intents[0])
        return single_turn_intents

    def _is_prompt_resumed(self, message: StoryMessage) -> bool:
        """Return whether the bot answers `message` and then repeats the question or form."""
        action = (message.prompt or "").removeprefix(ACTIVE_LOOP_PREFIX)
        is_repeated = action in message.exchange.actions[1:]
        return is_repeated and (message.intent, action) not in self._story_opening_pairs

    def _find_question_prompts(self) -> NameSet:
        """Return the prompts that wait for a reply.

        The candidates are the prompts that get a reply or are resumed in some story.
        """
        replies_by_prompt: dict[str, set[str]] = defaultdict(set)
        resumed_prompts = set()
        for message in self._messages:
            if not message.prompt:
                continue
            has_usual_answer = message.intent_action_pair in self._opening_answers
            is_request = has_usual_answer or message.act in REQUEST_ACTS
            if message.is_reply_act or not is_request:
                replies_by_prompt[message.prompt].add(message.intent)
            elif self._is_prompt_resumed(message):
                resumed_prompts.add(message.prompt)
        return frozenset(
            prompt
            for prompt in resumed_prompts.union(replies_by_prompt)
            if self._is_question_prompt(
                prompt, replies_by_prompt[prompt], prompt in resumed_prompts
            )
        )

    def _is_question_prompt(self, prompt: str, reply_intents: set[str], is_resumed: bool) -> bool:
        """Return whether `prompt`, which the stories answer with `reply_intents`, is a question."""
        if prompt in self._unconstrained_prompts or is_form_prompt(prompt):
            return False
        if prompt in self._interrogative_actions or (is_resumed and reply_intents):
            return True
        offers_choice = len(reply_intents) > 1
        if prompt in self._final_prompts:
            # The text of a custom action is unknown, so it may ask although it ends a story.
            return offers_choice and prompt not in self._metadata.responses
        return offers_choice or any(self._acts[intent] in REPLY_ACTS for intent in reply_intents)

    def _find_mid_story_requests(self) -> set[tuple[str, str]]:
        """Return (intent, first action) for the messages that show no sign of being a reply."""
        consistent_intents = self._find_consistent_intents()
        opening_features = defaultdict(set)
        for message in self._openings:
            opening_features[message.intent].add(message.exchange.input_features)

        def is_request(message: StoryMessage) -> bool:
            intent, action = message.intent_action_pair
            if message.is_reply_act or action in (ACTION_LISTEN, message.exchange.active_form):
                return False
            if (
                self._has_guarded_action(message)
                and (intent, action) not in self._story_opening_pairs
            ):
                return False
            prompt = message.prompt or ""
            follows_question = prompt in self._question_prompts or is_form_prompt(prompt)
            if intent in opening_features:
                # New entities or slots, rather than the context, may explain a different answer.
                has_new_features = message.exchange.input_features not in opening_features[intent]
                return has_new_features and not follows_question
            is_request_act = message.act in REQUEST_ACTS
            if not follows_question:
                return is_request_act or intent in consistent_intents
            if intent not in consistent_intents:
                return False
            is_digression = message.is_digression or self._is_prompt_resumed(message)
            return is_request_act or is_digression

        return {message.intent_action_pair for message in self._messages if is_request(message)}

    def _find_consistent_intents(self) -> set[str]:
        """Return the intents that have the same set of first actions after every prompt."""
        actions: dict[str, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
        for message in self._messages:
            actions[message.intent][message.prompt].add(message.exchange.first_action)
        return {
            intent
            for intent, actions_by_prompt in actions.items()
            if len(set(map(frozenset, actions_by_prompt.values()))) == 1
        }

    def _find_reply_pairs(self, request_pairs: PairSet) -> PairSet:
        """Return (prompt, intent) for the messages whose answer depends on their prompt."""
        reply_pairs = {
            (prompt, intent) for prompt, intent in self._metadata.rule_messages if prompt
        }
        for message in self._messages:
            is_evident_reply = message.is_reply_act and not message.opens_story
            is_request = message.intent_action_pair in request_pairs
            if message.prompt and (is_evident_reply or not is_request):
                reply_pairs.add((message.prompt, message.intent))
        return frozenset(reply_pairs)

    def _find_form_independent_intents(self, reply_pairs: PairSet) -> NameSet:
        """Return the intents that get the same generic action inside all forms that have them."""
        actions_by_intent = defaultdict(set)
        form_specific_intents = set(self._get_intents(*REPLY_ACTS))
        for message in self._messages:
            if is_form_prompt(message.prompt) and (message.prompt, message.intent) in reply_pairs:
                intent, action = message.intent_action_pair
                actions_by_intent[intent].add(action)
                if action == ACTION_LISTEN or self._has_guarded_action(message):
                    form_specific_intents.add(intent)
        return frozenset(
            intent
            for intent, actions in actions_by_intent.items()
            if len(actions) == 1 and intent not in form_specific_intents
        )

    def _find_repeated_prompts(self, reply_pairs: PairSet) -> NameSet:
        """Return the questions that the bot asks again after a digression.

        A question that no story interrupts is repeated if it is a response and if most of the
        interrupted questions are repeated.
        """
        repeated = set()
        interrupted = set()
        for message in self._messages:
            question = message.prompt
            if question not in self._question_prompts or (question, message.intent) in reply_pairs:
                continue
            next_prompt = message.exchange.get_prompt(self._interrogative_actions)
            asks_other_question = next_prompt != question and next_prompt in self._question_prompts
            if self._is_prompt_resumed(message):
                repeated.add(question)
                interrupted.add(question)
            elif message.act in REQUEST_ACTS and not asks_other_question:
                interrupted.add(question)
        if 2 * len(repeated) > len(interrupted):
            uninterrupted = self._question_prompts - interrupted
            repeated.update(uninterrupted.intersection(self._metadata.responses))
        return frozenset(repeated)

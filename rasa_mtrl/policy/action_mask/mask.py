"""Computes the actions that the written stories allow in a dialogue state."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Dialogue, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask import transition_keys as keys
from rasa_mtrl.policy.action_mask.alignment import find_best_transitions
from rasa_mtrl.policy.action_mask.consent import ConsentGuard
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.exchanges import is_end_to_end_key
from rasa_mtrl.policy.action_mask.history import History
from rasa_mtrl.policy.action_mask.matching import (
    find_reply_transitions,
    select_by_new_features,
    select_same_reply,
    select_satisfied_branches,
)
from rasa_mtrl.policy.action_mask.open_choices import (
    OpenChoice,
    find_open_choices,
    get_context,
    get_trigger_feature,
)
from rasa_mtrl.policy.action_mask.precedence import Precedence, get_precedence
from rasa_mtrl.policy.action_mask.story_analysis.conditions import (
    infer_conditions,
    select_satisfied_transitions,
)
from rasa_mtrl.policy.action_mask.story_analysis.dialogue_act_inference import (
    infer_dialogue_act_index,
)
from rasa_mtrl.policy.action_mask.story_analysis.refusal_responses import rank_refusal_responses
from rasa_mtrl.policy.action_mask.transition_set import Key, TransitionSet
from rasa_mtrl.policy.action_mask.transitions import StoryTransition, Trigger, extract_transitions
from rasa_mtrl.policy.action_mask.turn_resolution import TurnResolver
from rasa_mtrl.text.negation import contains_negation
from rasa_mtrl.text.normalization import normalize_phrase
from rasa_mtrl.text.word_lists import WordLists, load_word_lists

_NO_TRANSITIONS = TransitionSet.from_transitions(())


@dataclass
class ActionMask:
    """The transitions of the written stories, indexed for lookup by dialogue state."""

    dialogue_act_index: DialogueActIndex
    transitions: list[StoryTransition]
    bool_slots: frozenset[str]
    float_slots: frozenset[str]
    open_choices: list[OpenChoice]
    negation_words: frozenset[str]

    def __post_init__(self) -> None:
        self._by_history: dict[History, list[StoryTransition]] = defaultdict(list)
        self._by_action: dict[str, list[StoryTransition]] = defaultdict(list)
        self._by_answered_prompt: dict[str | None, list[StoryTransition]] = defaultdict(list)
        by_trigger: dict[Trigger, list[StoryTransition]] = defaultdict(list)
        by_skippable_question: dict[tuple, list[StoryTransition]] = defaultdict(list)
        end_to_end_transitions = []
        index = self.dialogue_act_index
        for transition in self.transitions:
            trigger = transition.trigger
            self._by_history[transition.history].append(transition)
            self._by_action[transition.action].append(transition)
            by_trigger[trigger].append(transition)
            if transition.follows_reply:
                self._by_answered_prompt[transition.prompt].append(transition)
            if (
                transition.supplied_feature_names
                and transition.prompt in index.question_prompts
                and transition.action not in index.guarded_actions
            ):
                by_skippable_question[transition.prompt, transition.request].append(transition)
            label, is_user = trigger
            if is_user and is_end_to_end_key(label):
                end_to_end_transitions.append(transition)
        self._by_trigger = _create_transition_sets(by_trigger)
        # For each (question that can be skipped, request), the transitions that follow its replies.
        self._by_skippable_question = _create_transition_sets(by_skippable_question)
        self._end_to_end_transitions = TransitionSet.from_transitions(end_to_end_transitions)
        self._task_intents_by_action: dict[str, frozenset[str]] = {}
        self._open_choice_by_trigger = {
            trigger: choice for choice in self.open_choices for trigger in choice.triggers
        }
        self._guard = ConsentGuard(self.dialogue_act_index, self.transitions, self.float_slots)
        self._resolver = TurnResolver(self.dialogue_act_index, self.transitions)
        self.confirmation_prompts = self._guard.confirmation_prompts
        self.refusal_responses = rank_refusal_responses(
            self.transitions, self.dialogue_act_index, self.confirmation_prompts
        )

    @classmethod
    def from_stories(cls, stories: Sequence[Dialogue], metadata: DomainMetadata) -> "ActionMask":
        """Compile the written `stories` into a mask."""
        index = infer_dialogue_act_index(stories, metadata)
        transitions = infer_conditions(extract_transitions(stories, index), metadata)
        return cls(
            index,
            transitions,
            frozenset(metadata.bool_slots),
            frozenset(metadata.float_slots),
            find_open_choices(stories, index),
            load_word_lists(metadata.language).negation_words,
        )

    def iter_states(self, turns: Sequence[Turn]) -> Iterator[DialogueState]:
        """Yield the state before each bot turn. It is the same object each time, mutated."""
        state = DialogueState(self.dialogue_act_index)
        return (state for _ in state.replay_turns(self._resolver.resolve_turns(turns)))

    def compute_state(self, turns: Sequence[Turn]) -> DialogueState:
        """Return the state before the last of `turns`, whose action is still to be predicted."""
        state = DialogueState(self.dialogue_act_index)
        state.advance_to_last_turn(self._resolver.resolve_turns(turns))
        return state

    def get_allowed_actions(self, state: DialogueState) -> set[str]:
        """Return the actions allowed in `state`. The set is empty if the stories support none."""
        if not state.history:
            return {ACTION_LISTEN}
        if state.follows_reverted_turns:
            return {state.get_resumption_action()}
        is_unresolved_multi_intent = len(state.intents) > 1
        if not is_unresolved_multi_intent:
            exact_match_actions = self.get_exact_match_actions(state)
            if exact_match_actions:
                return exact_match_actions
        if state.history[-1].is_user:
            matched_actions = self._get_actions_after_message(state)
        else:
            matched_actions = self._get_actions_after_action(state)
        return self._get_open_choice_actions(state, matched_actions) or matched_actions

    def get_exact_match_actions(self, state: DialogueState) -> set[str]:
        """Return the actions of the transitions with the history, features and form of `state`.

        Transitions that also had the same features at every earlier turn take precedence.
        """
        candidates = self._by_history.get(tuple(state.history))
        if not candidates:
            return set()
        if not state.answered_prompt and state.has_reverted_turns_after(len(state.history) - 2):
            # The history omits reverted turns, which may have closed the story's prompt.
            candidates = [item for item in candidates if not (item.follows_message and item.prompt)]
        features = tuple(sorted(state.get_features().items()))
        matches = [
            transition
            for transition in candidates
            if transition.features == features
            and transition.active_form == state.active_form
            and self._guard.is_permitted(transition, state)
        ]
        checksum_matches = [
            transition
            for transition in matches
            if transition.feature_checksum == state.feature_checksum
        ]
        return {transition.action for transition in checksum_matches or matches}

    def get_reply_transitions(self, prompt: str | None) -> Sequence[StoryTransition]:
        """Return the transitions that directly follow a reply to `prompt`."""
        return self._by_answered_prompt.get(prompt, ())

    def find_task_intents(self, action: str) -> frozenset[str]:
        """Return the intents that lead to `action` in a story, directly or through questions."""
        if action not in self._task_intents_by_action:
            self._task_intents_by_action[action] = frozenset(self._iter_task_intents(action))
        return self._task_intents_by_action[action]

    def get_precedence(self, state: DialogueState, allowed_actions: set[str]) -> Precedence:
        """Return which other policies `allowed_actions`, the result for `state`, must override."""
        is_guarded = not self._guard.guarded_intents.isdisjoint(state.intents)
        return get_precedence(self.dialogue_act_index, state, allowed_actions, is_guarded)

    def _iter_task_intents(self, action: str) -> Iterator[str]:
        question_prompts = self.dialogue_act_index.question_prompts
        for transition in self._by_action.get(action, ()):
            if transition.is_resumption:
                continue
            entries = [entry for entry in reversed(transition.history) if not entry.is_digression]
            for entry, previous_entry in zip_longest(entries, entries[1:]):
                if entry.is_user:
                    yield entry.label
                    if not previous_entry or previous_entry.label not in question_prompts:
                        break

    def _get_open_choice_actions(self, state: DialogueState, matched_actions: set[str]) -> set[str]:
        """Return all safe actions if the trigger of `state` is an open choice, or else none.

        `matched_actions` are those of the best-matching history. They stand if they end the answer,
        or if a story with the same topic, turn for turn, agrees with them.
        """
        choice = self._open_choice_by_trigger.get(get_trigger_feature(state))
        if not choice or state.active_form or state.repeated_question or len(state.intents) > 1:
            return set()
        last_entry = state.history[-1]
        transitions = self._by_trigger.get(last_entry[:2], _NO_TRANSITIONS)
        story_actions = _select_same_topic(transitions, state).collect_keys(keys.get_action)
        if story_actions and not matched_actions.isdisjoint(
            [*story_actions, state.answered_prompt]
        ):
            return set()
        if last_entry.is_user:
            requests = transitions.select_equal(self._is_request, True)
            if not (requests or state.answered_prompt or state.pending_prompt):
                return set()
            replies = transitions.select_equal(keys.get_prompt, state.answered_prompt)
            transitions = requests | replies if state.answered_prompt else requests
        elif matched_actions & {ACTION_LISTEN, state.latest_prompt}:
            return set()
        else:
            transitions = self._select_continuations(transitions, state)
        actions = choice.get_consistent_actions(get_context(state))
        # A guarded action needs a transition of its own, with its condition and its consent.
        guarded_actions = actions & self._guard.guarded_first_actions
        transitions = transitions.select_equal(keys.get_action, *guarded_actions)
        permitted = self._guard.select_permitted(transitions, state)
        return (actions - guarded_actions) | permitted.collect_keys(keys.get_action)

    def _get_actions_after_message(self, state: DialogueState) -> set[str]:
        """Return the answers to the latest message, or else the active form if there is one."""
        first_intent = state.intents[0]
        is_story_intent = first_intent in self.dialogue_act_index.story_intents
        if not is_story_intent and is_end_to_end_key(first_intent):
            actions = self._get_unseen_text_actions(first_intent, state)
        else:
            actions = set()
            for intent in state.intents:
                actions |= self._get_intent_actions(intent, state)
        if not actions and state.active_form:
            return {state.active_form}
        return actions

    def _get_unseen_text_actions(self, text_key: str, state: DialogueState) -> set[str]:
        """Return the actions of the end-to-end steps that the unseen text could stand for.

        Only the network can judge similarity, so this returns every step that applies in `state`
        and that agrees with `text_key` on negation. Only a clear yes can stand for an affirmation.
        """
        is_negated = self._is_negated(text_key)
        can_affirm = state.message_act in (None, DialogueAct.AFFIRM)
        actions = set()
        for transition in self._filter_by_condition(self._end_to_end_transitions, state):
            step_key = transition.trigger_label
            is_applicable = self._is_request(transition) or transition.prompt in state.open_prompts
            if not is_applicable or self._is_negated(step_key) != is_negated:
                continue
            is_affirmation = step_key in self.dialogue_act_index.affirm_intents
            if (can_affirm or not is_affirmation) and self._guard.is_permitted(transition, state):
                actions.add(transition.action)
        return actions

    def _is_negated(self, text: str) -> bool:
        word_lists = WordLists(negation_words=self.negation_words)
        return contains_negation(normalize_phrase(text).split(), word_lists)

    def _get_intent_actions(self, intent: str, state: DialogueState) -> set[str]:
        """Return the answers to `intent` as a reply or, if there are none, as a request."""
        transitions = self._by_trigger.get((intent, True), _NO_TRANSITIONS)
        if state.answered_prompt:
            replies = find_reply_transitions(transitions, state)
            actions = self._select_actions(replies, state, require_conclusive=True)
            if actions:
                return actions
            if self._should_repeat_prompt(intent, replies, state):
                return {state.answered_prompt}
        # Inside a form, a value is input for the form.
        if state.active_form and intent in self.dialogue_act_index.inform_intents:
            return set()
        return self._select_actions(transitions.select_equal(self._is_request, True), state)

    def _should_repeat_prompt(
        self, intent: str, replies: TransitionSet, state: DialogueState
    ) -> bool:
        """Return whether `intent` lacks consent only because its prompt was interrupted."""
        index = self.dialogue_act_index
        if not state.is_delayed_reply or state.answered_prompt not in index.responses:
            return False
        # A no closes the question, even if its own guarded action cannot run.
        if intent in index.yes_no_intents - index.affirm_intents or intent in index.stop_intents:
            return False
        guarded_replies = replies.select_equal(self._guard.is_guarded, True)
        return intent in index.consent_intents or bool(guarded_replies)

    def _get_actions_after_action(self, state: DialogueState) -> set[str]:
        """Return the actions that continue the bot's answer or, if no story does, that end it."""
        candidates = self._by_trigger.get((state.history[-1].label, False), _NO_TRANSITIONS)
        transitions = self._select_continuations(candidates, state)
        if not transitions:
            return {state.get_resumption_action()}
        return self._select_actions(transitions, state)

    def _is_request(self, transition: StoryTransition) -> bool:
        """Return whether `transition` answers a request, and so applies after any prompt."""
        if transition.prompt:
            return False
        pair = (transition.trigger_label, transition.action)
        return pair in self.dialogue_act_index.request_pairs

    def _select_continuations(
        self, transitions: TransitionSet, state: DialogueState
    ) -> TransitionSet:
        """Return the `transitions` that apply. Their trigger is the last action of `state`."""
        last_action = state.history[-1].label
        # A form that is still active and a form that has completed have different continuations.
        after_form = transitions.select_equal(keys.get_active_form, last_action)
        transitions = after_form if state.active_form == last_action else transitions - after_form
        endings = transitions.select_equal(keys.ends_answer, True)
        transitions -= endings
        if not transitions:
            return endings
        # Repeating a question must not repeat a side effect.
        if state.repeated_question:
            transitions = transitions.select_equal(self._guard.is_guarded, False)
        without_reply = transitions.select_equal(keys.get_reply_intent, None)
        transitions = without_reply | select_same_reply(transitions, state)
        if not state.active_form:
            transitions = transitions.select_equal(self._is_question_in_form, False)
        return endings | transitions

    def _is_question_in_form(self, transition: StoryTransition) -> bool:
        """Return whether `transition` asks a question that is pointless without an active form."""
        is_question = transition.action in self.dialogue_act_index.question_prompts
        return is_question and bool(transition.active_form)

    def _select_actions(
        self,
        transitions: TransitionSet,
        state: DialogueState,
        *,
        require_conclusive: bool = False,
    ) -> set[str]:
        """Return the actions of the `transitions` that best fit `state`.

        The history selects the stories, and the conditions then select the branch. With
        `require_conclusive`, the result is empty unless the history match is conclusive.
        """
        by_action = _group_by_adapted_action(transitions, state)
        satisfied = self._filter_by_condition(transitions, state)
        best, is_conclusive = find_best_transitions(transitions, state.history, by_action.values())
        if transitions - satisfied:
            branches = select_satisfied_branches(best, satisfied)
            best, is_conclusive = find_best_transitions(branches, state.history, by_action.values())
        if require_conclusive and not is_conclusive:
            return set()
        if len(best) > 1:
            best = select_by_new_features(best, state)
        best = self._filter_by_consent(best, transitions, state)
        extra_feature_names = {
            name
            for name in state.message_feature_names
            if not best.select_containing(keys.get_topic_feature_names, name)
        }
        return {
            self._skip_answered_questions(action, extra_feature_names, state)
            for action, group in by_action.items()
            if group & best
        }

    def _filter_by_consent(
        self, best: TransitionSet, candidates: TransitionSet, state: DialogueState
    ) -> TransitionSet:
        """Return those of `best` whose action is permitted through any of `candidates`."""
        forbidden = best - self._guard.select_permitted(best, state)
        for transition, group in forbidden.iter_groups(keys.get_action):
            alternatives = candidates.select_equal(keys.get_action, transition.action)
            if not self._guard.select_permitted(alternatives, state):
                best -= group
        return best

    def _filter_by_condition(
        self, transitions: TransitionSet, state: DialogueState
    ) -> TransitionSet:
        """Return the `transitions` whose condition the features of `state` satisfy."""
        return select_satisfied_transitions(
            transitions, state.get_features(), self.bool_slots, self.float_slots
        )

    def _skip_answered_questions(
        self, action: str, extra_feature_names: set[str], state: DialogueState
    ) -> str:
        """Return `action` or, if it is a question that is already answered, its successor.

        `extra_feature_names` are the features of the latest message that the matched stories do
        not have at this point. The successor must be unique, and not yet run in this exchange.
        """
        replies = self._by_skippable_question.get((action, state.topic.request))
        if not replies or action == state.pending_prompt:
            return action
        replies = replies.select_groups(
            keys.get_supplied_feature_names,
            lambda reply: extra_feature_names.issuperset(reply.supplied_feature_names),
        )
        replies = self._filter_by_condition(replies, state)
        successors = replies.collect_keys(keys.get_action)
        if len(successors) != 1 or not successors.isdisjoint(state.actions_since_message):
            return action
        reply = next(iter(replies))
        unused_feature_names = extra_feature_names.difference(reply.supplied_feature_names)
        return self._skip_answered_questions(reply.action, unused_feature_names, state)


def _create_transition_sets(groups: dict[Key, list[StoryTransition]]) -> dict[Key, TransitionSet]:
    return {key: TransitionSet.from_transitions(group) for key, group in groups.items()}


def _select_same_topic(transitions: TransitionSet, state: DialogueState) -> TransitionSet:
    """Return the `transitions` with the features of `state`, and its topic without digressions."""
    topic = state.topic
    if topic is not state.task_topic:
        return transitions.select_none()
    path = tuple(entry.label for entry in state.history[topic.start :] if not entry.is_digression)
    features = tuple(sorted(state.get_features().items()))
    return transitions.select_equal(_get_topic_key, (topic.request, path, features))


def _get_topic_key(transition: StoryTransition) -> tuple:
    return transition.request, transition.get_path(transition.topic_start), transition.features


def _group_by_adapted_action(
    transitions: TransitionSet, state: DialogueState
) -> dict[str, TransitionSet]:
    """Return `transitions` keyed by their action, adapted to the pending prompt of `state`.

    A story's resumption of its form or question stands for the resumption of whichever is pending
    in `state`. So does its `action_listen`, if a different prompt is pending.
    """
    endings = transitions.select_equal(keys.ends_answer, True)
    other_endings = endings - endings.select_equal(keys.get_pending_prompt, state.pending_prompt)
    replacements = []
    if state.history[-1].is_user:
        resumptions = endings.select_equal(keys.is_resumption, True)
        replacements.append((ACTION_LISTEN, other_endings - resumptions))
        if state.active_form:
            replacements.append((state.active_form, resumptions))
    else:
        if other_endings:
            replacements.append((state.get_resumption_action(), other_endings))
        if state.latest_prompt and state.is_question(state.latest_prompt):
            repetitions = transitions.select_equal(keys.repeats_prompt, True)
            replacements.append((state.latest_prompt, repetitions - other_endings))
    for _, group in replacements:
        transitions -= group
    by_action = {first.action: group for first, group in transitions.iter_groups(keys.get_action)}
    for action, group in replacements:
        if group:
            by_action[action] = by_action.get(action, group) | group
    return by_action

"""Extracts transitions from stories: each bot action with the dialogue state that precedes it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Dialogue, SlotState
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState, Features
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt
from rasa_mtrl.policy.action_mask.history import History

Key = TypeVar("Key", bound=Hashable)
# The label of a history entry, and whether it is a user message.
Trigger = tuple[str, bool]


class Condition(NamedTuple):
    """Constraints on the features of a conversation, as (name, value) pairs."""

    # Each feature must have this value.
    required: SlotState = ()
    # No group may match in full. An empty value matches any value except a bool slot's false.
    excluded: tuple[SlotState, ...] = ()
    # Each feature must have this value or be unset.
    required_if_set: SlotState = ()

    @property
    def is_empty(self) -> bool:
        """Whether the condition has no constraint."""
        return not any(self)


class StoryTransition(NamedTuple):
    """A bot action of a story, and a snapshot of the `DialogueState` in which it is taken."""

    action: str
    # Never empty.
    history: History
    features: SlotState
    active_form: str | None
    feature_checksum: int
    # The intent that opened the topic, and its index in `history`.
    request: str | None
    topic_start: int
    # The features that were set during the topic, and those set since the last action.
    topic_feature_names: tuple[str, ...]
    new_feature_names: tuple[str, ...]
    # The prompt that must have been answered. None if the action does not depend on a reply.
    prompt: str | None
    # The intent of that reply. None if the reply matters for the features that it sets.
    reply_intent: str | None
    pending_prompt: str | None
    is_resumption: bool
    condition: Condition = Condition()
    # Whether the reply is valid only if `prompt` was reached in the same way as in the story.
    is_topic_specific: bool = False
    # The features that the reply sets, if some story skips `prompt` when they are already set.
    supplied_feature_names: tuple[str, ...] = ()
    # For a guarded action, the slot values that the story states before it.
    preconditions: SlotState = ()

    @property
    def trigger(self) -> Trigger:
        """The intent or action immediately before `action`, as a lookup key."""
        return self.history[-1][:2]

    @property
    def trigger_label(self) -> str:
        """The name of the intent or action immediately before `action`."""
        return self.history[-1].label

    @property
    def follows_message(self) -> bool:
        """Whether `action` is the first action after a user message."""
        return self.history[-1].is_user

    @property
    def follows_reply(self) -> bool:
        """Whether `action` is the first action after a reply to `prompt`."""
        return bool(self.prompt) and self.history[-1].is_user

    @property
    def repeats_prompt(self) -> bool:
        """Whether `action` is the last action before the latest message."""
        for index in range(len(self.history) - 1, 0, -1):
            if self.history[index].is_user:
                return self.history[index - 1].label == self.action
        return False

    @property
    def branch_action(self) -> str:
        """`action`, or "" if it returns to a prompt. All such returns are the same branch."""
        is_repetition = not self.follows_message and self.repeats_prompt
        return "" if self.is_resumption or is_repetition else self.action

    def get_path(self, start: int = 0) -> tuple[str, ...]:
        """Return the labels of `history` from index `start` onward, without digressions."""
        return tuple(entry.label for entry in self.history[start:] if not entry.is_digression)


def extract_transitions(
    stories: Sequence[Dialogue], index: DialogueActIndex
) -> list[StoryTransition]:
    """Return the distinct transitions of `stories` in story order, with empty conditions."""
    transitions = list(
        dict.fromkeys(
            transition for story in stories for transition in _iter_transitions(story, index)
        )
    )
    reply_analysis = _ReplyAnalysis(transitions, index)
    return [reply_analysis.annotate_transition(transition) for transition in transitions]


def find_guarded_exchanges(
    transitions: Iterable[StoryTransition], index: DialogueActIndex
) -> set[tuple[History, str]]:
    """Return the history and first action of each exchange in which a guarded action runs.

    A form ends an exchange here, because the actions after a form depend on its completion.
    """
    exchanges = set()
    for transition in transitions:
        if transition.action not in index.guarded_actions:
            continue
        first_action = transition.action
        for length in range(len(transition.history), 0, -1):
            entry = transition.history[length - 1]
            if entry.is_user:
                exchanges.add((transition.history[:length], first_action))
            if entry.is_user or entry.label in index.forms:
                break
            first_action = entry.label
    return exchanges


def find_divergent_keys(observations: Iterable[tuple[Key, Hashable, str]]) -> set[Key]:
    """Return the keys for which the action depends on the case.

    Each observation is (key, case, action). A key is divergent if no action occurs in all of the
    cases that were observed with it.
    """
    actions: dict[Key, dict[Hashable, set[str]]] = defaultdict(lambda: defaultdict(set))
    for key, case, action in observations:
        actions[key][case].add(action)
    return {
        key
        for key, actions_by_case in actions.items()
        if not set.intersection(*actions_by_case.values())
    }


def _iter_transitions(story: Dialogue, index: DialogueActIndex) -> Iterator[StoryTransition]:
    """Yield a transition for each predictable bot turn of `story` that has a trigger.

    `supplied_feature_names` holds all features that a reply adds to its topic, until
    `_ReplyAnalysis` clears it for the prompts that cannot be skipped.
    """
    state = DialogueState(index)
    # Carries over to the later actions of the same exchange.
    reply_intent = None
    previous_topic_feature_names: set[str] = set()
    stated_slots: Features = {}
    for turn in state.replay_turns(story.turns):
        for name in turn.updated_slots:
            stated_slots[name] = state.filled_slots.get(name, ())
        if not state.history:
            continue
        trigger = state.history[-1]
        supplied_feature_names: set[str] = set()
        if trigger.is_user:
            reply_intent = None
            if state.answered_prompt:
                if state.new_feature_names and trigger.label not in index.yes_no_intents:
                    supplied_feature_names = state.new_feature_names - previous_topic_feature_names
                else:
                    reply_intent = trigger.label
        elif trigger.label in index.forms:
            # The actions after a form depend on its completion, not on the last message.
            reply_intent = None
        previous_topic_feature_names = set(state.topic.feature_names)
        preconditions: SlotState = ()
        if turn.label in index.guarded_actions:
            preconditions = tuple(sorted(stated_slots.items() & state.filled_slots.items()))
        if turn.is_predictable:
            yield StoryTransition(
                action=turn.label or ACTION_LISTEN,
                history=tuple(state.history),
                features=tuple(sorted(state.get_features().items())),
                active_form=state.active_form,
                feature_checksum=state.feature_checksum,
                request=state.topic.request,
                topic_start=state.topic.start,
                topic_feature_names=tuple(sorted(state.topic.feature_names)),
                new_feature_names=tuple(sorted(state.new_feature_names)),
                prompt=state.answered_prompt if trigger.is_user or reply_intent else None,
                reply_intent=reply_intent,
                pending_prompt=state.pending_prompt,
                is_resumption=state.is_resumption(turn.label),
                supplied_feature_names=tuple(sorted(supplied_feature_names)),
                preconditions=preconditions,
            )


class _ReplyAnalysis:
    """Compares replies across all stories, to find how far each one generalizes."""

    def __init__(self, transitions: Sequence[StoryTransition], index: DialogueActIndex) -> None:
        self._guarded_exchanges = find_guarded_exchanges(transitions, index)
        # For each (prompt, trigger), the requests of the topics in which that reply occurs.
        self._requests_by_reply: dict[tuple, set[str | None]] = defaultdict(set)
        # For each request, the (topic feature names, path since the request) of its transitions.
        self._topic_paths: dict[str | None, set[tuple[frozenset[str], tuple[str, ...]]]] = (
            defaultdict(set)
        )
        observations = []
        for transition in transitions:
            if transition.topic_feature_names:
                path = transition.get_path(transition.topic_start)
                feature_names = frozenset(transition.topic_feature_names)
                self._topic_paths[transition.request].add((feature_names, path))
            if transition.follows_reply:
                reply = (transition.prompt, transition.trigger)
                self._requests_by_reply[reply].add(transition.request)
                observations.append((reply, transition.request, transition.branch_action))
        # The (prompt, trigger) pairs that lead to different actions in different topics.
        self._topic_dependent_replies = find_divergent_keys(observations)

    def annotate_transition(self, transition: StoryTransition) -> StoryTransition:
        """Return `transition` with the final `is_topic_specific` and `supplied_feature_names`."""
        if not transition.follows_reply or is_form_prompt(transition.prompt):
            return transition
        can_skip_prompt = self._can_skip_prompt(transition)
        return transition._replace(
            is_topic_specific=self._is_topic_specific(transition),
            supplied_feature_names=transition.supplied_feature_names if can_skip_prompt else (),
        )

    def _is_topic_specific(self, transition: StoryTransition) -> bool:
        """Return whether the reply of `transition` is unsafe to apply in another topic.

        Responses generalize unless the topics disagree on them. A guarded action generalizes only
        if the stories of several topics agree on it.
        """
        reply = (transition.prompt, transition.trigger)
        if reply in self._topic_dependent_replies:
            return True
        if (transition.history, transition.action) not in self._guarded_exchanges:
            return False
        return len(self._requests_by_reply[reply]) == 1

    def _can_skip_prompt(self, transition: StoryTransition) -> bool:
        """Return whether a story of the same request has the reply's features but no prompt."""
        supplied_names = transition.supplied_feature_names
        return bool(supplied_names) and any(
            feature_names.issuperset(supplied_names) and transition.prompt not in path
            for feature_names, path in self._topic_paths[transition.request]
        )

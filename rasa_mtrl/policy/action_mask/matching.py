"""Matches transitions against a conversation: by reply, by condition, and by new features."""

from rasa_mtrl.policy.action_mask import transition_keys as keys
from rasa_mtrl.policy.action_mask.dialogue_state import ENTITY_PREFIX, DialogueState
from rasa_mtrl.policy.action_mask.exchanges import is_form_prompt
from rasa_mtrl.policy.action_mask.transition_set import TransitionSet
from rasa_mtrl.policy.action_mask.transitions import Condition, StoryTransition

# A topic-specific reply applies in another topic if this many trailing history entries are equal:
# the reply, its prompt, and the entry before the prompt.
REPLY_CONTEXT_LENGTH = 3


def find_reply_transitions(transitions: TransitionSet, state: DialogueState) -> TransitionSet:
    """Return the `transitions` that treat the latest message as a reply to its prompt.

    If that prompt is a form for which the stories lack this reply, other forms are used.
    """
    replies = transitions.select_equal(keys.get_prompt, state.answered_prompt)
    if not replies and is_form_prompt(state.answered_prompt):
        replies = transitions.select_equal(keys.has_form_prompt, True)
    return _select_valid_in_topic(replies, state).select_groups(
        _get_reply_features, lambda transition: _has_expected_features(transition, state)
    )


def _select_valid_in_topic(replies: TransitionSet, state: DialogueState) -> TransitionSet:
    """Return the `replies` that may be applied in the topic of `state`."""
    invalid = replies.select_equal(keys.is_topic_specific, True)
    invalid -= invalid.select_equal(keys.get_request, None, state.topic.request)
    # No story of this topic asks a question that a custom action has scheduled.
    invalid -= invalid.select_equal(keys.get_prompt, *state.topic.followup_actions)
    if invalid:
        path = tuple(entry.label for entry in state.history if not entry.is_digression)
        invalid -= invalid.select_equal(_get_reply_context, path[-REPLY_CONTEXT_LENGTH:])
    return replies - invalid


def _get_reply_context(transition: StoryTransition) -> tuple[str, ...]:
    return transition.get_path()[-REPLY_CONTEXT_LENGTH:]


def _get_reply_features(transition: StoryTransition) -> tuple:
    return transition.reply_intent, transition.new_feature_names


def _has_expected_features(transition: StoryTransition, state: DialogueState) -> bool:
    """Return whether the latest message supplies what the reply of `transition` supplied.

    One shared feature suffices. A message without entities also passes if the story's reply had
    entities but set no slot.
    """
    expected_names = transition.new_feature_names
    entity_count = sum(name.startswith(ENTITY_PREFIX) for name in expected_names)
    if transition.reply_intent or not entity_count:
        return True
    if not state.message_feature_names.isdisjoint(expected_names):
        return True
    return not state.entity_feature_names and entity_count == len(expected_names)


def select_same_reply(transitions: TransitionSet, state: DialogueState) -> TransitionSet:
    """Return the `transitions` whose reply is the latest message. All forms count as equal."""
    replies = transitions.select_equal(keys.get_reply_intent, *state.intents)
    if is_form_prompt(state.answered_prompt):
        return replies.select_equal(keys.has_form_prompt, True)
    return replies.select_equal(keys.get_prompt, state.answered_prompt)


def select_satisfied_branches(best: TransitionSet, satisfied: TransitionSet) -> TransitionSet:
    """Return the transitions that are in both `best` (by history) and `satisfied` (by condition).

    If there are none, a conditional branch of the same request qualifies. A branch of another
    request never does.
    """
    if branches := best & satisfied:
        return branches
    branches = satisfied.select_equal(keys.get_request, *best.collect_keys(keys.get_request))
    return branches - branches.select_equal(keys.get_condition, Condition())


def select_by_new_features(transitions: TransitionSet, state: DialogueState) -> TransitionSet:
    """Return the `transitions` that require the most features that were just set in `state`.

    A new value thus outweighs a slot that is left over from earlier.
    """
    counts = {
        condition: len(state.new_feature_names.intersection(dict(condition.required)))
        for condition in transitions.collect_keys(keys.get_condition)
    }
    max_count = max(counts.values())
    best_conditions = (condition for condition, count in counts.items() if count == max_count)
    return transitions.select_equal(keys.get_condition, *best_conditions)

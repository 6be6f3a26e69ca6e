"""Infers which features select between story branches, and evaluates the resulting conditions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from operator import attrgetter
from typing import NamedTuple, TypeVar

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import SlotState
from rasa_mtrl.policy.action_mask.dialogue_state import (
    EARLIER_ENTITY_PREFIX,
    ENTITY_PREFIX,
    Features,
)
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from rasa_mtrl.policy.action_mask.transition_keys import get_condition
from rasa_mtrl.policy.action_mask.transition_set import TransitionSet
from rasa_mtrl.policy.action_mask.transitions import Condition, StoryTransition, find_divergent_keys

# Rasa's features for a bool slot that is set to false.
BOOL_SLOT_FALSE = (1.0, 0.0)
# The value in `Condition.excluded` that matches any value except `BOOL_SLOT_FALSE`.
ANY_VALUE = ()
# A branch is compared with at most twice this many others, which keeps the run time linear.
MAX_COMPARED_BRANCHES = 100

Item = TypeVar("Item")
# The request of a transition's topic, and the transition's action.
_RequestAction = tuple[str | None, str | None]
_get_features = attrgetter("features")


class _Branch(NamedTuple):
    """The fields of a transition that matter when it is compared with an alternative."""

    action: str
    features: SlotState
    topic_feature_names: tuple[str, ...]
    new_feature_names: tuple[str, ...]


def evaluate_condition(
    condition: Condition, features: Features, bool_slots: Collection[str]
) -> bool:
    """Return whether `features` satisfy every constraint of `condition`."""
    return (
        all(features.get(name) == value for name, value in condition.required)
        and all(features.get(name, value) == value for name, value in condition.required_if_set)
        and not any(_is_group_matched(group, features, bool_slots) for group in condition.excluded)
    )


def select_satisfied_transitions(
    transitions: TransitionSet,
    features: Features,
    bool_slots: Collection[str],
    float_slots: Collection[str],
) -> TransitionSet:
    """Return the `transitions` whose condition `features` satisfy and do not contradict."""
    conditions = transitions.collect_keys(get_condition)
    if all(condition.is_empty for condition in conditions):
        return transitions
    features = _round_float_features(features, conditions, float_slots)
    satisfied_conditions = (
        condition for condition in conditions if evaluate_condition(condition, features, bool_slots)
    )
    satisfied = transitions.select_equal(get_condition, *satisfied_conditions)
    return satisfied - _find_contradicted_transitions(transitions, features, float_slots)


def _find_contradicted_transitions(
    transitions: TransitionSet, features: Features, float_slots: Collection[str]
) -> TransitionSet:
    """Return the `transitions` whose topic has another value of a deciding slot.

    A bool or categorical slot that selects the branch for one story of a request decides for all
    of them, also for a story whose history alone sets it apart. If it has just been set, it
    decides for every request.
    """
    deciding_slots = {
        (request, name)
        for request, required in transitions.collect_keys(_get_requirements)
        for name, value in required
        if len(value) > 1 and name not in float_slots
    }
    contradicted = transitions.select_none()
    for request, name in deciding_slots:
        decided = transitions.select_containing(_iter_slot_scopes, (name,), (name, request))
        contradicted |= decided - decided.select_containing(
            _get_features, (name, features.get(name))
        )
    return contradicted


def _get_requirements(transition: StoryTransition) -> tuple[str | None, SlotState]:
    """Return the request and the required features. The request is None if there are none."""
    required = transition.condition.required
    return transition.request if required else None, required


def _iter_slot_scopes(transition: StoryTransition) -> Iterator[tuple]:
    """Yield (name,) for a feature that an action has just set, else (name, request) in a topic."""
    for name, _ in transition.features:
        if not transition.follows_message and name in transition.new_feature_names:
            yield (name,)
        elif name in transition.topic_feature_names:
            yield name, transition.request


def _round_float_features(
    features: Features, conditions: Iterable[Condition], float_slots: Collection[str]
) -> Features:
    """Return `features` with each float slot set to the nearest value that `conditions` require.

    A tie goes to the lower value. A slot that no condition requires keeps its value.
    """
    float_names = features.keys() & float_slots
    if not float_names:
        return features
    required_values = defaultdict(set)
    for condition in conditions:
        for name, value in condition.required:
            if name in float_names:
                required_values[name].add(value)
    rounded_features = dict(features)
    for name, values in required_values.items():
        # The last element of a float slot's vector is its scaled value.
        actual = features[name][-1]
        _, rounded_features[name] = min((abs(value[-1] - actual), value) for value in values)
    return rounded_features


def infer_conditions(
    transitions: Sequence[StoryTransition], metadata: DomainMetadata
) -> list[StoryTransition]:
    """Return `transitions` with their conditions set, reordered so that alternatives are adjacent.

    Alternatives have the same trigger and prompt, and agree on whether an active form just ran.
    """

    def get_alternative_key(transition: StoryTransition) -> tuple:
        follows_active_form = transition.active_form == transition.trigger_label
        return transition.trigger, transition.prompt, follows_active_form

    conditioned: list[StoryTransition] = []
    for alternatives in _group_by(transitions, get_alternative_key):
        conditioned.extend(_infer_group_conditions(alternatives, metadata))
    return _add_prompt_guards(conditioned, metadata.bool_slots)


def _is_group_matched(group: SlotState, features: Features, bool_slots: Collection[str]) -> bool:
    """Return whether `features` match every (name, value) of a group in `Condition.excluded`."""
    for name, value in group:
        if name not in features:
            return False
        if value == ANY_VALUE:
            if name in bool_slots and features[name] == BOOL_SLOT_FALSE:
                return False
        elif features[name] != value:
            return False
    return True


def _infer_group_conditions(
    alternatives: list[StoryTransition], metadata: DomainMetadata
) -> Iterator[StoryTransition]:
    """Yield each of `alternatives` with a condition that distinguishes it from the others."""
    if not any(transition.features for transition in alternatives):
        yield from alternatives
        return
    required_names, excluded_groups = _collect_constraints(alternatives, metadata.bool_slots)
    selector_names = _find_selector_features(alternatives)
    constant_names = _find_constant_features(alternatives).difference(metadata.float_slots)
    for transition in alternatives:
        key = (transition.request, transition.branch_action)
        names = required_names[key] | selector_names.intersection(transition.new_feature_names)
        features = dict(transition.features)
        condition = Condition(
            required=tuple(feature for feature in transition.features if feature[0] in names),
            # A transition must satisfy its own condition.
            excluded=tuple(
                group
                for group in sorted(excluded_groups[key])
                if not _is_group_matched(group, features, metadata.bool_slots)
            ),
            required_if_set=_get_action_results(transition, constant_names, metadata),
        )
        yield transition._replace(condition=condition)


def _collect_constraints(
    alternatives: list[StoryTransition], bool_slots: Collection[str]
) -> tuple[dict[_RequestAction, set[str]], dict[_RequestAction, set[SlotState]]]:
    """Return the required feature names and the excluded groups for each (request, action).

    A constraint found in one story thus applies in every story with the same request. A branch
    requires the deciding features that it has. If it has none, it excludes those of the other.
    """
    required_names: dict[_RequestAction, set[str]] = defaultdict(set)
    excluded_groups: dict[_RequestAction, set[SlotState]] = defaultdict(set)
    for request, branch, other in _iter_branch_pairs(alternatives):
        deciding_names = _find_deciding_features(branch, other, bool_slots)
        present_names = deciding_names & dict(branch.features).keys()
        if present_names:
            required_names[request, branch.action] |= present_names
        elif deciding_names:
            # If the user supplies the features, only the other branch's values are excluded, so a
            # request with an unseen value is still answered. An unseen action result is not.
            is_user_input = any(
                name.startswith((ENTITY_PREFIX, EARLIER_ENTITY_PREFIX)) for name in deciding_names
            )
            other_features = dict(other.features)
            group = tuple(
                (name, other_features[name] if is_user_input else ANY_VALUE)
                for name in sorted(deciding_names)
            )
            excluded_groups[request, branch.action].add(group)
    return required_names, excluded_groups


def _find_selector_features(alternatives: list[StoryTransition]) -> set[str]:
    """Return the features whose newly set value determines the action in some topic."""
    observations = (
        ((name, transition.request), value, transition.branch_action)
        for transition in alternatives
        for name, value in transition.features
        if name in transition.new_feature_names
    )
    return {name for name, _ in find_divergent_keys(observations)}


def _find_constant_features(alternatives: list[StoryTransition]) -> set[str]:
    """Return the features that have the same value in all `alternatives` that set them."""
    features = {feature for transition in alternatives for feature in transition.features}
    value_counts = Counter(name for name, _ in features)
    return {name for name, value_count in value_counts.items() if value_count == 1}


def _get_action_results(
    transition: StoryTransition, constant_names: set[str], metadata: DomainMetadata
) -> SlotState:
    """Return the slots in `constant_names` that a custom action set just before `transition`.

    The stories continue from that one result only, so any other value must not enable the action.
    """
    follows_form = transition.trigger_label in metadata.forms
    if transition.follows_message or follows_form or transition.action == ACTION_LISTEN:
        return ()
    names = constant_names.intersection(transition.new_feature_names)
    if transition.action in metadata.responses:
        # Before a response, a categorical value is probably just an example, so any value passes.
        names.intersection_update(metadata.bool_slots)
    return tuple(feature for feature in transition.features if feature[0] in names)


def _add_prompt_guards(
    transitions: list[StoryTransition], bool_slots: Collection[str]
) -> list[StoryTransition]:
    """Make each reply require the bool slots that its prompt required, unless it sets them."""
    required_bools: dict[_RequestAction, set] = defaultdict(set)
    for transition in transitions:
        required_bools[transition.request, transition.action].update(
            feature for feature in transition.condition.required if feature[0] in bool_slots
        )
    guarded = []
    for transition in transitions:
        guards = required_bools.get((transition.request, transition.prompt))
        if guards and transition.follows_message:
            unchanged_guards = {
                (name, value)
                for name, value in guards.intersection(transition.features)
                if name not in transition.new_feature_names
            }
            required = tuple(sorted(unchanged_guards.union(transition.condition.required)))
            condition = transition.condition._replace(required=required)
            guarded.append(transition._replace(condition=condition))
        else:
            guarded.append(transition)
    return guarded


def _iter_branch_pairs(
    alternatives: list[StoryTransition],
) -> Iterator[tuple[str | None, _Branch, _Branch]]:
    """Yield (request, branch, other branch) for different actions after the same turns.

    Only features can explain such a difference. The turns are compared first over the whole
    story, and then over the current topic only.
    """
    for is_whole_story in (True, False):
        get_key = partial(_get_path_key, is_whole_story=is_whole_story)
        for siblings in _group_by(alternatives, get_key):
            branches = sorted(set(map(_to_branch, siblings)))
            # If identical features lead to both actions, an earlier topic decides between them.
            confounded = {} if is_whole_story else _find_confounded_actions(branches)
            for branch, other in product(branches, _sample_branches(branches)):
                if other.action == branch.action:
                    continue
                if other.action not in confounded.get(branch.action, ()):
                    yield siblings[0].request, branch, other


def _get_path_key(transition: StoryTransition, *, is_whole_story: bool) -> tuple:
    start = 0 if is_whole_story else transition.topic_start
    return transition.request, transition.active_form, transition.get_path(start)


def _to_branch(transition: StoryTransition) -> _Branch:
    return _Branch(
        transition.branch_action,
        transition.features,
        transition.topic_feature_names,
        transition.new_feature_names,
    )


def _sample_branches(branches: list[_Branch]) -> list[_Branch]:
    """Return evenly spaced `branches` plus one per action, up to the limit for each of the two."""
    stride = len(branches) // MAX_COMPARED_BRANCHES + 1
    branch_by_action = {branch.action: branch for branch in branches}
    representatives = islice(branch_by_action.values(), MAX_COMPARED_BRANCHES)
    return list(dict.fromkeys([*branches[::stride], *representatives]))


def _find_confounded_actions(branches: list[_Branch]) -> dict[str, set[str]]:
    """Map each action to the actions that `branches` take with identical features."""
    confounded: dict[str, set[str]] = defaultdict(set)
    for group in _group_by(branches, lambda branch: branch.features):
        actions = {branch.action for branch in group}
        for action in actions:
            confounded[action] |= actions
    return confounded


def _find_deciding_features(
    branch: _Branch, other: _Branch, bool_slots: Collection[str]
) -> set[str]:
    """Return the names of the features that most likely explain why two branches diverge.

    Among the features that differ, a recently set one ranks above an older one, and one with two
    different values ranks above one that only one branch has.
    """
    differing = {name for name, _ in set(branch.features) ^ set(other.features)}
    set_in_both = differing & dict(branch.features).keys() & dict(other.features).keys()
    set_in_topic = differing & {*branch.topic_feature_names, *other.topic_feature_names}
    newly_set = {*branch.new_feature_names, *other.new_feature_names}
    if set_in_both & newly_set:
        return (set_in_both & newly_set) | set_in_topic.intersection(bool_slots)
    set_in_both_topics = set_in_both.intersection(
        branch.topic_feature_names, other.topic_feature_names
    )
    if set_in_both_topics:
        return set_in_both_topics
    earlier_entities = {name for name in differing if name.startswith(EARLIER_ENTITY_PREFIX)}
    current = differing - earlier_entities
    if current & newly_set:
        return current & newly_set
    if current & set_in_topic:
        # Earlier entities distinguish a slot that the user filled in this topic from a stale one.
        return (current & set_in_topic) | earlier_entities
    if set_in_both:
        return set_in_both
    return current or earlier_entities


def _group_by(items: Iterable[Item], get_key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """Return the groups of `items` with equal keys, in order of first occurrence."""
    groups = defaultdict(list)
    for item in items:
        groups[get_key(item)].append(item)
    return list(groups.values())

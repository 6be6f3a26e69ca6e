"""Finds the triggers whose action depends on slots or on the topic, rather than on the history.

In slot filling, the next question follows from what is known and from the task, in whatever order
the user gave the values. The best-matching history is misleading there. The mask then only forbids
the actions that break an invariant of the stories, such as "the price is never asked when it is
known", and the network chooses among the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod
from typing import NamedTuple

from rasa_mtrl.constants import ACTION_LISTEN
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.policy.action_mask.dialogue_act_index import DialogueActIndex
from rasa_mtrl.policy.action_mask.dialogue_state import DialogueState

# An invariant is accepted if it would hold by chance with at most this probability.
MAX_INVARIANT_P_VALUE = 0.03
# A trigger is left to the network if it has an invariant on slots or topic with this p-value.
MAX_OPEN_CHOICE_P_VALUE = 1e-4

# The prefixes of the context features. Saved invariants contain them.
_INTENT = "intent:"
_ACTION = "action:"
_TASK = "task:"
_PROMPT = "prompt:"
_KNOWN = "known:"
_NEW = "new:"
_SLOT = "slot:"


class Context(NamedTuple):
    """The features of a dialogue state that are independent of the order of earlier turns."""

    trigger: str
    task: str
    # It includes `trigger` and `task`.
    features: frozenset[str]


class _Sample(NamedTuple):
    context: Context
    action: str


@dataclass(frozen=True)
class Invariant:
    """The context features that the stories always have, and never have, before `action`."""

    action: str
    # The task to which it applies, or None for all tasks.
    task: str | None
    required: frozenset[str]
    forbidden: frozenset[str]

    def find_violations(self, context: Context) -> frozenset[str]:
        """Return the features on which `context` contradicts the invariant."""
        if self.task not in (None, context.task):
            return frozenset()
        return (self.required - context.features) | (self.forbidden & context.features)


@dataclass(frozen=True)
class OpenChoice:
    """Triggers that share their actions, among which the network chooses."""

    triggers: frozenset[str]
    actions: frozenset[str]
    invariants: list[Invariant]

    def get_consistent_actions(self, context: Context) -> set[str]:
        """Return the actions that violate no invariant in `context`.

        If all do, some invariant on slots holds only by chance, so those are ignored.
        """
        violations: dict[str, set[str]] = {action: set() for action in self.actions}
        for invariant in self.invariants:
            violations[invariant.action] |= invariant.find_violations(context)
        consistent_actions = {action for action, features in violations.items() if not features}
        return consistent_actions or {
            action
            for action, features in violations.items()
            if all(feature.startswith((_KNOWN, _SLOT)) for feature in features)
        }


def get_trigger_feature(state: DialogueState) -> str:
    """Return the context feature for the latest intent or action of `state`."""
    entry = state.history[-1]
    return (_INTENT if entry.is_user else _ACTION) + entry.label


def get_context(state: DialogueState) -> Context:
    """Return the context of `state`, whose history must not be empty."""
    topic = state.task_topic
    trigger, task = get_trigger_feature(state), f"{_TASK}{topic.request}"
    features = {trigger, task, f"{_PROMPT}{state.latest_prompt}"}
    features.update(_KNOWN + name for name in topic.feature_names | state.entity_feature_names)
    features.update(_NEW + name for name in state.entity_feature_names)
    features.update(f"{_SLOT}{name}={value}" for name, value in state.filled_slots.items())
    return Context(trigger, task, frozenset(features))


def find_open_choices(stories: Sequence[Dialogue], index: DialogueActIndex) -> list[OpenChoice]:
    """Return the choices for which `stories` show a dependence on slots or on the topic."""
    samples_by_trigger = defaultdict(list)
    for sample in dict.fromkeys(_iter_samples(stories, index)):
        samples_by_trigger[sample.context.trigger].append(sample)
    candidates = [
        samples for samples in samples_by_trigger.values() if len(_get_actions(samples)) > 1
    ]
    open_triggers = [samples for samples in candidates if _depends_on_slots_or_topic(samples)]
    open_actions = _get_actions(chain.from_iterable(open_triggers))
    open_prompts = {_PROMPT + action for action in open_actions}
    # The samples of each group, keyed by its actions. No two groups share an action.
    groups: dict[frozenset[str], list[_Sample]] = {}
    for samples in candidates:
        if _is_related(samples, open_actions, open_prompts):
            actions = frozenset(_get_actions(samples))
            overlapping = [key for key in groups if not actions.isdisjoint(key)]
            merged_samples = list(chain(samples, *map(groups.pop, overlapping)))
            groups[actions.union(*overlapping)] = merged_samples
    return list(map(_build_open_choice, groups.values()))


def _get_actions(samples: Iterable[_Sample]) -> set[str]:
    return {sample.action for sample in samples}


def _is_related(samples: Sequence[_Sample], open_actions: set[str], open_prompts: set[str]) -> bool:
    """Return whether a trigger chooses among `open_actions`, or mostly occurs at `open_prompts`.

    Such a trigger is part of the same pattern, even if it is too rare to show that by itself.
    """
    prompted_count = sum(not open_prompts.isdisjoint(sample.context.features) for sample in samples)
    return len(_get_actions(samples) & open_actions) > 1 or 2 * prompted_count > len(samples)


def _iter_samples(stories: Sequence[Dialogue], index: DialogueActIndex) -> Iterator[_Sample]:
    """Yield each action with its context, except those that the dialogue state determines."""
    for story in stories:
        state = DialogueState(index)
        for turn in state.replay_turns(story.turns):
            if not (state.history and turn.is_predictable and turn.label) or state.active_form:
                continue
            is_consent = state.history[-1].is_user and state.intents[0] in index.consent_intents
            is_repetition = bool(state.actions_since_message) and turn.label == state.latest_prompt
            if not (is_consent or is_repetition or turn.label == ACTION_LISTEN):
                yield _Sample(get_context(state), turn.label)


def _depends_on_slots_or_topic(samples: Sequence[_Sample]) -> bool:
    p_values = _compute_p_values(samples)
    return any(
        p_value <= MAX_OPEN_CHOICE_P_VALUE and not feature.startswith(_PROMPT)
        for (_, feature, _), p_value in p_values.items()
    )


def _build_open_choice(samples: Sequence[_Sample]) -> OpenChoice:
    invariants = _find_invariants(samples, task=None)
    samples_by_task = defaultdict(list)
    for sample in samples:
        samples_by_task[sample.context.task].append(sample)
    for task in sorted(samples_by_task) if len(samples_by_task) > 1 else ():
        invariants += _find_invariants(samples_by_task[task], task)
    return OpenChoice(
        triggers=frozenset(sample.context.trigger for sample in samples),
        actions=frozenset(sample.action for sample in samples),
        invariants=invariants,
    )


def _find_invariants(samples: Sequence[_Sample], task: str | None) -> list[Invariant]:
    features: dict[str, dict[bool, set[str]]] = defaultdict(lambda: {True: set(), False: set()})
    for (action, feature, is_present), p_value in _compute_p_values(samples).items():
        if p_value <= MAX_INVARIANT_P_VALUE:
            features[action][is_present].add(feature)
    return [
        Invariant(
            action, task, frozenset(features[action][True]), frozenset(features[action][False])
        )
        for action in sorted(features)
    ]


def _compute_p_values(samples: Sequence[_Sample]) -> dict[tuple[str, str, bool], float]:
    """Return a p-value for each (action, feature, is_present) that has no exception in `samples`.

    The null hypothesis is that the feature is independent of the action. If the action determines a
    variable without exception, all actions are tested together, so that a rare one benefits too.
    """
    action_counts = Counter(sample.action for sample in samples)
    if len(action_counts) < 2:
        return {}
    counts_by_feature: dict[str, Counter[str]] = defaultdict(Counter)
    for context, action in samples:
        for feature in context.features:
            counts_by_feature[feature][action] += 1
    p_values = {}
    for features in _group_by_variable(counts_by_feature):
        rates = [counts_by_feature[feature].total() / len(samples) for feature in features]
        variable_p_values = {
            (action, feature, is_present): (rate if is_present else 1 - rate) ** count
            for feature, rate in zip(features, rates)
            for action, count in action_counts.items()
            for is_present in (True, False)
            if counts_by_feature[feature][action] == (count if is_present else 0)
        }
        if len(variable_p_values) == len(features) * len(action_counts):
            value_rates = [*rates, 1 - sum(rates)]
            joint_p_value = prod(
                sum(rate**count for rate in value_rates) for count in action_counts.values()
            )
            for key, p_value in variable_p_values.items():
                variable_p_values[key] = min(p_value, joint_p_value)
        p_values.update(variable_p_values)
    return p_values


def _group_by_variable(features: Iterable[str]) -> Iterable[list[str]]:
    """Return `features` in groups that exclude each other. All prompts are one such group."""
    groups = defaultdict(list)
    for feature in sorted(features):
        prefixes = (prefix for prefix in (_TASK, _PROMPT) if feature.startswith(prefix))
        groups[next(prefixes, feature)].append(feature)
    return groups.values()

"""Extraction of `DomainMetadata` from a Rasa domain and its rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rasa.shared.core.constants import DEFAULT_ACTION_NAMES, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.slots import BooleanSlot, FloatSlot
from rasa.shared.core.training_data.structures import RuleStep, StoryGraph, StoryStep

from rasa_mtrl.constants import ACTION_LISTEN, RESPONSE_PREFIX
from rasa_mtrl.dialogue import Turn, encode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.policy.action_mask.dialogue_act_index import ANY_INTENT
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata

_NON_PROMPT_ACTIONS = (RULE_SNIPPET_ACTION_NAME, ACTION_LISTEN)


def build_domain_metadata(
    domain: Domain,
    story_graph: StoryGraph,
    examples: Sequence[Turn],
    intent_acts: dict[str, DialogueAct],
) -> DomainMetadata:
    """Return the metadata of `domain`, the rules in `story_graph` and the NLU `examples`."""
    rules = [step for step in story_graph.ordered_steps() if isinstance(step, RuleStep)]
    rule_messages = {
        (action, encode_intent_label(message.intent_name))
        for action, message in iter_prompted_messages(rules)
        if message.intent_name
    }
    return DomainMetadata(
        examples=examples,
        responses=get_response_texts(domain),
        forms=sorted(domain.form_names),
        bool_slots=sorted(slot.name for slot in domain.slots if isinstance(slot, BooleanSlot)),
        float_slots=sorted(slot.name for slot in domain.slots if isinstance(slot, FloatSlot)),
        rule_messages=sorted(rule_messages, key=repr),
        rule_endings=_find_rule_endings(rules),
        intent_acts=intent_acts,
        custom_actions=get_custom_actions(domain),
    )


def get_custom_actions(domain: Domain) -> list[str]:
    """Return the actions of `domain` that are neither responses, forms nor Rasa's own actions."""
    actions = set(domain.user_actions).difference(DEFAULT_ACTION_NAMES, domain.form_names)
    return sorted(action for action in actions if not action.startswith(RESPONSE_PREFIX))


def get_response_texts(domain: Domain) -> dict[str, list[str]]:
    """Return the texts of every response and end-to-end bot utterance, keyed by action name.

    A question mark is appended to a variation with buttons, so that it counts as a question.
    """
    response_texts = {
        name: [_get_variation_text(variation) for variation in variations]
        for name, variations in sorted(domain.responses.items())
    }
    return response_texts | {text: [text] for text in sorted(domain.action_texts)}


def iter_prompted_messages(
    story_steps: Iterable[StoryStep],
) -> Iterator[tuple[str | None, UserUttered]]:
    """Yield (preceding action, message) for every user message, following checkpoints."""
    last_action_by_checkpoint: dict[str, str | None] = {}
    for step in story_steps:
        action = None
        if step.start_checkpoints:
            action = last_action_by_checkpoint.get(step.start_checkpoints[0].name)
        for event in step.events:
            if isinstance(event, UserUttered):
                yield action, event
            elif isinstance(event, ActionExecuted) and event.action_name not in _NON_PROMPT_ACTIONS:
                action = event.action_name
        for checkpoint in step.end_checkpoints:
            last_action_by_checkpoint[checkpoint.name] = action


def _find_rule_endings(rules: Iterable[RuleStep]) -> list[tuple[str, str]]:
    """Return (intent, action) for each action after which a rule listens and none continues."""
    endings = set()
    continuations = set()
    intent_by_checkpoint: dict[str, str] = {}
    pair_by_checkpoint: dict[str, tuple[str, str] | None] = {}
    for step in rules:
        start = step.start_checkpoints[0].name if step.start_checkpoints else ""
        intent = intent_by_checkpoint.get(start, ANY_INTENT)
        pair = pair_by_checkpoint.get(start)
        for event in step.events:
            if isinstance(event, UserUttered):
                endings.add(pair)
                intent = encode_intent_label(event.intent_name or "")
                pair = None
            elif isinstance(event, ActionExecuted):
                # A snippet at the end stands for `wait_for_user_input: false`.
                continuations.add(pair)
                is_snippet = event.action_name == RULE_SNIPPET_ACTION_NAME
                pair = None if is_snippet else (intent, event.action_name or event.action_text)
        if not step.end_checkpoints:
            endings.add(pair)
        for checkpoint in step.end_checkpoints:
            intent_by_checkpoint[checkpoint.name] = intent
            pair_by_checkpoint[checkpoint.name] = pair
    return sorted(
        pair
        for pair in endings - continuations
        if pair and (ANY_INTENT, pair[1]) not in continuations
    )


def _get_variation_text(variation: Mapping[str, Any]) -> str:
    text = str(variation.get("text", ""))
    return f"{text}?" if variation.get("buttons") else text

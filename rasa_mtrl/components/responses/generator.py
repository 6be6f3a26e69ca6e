"""Generation of bot utterances from templates, and the slot events that deliver them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.events import SlotSet
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.responses.delexicalization import TEMPLATE_METADATA_KEY
from rasa_mtrl.components.responses.slot_values import get_current_values
from rasa_mtrl.components.trackers.events import get_event_type
from rasa_mtrl.constants import (
    ACTION_LISTEN,
    MAX_MESSAGE_LENGTH,
    NLU_FALLBACK_INTENT,
    UTTERANCE_ACTION_SLOT,
    UTTERANCE_SLOT,
)
from rasa_mtrl.knowledge_base.acts import SystemAct, get_system_act
from rasa_mtrl.knowledge_base.policy import KnowledgeBasePolicy, ResponsePlan
from rasa_mtrl.knowledge_base.query_parser import UserMessage
from rasa_mtrl.nlg.templates import fill_template
from rasa_mtrl.policy.model import PolicyModel

# Actions that do not respond to a user message.
_NON_RESPONSE_ACTIONS = (ACTION_LISTEN, ACTION_UNLIKELY_INTENT_NAME)


@dataclass
class ResponseGenerator:
    """Selects and fills the utterance of a predicted action."""

    model: PolicyModel
    # If false, the utterances of the vocabulary are literal texts without placeholders.
    uses_templates: bool
    knowledge_base: KnowledgeBasePolicy | None

    def plan_response(self, tracker: DialogueStateTracker) -> ResponsePlan | None:
        """Return the response plan of the knowledge base for the latest user message.

        Return None if there is no knowledge base or the bot has already responded.
        """
        if not self.knowledge_base or tracker.latest_action_name not in _NON_RESPONSE_ACTIONS:
            return None
        latest_message = tracker.latest_message
        entities = {}
        for entity in latest_message.entities:
            value = str(entity.get("value") or "").strip()
            if value:
                entities[entity["entity"]] = value
        intent = latest_message.intent_name or NLU_FALLBACK_INTENT
        text = latest_message.text or ""
        if len(text) > MAX_MESSAGE_LENGTH:
            text = ""
        message = UserMessage(intent, text, entities, _get_last_prompt(tracker))
        slots = tracker.current_slot_values() | _get_slots_before_message(tracker, entities)
        return self.knowledge_base.plan_response(message, slots)

    def get_valid_actions(self, plan: ResponsePlan | None) -> set[str] | None:
        """Return the actions that are consistent with the knowledge base, or None without one."""
        if not self.knowledge_base:
            return None
        if plan:
            return plan.get_valid_actions()
        return {ACTION_LISTEN, *self.knowledge_base.get_user_defined_actions()}

    def create_utterance_events(
        self,
        action: str,
        get_embedding: Callable[[], np.ndarray],
        tracker: DialogueStateTracker,
        plan: ResponsePlan | None,
    ) -> list[SlotSet]:
        """Return the slot events that make the response of `action` send a generated utterance.

        The list is empty if no template can be filled, and the response then sends its text from
        the domain. `get_embedding` returns the DialogAct2Vec embedding of the step. It can run the
        network, so it is called only if the action has templates.
        """
        if UTTERANCE_ACTION_SLOT not in tracker.slots:
            return []
        if plan and get_system_act(action):
            ranked_templates = self.model.rank_utterances(get_embedding())
            utterances = plan.generate_utterances(action, ranked_templates)
        elif action in self.model.network.vocabulary.utterance_ids_by_action:
            ranked_templates = self.model.rank_utterances(get_embedding(), action)
            utterances = self._fill_best_template(ranked_templates, tracker)
        else:
            return []
        texts = [text for _, text in utterances]
        if len(texts) > 1:
            texts = [text if text[-1] in ".?!" else f"{text}." for text in texts]
        full_text = " ".join(texts)
        # Rasa's response interpolation fails on a value that contains "0[".
        if not full_text or "0[" in full_text:
            return []
        full_template = " ".join(template for template, _ in utterances)
        return [
            SlotSet(UTTERANCE_SLOT, full_text, metadata={TEMPLATE_METADATA_KEY: full_template}),
            SlotSet(UTTERANCE_ACTION_SLOT, action),
        ]

    def _fill_best_template(
        self, ranked_templates: Sequence[str], tracker: DialogueStateTracker
    ) -> list[tuple[str, str]]:
        """Return a list with the first (template, text) pair that can be filled, if any."""
        if not self.uses_templates:
            return [(text, text) for text in ranked_templates[:1]]
        values = get_current_values(tracker.applied_events(), tracker.current_slot_values())
        for template in ranked_templates:
            if text := fill_template(template, values):
                return [(template, text)]
        return []


def create_slot_events(tracker: DialogueStateTracker, values: dict[str, Any]) -> list[SlotSet]:
    """Return a `SlotSet` for every item of `values` that changes an existing slot."""
    return [
        SlotSet(name, value)
        for name, value in values.items()
        if name in tracker.slots and tracker.slots[name].value != value
    ]


def _get_slots_before_message(
    tracker: DialogueStateTracker, slot_names: Collection[str]
) -> dict[str, Any]:
    """Return the values of `slot_names` before the latest message overwrote them."""
    if not slot_names:
        return {}
    values = dict.fromkeys(slot_names)
    values_before_message = {}
    for event in tracker.applied_events():
        event_type = get_event_type(event.__class__)
        if event_type == "user":
            values_before_message = dict(values)
        elif event_type == "slot" and event.key in slot_names:
            values[event.key] = event.value
        elif event_type == "reset_slots":
            values = dict.fromkeys(slot_names)
    return values_before_message


def _get_last_prompt(tracker: DialogueStateTracker) -> str:
    """Return the latest response action other than a request to repeat, or "" if there is none."""
    for event in reversed(tracker.events):
        if get_event_type(event.__class__) != "action":
            continue
        action = event.action_name or ""
        if action not in _NON_RESPONSE_ACTIONS and get_system_act(action) is not SystemAct.REPEAT:
            return action
    return ""

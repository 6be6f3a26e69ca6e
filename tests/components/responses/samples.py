"""Domains and story steps of bots whose stories set the utterance slot."""

import json

TEXT_SLOT = {"type": "text", "influence_conversation": False, "mappings": [{"type": "custom"}]}
# The text that a response sends if the policy generates no utterance.
DEFAULT_TEXT = "default"


def build_domain(*actions, approved_texts=()):
    """Return a domain in which the responses of `actions` can send a generated utterance.

    `approved_texts` are the variations of a response that no story uses.
    """
    slots = {
        "mtrl_utterance": TEXT_SLOT,
        "mtrl_utterance_action": TEXT_SLOT,
        "to": TEXT_SLOT | {"mappings": [{"type": "from_entity", "entity": "city"}]},
        "code": TEXT_SLOT,
    }

    def build_variations(action):
        condition = {"type": "slot", "name": "mtrl_utterance_action", "value": action}
        return [{"text": DEFAULT_TEXT}, {"text": "{mtrl_utterance}", "condition": [condition]}]

    responses = {action: build_variations(action) for action in actions}
    if approved_texts:
        responses["utter_approved"] = [{"text": text} for text in approved_texts]
    domain = {"entities": ["city", "pet"], "slots": slots, "responses": responses}
    # The round trip removes shared objects. Rasa cannot read slots that are YAML aliases.
    return json.loads(json.dumps(domain))


def build_bot_steps(utterance, action):
    return [{"slot_was_set": [{"mtrl_utterance": utterance}]}, action]

"""The graph node that extracts the classifier's training input from the stories.

Saved models name this module, so it must not move.
"""

import hashlib
from dataclasses import dataclass
from typing import Any

from rasa.engine.graph import GraphComponent
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_mtrl.components.messages.domain_values import read_domain_values
from rasa_mtrl.components.messages.intent_acts import (
    get_language,
    read_examples,
    resolve_intent_acts,
)
from rasa_mtrl.components.messages.slot_requests import collect_domain_requests
from rasa_mtrl.components.messages.story_structure import StoryStructure
from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.components.trackers.metadata import get_custom_actions, iter_prompted_messages
from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest


@dataclass
class ClassifierInputs:
    """The little that the classifier needs of stories and domain, so that few edits retrain it."""

    # The entity spans of each end-to-end text, which Rasa omits from its NLU examples. It is empty
    # if no end-to-end text has an entity.
    end_to_end_spans: dict[str, tuple[Span, ...]]
    # See the methods of `StoryStructure` for these six.
    replies_by_action: dict[str, list[tuple]]
    yes_no_prompts: list[str]
    entities_after_yes: dict[str, list[str]]
    opening_intents: list[str]
    reply_intents: list[str]
    confirming_intents: list[str]
    language: str
    intent_acts: dict[str, DialogueAct]
    # See `collect_domain_requests` and `read_domain_values`.
    slot_requests: list[SlotRequest]
    domain_values: dict[str, dict[str, str]]

    def fingerprint(self) -> str:
        """Return the hash that Rasa's training cache uses to detect changes."""
        return hashlib.sha256(repr(self).encode()).hexdigest()


class ClassifierInputsProvider(GraphComponent):
    """Provides the `stories` argument of `MTRLClassifier.train`."""

    def __init__(self, config: dict[str, Any]) -> None:
        self._declared_acts = config.get("dialogue_acts", {})

    @classmethod
    def create(cls, config: dict[str, Any], **kwargs: Any) -> "ClassifierInputsProvider":
        """Return a provider. `config` may have the components' `dialogue_acts` option."""
        return cls(config)

    def provide(self, importer: TrainingDataImporter) -> ClassifierInputs:
        """Return the inputs in sorted order, so that their fingerprint is stable."""
        steps = importer.get_stories().ordered_steps()
        spans_by_text: dict[str, tuple[Span, ...]] = {}
        for _, message in iter_prompted_messages(steps):
            if not message.intent_name and not spans_by_text.get(message.text):
                spans_by_text[message.text] = entities_to_spans(message.entities)
        language = get_language(importer)
        examples = read_examples(importer)
        domain = importer.get_domain()
        intent_acts = resolve_intent_acts(domain.intents, examples, language, self._declared_acts)
        structure = StoryStructure(steps, intent_acts)
        requests_by_action = collect_domain_requests(domain)
        entities_by_action = {
            action: [request.entity for request in requests]
            for action, requests in requests_by_action.items()
        }
        # An intent without examples is not predicted, so adding one need not cause retraining.
        labels = {example.label or "" for example in examples}
        return ClassifierInputs(
            dict(sorted(spans_by_text.items())) if any(spans_by_text.values()) else {},
            structure.collect_replies(),
            structure.find_yes_no_prompts(),
            structure.find_entities_after_yes(entities_by_action),
            sorted(structure.opening_intents & labels),
            [intent for intent in structure.find_reply_intents() if intent in labels],
            structure.find_confirming_intents(get_custom_actions(domain), domain.form_names),
            language,
            {label: intent_acts[label] for label in sorted(labels)},
            sorted(set().union(*requests_by_action.values()), key=repr),
            read_domain_values(domain),
        )

"""`rasa_mtrl.MTRLClassifier`. Saved models name this module, so it must not move."""

import copy
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.extractors.entity_synonyms import EntitySynonymMapper
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.nlu.featurizers.sparse_featurizer.count_vectors_featurizer import CountVectorsFeaturizer
from rasa.nlu.selectors.response_selector import ResponseSelector
from rasa.nlu.tokenizers.tokenizer import Tokenizer
from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_mtrl.components.base import NetworkComponent
from rasa_mtrl.components.classifier_inputs import ClassifierInputs
from rasa_mtrl.components.errors import convert_to_rasa_error
from rasa_mtrl.components.messages.context import read_message_context
from rasa_mtrl.components.messages.lookup_tables import read_lookup_tables, read_synonyms
from rasa_mtrl.components.messages.parse_data import (
    REJECTED_ENTITIES_KEY,
    IntentRanker,
    Ranking,
    format_entity,
    format_response_selection,
    promote_intent,
    split_span_at_commas,
)
from rasa_mtrl.components.messages.tokenization import tokenize_message
from rasa_mtrl.components.option_validation import create_training_config
from rasa_mtrl.components.options import ClassifierOptions
from rasa_mtrl.components.rasa_patches.registry import register_entity_extractor
from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.constants import MAX_MESSAGE_LENGTH, SECONDARY_INTENTS_KEY
from rasa_mtrl.dialogue import Span, decode_intent_label, encode_intent_label
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import ANSWER_CONFIDENCE
from rasa_mtrl.nlu.dialogue_acts.training import complete_intent_acts
from rasa_mtrl.nlu.interpreter import Interpreter
from rasa_mtrl.nlu.parse_result import NO_CONTEXT, MessageContext, ParseResult
from rasa_mtrl.nlu.slot_requests.answer_intents import collect_answer_intents
from rasa_mtrl.nlu.slot_requests.slot_request import VALUE_ANSWER_CONFIDENCE, SlotRequest
from rasa_mtrl.nlu.training import train_classifier
from rasa_mtrl.nlu.value_types.grammar import ValueType
from rasa_mtrl.serialization.artifacts import ClassifierArtifact
from rasa_mtrl.serialization.schema import CLASSIFIER_SCHEMA

logger = logging.getLogger(__name__)
_ComponentType = DefaultV1Recipe.ComponentType


@DefaultV1Recipe.register(
    [_ComponentType.INTENT_CLASSIFIER, _ComponentType.ENTITY_EXTRACTOR], is_trainable=True
)
class MTRLClassifier(NetworkComponent, IntentClassifier, EntityExtractorMixin):
    """Predicts a message's intent and entities, and the response for a retrieval intent."""

    options_class = ClassifierOptions
    artifact_schema = CLASSIFIER_SCHEMA
    artifact: ClassifierArtifact | None

    @classmethod
    def required_components(cls) -> list[type]:
        """Return the component types that must precede this one in the pipeline."""
        return [Tokenizer]

    def train(self, training_data: TrainingData, stories: ClassifierInputs) -> Resource:
        """Train and save the model. When fine-tuning, start from the loaded model."""
        if self.options.entity_recognition:
            self.check_correct_entity_annotations(training_data)
        examples = self._create_examples(training_data, stories)
        if not examples:
            logger.info(
                "MTRLClassifier has no training examples, and will predict no intent or entity."
            )
            self.artifact = None
            return self._save_artifact()
        initial_model = self.artifact.model if self.artifact else None
        intent_acts = complete_intent_acts(examples, stories.language, stories.intent_acts)
        answer_intents = collect_answer_intents(examples, intent_acts, stories.opening_intents)
        story_answers = answer_intents.select_story_answers(stories.replies_by_action)
        slot_requests = [
            *stories.slot_requests,
            *(SlotRequest(*label) for answers in story_answers.values() for _, *label in answers),
        ]
        with convert_to_rasa_error():
            config = replace(
                create_training_config(self.options, initial_model),
                sentence_encoder=load_encoder(self.options.encoder)
                if self.options.encoder
                else None,
                lookup_tables=read_lookup_tables(training_data),
                synonyms=read_synonyms(training_data),
                domain_values=stories.domain_values,
                language=stories.language,
                intent_acts=intent_acts,
                opening_intents=stories.opening_intents,
                reply_intents=stories.reply_intents,
                confirming_intents=stories.confirming_intents,
            )
            model = train_classifier(
                examples, config, slot_requests if self.options.entity_recognition else ()
            )
        self.artifact = ClassifierArtifact(
            model,
            training_data.responses,
            _find_entities_with_commas(examples),
            story_answers,
            stories.yes_no_prompts,
            stories.entities_after_yes,
        )
        return self._save_artifact()

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        """Add the intent, entities and selected responses to `messages`, and return them.

        `tracker` supplies the dialogue context for a single message. It is None outside a
        conversation, and if the saved model's graph has no tracker input for this node.
        """
        context = NO_CONTEXT
        if tracker and self.artifact and len(messages) == 1:
            context = read_message_context(tracker, self.artifact, self._is_only_extractor)
            if not self.options.entity_recognition:
                context = context._replace(slot_requests=(), external_requests=())
        for message in messages:
            external_spans = entities_to_spans(message.get("entities", []))
            result = self._parse_message(message, context._replace(external_spans=external_spans))
            if result and result.dialogue_act:
                act, confidence = result.dialogue_act
                dialogue_act = {"name": act.value, "confidence": confidence}
                message.set(DIALOGUE_ACT_KEY, dialogue_act, add_to_output=True)
            if self.options.entity_recognition:
                self._set_entities(message, result)
            # A model that was trained without intents has only the out-of-scope class.
            if result and len(result.intent_probabilities) > 1:
                self._set_intent(message, result)
                self._set_responses(message, result)
            elif self.options.intent_classification and not message.get("intent"):
                message.set("intent", {"name": None, "confidence": 0.0}, add_to_output=True)
                message.set("intent_ranking", [], add_to_output=True)
        return messages

    def _prepare_for_inference(self) -> None:
        assert self.artifact
        if sentence_encoder := self.artifact.model.sentence_encoder:
            with convert_to_rasa_error():
                sentence_encoder.warm_up()

    def _create_examples(
        self, training_data: TrainingData, stories: ClassifierInputs
    ) -> list[TokenizedText]:
        """Return the NLU examples and, for entity recognition, the stories' end-to-end texts."""
        messages = list(training_data.nlu_examples)
        if self.options.entity_recognition:
            messages += [
                message
                for message in training_data.training_examples
                if not message.get("intent") and message.get("text") in stories.end_to_end_spans
            ]
        examples = [
            self._create_example(message, stories)
            for message in messages
            if 0 < len(message.get("text", "")) <= MAX_MESSAGE_LENGTH
        ]
        # Rasa returns the examples that come from stories in a nondeterministic order.
        examples.sort(key=lambda example: repr((example.tokens, example.spans, example.intent)))
        return examples

    def _create_example(self, message: Message, stories: ClassifierInputs) -> TokenizedText:
        example = tokenize_message(
            message, self.options.featurizers, self._lexical_featurizers, None
        )
        if self.options.intent_classification:
            example.intent = encode_intent_label(message.get_full_intent() or "") or None
        if self.options.entity_recognition:
            story_spans = (
                None if message.get("intent") else stories.end_to_end_spans.get(example.text)
            )
            example.spans = story_spans or entities_to_spans(message.get("entities", []))
        return example

    def _parse_message(self, message: Message, context: MessageContext) -> ParseResult | None:
        """Return the result, or None if the text is blank or too long, or if there is no model."""
        text = message.get("text") or ""
        if len(text) > MAX_MESSAGE_LENGTH:
            logger.warning(
                f"A message of {len(text)} characters exceeds MTRLClassifier's limit of "
                f"{MAX_MESSAGE_LENGTH} characters, so no intent or entity is predicted for it."
            )
            return None
        if not (self.artifact and text.strip()):
            return None
        tokenized_text = tokenize_message(
            message, self.options.featurizers, self._lexical_featurizers, self.artifact.model
        )
        result = self._interpreter.parse_text(tokenized_text, context)
        entities = []
        for span, confidence in result.entities:
            parts = [span]
            if ", " in text[span.start : span.end] and self._should_split_at_commas(span):
                parts = split_span_at_commas(span, tokenized_text.tokens, text)
            entities += [(part, confidence) for part in parts]
        return result._replace(entities=entities)

    def _should_split_at_commas(self, span: Span) -> bool:
        assert self.artifact
        option = self.options.split_entities_by_comma
        if isinstance(option, dict) and span.entity in option:
            return option[span.entity]
        tagger = self.artifact.model.value_tagger
        # A listed value and a date such as "March 3, 2027" are one value.
        if span.value or (
            tagger and ValueType.DATE in tagger.entity_types.get_value_types(span.entity)
        ):
            return False
        return option is not False and span.entity not in self.artifact.entities_with_commas

    def _set_entities(self, message: Message, result: ParseResult | None) -> None:
        """Add the entities of `result`, and move the rejected ones of all extractors aside."""
        entities = list(message.get("entities", []))
        rejected_spans: list[Span] = []
        if result:
            entities += [
                format_entity(span, confidence, message.get("text"), self.name)
                for span, confidence in (*result.entities, *result.rejected_entities)
            ]
            rejected_spans += [span for span, _ in result.rejected_entities]
            rejected_spans += result.rejected_external_spans
        rejected_offsets = {(span.start, span.end) for span in rejected_spans}
        rejected = [
            item for item in entities if (item.get("start"), item.get("end")) in rejected_offsets
        ]
        message.set(
            "entities", [item for item in entities if item not in rejected], add_to_output=True
        )
        if rejected:
            message.set(REJECTED_ENTITIES_KEY, rejected, add_to_output=True)

    def _set_intent(self, message: Message, result: ParseResult) -> None:
        ranking = self._intent_ranker.rank_intents(result.intent_probabilities)
        if result.answer_intent:
            answer_intent = decode_intent_label(result.answer_intent)
            ranking = promote_intent(ranking, answer_intent, VALUE_ANSWER_CONFIDENCE)
        elif result.is_fallback:
            ranking = promote_intent(ranking, DEFAULT_NLU_FALLBACK_INTENT_NAME, ANSWER_CONFIDENCE)
        intents = [
            {"name": name, "confidence": confidence}
            for name, confidence in self._truncate_ranking(ranking)
        ]
        message.set("intent", dict(intents[0]), add_to_output=True)
        message.set("intent_ranking", intents, add_to_output=True)
        secondary_intents = [
            {
                "name": decode_intent_label(item.intent),
                "confidence": item.confidence,
                "start": item.start,
                "end": item.end,
            }
            for item in result.secondary_intents
        ]
        if secondary_intents:
            message.set(SECONDARY_INTENTS_KEY, secondary_intents, add_to_output=True)

    def _set_responses(self, message: Message, result: ParseResult) -> None:
        # Rasa prefers a selection under a retrieval intent's key to one under the default key, so
        # this component's selection would override that of a default ResponseSelector.
        if self._has_default_response_selector:
            return
        rankings = self._intent_ranker.rank_responses(result.intent_probabilities)
        if not rankings:
            return
        for item in result.secondary_intents:
            key = decode_intent_label(item.intent)
            if key in rankings:
                rankings[key] = self._intent_ranker.rank_responses(item.probabilities)[key]
        assert self.artifact
        selections: dict[str, Any] = {
            "all_retrieval_intents": self._intent_ranker.retrieval_intents
        }
        for key, ranking in rankings.items():
            selections[key] = format_response_selection(
                self._truncate_ranking(ranking), self.artifact.responses
            )
        # The selections of a preceding ResponseSelector take precedence.
        selections = copy.deepcopy(selections) | message.get("response_selector", {})
        message.set("response_selector", selections, add_to_output=True)

    def _truncate_ranking(self, ranking: Ranking) -> Ranking:
        """Return the first `ranking_length` items, or all of them if the option is 0."""
        return ranking[: self.options.ranking_length or None]

    def _find_graph_nodes(self, component_class: type) -> dict[str, Any]:
        """Return the graph's nodes, by name, whose component is a subclass of `component_class`."""
        nodes = self._execution_context.graph_schema.nodes
        return {
            name: node for name, node in nodes.items() if issubclass(node.uses, component_class)
        }

    @cached_property
    def _lexical_featurizers(self) -> set[str]:
        nodes = self._find_graph_nodes(CountVectorsFeaturizer)
        return {node.config.get("alias") or name for name, node in nodes.items()}

    @cached_property
    def _has_default_response_selector(self) -> bool:
        """Whether the pipeline has a ResponseSelector without a `retrieval_intent`."""
        nodes = self._find_graph_nodes(ResponseSelector).values()
        return any(not node.config.get("retrieval_intent") for node in nodes)

    @cached_property
    def _is_only_extractor(self) -> bool:
        extractors = self._find_graph_nodes(EntityExtractorMixin).keys()
        return len(extractors - self._find_graph_nodes(EntitySynonymMapper)) == 1

    @cached_property
    def _interpreter(self) -> Interpreter:
        assert self.artifact
        return Interpreter(self.artifact.model)

    @cached_property
    def _intent_ranker(self) -> IntentRanker:
        assert self.artifact
        model = self.artifact.model
        # Without a kernel ridge classifier, the out-of-scope probability is that of the network's
        # "unknown" class, which is also high for many in-scope messages.
        return IntentRanker(
            model.network.vocabulary.intents, distribute_out_of_scope=model.kernel_ridge is None
        )


def _find_entities_with_commas(examples: Sequence[TokenizedText]) -> list[str]:
    """Return the entities that have an annotated value with a comma, such as "March 3, 2027"."""
    entities = {
        span.entity
        for example in examples
        for span in example.spans or ()
        if ", " in example.text[span.start : span.end]
    }
    return sorted(entities)


register_entity_extractor(MTRLClassifier)

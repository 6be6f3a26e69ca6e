"""Explain the intent that MTRLClassifier predicts for one message."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rasa.core.channels.channel import UserMessage
from rasa.engine.constants import PLACEHOLDER_MESSAGE, PLACEHOLDER_TRACKER
from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.shared.nlu.training_data.message import Message

from rasa_mtrl.components.classifier import MTRLClassifier
from rasa_mtrl.components.errors import convert_to_input_error
from rasa_mtrl.constants import MAX_MESSAGE_LENGTH, NLU_FALLBACK_INTENT
from rasa_mtrl.dialogue_acts import DIALOGUE_ACT_KEY
from rasa_mtrl.errors import InputError
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.kernel_ridge.similarity import PairwiseSimilarity
from rasa_mtrl.tools.explain.influence import (
    MIN_REPORTED_SCORE,
    WordInfluence,
    create_word_deletions,
    split_into_segments,
)
from rasa_mtrl.tools.project.examples import locate_examples
from rasa_mtrl.tools.project.predictions import find_components
from rasa_mtrl.tools.project.processor import PartialProcessor
from rasa_mtrl.tools.project.source_index import SourceIndex
from rasa_mtrl.tools.project.text_featurizer import TextFeaturizer

# The length of each ranking in the explanation of a message.
MESSAGE_RANKING_LENGTH = 5


class SimilarExample(NamedTuple):
    """A training example and its similarity to the explained message."""

    text: str
    intent: str
    location: str
    similarity: float


@dataclass(frozen=True)
class MessageExplanation:
    """The parse of a message, the influence of its words and its nearest training examples."""

    # The pipeline's final intent, which can be `nlu_fallback`.
    intent: str
    # The full name of a retrieval intent, as in "faq/hours".
    response_key: str | None
    # The classifier's prediction, before FallbackClassifier.
    top_intent: str
    intent_ranking: list[tuple[str, float]]
    # The name and confidence of the message's dialogue act, if the classifier reports one.
    dialogue_act: tuple[str, float] | None
    # Pairs of an entity type and a value.
    entities: list[tuple[str, str]]
    # The whole message, as pairs of a substring and its influence.
    segments: list[tuple[str, float]]
    similar_examples: list[SimilarExample]


def explain_message(processor: PartialProcessor, text: str, data_path: Path) -> MessageExplanation:
    """Return the explanation of `text`. `data_path` has the model's NLU training examples."""
    _validate_text(text)
    node_name, classifier = _find_intent_classifier(processor)
    if not data_path.exists():
        raise InputError(f"{data_path} does not exist. Pass the bot's NLU examples with --data.")

    parse_data = asyncio.run(processor.parse_message(UserMessage(text)))
    ranking = [
        (intent["name"], float(intent["confidence"]))
        for intent in parse_data.get("intent_ranking", [])
        if intent["name"] != NLU_FALLBACK_INTENT
    ]
    top_intent = ranking[0][0] if ranking else parse_data["intent"]["name"]
    # An unlimited ranking still contains `top_intent` after a word is deleted.
    classifier.options.ranking_length = 0
    word_influences = _compute_confidence_drops(processor, node_name, text, top_intent)
    model = classifier.artifact.model
    featurizer = TextFeaturizer(model.sentence_encoder, model.word_lists)
    act = parse_data.get(DIALOGUE_ACT_KEY)
    return MessageExplanation(
        intent=parse_data["intent"]["name"],
        response_key=parse_data["intent"].get("full_retrieval_intent_name"),
        top_intent=top_intent,
        intent_ranking=[
            (name, confidence)
            for name, confidence in ranking[:MESSAGE_RANKING_LENGTH]
            if confidence > MIN_REPORTED_SCORE
        ],
        dialogue_act=(act["name"], float(act["confidence"])) if act else None,
        entities=[(entity["entity"], str(entity["value"])) for entity in parse_data["entities"]],
        segments=split_into_segments(text, word_influences),
        similar_examples=_find_similar_examples(text, data_path, featurizer),
    )


def _validate_text(text: str) -> None:
    if not text.strip() or len(text) > MAX_MESSAGE_LENGTH:
        raise InputError(f"--text must have from 1 to {MAX_MESSAGE_LENGTH:,} characters.")
    if text.lstrip().startswith(INTENT_MESSAGE_PREFIX):
        raise InputError(
            f"--text={text} starts with '{INTENT_MESSAGE_PREFIX}', so Rasa reads it as an intent "
            "name and skips the classifier. Pass a natural-language message."
        )


def _find_intent_classifier(processor: PartialProcessor) -> tuple[str, Any]:
    """Return the graph node name and the component of the first trained intent classifier."""
    for node_name, classifier in find_components(processor, MTRLClassifier).items():
        if classifier.artifact and classifier.options.intent_classification:
            return node_name, classifier
    raise InputError(
        f"{processor.model_path} has no trained MTRLClassifier. "
        "Add it to config.yml and train again."
    )


def _compute_confidence_drops(
    processor: PartialProcessor, node_name: str, text: str, intent: str
) -> list[WordInfluence]:
    """Return by how much the confidence of `intent` drops when each word is deleted."""

    def get_confidence(message: Message) -> float:
        ranking = message.get("intent_ranking", [])
        return sum(entry["confidence"] for entry in ranking if entry["name"] == intent)

    tokens, deletions = create_word_deletions(tokenize_text(text))
    inputs = {
        PLACEHOLDER_MESSAGE: [UserMessage(variant) for variant in (text, *deletions)],
        PLACEHOLDER_TRACKER: None,
    }
    messages = processor.graph_runner.run(inputs, [node_name])[node_name]
    original_confidence, *confidences = map(get_confidence, messages)
    drops = (original_confidence - confidence for confidence in confidences)
    return [
        WordInfluence(token.start, token.end, drop if drop > MIN_REPORTED_SCORE else 0.0)
        for token, drop in zip(tokens, drops)
    ]


def _find_similar_examples(
    text: str, data_path: Path, featurizer: TextFeaturizer
) -> list[SimilarExample]:
    with convert_to_input_error(data_path):
        training_data = RasaFileImporter(training_data_paths=str(data_path)).get_nlu_data()
    examples = locate_examples(training_data, SourceIndex(Path(), [data_path]))
    if not examples:
        raise InputError(f"{data_path} has no NLU examples. Pass the bot's examples with --data.")

    texts = featurizer.featurize(
        [*(example.tokenize() for example in examples), tokenize_text(text)]
    )
    pairwise_similarity = PairwiseSimilarity(texts, featurizer.kernel_config)
    compute_similarities = pairwise_similarity.create_similarity_function(np.arange(len(examples)))
    message_index = len(examples)
    similarities = compute_similarities(np.array([message_index]))[0]
    return [
        SimilarExample(
            examples[index].text,
            examples[index].intent,
            str(examples[index].location or data_path),
            float(similarities[index]),
        )
        for index in (-similarities).argsort(kind="stable")[:MESSAGE_RANKING_LENGTH]
        if similarities[index] > MIN_REPORTED_SCORE
    ]

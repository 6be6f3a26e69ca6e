"""A bot's NLU examples with their source locations, and their partition into held-out splits."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_mtrl.components.trackers.events import entities_to_spans
from rasa_mtrl.constants import MAX_MESSAGE_LENGTH
from rasa_mtrl.dialogue import Span, encode_intent_label
from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.source_index import SourceIndex, get_example_key

# The examples are partitioned into this many splits, of which one at a time is held out.
SPLIT_COUNT = 5
# An intent with fewer examples is used only for training.
MIN_EXAMPLES_PER_INTENT = 3


class NluExample(NamedTuple):
    """One NLU training example."""

    # Includes the response key of a retrieval intent, as in "faq/hours".
    intent: str
    text: str
    spans: tuple[Span, ...]
    # Rasa merges duplicate examples, so one example can have several locations.
    locations: tuple[SourceLocation, ...]

    @property
    def location(self) -> SourceLocation | None:
        """The first location, or None if the example was not found in the indexed files."""
        return self.locations[0] if self.locations else None

    def tokenize(self) -> TokenizedText:
        """Return the tokenized text with its intent label and entity spans."""
        return tokenize_text(self.text, encode_intent_label(self.intent), self.spans)


def locate_examples(training_data: TrainingData, source_index: SourceIndex) -> list[NluExample]:
    """Return the intent examples with their locations, except empty and overlong ones."""
    return [
        _locate_example(message, training_data.entity_synonyms, source_index)
        for message in filter(_is_usable, training_data.intent_examples)
    ]


def convert_examples(messages: Iterable[Message], synonyms: Mapping[str, str]) -> list[NluExample]:
    """Return `messages` as examples without locations, except empty and overlong ones."""
    return [_convert_example(message, synonyms) for message in filter(_is_usable, messages)]


def partition_examples(examples: Sequence[Message]) -> list[list[Message]]:
    """Return up to `SPLIT_COUNT` disjoint splits, stratified by intent."""
    examples_by_intent = defaultdict(list)
    for example in examples:
        examples_by_intent[example.get_full_intent()].append(example)
    rng = random.Random(0)
    shuffled_examples = []
    for intent_examples in examples_by_intent.values():
        if len(intent_examples) >= MIN_EXAMPLES_PER_INTENT:
            shuffled_examples += rng.sample(intent_examples, len(intent_examples))
    split_count = min(SPLIT_COUNT, len(shuffled_examples))
    return [shuffled_examples[offset::SPLIT_COUNT] for offset in range(split_count)]


def exclude_examples(nlu_data: TrainingData, excluded: Sequence[Message]) -> list[Message]:
    """Return the intent examples of `nlu_data` that are not among the objects in `excluded`."""
    excluded_ids = set(map(id, excluded))
    return [example for example in nlu_data.intent_examples if id(example) not in excluded_ids]


def _is_usable(message: Message) -> bool:
    return 0 < len(message.get("text", "").strip()) <= MAX_MESSAGE_LENGTH


def _convert_example(message: Message, synonyms: Mapping[str, str]) -> NluExample:
    entities = message.get("entities", [])
    values = (str(entity["value"]) for entity in entities)
    spans = tuple(
        replace(span, value=str(synonyms.get(value, value)))
        for span, value in zip(entities_to_spans(entities), values)
    )
    return NluExample(message.get_full_intent(), message.get("text"), spans, ())


def _locate_example(
    message: Message, synonyms: Mapping[str, str], source_index: SourceIndex
) -> NluExample:
    intent, text, spans, _ = _convert_example(message, synonyms)
    locations = source_index.find_all(*get_example_key(intent, text, message.get("entities", [])))
    if not locations:
        locations = source_index.find_all("examples", intent)[:1]
    return NluExample(intent, text, spans, tuple(locations))

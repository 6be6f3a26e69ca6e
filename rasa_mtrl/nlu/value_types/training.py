"""Inference of the entities' value types, and generation of further values for them."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.label_assignment import find_repeated_entities
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes, get_signatures
from rasa_mtrl.nlu.value_types.generation import ValueGenerator
from rasa_mtrl.nlu.value_types.grammar import ValueType, find_typed_spans
from rasa_mtrl.nlu.value_types.locale_data import build_value_lexicon
from rasa_mtrl.nlu.value_types.tagger import ValueTagger
from rasa_mtrl.text.name_lists import load_word_index
from rasa_mtrl.text.word_index import (
    FREQUENCY_FLAGS,
    PLACE_FLAGS,
    WordFlag,
    WordIndex,
)

# An entity is a place or a person's name if this fraction of its distinct values is listed as one.
MIN_NAME_FRACTION = 0.5
GENERATED_VALUES_PER_ENTITY = 60
MAX_GENERATED_VALUES = 400
# An entity with this many annotated values gets no generated ones.
MAX_MENTIONS_FOR_GENERATION = 150
ANSWERS_PER_TYPE = 6

# The forms of the answers for an entity without annotations. Their words are replaced.
_UNKNOWN_NAMES = ("xyzzy", "Xyzzy", "Xyzzy Xyzzy")
_UNKNOWN_EMAIL = "name@example.com"
_NAME_FLAGS = [flag for flag in WordFlag if not flag & FREQUENCY_FLAGS]
_CODE_TYPES = {ValueType.IDENTIFIER, ValueType.EMAIL, ValueType.PHONE}


def build_value_tagger(examples: Sequence[TokenizedText], language: str) -> ValueTagger:
    """Return the tagger for the entities of `examples`. It has places only if an entity is one."""
    lexicon = build_value_lexicon(language)
    signature_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if not example.spans:
            continue
        text = example.text
        typed_spans = find_typed_spans(text, lexicon.classify_phrases(text))
        for span in example.spans:
            # The decoder sees whole tokens, so the value 10 in "$10" is also an amount.
            offsets = [(span.start, span.end)]
            if words := example.get_words_in_span(span):
                offsets.append((words[0].start, words[-1].end))
            names = dict.fromkeys(get_signatures(text, *pair, typed_spans)[0] for pair in offsets)
            signature_counts[span.entity].update(list(names))
    entity_types = EntityTypes(dict(signature_counts), *find_repeated_entities(examples))
    text_values = {
        entity: values
        for entity, values in collect_values(examples).items()
        if not entity_types.is_typed(entity)
    }
    word_index = load_word_index(language, with_places=bool(text_values))
    name_flags = {key: _infer_name_flag(values, word_index) for key, values in text_values.items()}
    entity_types.city_entities = [key for key, flag in name_flags.items() if flag is WordFlag.CITY]
    if not any(flag and flag & PLACE_FLAGS for flag in name_flags.values()):
        word_index = load_word_index(language, with_places=False)
    return ValueTagger(lexicon, word_index, entity_types)


def collect_values(examples: Sequence[TokenizedText]) -> dict[str, list[str]]:
    """Return the annotated values of each entity, with repetitions."""
    values_by_entity = defaultdict(list)
    for example in examples:
        for span in example.spans or ():
            values_by_entity[span.entity].append(example.text[span.start : span.end])
    return dict(values_by_entity)


def generate_answers(
    request: SlotRequest, tagger: ValueTagger, generator: ValueGenerator
) -> Iterator[str | None]:
    """Yield the answers to `request` that the annotated values of its entity do not show."""
    entity_types = tagger.entity_types
    is_annotated = request.entity in entity_types.signature_counts
    for _ in range(ANSWERS_PER_TYPE):
        if request.choices is not None:
            yield generator.sample_choice(request.choices)
        elif request.is_numeric or not is_annotated:
            yield generator.generate_typed_value(ValueType.NUMBER)
        elif ValueType.TIME in entity_types.get_value_types(request.entity):
            yield generator.generate_hour()
        elif ValueType.DATE in entity_types.get_value_types(request.entity):
            yield generator.generate_day()
        if request.choices is None and not (request.is_numeric or is_annotated):
            yield generator.generate_typed_value(ValueType.DATE)
            yield from map(generator.mutate_text_value, _UNKNOWN_NAMES)
            yield generator.mutate_typed_value(_UNKNOWN_EMAIL, is_code=True)


def generate_values(
    values_by_entity: Mapping[str, Sequence[str]],
    tagger: ValueTagger,
    generator: ValueGenerator,
    rng: random.Random,
) -> Iterator[tuple[str, str]]:
    """Yield an entity and a new value for it, for the entities that have few annotated values."""
    entity_types = tagger.entity_types
    owner_counts = Counter(
        value_type
        for entity in values_by_entity
        for value_type in entity_types.get_value_types(entity)
    )
    rare_entities = [
        entity
        for entity, values in values_by_entity.items()
        if len(values) < MAX_MENTIONS_FOR_GENERATION
    ]
    for entity in rare_entities:
        values = values_by_entity[entity]
        count = min(GENERATED_VALUES_PER_ENTITY, MAX_GENERATED_VALUES // len(rare_entities))
        if entity_types.is_typed(entity):
            # Where entities such as `weekday` and `month` share a type, each keeps its forms.
            signatures, counts = zip(*entity_types.signature_counts[entity].items())
            is_code = not entity_types.get_value_types(entity).isdisjoint(_CODE_TYPES)
            for signature in rng.choices(signatures, counts, k=count):
                new_value = None
                is_only_owner = owner_counts[signature] == 1 or signature == ValueType.NUMBER
                if is_only_owner and rng.random() < 0.6:
                    new_value = generator.generate_typed_value(ValueType(signature))
                yield entity, new_value or generator.mutate_typed_value(rng.choice(values), is_code)
            continue
        name_flag = _infer_name_flag(values, tagger.word_index)
        if not name_flag:
            # The Good-Turing estimate of the probability that the next value is new.
            value_counts = Counter(map(str.casefold, values))
            count = round(count * (list(value_counts.values()).count(1) / len(values)) ** 2)
        for value in rng.choices(values, k=count):
            name = generator.generate_name(name_flag) if name_flag and rng.random() < 0.8 else None
            if name and "," in value:
                name += value[value.index(",") :]
            yield entity, name or generator.mutate_text_value(value)


def _infer_name_flag(values: Sequence[str], word_index: WordIndex) -> WordFlag | None:
    """Return the list of names that has most of `values`, unless they are ordinary words."""
    # In "Portland, OR" the part before the comma decides.
    names = sorted({value.partition(",")[0] for value in values})
    name_flags = [
        flags
        for name, flags in zip(names, word_index.get_flags(names))
        if not (flags & WordFlag.FREQUENT and name.islower())
    ]
    counts = {flag: sum(bool(flags & flag) for flags in name_flags) for flag in _NAME_FLAGS}
    # Many countries and people share their name with a city, so a tie goes to the later list.
    best_flag = max(reversed(_NAME_FLAGS), key=counts.__getitem__)
    return best_flag if counts[best_flag] >= MIN_NAME_FRACTION * len(names) else None

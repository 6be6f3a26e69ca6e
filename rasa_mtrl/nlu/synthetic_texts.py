"""Generated texts that train only the entity head: new values, and messages without a value."""

import random
from collections.abc import Iterator, Sequence

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import EntityLabel, get_span_label
from rasa_mtrl.features.tokenizer import (
    TokenizedText,
    add_symbol_tokens,
    find_token_range,
    normalize_token,
    tokenize_text,
)
from rasa_mtrl.nlu.dialogue_acts.phrases import COURTESY
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.nlu.value_types.generation import ValueGenerator
from rasa_mtrl.nlu.value_types.lexicon import get_phrase_key
from rasa_mtrl.nlu.value_types.tagger import ValueTagger
from rasa_mtrl.nlu.value_types.training import collect_values, generate_answers, generate_values
from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.name_lists import load_words
from rasa_mtrl.text.word_index import WordFlag

REPLY_COUNT = 110
FREQUENT_WORD_COUNT = 30

# The resources' examples of other acts may mention a day or a number.
_NO_VALUE_ACTS = (
    DialogueAct.AFFIRM,
    DialogueAct.NEGATE,
    DialogueAct.WAIT,
    DialogueAct.STOP,
    DialogueAct.FOLLOW_UP,
    DialogueAct.REPEAT,
    DialogueAct.GREETING,
    DialogueAct.GOODBYE,
    COURTESY,
)


def create_value_texts(
    examples: Sequence[TokenizedText],
    tagger: ValueTagger,
    slot_requests: Sequence[SlotRequest],
    language: str,
    rng: random.Random,
) -> Iterator[TokenizedText]:
    """Yield texts that consist of one generated value each."""
    mentions: dict[str, list[tuple[TokenizedText, Span]]] = {}
    for example in examples:
        for span in example.spans or ():
            mentions.setdefault(span.entity, []).append((example, span))
    labels: dict[str, list[EntityLabel]] = {}
    for request in slot_requests:
        labels.setdefault(request.entity, []).append(request.label)
    generator = ValueGenerator(language, tagger.lexicon, tagger.word_index, rng)
    values = list(generate_values(collect_values(examples), tagger, generator, rng))
    for request in {request.entity: request for request in slot_requests}.values():
        answers = filter(None, generate_answers(request, tagger, generator))
        values += [(request.entity, answer) for answer in answers]
    for entity, value in values:
        example, token_index = examples[0], -1
        entity_labels = labels.get(entity)
        if entity in mentions:
            example, span = rng.choice(mentions[entity])
            token_index = find_token_range(example.tokens, span.start, span.end).start
            entity_labels = entity_labels or [get_span_label(span)]
        _, role, group = rng.choice(entity_labels or [])
        spans = (Span(0, len(value), entity, role=role, group=group),)
        yield _create_text(value, spans, example, token_index)


def create_no_value_texts(
    examples: Sequence[TokenizedText], tagger: ValueTagger, language: str, rng: random.Random
) -> Iterator[TokenizedText]:
    """Yield replies of the language such as "hold on", and frequent words, which are no value."""
    resources = load_language(language)
    replies = [text for act in _NO_VALUE_ACTS for text in resources.examples.get(act, ())]
    name_flags = WordFlag.FIRST_NAME | WordFlag.COUNTRY | WordFlag.CITY
    words = [word for word in load_words(language, WordFlag.FREQUENT) if word.isalpha()]
    words = [
        word
        for word, flags in zip(words, tagger.word_index.get_flags(words))
        if not (flags & name_flags or get_phrase_key(word) in tagger.lexicon.classes_by_phrase)
    ]
    for texts, count in ((replies, REPLY_COUNT), (words, FREQUENT_WORD_COUNT)):
        for text in rng.sample(texts, min(len(texts), count)):
            yield _create_text(
                text.capitalize() if rng.random() < 0.3 else text, (), examples[0], -1
            )


def _create_text(
    text: str, spans: tuple[Span, ...], example: TokenizedText, token_index: int
) -> TokenizedText:
    """Return `text` tokenized, with the features that the pipeline gave one token of `example`.

    The pipeline's featurizers have already run, so they cannot featurize a new text.
    """
    *words, end_token = tokenize_text(text).tokens
    hints = example.tokens[token_index].hints
    tokens = [
        normalize_token(token._replace(hints=hints)) for token, _ in add_symbol_tokens(text, words)
    ]
    dense_features = example.dense_features
    if dense_features is not None:
        dense_features = dense_features[[*[token_index] * len(tokens), -1]]
    return TokenizedText(
        text, [*tokens, end_token], None, spans, dense_features, word_lists=example.word_lists
    )

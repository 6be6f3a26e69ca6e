"""Training data that teaches the network what a slot request means for the next message."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rasa_mtrl.features.entity_tags import EntityLabel, get_span_label
from rasa_mtrl.features.tokenizer import TokenizedText, find_token_range

# The number of requests that are drawn for each text. Each batch uses one of them.
CONTEXTS_PER_TEXT = 16
MAX_FRAGMENTS = 300
# In tokens, the context that a fragment may keep before and after its values.
MAX_FRAGMENT_CONTEXT = (3, 3)


class RequestRates(NamedTuple):
    """How often a text follows each kind of request."""

    annotated: float  # for one of its values
    other_role: float  # for another role of one of its entities, or else for one of its values
    random: float
    none: float


# With a request for another role, the network learns that "from" outweighs the request.
SENTENCE_RATES = RequestRates(annotated=0.33, other_role=0.17, random=0.15, none=0.35)
NO_VALUE_RATES = RequestRates(annotated=0, other_role=0, random=0.55, none=0.45)
# Only the request can tell the entity and the role of a bare name or number.
BARE_VALUE_RATES = RequestRates(annotated=1, other_role=0, random=0, none=0)


def sample_requests(
    text: TokenizedText, requestable_labels: Sequence[EntityLabel], rng: random.Random
) -> Iterator[list[EntityLabel]]:
    """Yield `CONTEXTS_PER_TEXT` sets of labels that the bot may have asked for before `text`."""
    spans = text.spans or ()
    annotated_labels = [
        label for label in map(get_span_label, spans) if label in requestable_labels
    ]
    is_bare = sum(len(text.get_words_in_span(span)) for span in spans) == sum(
        token.is_word for token in text.tokens
    )
    rates = (
        NO_VALUE_RATES if not annotated_labels else BARE_VALUE_RATES if is_bare else SENTENCE_RATES
    )
    entities = {entity for entity, _, _ in annotated_labels}
    other_roles = [
        label
        for label in requestable_labels
        if label[0] in entities and label not in annotated_labels
    ]
    label_groups = [annotated_labels, other_roles or annotated_labels, requestable_labels, []]
    for labels in rng.choices(label_groups, rates, k=CONTEXTS_PER_TEXT):
        # One question may ask for two values, such as a first name and a last name.
        count = 2 if rng.random() < 0.2 else 1
        yield rng.sample(labels, min(count, len(labels)))


def create_fragments(
    examples: Sequence[TokenizedText], requestable_labels: Sequence[EntityLabel], rng: random.Random
) -> list[TokenizedText]:
    """Return short answers, such as "from Paris", that are cut out of `examples`.

    They also teach that a value and its role do not depend on the position in a sentence. Only a
    value that the bot can request appears without any word before it.
    """
    mentions = [
        (example, span)
        for example in examples
        for span in example.spans or ()
        if example.get_words_in_span(span)
    ]
    fragments = []
    for example, span in rng.sample(3 * mentions, min(3 * len(mentions), MAX_FRAGMENTS)):
        indices = find_token_range(example.tokens, span.start, span.end)
        left_count, right_count = (rng.randint(0, limit) for limit in MAX_FRAGMENT_CONTEXT)
        if get_span_label(span) not in requestable_labels:
            left_count = max(left_count, 1)
        tokens = example.tokens[:-1][
            max(indices.start - left_count, 0) : indices.stop + right_count
        ]
        spans = tuple(
            other
            for other in example.spans or ()
            if other.start < tokens[-1].end and tokens[0].start < other.end
        )
        words = [*tokens, *(word for other in spans for word in example.get_words_in_span(other))]
        words = sorted((word for word in words if word.is_word), key=lambda word: word.start)
        fragments.append(replace(example.restrict_to_words(words), spans=spans))
    return fragments

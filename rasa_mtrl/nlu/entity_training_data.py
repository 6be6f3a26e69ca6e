"""The network's training texts for a bot with entities: the examples and the auxiliary texts."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from rasa_mtrl.features.entity_tags import EntityLabel, collect_tags
from rasa_mtrl.features.sparse_features import get_shape_features
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.nlu.slot_requests.contexts import create_fragments, sample_requests
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest, get_request_hints
from rasa_mtrl.nlu.synthetic_texts import create_no_value_texts, create_value_texts
from rasa_mtrl.nlu.token_hints import add_token_hints
from rasa_mtrl.nn.training.plan import TrainingPlan


class EntityTrainingData(NamedTuple):
    """Texts with all their hints. Augmentation swaps entity values among all of them."""

    # The examples come first.
    texts: Sequence[TokenizedText]
    example_count: int
    # The other texts that batches contain. The remaining ones only supply values.
    auxiliary_indices: Sequence[int] = ()
    # For each text, the labels of several slot requests. It is empty if the bot makes none.
    requests: Sequence[Sequence[Sequence[EntityLabel]]] = ()


def build_entity_training_data(
    model: NluModel,
    plain_examples: Sequence[TokenizedText],
    examples: Sequence[TokenizedText],
    slot_requests: Sequence[SlotRequest],
    plan: TrainingPlan,
) -> EntityTrainingData:
    """Return the training data, and add its tags and hints to the vocabulary of `model`.

    `examples` are `plain_examples` with gazetteer hints and sentence embeddings.
    """
    tagger, gazetteer = model.value_tagger, model.gazetteer
    assert tagger and gazetteer
    rng = random.Random(plan.seed)
    labels = list(dict.fromkeys(request.label for request in slot_requests))
    value_texts = list(
        create_value_texts(plain_examples, tagger, slot_requests, plan.language, rng)
    )
    generated_texts = [
        add_token_hints(text, gazetteer.find_matches(text.tokens)) for text in value_texts
    ]
    generated_texts += [
        add_token_hints(text, [])
        for text in create_no_value_texts(plain_examples, tagger, plan.language, rng)
        if not gazetteer.find_matches(text.tokens)
    ]
    if generated_texts:
        generated_texts = model.add_sentence_embeddings(generated_texts)
    texts = [*examples, *generated_texts, *create_fragments(examples, labels, rng)]
    texts = [tagger.tag_text(text)[0] for text in texts]
    requested_entities = {request.entity for request in slot_requests}
    auxiliary_indices = [
        index
        for index, text in enumerate(texts[len(examples) :], len(examples))
        if not text.spans
        or index >= len(examples) + len(generated_texts)
        or any(span.entity in requested_entities for span in text.spans)
    ]
    requests = [list(sample_requests(text, labels, rng)) for text in texts if labels]
    # The generated words stay unknown, like those of a user's new value.
    tokens = {token for text in texts for token in text.tokens}
    vocabulary = model.network.vocabulary
    vocabulary.tags = collect_tags(texts)
    vocabulary.text_features = sorted(
        {
            *vocabulary.text_features,
            *get_request_hints(labels),
            *(hint for token in tokens for hint in (*token.hints, *get_shape_features(token.text))),
        }
    )
    return EntityTrainingData(texts, len(examples), auxiliary_indices, requests)

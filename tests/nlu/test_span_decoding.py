"""The span decoder and the span CRF, against enumeration of all segmentations."""

from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.entity_tags import OUTSIDE_TAG, encode_spans, is_begin_tag
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.entity_decoder import EntityDecoder
from rasa_mtrl.nlu.label_assignment import assign_labels, find_repeated_entities
from rasa_mtrl.nlu.span_crf.training import compute_marginals

CITY = '["city", "to", null]'
DAY = '["day", null, null]'
TAGS = [OUTSIDE_TAG, "B" + CITY, "I" + CITY, "B" + DAY, "I" + DAY]


def list_tag_sequences(length):
    return [
        tag_ids
        for tag_ids in product(range(len(TAGS)), repeat=length)
        if all(
            TAGS[tag_id][0] != "I" or TAGS[previous_id][1:] == TAGS[tag_id][1:]
            for previous_id, tag_id in pairwise((0, *tag_ids))
        )
    ]


def build_indicators(tag_ids):
    """Return whether each token begins, continues and ends a span of each label."""
    indicators = np.zeros((3, len(tag_ids), 2))
    for index, (tag_id, next_id) in enumerate(pairwise((*tag_ids, 0))):
        if tag_id:
            label_id = (tag_id - 1) // 2
            indicators[0 if is_begin_tag(tag_id) else 1, index, label_id] = 1
            indicators[2, index, label_id] = next_id != 2 * label_id + 2
    return indicators


@given(st.integers(0, 1000), st.integers(1, 4))
def test_decoder_finds_the_most_probable_well_formed_sequence(seed, word_count):
    text = tokenize_text("w " * word_count)
    logits = np.random.default_rng(seed).normal(size=(word_count + 1, len(TAGS))) * 3
    expected = max(
        list_tag_sequences(word_count), key=lambda ids: logits[range(word_count), ids].sum()
    )
    decoder = EntityDecoder(TAGS, None, None)
    scored_spans = decoder.decode_entities(text, decoder.compute_log_odds(logits, []))
    tags = encode_spans(text.tokens, [span for span, _ in scored_spans])
    assert tags[:-1] == [TAGS[tag_id] for tag_id in expected]


@given(st.integers(0, 1000))
def test_crf_marginals_equal_those_of_all_segmentations(seed):
    scores = np.random.default_rng(seed).normal(size=(3, 6, 2)) * 2
    marginals = compute_marginals(scores, np.array([2, 2, 1, 1]))
    for rows in ([0, 2, 4, 5], [1, 3]):
        indicators = np.array(list(map(build_indicators, list_tag_sequences(len(rows)))))
        probabilities = softmax((indicators * scores[:, rows]).sum(axis=(1, 2, 3)))
        expected = np.tensordot(probabilities, indicators, 1)
        np.testing.assert_allclose(marginals[:, rows], expected, atol=1e-5)


def test_repeated_role_is_reassigned_only_if_the_other_is_plausible():
    labels = [("city", "from", None), ("city", "to", None)]
    assert assign_labels(np.array([[5.0, 7.0], [1.0, 9.0]]), labels, ["city"]) == [0, 1]
    assert assign_labels(np.array([[0.0, 8.0], [1.0, 9.0]]), labels, ["city"]) == [1, 1]
    assert assign_labels(np.array([[5.0, 7.0], [1.0, 9.0]]), labels, []) == [1, 1]


def test_entity_with_a_repeated_label_has_no_distinct_labels():
    def create_example(*roles):
        spans = tuple(Span(index, index + 1, "city", role=role) for index, role in enumerate(roles))
        return tokenize_text("abc", spans=spans)

    assert find_repeated_entities([create_example("from", "to")]) == (["city"], [])
    examples = [create_example("from", "to"), create_example("to", "to")]
    assert find_repeated_entities(examples) == ([], ["city"])

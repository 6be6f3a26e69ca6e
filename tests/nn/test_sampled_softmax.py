import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.features.vocabulary import UTTERANCE_HEAD, Vocabulary
from rasa_mtrl.nn.ops import Ops
from rasa_mtrl.nn.sampled_softmax import UtteranceSampler

SAMPLE_COUNT = 64


@given(
    utterance_count=st.sampled_from([4, SAMPLE_COUNT, 4 * SAMPLE_COUNT]),
    labels=st.lists(st.integers(-1, 3), min_size=1),
)
def test_sample_contains_the_labels_and_its_bias_covers_all_utterances(utterance_count, labels):
    vocabulary = Vocabulary(utterances=[f"table {index}" for index in range(utterance_count)])
    row_names, utterance_bags = vocabulary.label_tables[UTTERANCE_HEAD]
    utterance_ids = (np.array(labels) * (utterance_count // 4)).clip(-1)
    has_label = utterance_ids >= 0
    rng = np.random.default_rng(0)

    sample = UtteranceSampler(utterance_bags, SAMPLE_COUNT, rng).sample(utterance_ids)

    table = rng.normal(size=(len(row_names), 3))
    all_embeddings = Ops({}).embed_bags(table, utterance_bags)
    sampled_embeddings = Ops({}).embed_bags(table, sample.bags)
    label_ids = sample.label_ids[has_label]
    assert list(sample.label_ids >= 0) == list(has_label)
    assert sampled_embeddings[label_ids] == pytest.approx(all_embeddings[utterance_ids[has_label]])
    assert not sample.bias[label_ids].any()
    assert np.exp(sample.bias).sum() == pytest.approx(utterance_count, rel=1e-4)
    assert len(sampled_embeddings) <= SAMPLE_COUNT + 4

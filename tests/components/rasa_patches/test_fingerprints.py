import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.core.slots import AnySlot, TextSlot
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from scipy.sparse import coo_matrix, csr_matrix


@pytest.mark.parametrize("matrix_class", [coo_matrix, csr_matrix])
@given(values=arrays(st.sampled_from([np.int64, np.float64, np.float32, bool]), (2, 3)))
def test_sparse_feature_fingerprint_matches_rasa(matrix_class, values, assert_matches_rasa):
    def compute_fingerprint():
        return Features(matrix_class(values), "sequence", "text", "counts").fingerprint()

    assert "result" in assert_matches_rasa(compute_fingerprint)


class MutableData:
    """An object whose fingerprint can change while its `repr` does not."""

    def __init__(self):
        self.value = "first"

    def fingerprint(self):
        return self.value


def test_token_fingerprint_changes_with_each_attribute(assert_matches_rasa):
    def compute_fingerprints():
        token = Token("tea", 0)
        data = MutableData()
        fingerprints = [
            token.fingerprint(),
            Token("tea", 4).fingerprint(),
            Token("tea", 0, lemma="teas").fingerprint(),
        ]
        for key, value in [("pattern", {"a": False}), ("pattern", {"a": True}), ("custom", data)]:
            token.set(key, value)
            fingerprints.append(token.fingerprint())
        data.value = "second"
        return [*fingerprints, token.fingerprint()]

    assert len(set(assert_matches_rasa(compute_fingerprints)["result"])) == 7


def test_slot_fingerprint_changes_with_each_attribute(assert_matches_rasa):
    def compute_fingerprints():
        slot = TextSlot("city", [])
        data = MutableData()
        other_slots = [AnySlot("city", []), TextSlot("day", []), TextSlot("city", [{"type": "a"}])]
        fingerprints = [item.fingerprint() for item in (slot, *other_slots)]
        for value in ("Oslo", 1, True, data):
            slot.value = value
            fingerprints.append(slot.fingerprint())
        data.value = "second"
        return [*fingerprints, slot.fingerprint()]

    assert len(set(assert_matches_rasa(compute_fingerprints)["result"])) == 9


def test_message_fingerprint_changes_with_its_data(assert_matches_rasa):
    def compute_fingerprints():
        message, mutable_data = Message({"text": "tea"}), MutableData()
        fingerprints = [message.fingerprint(), Message({"text": "tea"}).fingerprint()]
        for value in (1, 1.0, True, [1], (1,), mutable_data):
            message.set("metadata", value)
            fingerprints.append(message.fingerprint())
        mutable_data.value = "second"
        fingerprints.append(Message(message.data).fingerprint())
        features = [Features(np.ones((1, 2)), "sequence", "text", "counts")]
        return [*fingerprints, Message({"text": "tea"}, features=features).fingerprint()]

    assert len(set(assert_matches_rasa(compute_fingerprints)["result"])) == 9

"""Performance patches for the fingerprints that Rasa recomputes for each node of its graph."""

import marshal
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

import numpy as np
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.core.slots import AnySlot, Slot
from rasa.shared.nlu.training_data.message import Message

from rasa_mtrl.components.rasa_patches.stories import BUILT_IN_SLOT_TYPES

_MAX_CACHED_FINGERPRINTS = 100_000
_fingerprints: dict[Hashable, str] = {}


def compute_token_fingerprint(original: Callable[[Token], str], token: Token) -> str:
    """Return `Token.fingerprint`, computed once for equal tokens."""
    # RegexFeaturizer's "pattern" holds primitive values, which `repr` shows in full. Other data
    # may not, and so cannot be part of a cache key.
    if token.data.keys() - {"pattern"}:
        return original(token)
    key = repr((token.text, token.start, token.end, token.lemma, token.data))
    return _get_cached_fingerprint(key, original, token)


def compute_slot_fingerprint(original: Callable[[Slot], str], slot: Slot) -> str:
    """Return `Slot.fingerprint`, computed once for equal slots. Each tracker has every slot."""
    is_built_in = type(slot) in BUILT_IN_SLOT_TYPES or type(slot) is AnySlot
    if not (is_built_in and isinstance(slot.value, str | float | int | None)):
        return original(slot)
    return _get_cached_fingerprint(repr((type(slot), vars(slot))), original, slot)


def compute_message_fingerprint(original: Callable[[Message], str], message: Message) -> str:
    """Return `Message.fingerprint`, computed once for equal messages. Each merge copies them."""
    if message._cached_fingerprint is None and not message.features:
        # `marshal` rejects objects such as tokens. Its version 2 has no object references, so equal
        # data gives equal keys.
        with suppress(ValueError):
            key = marshal.dumps(message.data, 2)
            message._cached_fingerprint = _get_cached_fingerprint(key, original, message)
    return original(message)


def format_sparse_matrix(original: Callable[[Any], str], matrix: Any) -> str:
    """Return the text of `sparse_matrix_to_string`, formatted from Python numbers."""
    # Python and NumPy format only these two types identically.
    if matrix.dtype not in (np.int64, np.float64):
        return original(matrix)
    coo_matrix = matrix.tocoo()
    entries = zip(coo_matrix.row.tolist(), coo_matrix.col.tolist(), coo_matrix.data.tolist())
    return "\n".join([f"  ({row}, {column})\t{value}" for row, column, value in entries])


def _get_cached_fingerprint(
    key: Hashable, compute_fingerprint: Callable[[Any], str], item: Any
) -> str:
    if key not in _fingerprints:
        if len(_fingerprints) >= _MAX_CACHED_FINGERPRINTS:
            _fingerprints.clear()
        _fingerprints[key] = compute_fingerprint(item)
    return _fingerprints[key]

"""Deterministic train, dev and test splits for a corpus that has no official ones."""

from collections.abc import Sequence
from hashlib import sha256

from rasa_mtrl.dialogue import Dialogue


def assign_splits(dialogues: Sequence[Dialogue], seed: int) -> None:
    """Set `split` on each dialogue: 10% test, 10% dev and the rest train.

    The result depends only on `seed` and the dialogue names, not on their order.
    """
    shuffled = sorted(dialogues, key=lambda dialogue: compute_stable_hash((seed, dialogue.name)))
    held_out_size = len(shuffled) // 10
    for rank, dialogue in enumerate(shuffled):
        if rank < held_out_size:
            dialogue.split = "test"
        elif rank < 2 * held_out_size:
            dialogue.split = "dev"
        else:
            dialogue.split = "train"


def compute_stable_hash(value: object) -> str:
    """Return a hex digest of `value` that is the same in every process and Python version."""
    return sha256(ascii(value).encode()).hexdigest()

"""Featurization of texts for the similarity measure of the kernel ridge classifier."""

from collections.abc import Iterable
from dataclasses import replace

from rasa_mtrl.features.sentence_encoder.encoder import SentenceEncoder
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.token_hints import add_token_hints
from rasa_mtrl.nn.training.hyperparameters import (
    ENCODER_KERNEL_RIDGE_HYPERPARAMETERS,
    KERNEL_RIDGE_HYPERPARAMETERS,
)
from rasa_mtrl.text.word_lists import WordLists

# Bounds the number of texts whose token embeddings are in memory at the same time.
ENCODING_BATCH_SIZE = 1000


class TextFeaturizer:
    """Featurizes texts with an optional sentence encoder, and holds matching hyperparameters."""

    def __init__(self, encoder: SentenceEncoder | None, word_lists: WordLists) -> None:
        """`word_lists` are those of the language of the texts."""
        self._word_lists = word_lists
        self.encoder = encoder
        self.kernel_config = (
            ENCODER_KERNEL_RIDGE_HYPERPARAMETERS if encoder else KERNEL_RIDGE_HYPERPARAMETERS
        )
        self.uncentered_kernel_config = replace(self.kernel_config, centering_fraction=0)

    def featurize(self, texts: Iterable[TokenizedText]) -> list[TokenizedText]:
        """Return `texts` with token hints and, if there is an encoder, sentence embeddings."""
        hinted_texts = [
            add_token_hints(replace(text, word_lists=self._word_lists), ()) for text in texts
        ]
        if not self.encoder:
            return hinted_texts
        encoded_texts: list[TokenizedText] = []
        for start in range(0, len(hinted_texts), ENCODING_BATCH_SIZE):
            batch = hinted_texts[start : start + ENCODING_BATCH_SIZE]
            encoded_texts += (
                replace(text, dense_features=None) for text in self.encoder.encode_texts(batch)
            )
        return encoded_texts

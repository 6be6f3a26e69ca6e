"""Conversion of a Rasa message, with its featurizers' output, to a `TokenizedText`."""

from collections.abc import Collection, Container, Sequence

import numpy as np
from rasa.nlu.tokenizers.tokenizer import Token as RasaToken
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message

from rasa_mtrl.features.arrays import l2_normalize
from rasa_mtrl.features.sparse_features import WORD_FEATURE_PREFIX
from rasa_mtrl.features.tokenizer import (
    Token,
    TokenizedText,
    add_symbol_tokens,
    create_end_token,
    normalize_token,
)
from rasa_mtrl.nlu.model import NluModel
from rasa_mtrl.text.normalization import normalize_unicode


def tokenize_message(
    message: Message,
    featurizers: Sequence[str],
    lexical_featurizers: Collection[str],
    model: NluModel | None,
) -> TokenizedText:
    """Return the tokens of `message`, with the features that the pipeline has added.

    Only the output of `featurizers` is used, or that of all featurizers if it is empty.
    `lexical_featurizers` names the sparse featurizers whose columns encode a word's spelling.
    `model` is None during training. If its `unicode_tokenization` is off, neither emoji and
    punctuation tokens nor multi-word features are added.
    """
    text = message.get("text")
    rasa_tokens = message.get("text_tokens", []) if text.strip() else []
    text_features = [
        features
        for features in message.features
        if features.attribute == "text" and (not featurizers or features.origin in featurizers)
    ]
    sparse_features = [features for features in text_features if not features.is_dense()]
    dense_features = [features for features in text_features if features.is_dense()]
    words, multiword_features = _create_tokens(rasa_tokens, sparse_features, lexical_featurizers)

    known_features: Container[str] = model.network.vocabulary.text_feature_ids if model else ()
    end_token = create_end_token(len(text))
    # Each token is paired with the index of the Rasa token that contains it, or with None.
    indexed_tokens: list[tuple[Token, int | None]]
    if model and not model.network.architecture.unicode_tokenization:
        indexed_tokens = [(word, index) for index, word in enumerate(words)]
    else:
        indexed_tokens = [
            (token, index)
            for token, index in add_symbol_tokens(text, words)
            # Punctuation that is in no training example would be treated as an unknown word.
            if not (model and _is_unseen_punctuation(token, known_features))
        ]
        end_token = end_token._replace(lexical_features=multiword_features)
    tokens = [normalize_token(token, known_features) for token, _ in indexed_tokens]
    tokens.append(end_token)
    if not dense_features:
        return TokenizedText(text, tokens)
    word_indices = [index for _, index in indexed_tokens]
    aligned_features = _align_dense_features(dense_features, word_indices, len(words))
    return TokenizedText(text, tokens, dense_features=aligned_features)


def _create_tokens(
    rasa_tokens: Sequence[RasaToken],
    sparse_features: Sequence[Features],
    lexical_featurizers: Collection[str],
) -> tuple[list[Token], tuple[str, ...]]:
    """Return one token per Rasa token, and the lexical features that span several words."""
    lexical_by_token: list[list[str]] = [[] for _ in rasa_tokens]
    hints_by_token: list[list[str]] = [[] for _ in rasa_tokens]
    sentence_names: set[str] = set()
    for features in sparse_features:
        is_lexical = features.origin in lexical_featurizers
        if features.type == "sequence":
            names_by_token = lexical_by_token if is_lexical else hints_by_token
            for names, column_names in zip(names_by_token, _get_column_names(features)):
                names.extend(column_names)
        elif is_lexical:
            sentence_names.update(_get_column_names(features)[0])
    tokens = [
        Token(token.text, token.start, token.end, tuple(lexical_names), tuple(hints))
        for token, lexical_names, hints in zip(rasa_tokens, lexical_by_token, hints_by_token)
    ]
    # A sentence feature adds information only if no single token has it.
    return tokens, tuple(sorted(sentence_names.difference(*lexical_by_token)))


def _get_column_names(features: Features) -> list[list[str]]:
    """Return, for each row of the sparse `features`, the names of its nonzero columns."""
    matrix = features.features.tocoo()
    names_by_row: list[list[str]] = [[] for _ in range(matrix.shape[0])]
    for row, column in sorted(zip(matrix.row.tolist(), matrix.col.tolist())):
        names_by_row[row].append(f"{features.origin}:{column}")
    return names_by_row


def _is_unseen_punctuation(token: Token, known_features: Container[str]) -> bool:
    if token.is_word:
        return False
    return WORD_FEATURE_PREFIX + normalize_unicode(token.text) not in known_features


def _align_dense_features(
    dense_features: Sequence[Features], word_indices: Sequence[int | None], word_count: int
) -> np.ndarray:
    """Return one row per item of `word_indices` (zeros for None), then the sentence's row."""
    matrix = np.hstack([_build_dense_rows(features, word_count) for features in dense_features])
    matrix = np.pad(matrix, ((0, 1), (0, 0)))
    sentence_row = word_count
    zero_row = word_count + 1
    token_rows = [zero_row if index is None else index for index in word_indices]
    return matrix[[*token_rows, sentence_row]]


def _build_dense_rows(features: Features, word_count: int) -> np.ndarray:
    """Return one row per word and one for the sentence, with zeros where `features` has none."""
    vectors = np.asarray(features.features, np.float32)
    vector_size = vectors.shape[1]
    # Featurizers differ in scale, so every vector is normalized to a root mean square of 1.
    vectors = l2_normalize(vectors, vector_size**0.5)
    rows = np.zeros((word_count + 1, vector_size), np.float32)
    if features.type == "sentence":
        rows[-1] = vectors[0]
    else:
        rows[:word_count] = vectors[:word_count]
    return rows

"""Tokens and tokenized texts, with the features that a pipeline's featurizers add to them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from rasa_mtrl.constants import MAX_MESSAGE_LENGTH
from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.sparse_features import WORD_FEATURE_PREFIX
from rasa_mtrl.text.normalization import normalize_unicode
from rasa_mtrl.text.word_lists import WordLists

# Scripts that are written without spaces are tokenized into single characters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:[.:/@&-][^\W{_UNSPACED}]+)*"
_EMOJI = r"\p{So}\p{Regional_Indicator}"
# In `regex`, unlike in `re`, a combining mark is a word character, and emoji can be matched.
_UNICODE_TOKEN = regex.compile(rf"(?=[{_EMOJI}{_UNSPACED}\uff66-\uff9f])\X|{_WORD}")
_BASIC_TOKEN = re.compile(_WORD)
_EMOJI_OR_OTHER_RUN = regex.compile(rf"(?=[{_EMOJI}])\X|(?:(?![{_EMOJI}])\S)+")
# Two words with a missing space, as in "week.I" and "no,it", unlike in "example.com".
_RUN_ON_WORDS = regex.compile(r"\p{L}+\p{Ll}(?:[.!?]\p{Lu}\p{Ll}*|,\p{L}+)")
_LETTERS_OR_MARK = regex.compile(r"\p{L}+|.")
_WORD_CHARACTER = regex.compile(rf"[\p{{L}}\p{{N}}{_EMOJI}\p{{Sc}}%]")


class Token(NamedTuple):
    """A word, emoji or punctuation mark at the offsets `start` to `end` of its text."""

    text: str
    start: int
    end: int
    # Featurizer columns that identify the word. Augmentation masks them together with the word.
    lexical_features: tuple[str, ...] = ()
    # Features that also apply to unknown words, such as a match in a lookup table.
    hints: tuple[str, ...] = ()

    @property
    def is_word(self) -> bool:
        """Whether the token has a letter, digit, emoji, currency symbol or percent sign."""
        return self.text.isalnum() or bool(_WORD_CHARACTER.search(self.text))


@dataclass(slots=True)
class TokenizedText:
    """A text with its tokens. The last token is an empty end token that represents the sentence."""

    text: str  # not normalized, so that offsets refer to the original message
    tokens: list[Token]
    intent: str | None = None
    # None if the entities are not annotated.
    spans: tuple[Span, ...] | None = None
    dense_features: np.ndarray | None = None  # [tokens, size]
    sentence_embedding: np.ndarray | None = None  # [layers, size]
    # Those of the text's language. A model sets them before it extracts features.
    word_lists: WordLists = WordLists()

    def get_words_in_span(self, span: Span) -> list[Token]:
        """Return the tokens that overlap `span`, without punctuation."""
        indices = find_token_range(self.tokens, span.start, span.end)
        return [self.tokens[index] for index in indices if self.tokens[index].is_word]

    def restrict_to_words(self, words: Sequence[Token]) -> "TokenizedText":
        """Return the text from the first to the last of `words`, padded to keep its offsets."""
        start, end = words[0].start, words[-1].end
        indices = [index for index, token in enumerate(self.tokens) if start <= token.start < end]
        indices.append(-1)
        return TokenizedText(
            self.text[start:end].rjust(end).ljust(len(self.text)),
            [self.tokens[index] for index in indices],
            dense_features=None if self.dense_features is None else self.dense_features[indices],
            word_lists=self.word_lists,
        )


def find_token_range(tokens: Sequence[Token], start: int, end: int) -> range:
    """Return the indices of the `tokens` that overlap the offsets `start` to `end`."""
    return range(
        bisect_right(tokens, start, key=lambda token: token.end),
        bisect_left(tokens, end, key=lambda token: token.start),
    )


def tokenize_text(
    text: str,
    intent: str | None = None,
    spans: tuple[Span, ...] | None = None,
    *,
    unicode_tokenization: bool = True,
    known_features: Container[str] = (),
) -> TokenizedText:
    """Return `text` tokenized without a Rasa pipeline, to which a policy has no access.

    With `unicode_tokenization`, combining marks belong to their word and each emoji is a token.
    `known_features` is passed to `normalize_token`.
    """
    pattern = _UNICODE_TOKEN if unicode_tokenization else _BASIC_TOKEN
    tokens = [
        normalize_token(Token(match[0], *match.span()), known_features)
        for match in pattern.finditer(text, 0, MAX_MESSAGE_LENGTH)
    ]
    return TokenizedText(text, [*tokens, create_end_token(len(text))], intent, spans)


def normalize_token(token: Token, known_features: Container[str] = ()) -> Token:
    """Return `token` with Unicode-normalized text, unless the model knows it as it is spelled.

    `known_features` are the text features in the vocabulary of the model.
    """
    if token.text.isascii() or WORD_FEATURE_PREFIX + token.text.casefold() in known_features:
        return token
    return token._replace(text=normalize_unicode(token.text))


def create_end_token(offset: int) -> Token:
    """Return the empty token that ends a text of `offset` characters."""
    return Token("", offset, offset)


def add_symbol_tokens(text: str, words: Sequence[Token]) -> Iterator[tuple[Token, int | None]]:
    """Yield `words` together with the emoji and inner punctuation that Rasa's tokenizers drop.

    Each token comes with the index in `words` of the word that contains it, or with None.
    """
    offset = 0
    for word_index, word in enumerate([*words, create_end_token(len(text))]):
        # Outer punctuation is left out: whether an example ends in a full stop is arbitrary.
        is_between_words = 0 < word_index < len(words)
        for match in _EMOJI_OR_OTHER_RUN.finditer(text, offset, word.start):
            token = Token(match[0], *match.span())
            is_punctuation = normalize_unicode(token.text) not in ("'", "")
            if token.is_word or (is_between_words and is_punctuation):
                yield token, None
        offset = max(offset, word.end)
        if word.text.isalnum():
            yield word, word_index
        elif word.text:
            yield from ((part, word_index) for part in _split_word(word))


def _split_word(word: Token) -> list[Token]:
    """Return the parts of `word`, or `word` itself if its text does not match its offsets."""
    is_run_on = _RUN_ON_WORDS.fullmatch(word.text)
    matches = list((_LETTERS_OR_MARK if is_run_on else _EMOJI_OR_OTHER_RUN).finditer(word.text))
    if len(matches) < 2 or len(word.text) != word.end - word.start:
        return [word]
    return [
        word._replace(text=match[0], start=word.start + match.start(), end=word.start + match.end())
        for match in matches
    ]

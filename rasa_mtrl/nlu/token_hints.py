"""Token features that also apply to unseen words: gazetteer matches, word class and negation."""

from collections.abc import Sequence
from dataclasses import replace

from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.nlu.gazetteer import GazetteerMatch
from rasa_mtrl.text.negation import find_negated_indices
from rasa_mtrl.text.normalization import fold_text, normalize_phrase
from rasa_mtrl.text.word_lists import WordLists

# Saved models contain these strings as feature names.
NUMBER_HINT = "number"
DAY_HINT = "day"
NEGATED_HINT = "negated"
GAZETTEER_HINT_PREFIX = "known:"


def get_word_class(word: str, word_lists: WordLists) -> str | None:
    """Return `NUMBER_HINT` or `DAY_HINT` if `word` is a number or a day, and otherwise None."""
    word = fold_text(word)
    if any(map(str.isnumeric, word)) or word_lists.number_words.issuperset(word.split("-")):
        return NUMBER_HINT
    return DAY_HINT if word in word_lists.day_words else None


def is_non_answer_word(token: Token, word_lists: WordLists) -> bool:
    """Return whether `token` is a question word, command, negation or stock phrase."""
    word = fold_text(token.text)
    if word in word_lists.non_answer_words or word in word_lists.negation_words:
        return True
    return word in word_lists.reply_words or normalize_phrase(word) in word_lists.reply_words


def add_token_hints(text: TokenizedText, matches: Sequence[GazetteerMatch]) -> TokenizedText:
    """Return a copy of `text` with hints appended to its tokens.

    The order of a token's new hints is: gazetteer `matches`, word class, negation.
    """
    tokens = text.tokens
    hints_by_token: list[list[str]] = [[] for _ in tokens]
    for match in matches:
        for hints in hints_by_token[match.start : match.stop]:
            hints.append(GAZETTEER_HINT_PREFIX + match.entity)
    words = [token.text for token in tokens]
    for word, hints in zip(words, hints_by_token):
        if word_class := get_word_class(word, text.word_lists):
            hints.append(word_class)
    for index in find_negated_indices(words, [token.is_word for token in tokens], text.word_lists):
        hints_by_token[index].append(NEGATED_HINT)
    tokens = [
        token._replace(hints=(*token.hints, *hints)) if hints else token
        for token, hints in zip(tokens, hints_by_token)
    ]
    return replace(text, tokens=tokens)

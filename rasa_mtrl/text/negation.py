"""Detection of negation words and of their scope."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_lists import WordLists

# The number of words after a negation word that it negates, unless punctuation comes first.
NEGATION_SCOPE = 3
# The number of characters before a value that are searched for a rejection.
REJECTION_CONTEXT_LENGTH = 60

# The words before a rejected value. "No, thai" and "I don't mind thai" reject nothing.
_REJECTION = re.compile(
    r"(\bnot|n['’]t|\bdont|\bnever|\bexcept|\bwithout|\b(any|every)\w+( \w+)? but"
    r"|\b(other|rather) than|\binstead of)"
    r"(?! (care|mind|matter|know|sure)\b)( (?!but\b)\w+){0,3} $"
)


def is_negation_word(word: str, word_lists: WordLists) -> bool:
    """Return whether `word` is a negation such as "not", in any case and with any accents."""
    return fold_text(word) in word_lists.negation_words


def contains_negation(words: Iterable[str], word_lists: WordLists) -> bool:
    """Return whether any of `words` is a negation word."""
    return any(is_negation_word(word, word_lists) for word in words)


def strip_negative_prefix(word: str, word_lists: WordLists) -> str:
    """Return the lower-case `word` without a negating prefix, so "happy" for "unhappy"."""
    pattern = word_lists.negative_prefix_pattern
    return _remove_pattern(pattern, word) if pattern else word


def has_negative_polarity(word: str, word_lists: WordLists) -> bool:
    """Return whether `word` is a negation word or has a negating prefix."""
    folded_word = fold_text(word)
    if folded_word in word_lists.negation_words:
        return True
    return strip_negative_prefix(folded_word, word_lists) != folded_word


def find_negated_indices(
    words: Sequence[str], is_word: Sequence[bool], word_lists: WordLists
) -> set[int]:
    """Return the indices of the tokens that are in the scope of a negation.

    `words` has the text of every token, the end token included. `is_word` is False for a token
    that ends a scope, such as punctuation.
    """
    negated_indices = set()
    remaining_scope = 0
    for index, word in enumerate(words):
        remaining_scope = remaining_scope - 1 if is_word[index] else -1
        if remaining_scope >= 0:
            negated_indices.add(index)
        if is_negation_word(word, word_lists):
            remaining_scope = NEGATION_SCOPE
    # A final "not" negates the few words before it, as in "of course not".
    preceding_count = len(words) - 2
    is_short = 0 < preceding_count <= NEGATION_SCOPE
    if is_short and words[-2].casefold() in word_lists.postposed_negation_words:
        negated_indices.update(range(preceding_count))
    return negated_indices


def is_rejection_context(preceding_text: str) -> bool:
    """Return whether the lower-case text before a value rejects it, as "anything but " does."""
    return bool(_REJECTION.search(preceding_text[-REJECTION_CONTEXT_LENGTH:]))


@lru_cache(maxsize=4096)
def _remove_pattern(pattern: str, word: str) -> str:
    return re.sub(pattern, "", word)

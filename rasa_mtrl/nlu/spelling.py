"""Spelling correction by a single edit."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

# In characters. Shorter words are within one edit of too many other words.
MIN_WORD_LENGTH = 4
MIN_WORD_LENGTH_FOR_SUBSTITUTION = 6


class SpellingCorrector:
    """Corrects a word to one of `words` that has the same first letter and is one edit away."""

    def __init__(self, words: Iterable[str]) -> None:
        # The first letter is rarely mistyped, so it can be part of the index.
        self._words_by_initial_and_length: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in filter(str.isalpha, words):
            self._words_by_initial_and_length[word[0], len(word)].append(word)

    def correct_word(self, word: str) -> str:
        """Return the correction of `word`, or `word` itself if it is known or has no correction."""
        length = len(word)
        if length < MIN_WORD_LENGTH or word in self._get_candidates(word[0], length):
            return word
        for candidate_length in (length, length + 1, length - 1):
            for candidate in self._get_candidates(word[0], candidate_length):
                if _is_single_edit(word, candidate):
                    return candidate
        return word

    def _get_candidates(self, initial: str, length: int) -> Iterable[str]:
        return self._words_by_initial_and_length.get((initial, length), ())


def _is_single_edit(word: str, candidate: str) -> bool:
    """Return whether one transposition, substitution, insertion or deletion gives `word`."""
    prefix_length = len(commonprefix([word, candidate]))
    actual = word[prefix_length:]
    expected = candidate[prefix_length:]
    is_transposition = actual == expected[1::-1] + expected[2:]
    is_substitution = (
        actual[1:] == expected[1:] and len(candidate) >= MIN_WORD_LENGTH_FOR_SUBSTITUTION
    )
    is_insertion = actual[1:] == expected and len(candidate) >= MIN_WORD_LENGTH
    is_deletion = actual == expected[1:]
    return is_transposition or is_substitution or is_insertion or is_deletion

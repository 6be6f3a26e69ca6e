import pytest

from rasa_mtrl.features.tokenizer import Token
from rasa_mtrl.text.negation import find_negated_indices
from rasa_mtrl.text.word_lists import load_word_lists


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it is very good", []),
        ("not very good at all", ["very", "good", "at"]),
        ("no , send it", []),
        ("of course not", ["of", "course"]),
        ("I would very much rather not", []),
    ],
)
def test_negation_scope_covers_three_words_and_ends_at_punctuation(text, expected):
    words = [*text.split(), ""]
    indices = find_negated_indices(
        words, [Token(word, 0, 0).is_word for word in words], load_word_lists("en")
    )
    assert [words[index] for index in sorted(indices)] == expected

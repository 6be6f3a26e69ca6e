"""A word of a greeting is no entity value."""

from types import SimpleNamespace

import pytest

from rasa_mtrl.dialogue import Span
from rasa_mtrl.nlu.dialogue_acts.greetings import ends_greeting
from rasa_mtrl.nlu.dialogue_acts.phrases import load_phrase_labels


@pytest.mark.parametrize(
    ("language", "text", "value", "expected"),
    [
        ("de", "Guten Morgen, ich brauche einen Termin", "Morgen", True),
        ("de", "guten Morgen", "guten Morgen", True),
        ("en", "good evening I need a table", "evening", True),
        ("de", "Morgen", "Morgen", False),
        ("de", "am besten morgen", "morgen", False),
        ("en", "morning", "morning", False),
        ("en", "in the evening", "evening", False),
    ],
)
def test_value_is_part_of_a_greeting_only_after_its_first_word(language, text, value, expected):
    lexicon = SimpleNamespace(phrase_labels=load_phrase_labels(language))
    span = Span(text.index(value), text.index(value) + len(value), "day")
    assert ends_greeting(text, span, lexicon) is expected

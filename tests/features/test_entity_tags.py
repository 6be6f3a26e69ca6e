from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.entity_tags import OUTSIDE_TAG, encode_spans
from rasa_mtrl.features.tokenizer import tokenize_text

CITY = '["city", "to", null]'
DAY = '["day", null, null]'
TAGS = [OUTSIDE_TAG, "B" + CITY, "I" + CITY, "B" + DAY, "I" + DAY]


def test_first_of_overlapping_spans_wins():
    tokens = tokenize_text("to New York").tokens
    tags = encode_spans(tokens, [Span(3, 11, "day"), Span(7, 11, "city")])
    assert tags == [OUTSIDE_TAG, "B" + DAY, "I" + DAY, OUTSIDE_TAG]

"""Typed spans, rejected values and value normalization, without a trained network."""

import random
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.tokenizer import tokenize_text
from rasa_mtrl.nlu.rejected_values import build_rejection_detector
from rasa_mtrl.nlu.value_normalizer import build_value_normalizer
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes
from rasa_mtrl.nlu.value_types.generation import ValueGenerator
from rasa_mtrl.nlu.value_types.grammar import ValueType, find_typed_spans
from rasa_mtrl.nlu.value_types.locale_data import build_value_lexicon
from rasa_mtrl.resources.languages import list_languages
from rasa_mtrl.text.word_index import build_word_index


def find_spans(text, language="en"):
    return find_typed_spans(text, build_value_lexicon(language).classify_phrases(text))


def create_span(text, value, entity="item"):
    return Span(text.index(value), text.index(value) + len(value), entity)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "the 8th of March at 11:30am", {"8th of March": "date", "11:30am": "time"}),
        ("en", "Saturday this week for two", {"Saturday this week": "date", "two": "number"}),
        ("en", "from June 3 to June 5", {"June 3": "date", "June 5": "date"}),
        ("en", "quarter to 5 in the evening", {"quarter to 5 in the evening": "time"}),
        ("en", "may I sit down for a second", {}),
        (
            "en",
            "$10 for 3 days",
            {"$10": "amount", "10": "number", "3 days": "duration", "3": "number"},
        ),
        ("en", "AB234567, ann@example.org", {"AB234567": "identifier", "ann@example.org": "email"}),
        ("en", "call +1 555-010-0199", {"+1 555-010-0199": "phone"}),
        ("es", "el 8 de marzo a las diez y media", {"8 de marzo": "date", "diez y media": "time"}),
        ("de", "2 am Montag um halb acht", {"2": "number", "Montag": "date", "halb acht": "time"}),
        ("fr", "le 1er mai à 19h30", {"1er mai": "date", "19h30": "time"}),
        ("fr", "25 euros 50", {"25 euros 50": "amount"}),
        ("fr", "dans 3 jours", {"dans 3 jours": "date", "3 jours": "duration", "3": "number"}),
        ("fr", "1 250,50 €", {"1 250,50 €": "amount", "1 250,50": "number"}),
        ("fr", "deux mille cinq cents", {"deux mille cinq cents": "number"}),
        ("en", "not Friday, Saturday", {"Friday": "date", "Saturday": "date"}),
        ("en", "Tue, 14 Aug 2018", {"Tue, 14 Aug 2018": "date"}),
        ("zh", "3月8日下午三点半", {"3月8日": "date", "下午三点半": "time"}),
        ("sv", "den 8 mars, tjugo", {"8 mars": "date", "tjugo": "number"}),
        ("xx", "7:30 Monday", {"7:30": "time"}),
    ],
)
def test_typed_spans(language, text, expected):
    assert {text[start:end]: name for start, end, name in find_spans(text, language)} == expected


@given(st.text("019:./- @$apmy日\n", max_size=30))
def test_typed_spans_are_within_any_text(text):
    assert all(0 <= start < end <= len(text) for start, end, _ in find_spans(text))


@pytest.mark.parametrize("language", list_languages())
@pytest.mark.parametrize("value_type", [ValueType.DATE, ValueType.TIME, ValueType.NUMBER])
def test_grammar_finds_the_generated_values(language, value_type):
    lexicon = build_value_lexicon(language)
    generator = ValueGenerator(language, lexicon, build_word_index({}), random.Random(0))
    values = list(filter(None, (generator.generate_typed_value(value_type) for _ in range(60))))
    found_count = sum(
        value_type in {span.value_type for span in find_spans(value, language)} for value in values
    )
    assert found_count >= 0.7 * len(values) > 20


def test_entity_gets_no_span_of_another_type():
    counts = {
        "date": {"date": 5},
        "hour": {"time": 5},
        "serial": {"identifier:aa0000": 3},
        "account": {"identifier:000-aa": 3},
    }
    types = EntityTypes(counts, [], [])
    assert types.get_penalty("date", ["time"], True) == inf
    assert types.get_penalty("date", ["number"], False) == inf
    assert (
        types.get_penalty("hour", ["number"], True)
        == 0
        < types.get_penalty("hour", ["number"], False)
    )
    assert types.get_penalty("serial", ["identifier:0000-a"], False) == inf
    assert types.get_penalty("account", ["identifier:0000-a"], False) == 0


@pytest.mark.parametrize(
    ("language", "text", "values", "expected"),
    [
        ("en", "not Paris", ["Paris"], ["Paris"]),
        ("en", "no, Tuesday, not Monday", ["Tuesday", "Monday"], ["Monday"]),
        ("en", "2 seats instead of 3", ["2", "3"], ["3"]),
        ("en", "any day except Friday or Sunday", ["Friday", "Sunday"], ["Friday", "Sunday"]),
        ("en", "not 50, I meant 55", ["50", "55"], ["50"]),
        ("en", "not to Oslo but to Lima", ["Oslo", "Lima"], ["Oslo"]),
        ("en", "Monday doesn't work", ["Monday"], ["Monday"]),
        ("en", "my card doesn't work", ["card"], []),
        ("en", "no Tuesday please", ["Tuesday"], []),
        ("en", "why not Tuesday?", ["Tuesday"], []),
        ("en", "why not small", ["small"], []),
        ("en", "I have not been to Paris", ["Paris"], []),
        ("es", "el martes en vez del lunes", ["martes", "lunes"], ["lunes"]),
        ("de", "nicht am Montag, sondern Freitag", ["Montag", "Freitag"], ["Montag"]),
        ("tr", "pazartesi değil salı", ["pazartesi", "salı"], ["pazartesi"]),
        ("ja", "月曜日ではなく火曜日", ["月曜日", "火曜日"], ["月曜日"]),
        ("de", "not Paris", ["Paris"], []),
    ],
)
def test_rejected_values(language, text, values, expected):
    spans = [create_span(text, value) for value in values]
    detector = build_rejection_detector([], language)
    rejected = detector.find_rejected_spans(text, spans, find_spans(text, language), "inform")
    assert [text[span.start : span.end] for span in rejected] == expected


def test_value_that_the_author_annotates_after_a_negation_is_not_rejected():
    example = tokenize_text("not onions", "exclude", (Span(4, 10, "item"),))
    detector = build_rejection_detector([example], "en")
    spans = [Span(4, 10, "item")]
    assert detector.find_rejected_spans("not olives", spans, [], "exclude") == []
    assert detector.find_rejected_spans("not olives", spans, [], "order") == spans


@pytest.mark.parametrize(
    ("text", "tokens", "expected"),
    [
        ("in sao paulo", "sao paulo", "São Paulo"),
        ("in Barcelna", "Barcelna", "Barcelona"),
        ("learn c#", "c", "C#"),
        ("learn c.", "c", "C"),
        ("the big one", "the big one", "large"),
        ("i want to go", "to go", None),
        ("in Iraq", "Iraq", None),
        ("room 1235", "1235", None),
    ],
)
def test_listed_values_are_resolved(text, tokens, expected):
    values = ["São Paulo", "Barcelona", "C", "C#", "Togo", "Iran", "1234"]
    spellings = dict(zip(values, values)) | {"The big one!": "large"}
    normalizer = build_value_normalizer([], {"item": spellings})
    start = text.rindex(tokens)
    assert (
        normalizer.normalize_span(text, Span(start, start + len(tokens), "item")).value == expected
    )

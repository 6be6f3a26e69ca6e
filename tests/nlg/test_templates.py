import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_mtrl.nlg.templates import (
    delexicalize_text,
    escape_braces,
    fill_template,
    is_fillable,
    mark_unfillable,
)

texts = st.text("ab {}?.\\1\n", max_size=12)


@pytest.mark.parametrize(
    ("utterance", "values", "template"),
    [
        ("Thai food it is.", [("food", "thai")], "{food} food it is."),
        ("Thailand", [("food", "thai")], "Thailand"),
        ("2 nights from May 2", [("n", "2"), ("day", "May 2")], "{n} nights from {day}"),
        ("3.5 stars", [("n", "3"), ("m", "5")], "3.5 stars"),
        ("{food} is food", [("kind", "food")], "{food} is {kind}"),
        ("Oslo", [("from", "Oslo"), ("?to", "Oslo")], "{from}"),
        ("2 and 2", [("adults", "2"), ("children", "2")], "{?} and {?}"),
        ("王伟先生去北京", [("name", "王伟"), ("city", "北京")], "{name}先生去{city}"),
    ],
)
def test_delexicalization_replaces_only_whole_values(utterance, values, template):
    assert delexicalize_text(utterance, values) == template


@given(texts, texts)
def test_filling_inverts_delexicalization(utterance, value):
    template = delexicalize_text(escape_braces(utterance), [("slot", value)])
    assert fill_template(template, {"slot": value.strip()}).split() == utterance.split()


@given(texts)
def test_markup_in_value_is_not_expanded(value):
    assert fill_template("{a} {b}", {"a": value, "b": "{a}"}) == value + " {a}"


def test_filling_requires_all_placeholders():
    assert fill_template("{a} and {b}", {"a": "x"}) is None
    assert is_fillable("{a}") and not is_fillable(mark_unfillable("It is."))

import pytest

from rasa_mtrl.corpora.user_turn import find_spans

KNOWN_VALUES = {"east", "west", "centre", "austrian", "australian", "seafood"}


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("the EAST side", "east", [(4, 8, None)]),
        ("at least", "at", [(0, 2, None)]),
        ("beastly", "east", []),
        ("3.5 stars for 5", "5", [(14, 15, None)]),
        ("2,000 for 2.", "2", [(10, 11, None)]),
        ("port\nelm", "port elm", [(0, 8, None)]),
        ("about $90", "$90", [(6, 9, None)]),
        ("the center", "centre", [(4, 10, "centre")]),
        ("sea food", "seafood", [(0, 8, "seafood")]),
        ("austrian", "australian", []),
        ("anything", " ", []),
    ],
)
def test_value_is_aligned_to_expected_span(text, value, expected):
    spans = find_spans(text, [("slot", value)], KNOWN_VALUES)
    assert [(span.start, span.end, span.value) for span in spans] == expected


def test_slots_with_equal_values_get_distinct_spans():
    spans = find_spans("2 adults, 2 children", [("adults", "2"), ("children", "2"), ("days", "2")])
    assert [(span.start, span.entity) for span in spans] == [(0, "adults"), (10, "children")]

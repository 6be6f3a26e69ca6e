import pytest

from rasa_mtrl.knowledge_base.policy import KnowledgeBasePolicy
from rasa_mtrl.knowledge_base.query_parser import Query, UserMessage, parse_query
from rasa_mtrl.knowledge_base.table import Table

TABLE = Table(
    [
        {"name": "ask", "food": "gastropub", "price": "cheap", "area": "north"},
        {"name": "the north star", "food": "thai", "price": "expensive", "area": "south"},
    ],
    ["area", "food", "price"],
)


def parse_text(text, intent="inform", **entities):
    return parse_query(UserMessage(intent, text, entities, ""), TABLE, ["north american"])


@pytest.mark.parametrize(
    ("query", "constraints", "exclusions"),
    [
        (parse_text("a Gastro Pub, please"), {"food": "gastropub"}, []),
        (parse_text("something cheaper", price="cheaper"), {"price": "cheap"}, []),
        (parse_text("north american", food="north american"), {"food": "north american"}, []),
        (parse_text("no i want thai", "inform+negate"), {"food": "thai"}, []),
        (parse_text("i don't mind thai"), {"food": "thai"}, []),
        (parse_text("is there a thai place", "confirm"), {"food": "thai"}, []),
        (parse_text("is it thai", "confirm", food="thai"), {}, []),
        (
            parse_text("thai but not expensive", price="expensive"),
            {"food": "thai"},
            [("price", "expensive")],
        ),
        (
            parse_text("not thai but a gastropub", food="thai"),
            {"food": "gastropub"},
            [("food", "thai")],
        ),
        (parse_text("I don't want cheap food"), {}, [("price", "cheap")]),
        (parse_text("something other than thai"), {}, [("food", "thai")]),
        (parse_text("where is the north star", "request_addr"), {}, []),
    ],
    ids=lambda parameter: "" if isinstance(parameter, Query) else str(parameter),
)
def test_constraints_and_exclusions_are_parsed(query, constraints, exclusions):
    assert (query.constraints, query.exclusions) == (constraints, exclusions)


def test_value_with_other_initial_is_not_spelling_corrected():
    query = parse_text("inexpensive", price="inexpensive")
    assert (query.constraints, query.unlisted_value) == ({}, "inexpensive")


def test_short_row_name_requires_preposition():
    assert parse_text("the phone of ask", "request_phone").named_row["name"] == "ask"
    assert parse_text("may i ask the phone", "request_phone").named_row is None


def test_user_defined_intent_ignores_table_values():
    policy = KnowledgeBasePolicy(
        TABLE, {"utter_offer": ["Try {offered.name}."], "utter_book": []}, {}, []
    )
    plan = policy.plan_response(UserMessage("book", "book the thai one", {}, ""), {})
    assert plan.get_valid_actions() == {"utter_book"}
    assert plan.get_slots_before_action()["food"] is None

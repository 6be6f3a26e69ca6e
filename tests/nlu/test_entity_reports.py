"""Entity extraction on the sentences that users have reported as misread."""

import pytest

from tests.bots import CLASSIFIER, TOKENIZER, parse_message
from tests.nlu.nlu_bots import extract_entities, predict_intent, train_nlu_agent


def annotate(value, entity, **labels):
    pairs = ", ".join(f'"{key}": "{item}"' for key, item in {"entity": entity, **labels}.items())
    return f"[{value}]{{{pairs}}}"


def annotate_drink(size, drink, group):
    return f"{annotate(size, 'size', group=group)} {annotate(drink, 'drink', group=group)}"


EXAMPLES = {
    "book": [
        "book [Luigi's](restaurant) for [Monday](date)",
        "a table at [Golden Duck](restaurant) [tomorrow](date) at [7 pm](time)",
        "reserve [The Olive Tree](restaurant) on [June 3](date) for [4](people) people",
        "i want a table for [2](people) on [Friday](date)",
        "get me a table at [8 pm](time)",
        "table for [six](people) at [6 pm](time) [today](date)",
    ],
    "learn": [
        *(f"I want to learn [{name}](language)" for name in ("C", "Python", ".NET")),
        *(f"teach me [{name}](language) please" for name in ("C++", "C#", "Java")),
    ],
    "give": ["give $[10](amount)", "donate $[25](amount) now", "give [5](amount) dollars"],
    "buy": [
        "buy [2](weight)kg of flour",
        "i need [5](weight)kg",
        "buy one [Apfel](sorte)kuchen",
        "i need a [Kirsch](sorte)kuchen",
    ],
    "check": [
        f"check [{serial}](serial)" for serial in ("SN48213", "SN10077", "XR99120", "QT55401")
    ],
    "login": [f"my account is [{name}](account)" for name in ("771-AB", "902-XY", "134-KL")],
    "filter": [
        f"over {annotate(10, 'price', role='min')} and under {annotate(50, 'price', role='max')}",
        f"above {annotate(20, 'price', role='min')} and below {annotate(90, 'price', role='max')}",
        f"from {annotate(5, 'price', role='min')} to {annotate(40, 'price', role='max')}",
        f"anything below {annotate(100, 'price', role='max')}",
        f"something over {annotate(30, 'price', role='min')}",
    ],
    "order": [
        f"a {annotate_drink('large', 'tea', 1)} and a {annotate_drink('small', 'latte', 2)}",
        f"one {annotate_drink('small', 'coffee', 1)} and one {annotate_drink('large', 'tea', 2)}",
        f"a {annotate_drink('small', 'latte', 1)} for me",
        f"get me a {annotate_drink('large', 'coffee', 1)}",
    ],
    "switch_on": [
        *(f"turn on the [{name}](device)" for name in ("fan", "light", "heater")),
        "switch the [radio](device) on",
    ],
    "travel": [
        *(f"a train to [{name}](city)" for name in ("Lyon", "Paris", "Milan")),
        *(f"I want to go to [{name}](country)" for name in ("Peru", "Kenya")),
    ],
    "state_ready": ["it is ready", "the parcel has arrived", "all is done"],
    "ask_ready": ["it is ready?", "the parcel has arrived?", "all is done?"],
    "block_card": ["I lost my card", "block my card", "my card was stolen"],
    "hours": ["when are you open", "what are your opening hours", "when do you close"],
    "address": ["what is your address", "where are you located", "where is the shop"],
    "greet": ["hi", "hello", "hi there", "good morning"],
    "thanks": ["thanks", "thanks a lot", "thank you"],
    "affirm": ["yes", "sure", "yes please"],
    "deny": ["no", "no thanks", "nope"],
}
LOOKUPS = {
    "language": ["C", "C++", "C#", ".NET", "F#"],
    "city": ["Nice", "Lyon", "Marseille"],
    "country": ["Togo", "Peru"],
}


@pytest.fixture(
    scope="module",
    params=[{}, pytest.param({"encoder": "english"}, marks=pytest.mark.slow)],
    ids=str,
)
def agent(request, tmp_path_factory):
    nlu = EXAMPLES | {f"lookup:{name}": values for name, values in LOOKUPS.items()}
    directory = tmp_path_factory.mktemp("reports")
    return train_nlu_agent(directory, nlu, TOKENIZER, CLASSIFIER | request.param)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a table on the 8th of March", [("date", "8th of March")]),
        ("a table for Saturday this week", [("date", "Saturday this week")]),
        ("a table for two at 11:30", [("people", "two"), ("time", "11:30")]),
        ("a table on March 3, 2027", [("date", "March 3, 2027")]),
        ("a table at 10 am, 11 am", [("time", "10 am"), ("time", "11 am")]),
        ("I want to learn C++", [("language", "C++")]),
        ("I want to learn f#", [("language", "F#")]),
        ("teach me .NET please", [("language", ".NET")]),
        ("give $10", [("amount", "10")]),
        ("give €15.50", [("amount", "15.50")]),
        ("buy 2kg of flour", [("weight", "2")]),
        ("buy one Apfelkuchen", [("sorte", "Apfel")]),
        ("check 555-QQ", [("account", "555-QQ")]),
        ("the fan, turn it on", [("device", "fan")]),
        ("a train to Nice", [("city", "Nice")]),
        ("a train to marseile", [("city", "Marseille")]),
        ("I want to go home", []),
    ],
)
def test_values_are_whole_and_of_their_type(agent, text, expected):
    assert extract_entities(agent, text, "entity", "value") == expected


def test_roles_follow_their_cues_and_groups_their_order(agent):
    assert extract_entities(agent, "below 300 but over 80", "role") == [("max",), ("min",)]
    text = "one large tea for me and one small latte for my friend"
    assert extract_entities(agent, text, "group") == [("1",), ("1",), ("2",), ("2",)]


def test_question_mark_tells_two_intents_apart(agent):
    assert predict_intent(agent, "the parcel is ready") == "state_ready"
    assert predict_intent(agent, "the parcel is ready?") == "ask_ready"


def test_rejected_value_is_reported_under_its_own_key(agent):
    parse_data = parse_message(agent, "a table on Tuesday, not Monday")
    assert [item["value"] for item in parse_data["entities"]] == ["Tuesday"]
    assert [(item["entity"], item["value"]) for item in parse_data["rejected_entities"]] == [
        ("date", "Monday")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hi there. I lost my card. Thanks a lot.", ["block_card"]),
        ("Hi there. Thanks a lot.", None),
        ("Yes. What is your address?", ["affirm", "address"]),
        ("yes what is your address", ["affirm", "address"]),
        ("I lost my card. Block my card.", ["block_card"]),
    ],
)
def test_intents_of_a_message_with_several_segments(agent, text, expected):
    parse_data = parse_message(agent, text)
    names = [
        item["name"] for item in (parse_data["intent"], *parse_data.get("secondary_intents", ()))
    ]
    assert names == expected if expected else names in (["greet"], ["thanks"])


def test_two_requests_are_both_reported(agent):
    parse_data = parse_message(agent, "When are you open and where are you located?")
    intents = [parse_data["intent"], *parse_data["secondary_intents"]]
    assert sorted(item["name"] for item in intents) == ["address", "hours"]


@pytest.mark.parametrize("text", ["Pardon?", "sorry, say that again please"])
def test_request_to_repeat_has_its_own_act(agent, text):
    assert parse_message(agent, text)["dialogue_act"]["name"] == "repeat"

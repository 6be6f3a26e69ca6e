"""A synthetic corpus in DSTC2's format, large enough to train a knowledge base bot on.

Like the recorded system, this one has speech recognition errors that cause false statements.
"""

import random

from tests.corpora.samples import Exchange, build_dstc2_act, build_dstc2_call

COLUMNS = ("name", "food", "area", "phone", "addr")
RESTAURANTS = [
    ("golden lotus", "thai", "north", "0100 111", "1 Mill Lane"),
    ("green papaya", "thai", "north", "0100 222", "2 Quay Road"),
    ("red junk", "thai", "south", "0100 333", "3 Fen Way"),
    ("little etna", "sicilian", "south", "0100 444", None),
    ("old lisbon", "portuguese", "north", "0100 555", "5 Moor End"),
]
TABLE_ROWS = [
    {column: value for column, value in zip(COLUMNS, restaurant) if value}
    for restaurant in RESTAURANTS
]
FOODS = ("thai", "sicilian", "portuguese", "korean")
AREAS = ("north", "south")
ANSWER_TEMPLATES = {
    "phone": "The number of {name} is {phone}.",
    "addr": "You find {name} at {addr}.",
}
REQUEST_TEXTS = {
    "phone": ["phone number", "what is their phone"],
    "addr": ["address", "where is it"],
}
TEST_CALL_COUNT = 10


def _build_offer(row, template, *columns):
    inform_acts = (build_dstc2_act("inform", (column, row[column].lower())) for column in columns)
    return template.format(**row), [build_dstc2_act("offer", ("name", row["name"])), *inform_acts]


def _generate_turns(rng):
    """Yield (text, acts) for alternating system and user turns."""
    food = rng.choice(FOODS)
    area = rng.choice([*AREAS, "dontcare"])
    yield "Welcome to the guide.", [build_dstc2_act("welcomemsg")]
    if rng.random() < 0.2:
        yield rng.choice(["hello", "hi", "hi there"]), [build_dstc2_act("hello")]
        yield "What would you like to eat?", [build_dstc2_act("request", ("slot", "food"))]
    if rng.random() < 0.2:
        yield "cough", []
        yield "Come again?", [build_dstc2_act("repeat")]
    food_text = rng.choice(["i want {} food", "{}", "how about {} food"]).format(food)
    yield food_text, [build_dstc2_act("inform", ("food", food))]
    yield "Which side of town?", [build_dstc2_act("request", ("slot", "area"))]
    if area == "dontcare":
        yield rng.choice(["i dont care", "any"]), [build_dstc2_act("inform", ("this", area))]
    else:
        area_text = rng.choice(["in the {}", "{}"]).format(area)
        yield area_text, [build_dstc2_act("inform", ("area", area))]

    recognized_food = rng.choice(FOODS) if rng.random() < 0.2 else food
    matches = [
        row
        for row in TABLE_ROWS
        if row["food"] == recognized_food and area in (row["area"], "dontcare")
    ]
    if not matches:
        acts = [build_dstc2_act("canthelp", ("food", recognized_food))]
        yield f"There is no {recognized_food} place.", acts
    for row in matches:
        yield _build_offer(row, "Try {name} for {food} food in the {area}.", "food", "area")
        (column,) = rng.sample(sorted(ANSWER_TEMPLATES.keys() & row.keys()), 1)
        yield rng.choice(REQUEST_TEXTS[column]), [build_dstc2_act("request", ("slot", column))]
        yield _build_offer(row, ANSWER_TEMPLATES[column], column)
        if rng.random() < 0.4:
            break
        yield rng.choice(["anything else", "another one"]), [build_dstc2_act("reqalts")]
        if row is matches[-1]:
            exception_act = build_dstc2_act("canthelp.exception", ("name", row["name"]))
            yield "That was the last of them.", [build_dstc2_act("canthelp"), exception_act]
    yield rng.choice(["thank you good bye", "bye"]), [build_dstc2_act("bye")]


def build_restaurant_corpus(call_count=120):
    """Return the corpus files. The first `TEST_CALL_COUNT` calls are the test split."""
    rng = random.Random(0)
    files = {}
    for index in range(call_count):
        turns = list(_generate_turns(rng))
        exchanges = [
            Exchange(*system_turn, *user_turn)
            for system_turn, user_turn in zip(turns[::2], turns[1::2])
        ]
        files |= build_dstc2_call(f"call-{index}", exchanges)
    call_list = [f"day/call-{index}\n" for index in range(call_count)]
    files["scripts/config/dstc2_train.flist"] = "".join(call_list[TEST_CALL_COUNT:])
    files["scripts/config/dstc2_test.flist"] = "".join(call_list[:TEST_CALL_COUNT])
    return files

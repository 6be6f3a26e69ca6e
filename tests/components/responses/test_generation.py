"""Generated utterances contain only values from the current conversation."""

import json

import pytest
from rasa.core.agent import Agent
from rasa.shared.core.events import SlotSet

from rasa_mtrl.components.responses.delexicalization import delexicalize_events
from rasa_mtrl.corpora import read_frames
from rasa_mtrl.export import write_project
from tests.bots import POLICY, send_messages, train_agent, train_bot
from tests.components.responses.samples import DEFAULT_TEXT, build_bot_steps, build_domain
from tests.corpora.samples import build_frames_turn, write_files

CITIES = ("Oslo", "Lima", "Perth", "Quito")


def build_user_step(intent, **entities):
    return {"intent": intent, "entities": [{name: value} for name, value in entities.items()]}


@pytest.fixture(scope="module", params=["written", "recorded"])
def agent(request, tmp_path_factory):
    stories = {}
    for index, city in enumerate(CITIES):
        first_city = CITIES[index - 1]
        stories[city] = [
            build_user_step("go", city=first_city),
            *build_bot_steps(f"To {first_city} then.", "utter_go"),
            build_user_step("change", city=city),
            *build_bot_steps(f"{city}, not {first_city}.", "utter_change"),
            build_user_step("bring", pet="cat"),
            *build_bot_steps("Your cat may come.", "utter_bring"),
            "/book",
            *build_bot_steps(f"Your code is ZX{index}.", "utter_book"),
            {"slot_was_set": [{"code": f"ZX{index}"}]},
            "/thank",
            *build_bot_steps(f"Bye, Mrs {city[::-1]}.", "utter_thank"),
        ]
    domain = build_domain("utter_go", "utter_change", "utter_bring", "utter_book", "utter_thank")
    policies = [POLICY | {"stories": request.param}]
    return train_agent(tmp_path_factory.mktemp("bot"), stories, domain=domain, policies=policies)


def test_placeholders_are_filled_from_the_current_conversation(agent):
    messages = ['/go{"city": "Graz"}', '/change{"city": "Bern"}', '/bring{"pet": "dog"}', "/book"]
    replies = send_messages(agent, *messages, "/thank")
    expected = [["To Graz then."], [DEFAULT_TEXT], ["Your dog may come."], [DEFAULT_TEXT]]
    # The last utterance has an unannotated name.
    assert replies == [*expected, [DEFAULT_TEXT]]


def test_template_with_a_missing_value_is_not_sent(agent):
    assert send_messages(agent, "/go", sender="no city") == [[DEFAULT_TEXT]]


def test_text_that_matches_a_slot_value_by_coincidence_is_not_replaced(tmp_path):
    stories = {
        f"{pet_count} pets": [
            build_user_step("bring", pet=pet_count),
            *build_bot_steps(f"Room for {pet_count}.", "utter_bring"),
            "/ship",
            *build_bot_steps("It takes 2 days.", "utter_ship"),
            "/pay",
            *build_bot_steps("That is {pet} tickets.", "utter_pay"),
            build_user_step("go", city=city),
            *build_bot_steps("Our office is in Oslo.", "utter_go"),
        ]
        for pet_count, city in (("2", "Oslo"), ("3", "Lima"))
    }
    stories["2 pets"] += ["/choose", *build_bot_steps("Pick 2 seats.", "utter_choose")]
    domain = build_domain(
        "utter_bring",
        "utter_ship",
        "utter_pay",
        "utter_go",
        "utter_choose",
        approved_texts=[
            "Room for {pet}.",
            "It takes 2 days.",
            "That is {pet} tickets.",
            "Our office is in Oslo.",
            "Pick {pet} seats.",
        ],
    )
    agent = train_agent(tmp_path, stories, domain=domain, policies=[POLICY])
    messages = ['/bring{"pet": "5"}', "/ship", "/pay", '/go{"city": "Graz"}', "/choose"]
    assert send_messages(agent, *messages) == [
        ["Room for 5."],
        ["It takes 2 days."],
        ["That is 5 tickets."],
        ["Our office is in Oslo."],
        [DEFAULT_TEXT],
    ]


def test_action_of_another_policy_does_not_repeat_a_stale_utterance(tmp_path):
    story = [build_user_step("go", city="Oslo"), *build_bot_steps("To Oslo then.", "utter_go")]
    rule = {"rule": "again", "steps": [{"intent": "again"}, {"action": "utter_go"}]}
    agent = train_agent(
        tmp_path,
        {"go": story},
        domain=build_domain("utter_go", approved_texts=["To {to} then."]),
        policies=[POLICY, {"name": "RulePolicy"}],
        data={"rules": [rule]},
    )
    replies = send_messages(agent, '/go{"city": "Graz"}', '/again{"city": "Bern"}')
    assert replies == [["To Graz then."], [DEFAULT_TEXT]]


@pytest.mark.parametrize(
    ("value", "utterance", "expected_template"),
    [
        (250.0, "I sent $250 to you.", "I sent ${slot} to you."),
        ("Anna Meier", "Thanks, Anna.", "Thanks, Anna. {?}"),
        ("anna", "Das ist Annas Konto.", "Das ist Annas Konto. {?}"),
        (["tea", "jam"], "With jam.", "With {?slot}."),
        ("the inn", "The table is yours.", "The table is yours."),
    ],
)
def test_fillable_template_contains_no_part_of_a_value(value, utterance, expected_template):
    events = [SlotSet("slot", value), SlotSet("mtrl_utterance", utterance)]
    assert delexicalize_events(events)[1].value == expected_template


def test_converted_frames_bot_sends_no_value_from_the_corpus(tmp_path):
    def build_turns(city):
        turns = [
            ("user", f"take me to {city}", ("inform", {"dst_city": city})),
            ("wizard", f"When do you go to {city}?", ("request", {"str_date": None})),
            ("user", "what do you have", ("request", {})),
            ("wizard", "The Palm Inn.", ("offer", {"name": "Palm Inn", "id": "2"})),
            ("user", "is there wifi", ("confirm", {})),
            ("wizard", "It has, for free.", ("affirm", {"wifi": True})),
            ("user", "how much", ("request_compare", {})),
            ("wizard", "Only 900 dollars.", ("suggest", {})),
            ("user", "where is it", ("moreinfo", {})),
            ("wizard", f"It is in {city}.", ("inform", {"dst_city": city})),
        ]
        return [build_frames_turn(*turn) for turn in turns]

    dialogues = [
        {"id": str(index), "turns": build_turns(city)} for index, city in enumerate(CITIES * 5)
    ]
    source = write_files(tmp_path / "in", {"frames.json": json.dumps(dialogues)})
    write_project(read_frames(source), tmp_path / "bot", name="frames")
    agent = Agent.load(train_bot(tmp_path / "bot"))
    replies = send_messages(
        agent, "take me to Lima", "what do you have", "is there wifi", "how much", "where is it"
    )
    assert replies == [
        ["When do you go to Lima?"],
        *[["Sorry, I don't have that information."]] * 4,
    ]

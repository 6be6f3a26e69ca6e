"""End-to-end tests of a converted DSTC2 project, run through Rasa."""

import asyncio
import json
import random
from itertools import count

import pytest
from rasa.core.agent import Agent
from rasa.shared.core.events import SlotSet
from rasa.shared.utils.io import read_yaml_file

from rasa_mtrl.knowledge_base.table_file import read_table_rows
from tests.benchmarks.dstc2_simulation import simulate_dialogues
from tests.bots import create_message, create_tracker, run_command, send_messages
from tests.corpora.restaurant_calls import AREAS, FOODS, TABLE_ROWS, build_restaurant_corpus
from tests.corpora.samples import write_files
from tests.production.servers import find_free_port

RED_JUNK_OFFER = "Try red junk for thai food in the south."
GOLDEN_LOTUS_OFFER = "Try golden lotus for thai food in the north."
GREEN_PAPAYA_OFFER = "Try green papaya for thai food in the north."
SENDER_IDS = map(str, count())


@pytest.fixture(scope="module")
def bot_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("restaurants")
    write_files(directory / "corpus", build_restaurant_corpus())
    run_command("rasa-mtrl", "convert", "dstc2", "corpus", "--out", "bot", cwd=directory)
    run_command("rasa", "train", cwd=directory / "bot")
    return directory / "bot"


@pytest.fixture(scope="module")
def agent(bot_directory):
    return Agent.load(bot_directory / "models")


def get_replies(agent, *messages):
    """Return the reply to each message in a new conversation."""
    return [
        " ".join(replies) for replies in send_messages(agent, *messages, sender=next(SENDER_IDS))
    ]


def test_table_contains_offered_restaurants(bot_directory):
    rows = read_table_rows(bot_directory / "restaurants.yml")
    assert sorted(rows, key=TABLE_ROWS.index) == TABLE_ROWS


@pytest.mark.slow
def test_rasa_shell_runs_without_action_server(bot_directory):
    arguments = ["shell", "--port", find_free_port(), "--interface", "127.0.0.1"]
    output = run_command(
        "rasa",
        *arguments,
        cwd=bot_directory,
        stdin_text="thai food in the south\nphone number\n/stop\n",
    )
    assert "The number of red junk is 0100 333." in output


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["hello"], "Welcome to the guide."),
        (["thai food", "north"], GOLDEN_LOTUS_OFFER),
        (["thai food", "i dont care"], GOLDEN_LOTUS_OFFER),
        (["thai food", "cough", "any"], GOLDEN_LOTUS_OFFER),
        (["Thai food in the NORTH", "address"], "You find golden lotus at 1 Mill Lane."),
        (["thai food in the north", "anything else"], GREEN_PAPAYA_OFFER),
        (
            ["thai food in the north", "another one", "phone"],
            "The number of green papaya is 0100 222.",
        ),
        (
            ["thai food in the north", *["anything else"] * 2],
            "Sorry, I know of no other restaurant like that.",
        ),
        (["thai food in the north", "in the south"], RED_JUNK_OFFER),
        (
            ["thai food in the north", "make it portugese food"],
            "Try old lisbon for portuguese food in the north.",
        ),
        (["korean food"], "There is no korean place."),
        (
            ["sicilian food in the north"],
            "Sorry, I know of no restaurant that matches this: north, sicilian.",
        ),
        (["sicilian food", "address"], "Sorry, I don't know the address of little etna."),
        (["phone number of old lisbon"], "The number of old lisbon is 0100 555."),
        (["phone number"], ("What would you like to eat?", "Which side of town?")),
        (["thai food in the north", "qwzx vbnm kjhg"], "Come again?"),
        (["thai food", "anywhere but the north"], RED_JUNK_OFFER),
        (
            ["thai food but not in the north", "anything else"],
            "Sorry, I know of no other restaurant like that.",
        ),
        (["thai food in the north", "no i want the south"], RED_JUNK_OFFER),
        (["thai food in the north", "/restart", "thai food", "south"], RED_JUNK_OFFER),
        (
            ['/inform{"food": "martian"}'],
            'Sorry, I have no restaurant listed as "martian". Try another word.',
        ),
        (["thai food", "bye"], "Goodbye, and enjoy your meal."),
    ],
)
def test_last_reply_matches_expected(agent, messages, expected):
    accepted_replies = [expected] if isinstance(expected, str) else expected
    assert get_replies(agent, *messages)[-1] in accepted_replies


def test_reply_covers_all_requested_attributes(agent):
    reply = get_replies(agent, "portuguese food", "phone number and address")[-1]
    assert "0100 555" in reply and "5 Moor End" in reply


def test_random_messages_get_truthful_non_empty_replies(agent):
    rng = random.Random(0)
    other_messages = ["anything else", "phone number", "address", "hello", "cough"]
    table_values = {value for row in TABLE_ROWS for value in row.values()}
    for _ in range(12):
        messages = rng.choices([*FOODS, *AREAS, *other_messages], k=10)
        constraints = {}
        for message, reply in zip(messages, get_replies(agent, *messages)):
            if message in FOODS:
                constraints["food"] = message
            elif message in AREAS:
                constraints["area"] = message
            matches = [row for row in TABLE_ROWS if constraints.items() <= row.items()]
            assert reply and "{" not in reply
            for row in (row for row in TABLE_ROWS if row["name"] in reply):
                stated_values = {value for value in table_values if value in reply}
                assert stated_values <= set(row.values()), messages
                assert row in matches or not reply.startswith("Try"), messages
            assert not (matches and " no " in reply.replace("no other", "")), messages
            assert not ("food" in constraints and "to eat" in reply), messages


def test_stories_and_policy_set_search_slots(bot_directory, agent):
    """Any policy can train on the search slots, and an offer is recorded only after its action."""
    for story in read_yaml_file(bot_directory / "tests/test_stories.yml")["stories"]:
        steps = story["steps"]
        for previous_step, step in zip(steps, steps[1:]):
            if "mtrl_offers" in json.dumps(step):
                assert "offer" in previous_step["action"]
    entities = [{"entity": "food", "value": "korean"}]
    tracker = create_tracker(agent, create_message("inform", "korean", entities=entities))
    events = agent.processor._predict_next_with_tracker(tracker).events
    assert SlotSet("mtrl_matches", "none") in events


def test_tracker_state_is_json_serializable(agent):
    send_messages(agent, "thai food in the north", sender="stored")
    state = asyncio.run(agent.tracker_store.retrieve("stored")).current_state()
    assert json.loads(json.dumps(state))["slots"]["mtrl_offers"] == ["golden lotus"]


@pytest.mark.slow
def test_simulated_users_succeed_on_real_corpus(real_data, tmp_path):
    corpus = real_data / "corpora/dstc2-slim.tar.gz"
    run_command("rasa-mtrl", "convert", "dstc2", corpus, "--out", "bot", cwd=tmp_path)
    run_command("rasa", "train", cwd=tmp_path / "bot")
    results = simulate_dialogues(corpus, Agent.load(tmp_path / "bot/models"))
    assert len(results) == 500
    failures = [result for result in results if not result.is_success]
    # Some sampled messages have a value that the table spells otherwise, such as "belgium".
    assert len(failures) <= 5, failures
    assert [reply for result in results for reply in result.false_replies] == []

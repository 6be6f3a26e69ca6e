"""Browser tests of the page that explains conversations."""

from itertools import combinations
from math import dist
from typing import NamedTuple

import pytest

from rasa_mtrl.tools.explain.conversation_explainer import explain_conversations
from rasa_mtrl.tools.explain.conversations import read_conversations
from rasa_mtrl.tools.explain.report import render_conversations_page
from tests.bots import write_bot
from tests.browser import PHONE, assert_page_layout, open_page

LONG_NAME = "a story whose name goes on and on, as the names of real stories so often do"
TEST_STORIES = {
    "passing": ["/greet", "utter_greet", "/ask_joke", "utter_joke"],
    LONG_NAME: ["/ask_luggage", "utter_refund", "/ask_price", "utter_joke"],
    "unprompted": [{"user": "oh yes please", "intent": "affirm"}, "utter_booked"],
}
COUNT_CLIPPED_SCRIPT = (
    "elements => elements.filter(element => element.scrollHeight > element.clientHeight + 1).length"
)
GET_BOXES_SCRIPT = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


class Selection(NamedTuple):
    menu_label: str
    turn_summaries: list[str]


@pytest.fixture(scope="module")
def explanation(trained_bot, tmp_path_factory):
    data_path = write_bot(tmp_path_factory.mktemp("stories"), TEST_STORIES) / "data"
    return explain_conversations(trained_bot, read_conversations(data_path, trained_bot.domain))


@pytest.fixture
def page_path(explanation, tmp_path):
    return write_page(tmp_path / "page.html", explanation, explanation["conversations"])


def write_page(path, explanation, conversations):
    page_data = explanation | {"conversations": conversations}
    path.write_text(render_conversations_page(page_data, {"Model": "model.tar.gz"}))
    return path


def get_focused_text(page):
    return page.evaluate("document.activeElement.innerText")


def get_selection(page):
    """Return the selected conversation and turn, and check that the heading matches the menu."""
    page.wait_for_timeout(50)
    menu_label = page.locator("#conversations option:checked").inner_text()
    assert menu_label.startswith(page.inner_text("#conversation-name"))
    return Selection(menu_label, page.locator(".turn[aria-current=true] summary").all_inner_texts())


def test_page_shows_totals_and_fits_every_screen(page_path):
    assert_page_layout(page_path, "model.tar.gz")
    with open_page(page_path) as page:
        assert page.locator(".totals b").all_inner_texts()[:2] == ["3", "2"]
        assert get_selection(page) == (f"{LONG_NAME} (2 errors)", [])
        assert not page.eval_on_selector_all(".bar span", COUNT_CLIPPED_SCRIPT)


def test_keyboard_navigates_between_errors_and_updates_the_url(page_path):
    with open_page(page_path) as page:
        for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        first_error = get_selection(page)
        assert first_error.turn_summaries == [
            "2. Expected utter_refund, predicted utter_luggage, by MTRLPolicy at 100%"
        ]
        assert get_focused_text(page) == first_error.turn_summaries[0]
        page.keyboard.press("n")
        second_error = get_selection(page)
        page.keyboard.press("n")
        third_error = get_selection(page)
        assert third_error.menu_label.startswith("unprompted")
        assert "as no policy reached the threshold" in third_error.turn_summaries[0]
        assert "because no story matches" in page.inner_text("[aria-current=true]")

        page.reload()
        assert get_selection(page) == third_error
        assert get_focused_text(page) == third_error.turn_summaries[0]
        page.go_back()
        assert get_selection(page) == second_error
        page.keyboard.press("p")
        page.keyboard.press("n")
        assert get_selection(page) == second_error
        page.click("#previous")
        assert get_selection(page) == first_error
        assert page.inner_text("#position").startswith("1 of")


def test_search_counts_matches_and_keeps_the_open_conversation(page_path):
    with open_page(page_path) as page:
        page.select_option("#conversations", label="passing")
        for query in ("  please   OH ", "affirm", "utter_booked", "unprompted"):
            page.fill("#search", query)
            match_count = page.inner_text("#match-count")
            assert match_count.startswith("1 of 3 match. The open conversation does not.")
            assert get_selection(page).menu_label == "passing"
            assert page.locator("#conversations option").count() == 2
            page.reload()
            assert page.input_value("#search") == query
            assert get_selection(page).menu_label == "passing"


def test_enter_in_the_search_jumps_to_each_match_in_turn(page_path):
    with open_page(page_path) as page:

        def search(query, key="Enter"):
            page.keyboard.press("/")
            page.keyboard.press("Control+a")
            page.keyboard.type(query)
            page.keyboard.press(key)
            return page.inner_text("#conversation-name"), get_focused_text(page)

        first_match = search("utter_joke")
        assert first_match[0] == LONG_NAME and "Expected utter_joke" in first_match[1]
        second_match = search("utter_joke")
        assert second_match[0] == "passing" and "Bot: utter_joke" in second_match[1]
        assert page.locator("[aria-current=true][open]").count() == 1
        assert search("utter_joke", "Shift+Enter") == first_match
        assert search("yes please")[1].startswith("1. User: oh yes please")
        assert search("passing") == ("passing", "passing")
        assert search("no such text")[0] == "passing"
        assert page.inner_text("#match-count").startswith("0 of 3 match.")


def test_link_to_an_opened_turn_survives_added_stories(explanation, page_path):
    conversations = explanation["conversations"]
    with open_page(page_path) as page:
        page.select_option("#conversations", label="passing")
        summary = page.locator("summary", has_text="utter_joke")
        summary.click()
        link, selection = page.url, get_selection(page)
        assert "Bot: utter_joke" in selection.turn_summaries[0]
        summary.click()
        assert "turn=" not in page.url

        added_stories = [conversations[0] | {"name": name} for name in ("added", "also added")]
        write_page(page_path, explanation, [*added_stories, *conversations])
        page.goto(link)
        page.reload()
        assert get_selection(page) == selection
        assert page.locator("[aria-current=true][open]").count() == 1
        assert page.is_hidden("#link-notice")

        write_page(page_path, explanation, added_stories)
        page.reload()
        assert '"passing"' in page.inner_text("#link-notice")
        assert get_selection(page).turn_summaries == []


@pytest.mark.slow
def test_link_distinguishes_stories_with_the_same_name(explanation, tmp_path):
    failing, passing, unprompted = (
        conversation | {"name": "a & b #1"} for conversation in explanation["conversations"]
    )
    page_path = write_page(tmp_path / "page.html", explanation, [failing, passing, passing])
    with open_page(page_path) as page:
        links = set()
        for index in range(3):
            page.select_option("#conversations", index=index)
            links.add(page.url)
        assert len(links) == 3
        page.locator(".turn.user").first.click()
        write_page(page_path, explanation, [unprompted, failing, passing, passing])
        page.reload()
        assert get_focused_text(page).startswith("1. User: /greet")
        assert page.evaluate("document.getElementById('conversations').selectedIndex") == 3


def test_markers_of_repeated_turns_do_not_overlap(explanation, tmp_path):
    conversation = explanation["conversations"][0]
    long_conversation = conversation | {"turns": conversation["turns"] * 100}
    with open_page(write_page(tmp_path / "page.html", explanation, [long_conversation])) as page:
        # The last error is far from the turns that are marked at first.
        page.keyboard.press("p")
        turn_number = get_focused_text(page).partition(".")[0]
        assert page.text_content(".marker[aria-pressed=true]") == turn_number
        assert f"to {turn_number}," in page.inner_text("#marker-range")
        boxes = page.eval_on_selector_all(".marker circle", GET_BOXES_SCRIPT)
        (map_box,) = page.eval_on_selector_all("#map", GET_BOXES_SCRIPT)
    assert len(boxes) == 40
    for first, second in combinations(boxes, 2):
        assert dist((first["x"], first["y"]), (second["x"], second["y"])) >= second["width"] - 2
    for box in boxes:
        assert map_box["left"] <= box["left"] and box["right"] <= map_box["right"]
        assert map_box["top"] <= box["top"] and box["bottom"] <= map_box["bottom"]


def test_map_responds_to_touch_and_keyboard(page_path):
    with open_page(page_path, PHONE) as page:
        page.locator("#legend button", has_text="utter_luggage").tap()
        assert page.inner_text("#caption") == "Selected: utter_luggage"
        assert page.locator(".dot.selected").count()
        page.tap("#map", position={"x": 2, "y": 170})
        assert page.inner_text("#caption").startswith("Selected: ")
        page.locator(".marker").first.focus()
        page.keyboard.press("Enter")
        assert get_selection(page).turn_summaries[0].startswith("2. Expected")
        assert get_focused_text(page).startswith("2. Expected")


def test_only_the_selected_conversation_is_rendered(explanation, tmp_path):
    conversation = explanation["conversations"][0]
    with open_page(write_page(tmp_path / "page.html", explanation, [conversation] * 1000)) as page:
        assert page.locator("option").count() == 1000
        assert page.locator(".turn").count() == len(conversation["turns"])

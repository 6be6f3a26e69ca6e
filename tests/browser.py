"""Open the HTML reports in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

HTML_INJECTION = "</script><img src=x onerror=\"document.title='broken'\"> & {x}"
LAPTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

_DISABLED_FEATURES = ("gpu", "quic", "background-networking", "component-update", "sync")
_MIN_CONTRAST = 180
_EXPAND_DETAILS_SCRIPT = (
    "for (const details of document.querySelectorAll('details')) details.open = true"
)
# Returns the words that a line break splits.
_FIND_SPLIT_WORDS_SCRIPT = """() => {
    const splitWords = [];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); )
        for (const word of node.data.matchAll(/[a-z]+/gi)) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            if (range.getClientRects().length > 1) splitWords.push(word[0]);
        }
    return splitWords;
}"""
# Returns the green channel of the background color and of the text color.
_GET_BRIGHTNESS_SCRIPT = """() => ["backgroundColor", "color"].map((property) =>
    Number(getComputedStyle(document.body)[property].match(/\\d+/g)[1]))"""


@contextmanager
def open_page(path, device=LAPTOP, **options):
    """Yield a Playwright page. A script error or an injected image fails the test."""
    chromium_path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium_path:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path,
            args=[f"--disable-{feature}" for feature in _DISABLED_FEATURES],
        )
        page = browser.new_page(**device, **options)
        script_errors = []
        page.on("pageerror", lambda error: script_errors.append(error))
        page.goto(path.as_uri())
        yield page
        assert not script_errors
        assert not page.locator("img").count()


def assert_page_layout(path, *header_texts):
    """Check the header, the width, the word wrapping and the contrast on a laptop and a phone."""
    for device, color_scheme in ((LAPTOP, "light"), (PHONE, "dark")):
        with open_page(path, device, color_scheme=color_scheme) as page:
            page.evaluate(_EXPAND_DETAILS_SCRIPT)
            assert all(text in page.inner_text("header") for text in ("rasa-mtrl", *header_texts))
            width = page.evaluate("document.documentElement.scrollWidth")
            assert width <= device["viewport"]["width"]
            assert page.evaluate(_FIND_SPLIT_WORDS_SCRIPT) == []
            background, foreground = page.evaluate(_GET_BRIGHTNESS_SCRIPT)
            if color_scheme == "light":
                assert background - foreground > _MIN_CONTRAST
            else:
                assert foreground - background > _MIN_CONTRAST

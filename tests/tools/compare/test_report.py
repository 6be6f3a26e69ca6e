import re

import pytest

from rasa_mtrl.tools.compare.report import format_comparison_summary, render_comparison_page
from tests.browser import HTML_INJECTION, PHONE, assert_page_layout, open_page
from tests.tools.compare.samples import create_comparison, create_result, create_slow_result


@pytest.fixture(scope="module")
def regression_report_path(tmp_path_factory):
    """The page of a comparison in which the candidate is worse in actions and entities."""
    baseline = create_slow_result(correct_intents=190)
    candidate = create_result(correct_actions=50, correct_entities=180)
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(render_comparison_page(create_comparison(baseline, candidate)))
    return path


def find_visible_rows(html):
    """Return the task and the winner of each disagreement that has no `hidden` attribute."""
    return re.findall(r'<tr data-task="([^"]+)" data-winner="(\w+)">', html)


def test_every_metric_has_an_outcome_and_a_higher_error_is_worse():
    candidate = create_result()
    for step in candidate["steps"]:
        step["network"]["confidence"] = 0.5
    summary = format_comparison_summary(create_comparison(create_slow_result(), candidate))
    rows = [line for line in summary.splitlines() if line.startswith("|")]
    assert all(re.search(r"(better|WORSE|unclear|equal)\)", row) for row in rows[2:])
    assert any("Action calibration error" in row and "50.0% (WORSE)" in row for row in rows)
    assert any("1,200 times better" in row for row in rows)


def test_page_shows_the_verdict_metrics_and_disagreements(regression_report_path):
    assert_page_layout(regression_report_path, HTML_INJECTION, "2030-01-02")
    with open_page(regression_report_path) as page:
        html = page.content()
    assert html.index("<h2>Do not switch</h2>") < html.index("<table")
    assert "2030-01-02" in html
    assert 'class="outcome worse"' in html
    assert "Migrated config" in html
    assert "<img" not in html
    assert "<svg" in html
    assert "Disagreements (380)" in html
    # The limit of 300 applies per task, and the candidate's losses come first.
    assert find_visible_rows(html) == [
        *[("action", "peer")] * 300,
        *[("entities", "peer")] * 20,
        *[("intent", "ours")] * 10,
    ]
    assert "Oslo (city)" in html
    assert "330 shown." in html


def test_three_systems_with_long_names_fit_a_phone_screen(tmp_path):
    results = create_comparison(create_slow_result(), create_result(), encoder=create_result())
    results["names"] |= {
        "peer": "DIETClassifier + TEDPolicy",
        "ours": "MTRLClassifier + MTRLPolicy",
    }
    (tmp_path / "report.html").write_text(render_comparison_page(results))
    assert_page_layout(tmp_path / "report.html", "DIETClassifier + TEDPolicy")


@pytest.mark.parametrize(
    ("selector", "value", "row_count"),
    [("#task", "entities", 20), ("#winner", "ours", 10), ("#search", " 195  OSLO", 2)],
)
def test_disagreements_can_be_filtered(regression_report_path, selector, value, row_count):
    with open_page(regression_report_path) as page:
        if selector == "#search":
            page.fill(selector, value)
        else:
            page.select_option(selector, value)
        assert len(find_visible_rows(page.content())) == row_count
        assert page.inner_text("#match-count") == f"{row_count} shown."


def write_page(directory, results):
    path = directory / "report.html"
    path.write_text(render_comparison_page(results))
    return path


def test_page_labels_the_systems_defines_its_terms_and_marks_equal_scores(tmp_path):
    results = create_comparison(create_slow_result(), create_result(correct_intents=199))
    with open_page(write_page(tmp_path, results)) as page:
        headings = page.locator(".metrics th").all_inner_texts()
        assert headings[1:3] == ["Now: TEDPolicy", "After: MTRLPolicy"]
        assert {"MTRL", "Off-script"} <= set(page.locator(".terms dt").all_inner_texts())
        outcomes = {
            row.locator("td").first.inner_text(): row.locator(".outcome").last.inner_text().strip()
            for row in page.locator(".metrics tbody tr").all()
        }
        assert (outcomes["Action accuracy"], outcomes["Intent accuracy"]) == ("equal", "unclear")

        assert page.locator(".legend li").all_inner_texts() == headings[1:3]
        legend_box, plots_box = (
            page.locator(name).bounding_box() for name in (".legend", ".plots")
        )
        assert legend_box["y"] + legend_box["height"] <= plots_box["y"]
        assert "TEDPolicy" not in page.inner_html(".plots")


def test_phone_shows_sample_sizes_and_unbroken_values_and_leads_to_the_config(tmp_path):
    results = create_comparison(create_slow_result(), create_result(), encoder=create_result())
    with open_page(write_page(tmp_path, results), PHONE) as page:
        assert page.get_by_text("800 actions").first.is_visible()
        line_counts = page.eval_on_selector_all(
            ".value", "values => values.map((value) => value.getClientRects().length)"
        )
        assert set(line_counts) == {1}
        assert "100.0%" in page.inner_html(".verdict"), "The number has a line break opportunity."
        assert "rasa-mtrl migrate ." in page.inner_text(".verdict")
        page.click(".verdict a")
        assert 0 <= round(page.locator("#config").bounding_box()["y"]) < PHONE["viewport"]["height"]


@pytest.mark.parametrize(
    ("candidate", "is_migrated", "expected_texts"),
    [
        (create_result(), False, ["run `rasa-mtrl migrate .` in"]),
        (create_result(correct_intents=150), False, ["run `rasa-mtrl migrate . --encoder`"]),
        (create_result(correct_actions=50), False, ["--dry-run"]),
        (create_result(), True, ["already uses MTRL", "Baseline: TEDPolicy", "Now: MTRLPolicy"]),
    ],
)
def test_next_step_follows_the_verdict(candidate, is_migrated, expected_texts):
    encoder = candidate | {"examples": create_result()["examples"]}
    results = create_comparison(create_slow_result(), candidate, encoder=encoder)
    summary = format_comparison_summary(results | {"is_migrated": is_migrated})
    assert all(text in summary for text in expected_texts)


def test_summary_and_page_lead_with_conversations_and_list_harmful_failures_first():
    def create_conversation(index, description="success", is_harmful=False):
        return {
            "story": index,
            "variation": "as written",
            "text": HTML_INJECTION,
            "ending": HTML_INJECTION,
            "expected": "success",
            "predicted": description,
            "cause": [description, "day"],
            "is_harmful": is_harmful,
        }

    successes = [create_conversation(index) for index in range(20)]
    failures = [create_conversation(index, "not reached") for index in range(9)]
    failures.append(create_conversation(9, "wrong day", is_harmful=True))
    results = create_comparison(
        create_result(conversations=successes),
        create_result(conversations=failures + successes[10:]),
    )
    assert results["verdict"]["answer"] == "Do not switch"
    assert results["verdict"]["reasons"][0] == (
        "Of 20 simulated conversations, 50.0% succeed with MTRLPolicy, "
        "and 100.0% succeed with TEDPolicy."
    )
    for text in (format_comparison_summary(results), render_comparison_page(results)):
        assert text.index("1 as written: wrong day") < text.index("9 as written: not reached")
    assert HTML_INJECTION not in render_comparison_page(results)

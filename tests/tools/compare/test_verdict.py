import re

import pytest

from rasa_mtrl.tools.compare.report import format_comparison_summary
from tests.browser import HTML_INJECTION
from tests.tools.compare.samples import create_comparison, create_result, create_slow_result


@pytest.mark.parametrize(
    ("baseline", "candidate", "options", "answer", "reason"),
    [
        (
            create_slow_result(),
            create_result(),
            {},
            "Switch",
            "Faster: total training time, 9.0 s against",
        ),
        (
            create_slow_result(correct_actions=300),
            create_result(),
            {},
            "Switch",
            "Better: action accuracy, 100.0% against 87.5%",
        ),
        (
            create_slow_result(),
            create_result(correct_actions=398),
            {},
            "Switch",
            "Worse, but not significantly: action accuracy",
        ),
        (
            create_slow_result(),
            create_result(peak_mb=900),
            {},
            "Switch",
            "Worse: peak training memory",
        ),
        (
            create_result(),
            create_result(),
            {},
            "Do not switch",
            "No user-facing metric is significantly worse",
        ),
        (
            create_slow_result(correct_actions=380),
            create_result(correct_listens=300),
            {},
            "Do not switch",
            "Worse: action accuracy",
        ),
        (
            create_slow_result(correct_actions=300),
            create_result(correct_entities=150),
            {},
            "Do not switch",
            "Worse: entity F1",
        ),
        (
            create_slow_result(story_count=20),
            create_result(story_count=20),
            {},
            "Too little data to tell",
            "Only 10 messages",
        ),
        (
            create_slow_result(),
            create_result(correct_intents=150),
            {"encoder": create_result()},
            "Switch, with the encoder",
            "Without the encoder",
        ),
        (
            create_slow_result(correct_actions=300),
            create_result(),
            {"baseline_epochs": 2},
            "Switch",
            "configured for only 2 epochs",
        ),
        (
            create_slow_result(correct_actions=0, wrong_action="fallback"),
            create_result(),
            {},
            "Switch",
            "fell back on 100% of",
        ),
        (
            create_slow_result(selects_responses=False),
            create_result(),
            {},
            "Switch",
            "has no ResponseSelector",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdict_has_the_expected_answer_and_reason(baseline, candidate, options, answer, reason):
    results = create_comparison(baseline, candidate, **options)
    assert results["verdict"]["answer"] == answer
    assert reason in " ".join(results["verdict"]["reasons"])
    summary = format_comparison_summary(results)
    assert summary.startswith(f"{HTML_INJECTION}, 2030-01-02: {answer}.")
    assert not re.search(r"None|p = |\dx |\+0\.", summary)


def test_trained_policy_without_scored_actions_is_insufficient_data():
    candidate = create_result(steps=[], fit_s={"MTRLPolicy": 1})
    results = create_comparison(create_slow_result(steps=[]), candidate)
    assert results["verdict"]["answer"] == "Too little data to tell"

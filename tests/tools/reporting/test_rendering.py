import pytest
from jinja2 import UndefinedError

from rasa_mtrl.tools.reporting.rendering import render_page


def test_text_is_escaped_and_identifiers_get_line_break_opportunities():
    page = render_page(
        "reporting/templates/base.html",
        command="audit",
        title="<i>utter_greet",
        metadata={"<i>Model": "RulePolicy & co"},
    )
    assert "<i>" not in page
    assert "<h1>&lt;i&gt;utter_<wbr>greet</h1>" in page
    assert "<dd>Rule<wbr>Policy &amp; co</dd>" in page


def test_missing_template_variable_raises():
    with pytest.raises(UndefinedError, match="segments"):
        render_page("explain/templates/message.html", command="explain", title="", metadata={})

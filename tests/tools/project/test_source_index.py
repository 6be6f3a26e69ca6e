import pytest

from rasa_mtrl.tools.project.directory import SourceLocation
from rasa_mtrl.tools.project.source_index import SourceIndex

YAML_TEXT = """version: "3.1"
nlu:
- intent: book
  examples: |
    - a room

    - in [Zürich](city)
- intent: book
  examples:
  - text: |
      a room
stories:
- story: one
  steps:
  - or:
    - intent: book
    - intent: 12
  - action: utter_ok
intents:
- greet
- book: {use_entities: []}
responses:
  utter_ok:
  - text: ok
"""


@pytest.mark.parametrize(
    "content",
    [YAML_TEXT, "\ufeff" + YAML_TEXT, YAML_TEXT.replace("\n", "\r\n")],
    ids=["plain", "byte_order_mark", "crlf"],
)
def test_definitions_are_indexed_with_their_line_numbers(tmp_path, content):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/all.yml").write_bytes(content.encode())
    (tmp_path / "data/invalid.yml").write_text("nlu: [")
    source_index = SourceIndex(tmp_path, ["data"])
    expected_lines = {
        ("example", "book", "a room"): [5, 10],
        ("example", "book", "in Zürich", "city at 3"): [7],
        ("story", "one"): [13],
        ("step", "one", "12"): [17],
        ("step", "utter_ok"): [18],
        ("intents", "greet"): [20],
        ("intents", "book"): [21],
        ("responses", "utter_ok"): [23],
    }
    for key, lines in expected_lines.items():
        assert [location.line for location in source_index.find_all(*key)] == lines, key
    first_location = source_index.find_first(("story", "two"), ("story", "one"))
    assert first_location == SourceLocation("data/all.yml", 13)

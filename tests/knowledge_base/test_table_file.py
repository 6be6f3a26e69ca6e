import pytest

from rasa_mtrl.errors import InputError
from rasa_mtrl.knowledge_base.table_file import read_table_rows


def test_table_values_stay_strings_with_bom_and_crlf(tmp_path):
    path = tmp_path / "table.yml"
    path.write_bytes("- name: Café No\r\n  phone: 0123\r\n  area:\r\n".encode("utf-8-sig"))
    assert read_table_rows(path) == [{"name": "Café No", "phone": "0123"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no rows"),
        ("- name: a\n- food: b", "Row 2 of"),
        ("- name: a\n  food: [b]", "Row 1 of"),
        ("- name: a\n- name: A", "Row 2 .* repeats"),
        ("- name: 'a", "line 1"),
    ],
)
def test_invalid_table_is_rejected(tmp_path, text, message):
    (tmp_path / "table.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table_rows(tmp_path / "table.yml")

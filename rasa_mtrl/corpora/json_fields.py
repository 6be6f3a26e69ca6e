"""Type-checked access to JSON, with errors that name the file and the field."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rasa_mtrl.corpora.source import SourceFile
from rasa_mtrl.errors import InputError

# A JSON escape can produce an unpaired surrogate, which cannot be encoded as UTF-8.
_SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")
_IDENTIFIER_PATTERN = re.compile(r"[a-z0-9]+([._-]+[a-z0-9]+)*")


@dataclass(slots=True)
class JsonField:
    """A JSON value with its location. An accessor raises `InputError` for the wrong type."""

    value: Any
    # The file, and optionally the dialogue.
    location: str
    # The keys and indices from the root, such as `.turns[0].text`.
    json_path: str = ""

    def create_error(self, problem: str) -> InputError:
        """Return an error whose message is this field's location followed by `problem`."""
        field_name = self.json_path.lstrip(".") or "the top level"
        return InputError(f"{self.location}: {field_name} {problem}.")

    def get(self, key: str) -> "JsonField":
        """Return this object's member `key`. Its value is None if the key is absent."""
        self._check_type(dict, "an object")
        return JsonField(self.value.get(key), self.location, f"{self.json_path}.{key}")

    def get_items(self) -> list["JsonField"]:
        """Return the elements of this list."""
        self._check_type(list, "a list")
        return [
            JsonField(item, self.location, f"{self.json_path}[{index}]")
            for index, item in enumerate(self.value)
        ]

    def get_string(self) -> str:
        """Return this string, which must be encodable as UTF-8."""
        self._check_type(str, "a string")
        if _SURROGATE_PATTERN.search(self.value):
            raise self.create_error("contains an unpaired Unicode surrogate")
        return self.value

    def get_identifier(self) -> str:
        """Return this act or slot name.

        It must be in lower case, because `Inform` would otherwise be read as a different act.
        """
        if not _IDENTIFIER_PATTERN.fullmatch(self.get_string()):
            raise self.create_error(f"must be a lower-case name, but is {self.value!r:.40}")
        return self.value

    def format_scalar(self) -> str:
        """Return this string, number or boolean as a string."""
        if isinstance(self.value, float) and self.value.is_integer():
            # JSON serializers differ in whether they write 3 or 3.0.
            return str(int(self.value))
        return json.dumps(self.value) if isinstance(self.value, int | float) else self.get_string()

    def _check_type(self, expected_type: type, description: str) -> None:
        if self.value is None:
            raise self.create_error(f"is missing, and must be {description}")
        if not isinstance(self.value, expected_type):
            raise self.create_error(f"must be {description}, but is {self.value!r:.40}")


def parse_json(file: SourceFile, object_hook: Callable[[dict], dict] | None = None) -> JsonField:
    """Return the root of `file`. `object_hook` can drop unused keys during parsing."""
    try:
        return JsonField(json.loads(file.content, object_hook=object_hook), str(file.path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.path} is not valid JSON in UTF-8: {error}.") from None

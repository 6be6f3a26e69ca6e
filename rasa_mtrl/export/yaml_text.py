"""Format YAML scalars and documents that Rasa parses back to the same values.

Lines are formatted directly, because a YAML library takes longer than the rest of a conversion.
"""

import re
from collections.abc import Iterable

_PLAIN_SCALAR_PATTERN = re.compile(r"[a-z][a-z0-9_+.-]*")
_YAML_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def quote_string(text: str) -> str:
    """Return `text` as a double-quoted scalar.

    The quotes also prevent Rasa from expanding `${NAME}` as an environment variable.
    """
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    if not text.isprintable():
        text = "".join(
            character if character.isprintable() else character.encode("unicode_escape").decode()
            for character in text
        )
    return f'"{text}"'


def format_scalar(name: str) -> str:
    """Return `name` unquoted if it is a lower-case identifier, and quoted otherwise."""
    is_plain = _PLAIN_SCALAR_PATTERN.fullmatch(name) and name not in _YAML_KEYWORDS
    return name if is_plain else quote_string(name)


def format_section(key: str, lines: Iterable[str]) -> list[str]:
    """Return the top-level `key` followed by `lines`, or [] if there are no lines."""
    lines = list(lines)
    return [f"{key}:", *lines] if lines else []


def format_document(header: str, lines: Iterable[str], verb: str = "converted") -> str:
    """Return the text of a file: the comment "`header` · `verb` by rasa-mtrl", then `lines`."""
    # The middle dot is deliberately not ASCII. In an all-ASCII file, Rasa decodes \u escapes before
    # it parses the YAML.
    comment = f"# {' '.join(header.split())} · {verb} by rasa-mtrl"
    return "\n".join([comment, *lines, ""])

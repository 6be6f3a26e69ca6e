"""Render HTML reports from Jinja2 templates. A report is one file and loads no other resource."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_PACKAGE = "rasa_mtrl"
_TEMPLATE_ROOT = "tools"
# Between the words of a snake_case or CamelCase identifier, or of a path, but not in a number.
_WORD_BOUNDARY_PATTERN = re.compile(r"(?<=[_+/.])(?<!\d\.)(?=\w)|(?<=\w)(?=[A-Z][a-z])")


def render_page(
    template_name: str, *, command: str, title: str, metadata: Mapping[str, str], **context: Any
) -> str:
    """Return the HTML of a template that extends `reporting/templates/base.html`.

    `template_name` is relative to `rasa_mtrl/tools/`. The page header shows the name of the
    subcommand `command`, the `title`, and `metadata`, such as the bot and its model.
    """
    template = _get_environment().get_template(template_name)
    return template.render(command=command, title=title, metadata=metadata, **context)


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE, _TEMPLATE_ROOT),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["read_static_file"] = _read_static_file
    environment.filters["split_at_word_boundaries"] = _WORD_BOUNDARY_PATTERN.split
    environment.filters["format_count"] = "{:,}".format
    environment.filters["format_percent"] = "{:.0%}".format
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _read_static_file(path: str) -> str:
    """Return a style sheet or script verbatim. `{% include %}` would parse it as a template."""
    return (files(_PACKAGE) / _TEMPLATE_ROOT / path).read_text(encoding="utf-8")

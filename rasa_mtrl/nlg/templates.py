"""Response templates: delexicalized utterances in the notation of Rasa's responses.

`{food}` is a placeholder for a value of the current conversation, and `{{` is a literal brace.
`{?food}` is an unfillable placeholder: its value belongs to the source conversation only. A
template that has one is never sent to a user, and is left out of a saved model.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.matching import split_around_phrase

UNFILLABLE_PREFIX = "?"
# The group makes `split` return literal text at even indices and markup at odd indices.
_MARKUP_PATTERN = re.compile(r"(\{\{|\}\}|\{[^{}\n]+\})")
_ESCAPED_BRACES = {"{{": "{", "}}": "}"}


def escape_braces(text: str) -> str:
    """Return a template without placeholders that renders as `text`."""
    return text.replace("{", "{{").replace("}", "}}")


def mark_unfillable(template: str, name: str = "") -> str:
    """Return `template` with the unfillable placeholder `{?name}` appended.

    Use it for an utterance that expresses a value in words that cannot be delexicalized.
    """
    return f"{template} {{{UNFILLABLE_PREFIX}{name}}}"


def delexicalize_text(template: str, named_values: Iterable[tuple[str, str]]) -> str:
    """Return `template` with each value replaced by its placeholder, the longest value first.

    `named_values` holds (placeholder name, surface form) pairs. A fillable name takes precedence
    over an unfillable one. A value with several fillable names is ambiguous and becomes `{?}`.
    """
    folded_template = template.casefold()
    candidates = [
        (name, value) for name, value in named_values if _has_first_word(folded_template, value)
    ]
    fillable_names_by_value: dict[str, set[str]] = defaultdict(set)
    for name, value in candidates:
        if not name.startswith(UNFILLABLE_PREFIX):
            fillable_names_by_value[value.casefold()].add(name)

    for name, value in sorted(candidates, key=lambda pair: -len(pair[1])):
        fillable_names = fillable_names_by_value[value.casefold()]
        if len(fillable_names) == 1:
            (name,) = fillable_names
        elif fillable_names:
            name = UNFILLABLE_PREFIX
        placeholder = f"{{{name}}}"
        parts = _MARKUP_PATTERN.split(template)
        parts[::2] = [placeholder.join(split_around_phrase(value, text)) for text in parts[::2]]
        template = "".join(parts)
    return template


def _has_first_word(folded_template: str, value: str) -> bool:
    """Return whether the first word of `value` is a substring. This is a fast prefilter."""
    words = value.casefold().split()
    return bool(words) and words[0] in folded_template


def has_partial_value(template: str, values: Iterable[str]) -> bool:
    """Return whether a capitalized word of one of `values` remains, possibly inflected.

    For example, "Anna's" is a partial occurrence of "Anna Meier".
    """
    template_words = set(re.findall(r"\w+", strip_placeholders(template)))
    value_words = (word for value in values for word in value.casefold().split())
    frequent_words = load_language("en").words["frequent"]
    name_prefixes = tuple(
        word.title() for word in value_words if len(word) > 2 and word not in frequent_words
    )
    return any(word.startswith(name_prefixes) for word in template_words)


@lru_cache(maxsize=4096)
def get_placeholders(template: str) -> frozenset[str]:
    """Return the placeholder names in `template`, without their braces."""
    markups = _MARKUP_PATTERN.findall(template)
    return frozenset(markup[1:-1] for markup in markups if markup not in _ESCAPED_BRACES)


def is_fillable(template: str) -> bool:
    """Return whether `template` has no unfillable placeholder."""
    return not any(name.startswith(UNFILLABLE_PREFIX) for name in get_placeholders(template))


def strip_placeholders(template: str) -> str:
    """Return `template` with each placeholder and escaped brace replaced by a space."""
    return " ".join(_MARKUP_PATTERN.split(template)[::2])


def fill_template(template: str, values: Mapping[str, str]) -> str | None:
    """Return the rendered text, or None if `values` lacks one of the placeholder names."""
    if not get_placeholders(template) <= values.keys():
        return None

    def render_markup(match: re.Match[str]) -> str:
        markup = match[0]
        return _ESCAPED_BRACES[markup] if markup in _ESCAPED_BRACES else values[markup[1:-1]]

    return _MARKUP_PATTERN.sub(render_markup, template)

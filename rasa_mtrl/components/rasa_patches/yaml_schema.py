"""Compiles Rasa's YAML schemas into predicates, which avoid pykwalify's overhead per item.

Only True is conclusive. After False, pykwalify validates the data and produces the error message.
"""

import logging
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from pykwalify.rule import Rule
from pykwalify.types import tt as scalar_type_predicates
from rasa.shared.constants import PACKAGE_NAME, RESPONSES_SCHEMA_FILE
from rasa.shared.utils import pykwalify_extensions
from rasa.shared.utils.io import read_yaml_file

Predicate = Callable[[Any], bool]

# A rule with any other keyword compiles to a predicate that is always False.
_SUPPORTED_KEYWORDS = {
    *("type", "required", "nullable", "func", "range"),
    *("mapping", "allowempty", "matching-rule", "sequence", "seq", "matching"),
}


@cache
def compile_schema(path: str) -> Predicate:
    """Return the predicate for the schema at `path`, which is relative to Rasa's package."""
    logging.getLogger("pykwalify").setLevel(logging.CRITICAL)  # Rasa sets the same level.
    return _compile_rule(Rule(_read_schema(path)))


def _read_schema(path: str) -> dict[str, Any]:
    return read_yaml_file(files(PACKAGE_NAME) / path)


def _compile_rule(rule: Rule) -> Predicate:
    if rule.include_name:
        partial_schemas = _read_schema(RESPONSES_SCHEMA_FILE)
        return _compile_rule(Rule(partial_schemas[f"schema;{rule.include_name}"]))
    unsupported_keywords = rule.schema_str.keys() - _SUPPORTED_KEYWORDS
    if unsupported_keywords or rule.matching != "any" or rule.matching_rule != "any":
        return lambda value: False
    if rule.type == "map":
        return _add_constraints(_compile_mapping(rule), rule, is_nullable=False)
    has_type = _compile_sequence(rule) if rule.type == "seq" else scalar_type_predicates[rule.type]
    return _add_constraints(has_type, rule, is_nullable=rule.nullable and not rule.required)


def _add_constraints(has_type: Predicate, rule: Rule, *, is_nullable: bool) -> Predicate:
    """Combine `has_type` with the null handling and the `func` and `range` keywords of `rule`."""
    extension = getattr(pykwalify_extensions, rule.func) if rule.func else None
    bounds = rule.range

    def is_valid(value: Any) -> bool:
        if value is None:
            return is_nullable and not extension
        if not has_type(value):
            return False
        if extension and extension(value, rule, "") is not True:
            return False
        return not bounds or _is_in_range(value, bounds)

    return is_valid


def _is_in_range(value: Any, bounds: dict[str, float]) -> bool:
    """Support only a number with a `min` bound, and return False for any other range."""
    return bounds.keys() == {"min"} and isinstance(value, int | float) and value >= bounds["min"]


def _compile_sequence(rule: Rule) -> Predicate:
    alternatives = [_compile_rule(item_rule) for item_rule in rule.sequence]

    def is_valid_item(item: Any) -> bool:
        return any(predicate(item) for predicate in alternatives)

    return lambda value: isinstance(value, list) and all(map(is_valid_item, value))


def _compile_mapping(rule: Rule) -> Predicate:
    rules_by_key = rule.mapping or {}
    predicates_by_key = {key: _compile_rule(child) for key, child in rules_by_key.items()}
    required_keys = {key for key, child in rules_by_key.items() if child.required}
    pattern_predicates = [
        (re.compile(child.map_regex_rule), _compile_rule(child))
        for child in rule.regex_mappings or []
    ]

    def is_valid_entry(key: Any, value: Any) -> bool:
        if key in predicates_by_key:
            return predicates_by_key[key](value)
        if not pattern_predicates:
            return bool(rule.allowempty_map)
        results = [
            predicate(value)
            for pattern, predicate in pattern_predicates
            if pattern.search(str(key))
        ]
        return bool(results) and all(results)

    return lambda value: (
        isinstance(value, dict)
        and required_keys <= value.keys()
        and all(map(is_valid_entry, value.keys(), value.values()))
    )

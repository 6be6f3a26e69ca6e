"""Derive the valid actions and truthful utterances from a table search.

The network chooses among them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa_mtrl.constants import (
    ACTION_LISTEN,
    DONT_CARE_VALUE,
    NLU_FALLBACK_INTENT,
    NO_ACT_LABEL,
    OFFERS_SLOT,
)
from rasa_mtrl.knowledge_base import acts
from rasa_mtrl.knowledge_base.acts import SystemAct, get_system_act
from rasa_mtrl.knowledge_base.query_parser import Query, UserMessage, parse_query
from rasa_mtrl.knowledge_base.search import Search, append_offer
from rasa_mtrl.knowledge_base.table import (
    NAME_COLUMN,
    Row,
    Table,
    add_excluded_value,
    parse_excluded_values,
)
from rasa_mtrl.nlg.templates import fill_template, get_placeholders

# `{offered.phone}` is an attribute of the selected row.
ATTRIBUTE_PLACEHOLDER_PREFIX = "offered."
# The number of matching rows.
COUNT_PLACEHOLDER = "count"
# All constraints, separated by commas.
CONSTRAINTS_PLACEHOLDER = "wishes"

# Domain responses for the cases that no template from the stories covers.
NO_MATCH_RESPONSE = "utter_no_match"
UNLISTED_VALUE_RESPONSE = "utter_unlisted"
# Followed by the column for which the selected row has no value.
UNKNOWN_ATTRIBUTE_RESPONSE_PREFIX = "utter_unknown_"


@dataclass(frozen=True)
class KnowledgeBasePolicy:
    """A table, and the templates with which the bot answers from it."""

    table: Table
    # Every action of the bot, with its fillable templates.
    templates_by_action: dict[str, list[str]]
    # The templates of the no-match, unlisted-value and unknown-attribute responses, by name.
    fallback_responses: dict[str, str]
    # The case-folded values of the searchable slots in the training data. One that the table lacks
    # is a valid constraint without matches, not an unlisted value.
    known_values: list[str]

    def get_user_defined_actions(self) -> set[str]:
        """Return the actions that the bot's author added, which contain no DSTC2 act."""
        actions = {action for action in self.templates_by_action if not get_system_act(action)}
        return actions - {ACTION_LISTEN}

    def plan_response(self, message: UserMessage, slots: Mapping[str, Any]) -> "ResponsePlan":
        """Update the search with `message` and return the valid responses.

        `slots` holds the slot values without the changes that the message's entities made.
        """
        query = parse_query(message, self.table, self.known_values)
        previous_constraints: dict[str, str] = {}
        offered_names: Sequence[str] = []
        if query.user_acts.isdisjoint(acts.RESTART_ACTS):
            previous_constraints = {
                column: str(slots[column])
                for column in self.table.searchable_columns
                if slots.get(column) is not None
            }
            offered_names = slots.get(OFFERS_SLOT) or []
        constraints = _merge_constraints(previous_constraints, query)
        return ResponsePlan(self, query, Search(self.table, constraints, offered_names))


def _merge_constraints(previous_constraints: dict[str, str], query: Query) -> dict[str, str]:
    """Return `previous_constraints` updated with the constraints and exclusions of `query`."""
    constraints = previous_constraints | query.constraints
    for column, value in query.exclusions:
        constraint = constraints.get(column, DONT_CARE_VALUE)
        if parse_excluded_values(constraint):
            constraints[column] = add_excluded_value(constraint, value)
        # A constraint that requires another value already excludes `value`, and is kept.
        elif constraint in (value, DONT_CARE_VALUE):
            constraints[column] = add_excluded_value(previous_constraints.get(column), value)
    return constraints


class ResponsePlan:
    """The actions, utterances and slot values that are valid in response to one message."""

    def __init__(self, policy: KnowledgeBasePolicy, query: Query, search: Search) -> None:
        self._policy = policy
        self._query = query
        self._search = search
        self._requested_columns = query.requested_columns or []
        self._selected_row = query.named_row or self._select_row()

    def get_slots_before_action(self) -> dict[str, Any]:
        """Return the constraint, result and offer slots as they are after the message."""
        search = self._search
        columns = search.table.searchable_columns
        return {
            **{column: search.constraints.get(column) for column in columns},
            **search.get_result_slots(),
            OFFERS_SLOT: list(search.offered_names) or None,
        }

    def get_slots_after_action(self, action: str) -> dict[str, Any]:
        """Return the slots that `action` changes. Only an offer changes one."""
        if get_system_act(action) is not SystemAct.OFFER or not self._selected_row:
            return {}
        name = self._selected_row[NAME_COLUMN]
        return {OFFERS_SLOT: append_offer(self._search.offered_names, name)}

    def get_valid_actions(self) -> set[str]:
        """Return the actions that are appropriate for the message and true of the search."""
        system_acts = self._get_valid_acts()
        if not system_acts:
            return self._policy.get_user_defined_actions()
        return {
            action
            for action in self._policy.templates_by_action
            if get_system_act(action) in system_acts and self._can_run_action(action)
        }

    def generate_utterances(
        self, action: str, ranked_templates: Sequence[str]
    ) -> list[tuple[str, str]]:
        """Return the (template, text) pairs that make up the response for `action`.

        `ranked_templates` holds the templates of all actions, the most probable first.
        """
        utterances = []
        for template in self._select_templates(action, ranked_templates):
            if text := fill_template(template, self._get_placeholder_values(template)):
                utterances.append((template, text))
        return utterances

    def _select_row(self) -> Row | None:
        """Return the row to offer or describe when the message names none."""
        search = self._search
        query = self._query
        if query.is_attribute_request and search.latest_offer and not query.has_constraints:
            return search.latest_offer
        if search.active_offer:
            if query.is_alternative_request:
                return next(iter(search.unoffered_matches), None)
            return search.active_offer
        if not search.constraints:
            return None
        return next(iter(search.unoffered_matches or search.matches), None)

    def _get_valid_acts(self) -> set[SystemAct]:
        """Return the acts that answer the message, or none if its intent is user-defined."""
        search = self._search
        query = self._query
        user_acts = query.user_acts
        if not acts.has_supported_act(user_acts):
            return set()
        if NLU_FALLBACK_INTENT in user_acts:
            return {SystemAct.REPEAT}
        if acts.BYE in user_acts and not query.is_attribute_request:
            return {SystemAct.GOODBYE}
        if query.unlisted_value:
            return {SystemAct.NO_MATCH}
        if query.has_constraints or query.is_alternative_request or query.is_attribute_request:
            return self._get_search_acts()
        if user_acts & acts.RESTART_ACTS or (user_acts == {acts.HELLO} and not search.constraints):
            return {SystemAct.GREET}
        if user_acts & acts.SEARCH_ACTS or user_acts.isdisjoint(acts.ACKNOWLEDGEMENT_ACTS):
            return self._get_search_acts()

        # The message is only an acknowledgement.
        if acts.NEGATE in user_acts and query.previous_system_act is SystemAct.REQUEST_MORE:
            return {SystemAct.GOODBYE}
        has_search_started = bool(search.constraints or search.offered_names)
        if query.previous_system_act is SystemAct.REQUEST_SLOT or not has_search_started:
            return self._get_search_acts()
        return {SystemAct.REPEAT if NO_ACT_LABEL in user_acts else SystemAct.REQUEST_MORE}

    def _get_search_acts(self) -> set[SystemAct]:
        """Return the acts that report the search result or narrow the search."""
        search = self._search
        query = self._query
        if self._selected_row:
            is_row_determined = search.active_offer or query.named_row or query.is_attribute_request
            if is_row_determined or len(search.matches) < 2:
                return {SystemAct.OFFER}
            return {SystemAct.OFFER, SystemAct.REQUEST_SLOT}
        if search.active_offer:
            return {SystemAct.NO_ALTERNATIVE}
        return {SystemAct.NO_MATCH if search.constraints else SystemAct.REQUEST_SLOT}

    def _can_run_action(self, action: str) -> bool:
        """Return whether `action`, whose act is valid, has a suitable utterance."""
        system_act = get_system_act(action)
        if system_act is SystemAct.REQUEST_SLOT:
            constrained_slots = self._search.constraints.keys()
            is_unanswered = constrained_slots.isdisjoint(acts.get_requested_slots(action))
            return is_unanswered and bool(self._get_truthful_templates(action))
        if system_act is SystemAct.OFFER:
            templates = self._get_truthful_templates(action)
            answerable_columns = set(self._requested_columns).intersection(self._selected_row or ())
            if not answerable_columns:
                return bool(templates)
            return any(answerable_columns & _get_stated_columns(template) for template in templates)
        # The action's response in the domain contains no value, so it is always true.
        return True

    def _select_templates(self, action: str, ranked_templates: Sequence[str]) -> list[str]:
        """Return the best truthful template, or the templates that replace or complete it."""
        if self._query.unlisted_value:
            return self._get_fallback_templates(UNLISTED_VALUE_RESPONSE)
        truthful_templates = set(self._get_truthful_templates(action))
        selected = [template for template in ranked_templates if template in truthful_templates][:1]
        system_act = get_system_act(action)
        if system_act is SystemAct.NO_MATCH and not selected:
            return self._get_fallback_templates(NO_MATCH_RESPONSE)
        if system_act is SystemAct.OFFER and self._selected_row and self._requested_columns:
            return self._cover_requested_columns(selected, ranked_templates)
        return selected

    def _cover_requested_columns(
        self, templates: Sequence[str], ranked_templates: Sequence[str]
    ) -> list[str]:
        """Return the `templates` that state a requested column, plus one for each other column."""
        selected = [
            template
            for template in templates
            if _get_stated_columns(template).intersection(self._requested_columns)
        ]
        stated_columns = {
            column for template in selected for column in _get_stated_columns(template)
        }
        for column in self._requested_columns:
            if column not in stated_columns:
                selected += self._find_attribute_templates(column, ranked_templates)
        return selected

    def _find_attribute_templates(self, column: str, ranked_templates: Sequence[str]) -> list[str]:
        """Return at most one template that states only the selected row's name and `column`."""
        if column not in (self._selected_row or {}):
            return self._get_fallback_templates(UNKNOWN_ATTRIBUTE_RESPONSE_PREFIX + column)
        placeholders = {ATTRIBUTE_PLACEHOLDER_PREFIX + name for name in (NAME_COLUMN, column)}
        for template in ranked_templates:
            if get_placeholders(template) == placeholders:
                return [template]
        return []

    def _get_fallback_templates(self, response_name: str) -> list[str]:
        """Return a list with the template of `response_name`, or [] if the domain has none."""
        template = self._policy.fallback_responses.get(response_name)
        return [template] if template else []

    def _get_truthful_templates(self, action: str) -> list[str]:
        system_act = get_system_act(action)
        templates = self._policy.templates_by_action[action]
        return [template for template in templates if self._is_truthful(template, system_act)]

    def _is_truthful(self, template: str, system_act: SystemAct | None) -> bool:
        """Return whether `template` can be filled, and is true of the constraints that it names."""
        if not get_placeholders(template) <= self._get_placeholder_values(template).keys():
            return False
        if system_act is SystemAct.NO_MATCH:
            return not self._build_template_search(template).matches
        if system_act is SystemAct.NO_ALTERNATIVE:
            return not self._build_template_search(template).unoffered_matches
        return True

    def _build_template_search(self, template: str) -> Search:
        """Return the search with only the constraints that `template` has a placeholder for."""
        search = self._search
        placeholders = get_placeholders(template)
        constraints = {
            column: constraint
            for column, constraint in search.constraints.items()
            if column in placeholders
        }
        return Search(search.table, constraints, search.offered_names)

    def _get_placeholder_values(self, template: str) -> dict[str, str]:
        """Return the values that are available for filling `template`."""
        constraints = {
            column: constraint
            for column, constraint in sorted(self._search.constraints.items())
            if constraint != DONT_CARE_VALUE
        }
        values = {
            column: constraint
            for column, constraint in constraints.items()
            if not parse_excluded_values(constraint)
        }
        constraint_list = ", ".join(constraints.values())
        values[CONSTRAINTS_PLACEHOLDER] = self._query.unlisted_value or constraint_list
        for column, value in (self._selected_row or {}).items():
            values[ATTRIBUTE_PLACEHOLDER_PREFIX + column] = value
        if COUNT_PLACEHOLDER in get_placeholders(template):
            values[COUNT_PLACEHOLDER] = str(len(self._build_template_search(template).matches))
        return values


def _get_stated_columns(template: str) -> set[str]:
    """Return the columns for which `template` has an attribute placeholder."""
    return {
        name.removeprefix(ATTRIBUTE_PLACEHOLDER_PREFIX)
        for name in get_placeholders(template)
        if ATTRIBUTE_PLACEHOLDER_PREFIX in name
    }

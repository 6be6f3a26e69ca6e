"""Parse a user message into a table query."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rasa_mtrl.constants import DONT_CARE_VALUE, NLU_FALLBACK_INTENT, NO_ACT_LABEL
from rasa_mtrl.knowledge_base import acts
from rasa_mtrl.knowledge_base.acts import SystemAct
from rasa_mtrl.knowledge_base.mentions import ValueMention, find_named_row, find_value_mentions
from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Row, Table
from rasa_mtrl.text.matching import split_around_phrase

# "Is it thai?" asks about the offer, whereas "Is there a thai one?" adds a constraint.
_ANAPHORIC_WORDS = frozenset({"it", "its", "that", "this", "they", "their"})


@dataclass(frozen=True)
class UserMessage:
    """A message with its NLU result and its dialogue context."""

    intent: str
    text: str
    # Maps an entity name to its value.
    entities: Mapping[str, str]
    # The bot's latest action, ignoring requests to repeat.
    previous_action: str


@dataclass(frozen=True)
class Query:
    """What one user message asks of the table."""

    user_acts: frozenset[str]
    previous_system_act: SystemAct | None
    # The required value, or `dontcare`, for each column that the message constrains.
    constraints: dict[str, str]
    # The (column, value) pairs that the user rejects.
    exclusions: list[tuple[str, str]]
    # A value that occurs in neither the table nor the training data. It is not searched for.
    unlisted_value: str | None
    # The row that the message names.
    named_row: Row | None
    # None if the message does not ask about a row.
    requested_columns: list[str] | None

    @property
    def has_constraints(self) -> bool:
        """Whether the message has a constraint or an exclusion."""
        return bool(self.constraints or self.exclusions)

    @property
    def is_attribute_request(self) -> bool:
        """Whether the message asks about a row."""
        return self.requested_columns is not None

    @property
    def is_alternative_request(self) -> bool:
        """Whether the user asks for another row, or rejects the offer without a new constraint."""
        if acts.REQUEST_ALTERNATIVES in self.user_acts:
            return True
        is_offer_negated = (
            self.user_acts == {acts.NEGATE} and self.previous_system_act is SystemAct.OFFER
        )
        return (is_offer_negated or acts.DENY in self.user_acts) and not self.has_constraints


def parse_query(message: UserMessage, table: Table, known_values: Collection[str]) -> Query:
    """Return the query that `message` expresses.

    `known_values` holds case-folded values that are valid constraints even if `table` lacks them.
    """
    user_acts = acts.split_acts(message.intent)
    words = re.findall(r"\w+", message.text.casefold())
    named_row = table.get_row(message.entities.get(NAME_COLUMN, ""))
    if not named_row:
        named_row = find_named_row(message.text, table)
    mentions, unlisted_value = _find_known_mentions(message, named_row, table, known_values)

    # Correct the intent where the table values in the message contradict it.
    if user_acts & {NLU_FALLBACK_INTENT, NO_ACT_LABEL}:
        unlisted_value = None
        if mentions or named_row:
            user_acts = frozenset({acts.INFORM})
    refers_to_row = bool(named_row) or not _ANAPHORIC_WORDS.isdisjoint(words)
    if acts.CONFIRM in user_acts and mentions and not refers_to_row:
        user_acts = frozenset({acts.INFORM})

    constraints = _get_dont_care_constraints(user_acts, message.previous_action, table)
    exclusions = []
    for mention in mentions:
        if mention.is_excluded:
            exclusions.append((mention.column, mention.value))
        else:
            constraints[mention.column] = mention.value

    requested_columns = None
    if acts.CONFIRM in user_acts:
        requested_columns = [mention.column for mention in mentions] or table.searchable_columns
        constraints = {}
        exclusions = []
        unlisted_value = None
    elif requested_slots := acts.get_act_slots(acts.REQUEST, user_acts):
        unconstrained_columns = [column for column in table.columns if column not in constraints]
        requested_columns = _find_requested_columns(requested_slots, unconstrained_columns, words)
        unlisted_value = None

    return Query(
        user_acts=user_acts,
        previous_system_act=acts.get_system_act(message.previous_action),
        constraints=constraints,
        exclusions=exclusions,
        unlisted_value=unlisted_value,
        named_row=named_row,
        requested_columns=requested_columns,
    )


def _find_known_mentions(
    message: UserMessage, named_row: Row | None, table: Table, known_values: Collection[str]
) -> tuple[list[ValueMention], str | None]:
    """Return the mentions of known values, and the first unknown value that is not excluded."""
    if not acts.has_supported_act(acts.split_acts(message.intent)):
        text = ""
    elif named_row:
        # A row name can contain a column value, as "the north star" does.
        text = "".join(split_around_phrase(named_row[NAME_COLUMN], message.text))
    else:
        text = message.text

    known_mentions = []
    unlisted_values = []
    for mention in find_value_mentions(message.entities, text, table):
        is_in_table = table.has_value(mention.column, mention.value)
        if is_in_table or mention.value.casefold() in known_values:
            known_mentions.append(mention)
        elif not mention.is_excluded:
            unlisted_values.append(mention.value)
    return known_mentions, next(iter(unlisted_values), None)


def _get_dont_care_constraints(
    user_acts: frozenset[str], previous_action: str, table: Table
) -> dict[str, str]:
    """Return `dontcare` constraints. The act without a slot applies to the requested slots."""
    slots = acts.get_act_slots(DONT_CARE_VALUE, user_acts)
    if DONT_CARE_VALUE in user_acts:
        slots += acts.get_requested_slots(previous_action)
    return {slot: DONT_CARE_VALUE for slot in slots if slot in table.searchable_columns}


def _find_requested_columns(
    requested_slots: Sequence[str], candidate_columns: Sequence[str], words: Sequence[str]
) -> list[str]:
    """Return the intent's `requested_slots`, then the candidates that are a prefix of a word."""
    mentioned_columns = [
        column for column in candidate_columns if any(word.startswith(column) for word in words)
    ]
    columns = dict.fromkeys([*requested_slots, *mentioned_columns])
    return [column for column in columns if column != NAME_COLUMN]

"""The state of a conversation's table search: its constraints, matches and past offers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rasa_mtrl.constants import MATCHES_SLOT, OFFER_SLOT
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.knowledge_base.table import NAME_COLUMN, Row, Table, get_offered_name

# The categorical slots through which a policy observes the search, with their values.
RESULT_SLOT_VALUES = {
    MATCHES_SLOT: ("none", "one", "few", "many"),
    OFFER_SLOT: ("fits", "last", "outdated"),
}
# The largest match count that is reported as "few".
MAX_FEW_MATCHES = 5


@dataclass(frozen=True)
class Search:
    """An immutable snapshot of a search."""

    table: Table
    constraints: Mapping[str, str]
    # In chronological order.
    offered_names: Sequence[str]

    @cached_property
    def matches(self) -> list[Row]:
        """The rows that satisfy the constraints."""
        return self.table.find_rows(self.constraints)

    @property
    def latest_offer(self) -> Row | None:
        """The most recently offered row."""
        return self.table.get_row(self.offered_names[-1]) if self.offered_names else None

    @property
    def active_offer(self) -> Row | None:
        """The most recently offered row, if it still satisfies the constraints."""
        return self.latest_offer if self.latest_offer in self.matches else None

    @property
    def unoffered_matches(self) -> list[Row]:
        """The matches that have not been offered yet."""
        return [row for row in self.matches if row[NAME_COLUMN] not in self.offered_names]

    def get_result_slots(self) -> dict[str, str | None]:
        """Return the value of each slot in `RESULT_SLOT_VALUES`, or None where none applies."""
        return {
            MATCHES_SLOT: self._get_match_count_category() if self.constraints else None,
            OFFER_SLOT: self._get_offer_status() if self.offered_names else None,
        }

    def _get_match_count_category(self) -> str:
        match_count = len(self.matches)
        if match_count == 0:
            return "none"
        if match_count == 1:
            return "one"
        return "few" if match_count <= MAX_FEW_MATCHES else "many"

    def _get_offer_status(self) -> str:
        if not self.active_offer:
            return "outdated"
        return "fits" if self.unoffered_matches else "last"


def append_offer(offered_names: Sequence[str], name: str) -> list[str]:
    """Return a copy of `offered_names` in which `name` occurs once, at the end."""
    return [*(offered_name for offered_name in offered_names if offered_name != name), name]


def replay_searches(dialogue: Dialogue, table: Table) -> Iterator[Search]:
    """Yield the search state after each turn of a corpus dialogue.

    The state after a user turn does not depend on the system's reply.
    """
    search = Search(table, {}, [])
    for turn in dialogue.turns:
        if turn.slot_changes:
            values = turn.apply_slot_changes(search.constraints)
            constraints = {
                slot: values[slot] for slot in values if slot in table.searchable_columns
            }
            search = Search(table, constraints, search.offered_names)
        if name := get_offered_name(turn):
            search = Search(table, search.constraints, append_offer(search.offered_names, name))
        yield search

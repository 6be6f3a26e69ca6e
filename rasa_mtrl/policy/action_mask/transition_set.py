"""Sets of transitions that are queried through indexes instead of being scanned."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from rasa_mtrl.policy.action_mask.transitions import StoryTransition

Key = TypeVar("Key", bound=Hashable)
KeyFunction = Callable[[StoryTransition], Hashable]
MultiKeyFunction = Callable[[StoryTransition], Iterable[Hashable]]


class _Table:
    """A list of transitions, and an index for each key function that has been queried."""

    __slots__ = ("_indexes", "transitions")

    def __init__(self, transitions: Sequence[StoryTransition]) -> None:
        self.transitions = transitions
        self._indexes: dict[Callable, dict[Hashable, int]] = {}

    def get_index(self, get_key: Callable, *, is_multi_key: bool = False) -> dict[Hashable, int]:
        """Return the bitmap of the transitions for each key. It is built on the first call."""
        # A bound method as the key would keep its object alive, and that object owns this table.
        function = getattr(get_key, "__func__", get_key)
        index = self._indexes.get(function)
        if index is None:
            index = defaultdict(int)
            for row, transition in enumerate(self.transitions):
                for key in get_key(transition) if is_multi_key else (get_key(transition),):
                    index[key] |= 1 << row
            self._indexes[function] = index
        return index


class TransitionSet:
    """An immutable subset of a list of transitions, stored as a bitmap. It iterates in list order.

    The operands of `&`, `|` and `-` must derive from the same `from_transitions` call. An index is
    cached per key function, so pass a long-lived function and never a closure. Methods must
    belong to the same object in every call.
    """

    __slots__ = ("_bitmap", "_table")

    def __init__(self, table: _Table, bitmap: int) -> None:
        self._table = table
        self._bitmap = bitmap

    @classmethod
    def from_transitions(cls, transitions: Sequence[StoryTransition]) -> "TransitionSet":
        """Return the set of all `transitions`."""
        return cls(_Table(transitions), (1 << len(transitions)) - 1)

    def __bool__(self) -> bool:
        return self._bitmap != 0

    def __len__(self) -> int:
        return self._bitmap.bit_count()

    def __iter__(self) -> Iterator[StoryTransition]:
        bitmap = self._bitmap
        while bitmap:
            yield self._get_first_transition(bitmap)
            bitmap &= bitmap - 1

    def __and__(self, other: "TransitionSet") -> "TransitionSet":
        return TransitionSet(self._table, self._bitmap & other._bitmap)

    def __or__(self, other: "TransitionSet") -> "TransitionSet":
        return TransitionSet(self._table, self._bitmap | other._bitmap)

    def __sub__(self, other: "TransitionSet") -> "TransitionSet":
        return TransitionSet(self._table, self._bitmap & ~other._bitmap)

    def select_none(self) -> "TransitionSet":
        """Return the empty subset."""
        return TransitionSet(self._table, 0)

    def select_equal(self, get_key: KeyFunction, *keys: Hashable) -> "TransitionSet":
        """Return the transitions for which `get_key` returns one of `keys`."""
        return self._select(self._table.get_index(get_key), keys)

    def select_containing(self, get_keys: MultiKeyFunction, *keys: Hashable) -> "TransitionSet":
        """Return the transitions for which the result of `get_keys` contains one of `keys`."""
        return self._select(self._table.get_index(get_keys, is_multi_key=True), keys)

    def select_groups(
        self, get_key: KeyFunction, predicate: Callable[[StoryTransition], bool]
    ) -> "TransitionSet":
        """Return the transitions that satisfy `predicate`, which is called once per distinct key.

        `predicate` must return the same value for transitions with equal keys.
        """
        bitmap = 0
        for transition, group in self.iter_groups(get_key):
            if predicate(transition):
                bitmap |= group._bitmap
        return TransitionSet(self._table, bitmap)

    def iter_groups(
        self, get_key: KeyFunction
    ) -> Iterator[tuple[StoryTransition, "TransitionSet"]]:
        """Yield the first transition of each group with equal keys, and the group."""
        bitmap = self._bitmap
        while bitmap:
            transition = self._get_first_transition(bitmap)
            group_bitmap = bitmap & self._table.get_index(get_key)[get_key(transition)]
            yield transition, TransitionSet(self._table, group_bitmap)
            bitmap ^= group_bitmap

    def collect_keys(self, get_key: Callable[[StoryTransition], Key]) -> set[Key]:
        """Return the distinct results of `get_key`."""
        return {get_key(transition) for transition, _ in self.iter_groups(get_key)}

    def _select(self, index: dict[Hashable, int], keys: Iterable[Hashable]) -> "TransitionSet":
        bitmap = 0
        for key in keys:
            bitmap |= index.get(key, 0)
        return TransitionSet(self._table, self._bitmap & bitmap)

    def _get_first_transition(self, bitmap: int) -> StoryTransition:
        return self._table.transitions[(bitmap & -bitmap).bit_length() - 1]

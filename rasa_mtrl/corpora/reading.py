"""The options and the diagnostics that all corpus readers share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from rasa_mtrl.corpora.source import Source
from rasa_mtrl.dialogue import Dialogue
from rasa_mtrl.errors import InputError

Item = TypeVar("Item")


@dataclass
class Reading:
    """The context of one reader call.

    The caller sets `skip_invalid` and `show_progress`. The reader fills `skipped` and `notes`.
    """

    skip_invalid: bool = False
    show_progress: bool = False
    # The error message of each skipped dialogue.
    skipped: list[str] = field(default_factory=list)
    # The number of occurrences of each anomaly that is not an error.
    notes: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def handle_invalid_dialogue(self) -> Iterator[None]:
        """Record an `InputError` from the block if `skip_invalid` is set, or else re-raise it."""
        try:
            yield
        except InputError as error:
            if not self.skip_invalid:
                hint = "Correct the input, or pass --skip-invalid to skip it."
                raise InputError(f"{error} {hint}") from None
            self.skipped.append(str(error))

    def wrap_with_progress(self, items: Iterable[Item], unit: str) -> Iterable[Item]:
        """Return `items`, wrapped in a progress bar if `show_progress` is set."""
        if not self.show_progress:
            return items
        from tqdm import tqdm

        return tqdm(items, desc="Reading", unit=f" {unit}", leave=False)

    def check_not_empty(self, dialogues: list[Dialogue], source: Source) -> None:
        """Raise `InputError` if no dialogue was read from `source`."""
        if not dialogues:
            hint = f"First error: {self.skipped[0]}" if self.skipped else "Download it again."
            raise InputError(f"{source} contains no valid dialogue. {hint}")


def check_choice(option_name: str, value: str, choices: Collection[str]) -> None:
    """Raise `InputError` if `value` is not one of `choices`."""
    if value not in choices:
        raise InputError(f"{option_name} is {value!r}, but must be one of {', '.join(choices)}.")

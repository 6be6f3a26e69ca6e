"""Failed conversations, grouped by what went wrong."""

from collections.abc import Sequence
from typing import NamedTuple

from rasa_mtrl.tools.simulation.cases import CaseResult, FailureType, Variation

# A cause is a defect if this many of the reruns fail in the same way.
MIN_FAILED_RERUNS = 2


class Cause(NamedTuple):
    """What failed conversations have in common."""

    type: FailureType
    subject: str
    variation: Variation


class FailureGroup(NamedTuple):
    """The conversations with one cause, and their reruns with training examples."""

    cause: Cause
    failures: Sequence[CaseResult]
    reruns: Sequence[CaseResult]

    @property
    def failed_reruns(self) -> list[CaseResult]:
        """The reruns that have the type and the subject of `cause`."""
        return [
            result
            for result in self.reruns
            if result.failure and result.failure[:2] == self.cause[:2]
        ]

    @property
    def is_reproducible(self) -> bool:
        """Whether the failure depends on the conversation rather than on one wording."""
        return len(self.failed_reruns) >= MIN_FAILED_RERUNS

    @property
    def is_misparsed(self) -> bool:
        """Whether every failure has a message whose parse differs from its annotation."""
        return all(result.is_misparsed for result in (*self.failures, *self.failed_reruns))


def get_cause(result: CaseResult) -> Cause:
    """Return the cause of a failed conversation."""
    assert result.failure
    return Cause(result.failure.type, result.failure.subject, result.variation)

"""The result types of an audit, and the ranking of findings. This module does not import Rasa."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from rasa_mtrl.tools.audit.inferences import Inferences
from rasa_mtrl.tools.project.directory import SourceLocation

HIGH = "high"
MEDIUM = "medium"
LOW = "low"
SEVERITIES = (HIGH, MEDIUM, LOW)


class FindingType(Enum):
    """The type of a finding. Its value is the label in the HTML report."""

    WRONG_VALUE = "Wrong value"
    UNWANTED_ACTION = "Unwanted action"
    UNREACHED_GOAL = "Unreached goal"
    LOOP = "Action loop"
    EMPTY_SLOT = "Empty slot"
    SILENCE = "No response"
    UNANSWERED_REPLY = "Unhandled yes or no"
    DEAD_BUTTON = "Unhandled button"
    CONTRADICTORY_BUTTON = "Contradictory button"
    UNANSWERED_INTENT = "Unhandled intent"
    CONFLICT = "Story conflict"
    NO_WAY_OUT = "Form without an exit"
    GUARDED_ACTION = "Guarded action"
    FALLBACK = "Fallback"
    IGNORED_FAILURE = "Ignored action failure"
    ISOLATED_FAILURE = "Isolated failure"
    UNUSED_DEFINITION = "Unused definition"
    UNDECLARED_ENTITY = "Undeclared entity"
    REAL_FALLBACK = "Action fallback in real conversations"
    NOT_UNDERSTOOD = "Low NLU confidence in real conversations"
    DUPLICATE = "Duplicate example"
    MISLABELLED = "Mislabelled example"
    ENTITY = "Inconsistent entity annotation"
    OVERLAP = "Overlapping intents"
    FEW_EXAMPLES = "Too few examples"
    THRESHOLD = "Fallback threshold"

    @property
    def key(self) -> str:
        """The value of `kind` in audit.json."""
        return self.name.lower()


class Evidence(NamedTuple):
    """One line that supports a finding, such as an example or a conversation."""

    text: str
    location: SourceLocation | None = None
    # The text that should replace the line at `location`, without its indentation.
    corrected_line: str | None = None


@dataclass
class Finding:
    """One defect of the bot."""

    type: FindingType
    severity: str
    title: str
    location: SourceLocation | None
    evidence: list[Evidence]
    fix: str
    # Among findings of the same type and severity, a higher weight ranks first.
    weight: float = 0
    # The names of the draft stories that would fix the defect.
    draft_names: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Return the entry of this finding in audit.json."""
        return {
            "kind": self.type.key,
            "severity": self.severity,
            "title": self.title,
            **_serialize_location(self.location),
            "evidence": [
                {
                    "text": text,
                    **_serialize_location(location),
                    **({"corrected_line": corrected_line} if corrected_line else {}),
                }
                for text, location, corrected_line in self.evidence
            ],
            "fix": self.fix,
            "drafts": list(dict.fromkeys(self.draft_names)),
        }


@dataclass
class AuditResult:
    """Everything that the reports of one audit show."""

    bot_name: str
    date: str
    drafts_file_name: str
    candidates_file_name: str
    inferences: Inferences
    policies: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    # Deviations from the bot's config, and checks that were skipped or truncated.
    notes: list[str] = field(default_factory=list)
    drafts_yaml: str = ""
    # Users' messages by their nearest intent. None if no tracker store was read.
    candidate_examples: dict[str, list[str]] | None = None

    @property
    def has_user_messages(self) -> bool:
        """Whether the result can contain text from real conversations."""
        return self.candidate_examples is not None


def rank_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Return `findings` sorted by severity.

    Within a severity the types are interleaved, so that a frequent type does not hide the others.
    """
    finding_types = list(FindingType)
    group_sizes: Counter[tuple[str, FindingType]] = Counter()
    keyed_findings = []
    for finding in sorted(findings, key=lambda finding: (-finding.weight, finding.title)):
        group = (finding.severity, finding.type)
        group_sizes[group] += 1
        sort_key = (
            SEVERITIES.index(finding.severity),
            group_sizes[group],
            finding_types.index(finding.type),
        )
        keyed_findings.append((sort_key, finding))
    return [finding for _, finding in sorted(keyed_findings, key=lambda pair: pair[0])]


def format_list(names: Sequence[str], max_names: int = 4) -> str:
    """Return `names` as "a, b and c". Those beyond `max_names` are summarized as "2 more"."""
    parts = list(names[:max_names])
    if len(names) > max_names:
        parts.append(f"{len(names) - max_names} more")
    if len(parts) == 1:
        return parts[0]
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _serialize_location(location: SourceLocation | None) -> dict[str, Any]:
    return location._asdict() if location else dict.fromkeys(SourceLocation._fields)

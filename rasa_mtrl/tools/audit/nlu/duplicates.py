"""Findings about texts that occur in several examples. A finding points at the copy to delete."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rasa_mtrl.tools.audit.findings import (
    HIGH,
    LOW,
    MEDIUM,
    Evidence,
    Finding,
    FindingType,
    format_list,
)
from rasa_mtrl.tools.audit.nlu.cross_validation import LabelScore
from rasa_mtrl.tools.project.examples import NluExample

# A label fits clearly worse if its `score_ratio` is this many times the lowest one of the text.
MIN_RELATIVE_SCORE_RATIO = 3


class DuplicateGroup(NamedTuple):
    """The examples of a text that has several intents."""

    # The first one is the copy to keep.
    examples: list[NluExample]
    # The intents that do not fit the text clearly worse than the best one.
    plausible_intents: set[str]


def get_duplicate_key(text: str) -> str:
    """Return a key that is equal for texts that differ only in case and whitespace."""
    return " ".join(text.casefold().split())


def find_duplicate_groups(
    examples: Sequence[NluExample], label_scores: Sequence[LabelScore]
) -> list[DuplicateGroup]:
    """Return a group for each text that has several intents.

    The copy to keep is in the smallest plausible intent, where a deletion would cost the most.
    """
    intent_sizes = Counter(example.intent for example in examples)
    score_ratios_by_text: defaultdict[str, dict[NluExample, float]] = defaultdict(dict)
    for example, score in zip(examples, label_scores):
        score_ratios_by_text[get_duplicate_key(example.text)][example] = score.score_ratio
    groups = []
    for score_ratios in score_ratios_by_text.values():
        if len({example.intent for example in score_ratios}) < 2:
            continue
        max_ratio = MIN_RELATIVE_SCORE_RATIO * min(score_ratios.values())
        intents = {example.intent for example, ratio in score_ratios.items() if ratio < max_ratio}
        copies = sorted(
            score_ratios,
            key=lambda example: (example.intent not in intents, intent_sizes[example.intent]),
        )
        groups.append(DuplicateGroup(copies, intents))
    return groups


def report_duplicate_groups(duplicate_groups: Sequence[DuplicateGroup]) -> Iterator[Finding]:
    """Yield one finding for each set of intents that share texts."""
    groups_by_intents = defaultdict(list)
    for group in duplicate_groups:
        intents = tuple(sorted({example.intent for example in group.examples}))
        groups_by_intents[intents].append(group)
    for intents, groups in groups_by_intents.items():
        first_text = groups[0].examples[0].text
        subject = f'"{first_text}" is' if len(groups) == 1 else f"{len(groups)} texts are"
        evidence = [evidence for group in groups for evidence in _iter_group_evidence(group)]
        yield Finding(
            FindingType.DUPLICATE,
            HIGH if len(groups) > 1 else MEDIUM,
            f"{subject} labelled as {format_list(intents)}",
            evidence[0].location,
            evidence,
            "Keep each text under one intent. The classifier cannot learn conflicting labels.",
            weight=len(groups),
        )


def report_repeated_examples(examples: Sequence[NluExample]) -> Iterator[Finding]:
    """Yield one finding for all examples that repeat an earlier one of the same intent."""
    evidence_by_location = {
        location: Evidence(f'"{example.text}" repeats {_describe_copy(example)}.', location)
        for example in examples
        for location in example.locations[1:]
    }
    if evidence_by_location:
        locations = sorted(evidence_by_location)
        yield Finding(
            FindingType.DUPLICATE,
            LOW,
            f"Duplicate examples within an intent: {len(locations)}",
            locations[0],
            [evidence_by_location[location] for location in locations],
            "Delete or reword the later copies. A duplicate adds no training signal.",
        )


def _iter_group_evidence(group: DuplicateGroup) -> Iterator[Evidence]:
    retained_example, *other_examples = group.examples
    retained_copy = _describe_copy(retained_example)
    for example in other_examples:
        if example.intent == retained_example.intent:
            continue
        if example.intent in group.plausible_intents:
            text = (
                f'"{example.text}" fits both intents about equally well, so choose between '
                f"this copy in {example.intent} and {retained_copy}."
            )
        else:
            text = f'Delete "{example.text}" from {example.intent}, and keep {retained_copy}.'
        yield from (Evidence(text, location) for location in example.locations or [None])


def _describe_copy(example: NluExample) -> str:
    location = f" ({example.location})" if example.location else ""
    return f"the copy in {example.intent}{location}"

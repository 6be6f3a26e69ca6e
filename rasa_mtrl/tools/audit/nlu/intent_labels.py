"""Findings about intent labels: mislabelled examples, overlap and too few examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rasa_mtrl.constants import REJECTION_INTENTS
from rasa_mtrl.dialogue_acts import DialogueAct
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
from rasa_mtrl.tools.audit.nlu.duplicates import (
    find_duplicate_groups,
    report_duplicate_groups,
    report_repeated_examples,
)
from rasa_mtrl.tools.project.examples import NluExample
from rasa_mtrl.tools.project.source_index import SourceIndex

# The `LabelScore.score_ratio` from which an example is reported with each severity.
MIN_SCORE_RATIOS = {HIGH: 22, MEDIUM: 12, LOW: 3}
# In a smaller intent, the other examples are too few to show that one is mislabelled.
MIN_INTENT_SIZE_FOR_LABEL_CHECK = 4
# Two intents overlap if at least this many examples are confused between them, and at least this
# fraction of the size of the smaller intent.
MIN_OVERLAP_COUNT = 4
MIN_OVERLAP_FRACTION = 0.2
# An intent is too small below MIN_INTENT_SIZE. Below RECOMMENDED_INTENT_SIZE it is too small if
# cross-validation misclassifies more than half of its examples.
MIN_INTENT_SIZE = 5
RECOMMENDED_INTENT_SIZE = 12

_ScoredExamples = Sequence[tuple[NluExample, LabelScore]]


def check_intent_labels(
    examples: Sequence[NluExample],
    label_scores: Sequence[LabelScore],
    intent_acts: Mapping[str, DialogueAct],
    source_index: SourceIndex,
) -> Iterator[Finding]:
    """Yield the findings about the labels of `examples`.

    `label_scores` has one entry for each example, or is empty if the bot has only one intent.
    """
    duplicate_groups = find_duplicate_groups(examples, label_scores)
    yield from report_duplicate_groups(duplicate_groups)
    yield from report_repeated_examples(examples)
    duplicates = {example for group in duplicate_groups for example in group.examples}
    scored_examples = [
        (example, score)
        for example, score in zip(examples, label_scores)
        if example not in duplicates
    ]
    scored_examples.sort(key=lambda pair: -pair[1].score_ratio)
    intent_sizes = Counter(example.intent for example in examples)
    yield from _report_mislabelled_examples(scored_examples, examples, intent_sizes)
    yield from _report_overlapping_intents(scored_examples, intent_sizes, intent_acts, source_index)
    yield from _report_small_intents(scored_examples, intent_sizes, source_index)


def format_example(example: NluExample) -> str:
    """Return the intent and the quoted text of `example`."""
    return f'{example.intent}: "{example.text}"'


def _report_mislabelled_examples(
    scored_examples: _ScoredExamples, examples: Sequence[NluExample], intent_sizes: Counter[str]
) -> Iterator[Finding]:
    """Yield one finding per example of high or medium severity, and one for all the others."""
    low_severity_evidence = []
    for example, (alternative_intent, score_ratio, neighbor_index) in scored_examples:
        severity = _get_label_severity(score_ratio)
        if severity is None or intent_sizes[example.intent] < MIN_INTENT_SIZE_FOR_LABEL_CHECK:
            continue
        title = f'"{example.text}" is labelled {example.intent}, but resembles {alternative_intent}'
        if severity == LOW:
            low_severity_evidence.append(Evidence(title, example.location))
            continue
        neighbor = examples[neighbor_index]
        evidence = [
            Evidence(
                f"In cross-validation, {alternative_intent} scores {score_ratio:.0f} times higher."
            ),
            Evidence(format_example(neighbor), neighbor.location),
        ]
        fix = f"Move it to {alternative_intent}. If the label is correct, add similar examples."
        yield Finding(
            FindingType.MISLABELLED, severity, title, example.location, evidence, fix, score_ratio
        )
    if low_severity_evidence:
        yield Finding(
            FindingType.MISLABELLED,
            LOW,
            "Examples that score moderately higher for another intent: "
            f"{len(low_severity_evidence)}",
            low_severity_evidence[0].location,
            low_severity_evidence,
            "Review them in this order. Most are only atypical, but some are mislabelled.",
        )


def _get_label_severity(score_ratio: float) -> str | None:
    for severity, min_score_ratio in MIN_SCORE_RATIOS.items():
        if score_ratio >= min_score_ratio:
            return severity
    return None


def _report_overlapping_intents(
    scored_examples: _ScoredExamples,
    intent_sizes: Counter[str],
    intent_acts: Mapping[str, DialogueAct],
    source_index: SourceIndex,
) -> Iterator[Finding]:
    confusions_by_pair = defaultdict(list)
    for example, score in scored_examples:
        if score.score_ratio > 1:
            pair = sorted(
                (example.intent, score.alternative_intent),
                key=lambda intent: (intent_sizes[intent], intent),
            )
            confusions_by_pair[tuple(pair)].append((example, score.alternative_intent))
    for (smaller_intent, larger_intent), confusions in confusions_by_pair.items():
        min_count = max(MIN_OVERLAP_COUNT, MIN_OVERLAP_FRACTION * intent_sizes[smaller_intent])
        # A large intent attracts a few examples of every other intent, so confusion in only one
        # direction does not indicate overlap.
        is_bidirectional = len({example.intent for example, _ in confusions}) > 1
        if len(confusions) >= min_count and is_bidirectional:
            yield Finding(
                FindingType.OVERLAP,
                MEDIUM,
                f"{smaller_intent} and {larger_intent} overlap: "
                f"{len(confusions)} examples are confused between them",
                source_index.find_first(("examples", smaller_intent)),
                [
                    Evidence(
                        f"{format_example(example)} is classified as {predicted_intent}",
                        example.location,
                    )
                    for example, predicted_intent in confusions
                ],
                _suggest_overlap_fix((smaller_intent, larger_intent), intent_acts),
                weight=len(confusions) / intent_sizes[smaller_intent],
            )


def _suggest_overlap_fix(intents: Sequence[str], intent_acts: Mapping[str, DialogueAct]) -> str:
    """Suggest merging `intents` only if they are known to have the same function in a dialogue."""
    names = [intent.partition("/")[0] for intent in intents]
    acts = [intent_acts.get(name, DialogueAct.UNKNOWN) for name in names]
    advice = "Relabel the examples that are wrong, and add examples that show the difference."
    if DialogueAct.UNKNOWN in acts or any(name in REJECTION_INTENTS for name in names):
        return advice
    if len(set(acts)) > 1:
        act_names = format_list([act.value for act in acts])
        return f"Keep the intents separate, because their dialogue acts are {act_names}. {advice}"
    return f"{advice} If the bot should respond to both in the same way, merge the intents."


def _report_small_intents(
    scored_examples: _ScoredExamples, intent_sizes: Counter[str], source_index: SourceIndex
) -> Iterator[Finding]:
    error_counts = Counter(
        example.intent for example, score in scored_examples if score.score_ratio >= 1
    )
    small_intents = [
        intent
        for intent, size in intent_sizes.items()
        if size < MIN_INTENT_SIZE or size < min(RECOMMENDED_INTENT_SIZE, 2 * error_counts[intent])
    ]
    if not small_intents:
        return
    small_intents.sort(key=lambda intent: (intent_sizes[intent], intent))
    evidence = [
        Evidence(
            f"{intent} has {intent_sizes[intent]}, "
            f"of which cross-validation misclassifies {error_counts[intent]}",
            source_index.find_first(("examples", intent)),
        )
        for intent in small_intents
    ]
    yield Finding(
        FindingType.FEW_EXAMPLES,
        MEDIUM,
        f"Too few examples for {format_list(small_intents)}",
        evidence[0].location,
        evidence,
        f"Give each intent at least {RECOMMENDED_INTENT_SIZE} examples with varied wording.",
    )

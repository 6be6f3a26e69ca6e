"""Findings about entity values that are annotated in some examples but not in others."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from rasa_mtrl.dialogue import Span
from rasa_mtrl.nlu.gazetteer import build_gazetteer
from rasa_mtrl.text.matching import get_value_key
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_lists import WordLists
from rasa_mtrl.tools.audit.findings import (
    LOW,
    MEDIUM,
    Evidence,
    Finding,
    FindingType,
    format_list,
)
from rasa_mtrl.tools.audit.nlu.corrected_examples import (
    extend_to_full_name,
    format_corrected_example,
    is_full_name,
)
from rasa_mtrl.tools.project.examples import NluExample

# One city can be both an origin and a destination. A different entity is therefore inconsistent
# only if the majority entity is this many times as frequent as all other entities together.
MIN_MAJORITY_RATIO = 4


class _Occurrence(NamedTuple):
    """One occurrence of an entity value in an example."""

    example: NluExample
    # Its entity is empty if this occurrence is not annotated.
    span: Span

    @property
    def text(self) -> str:
        """The value as the example spells it."""
        return self.example.text[self.span.start : self.span.end]

    @property
    def entity(self) -> str:
        """The annotated entity, or an empty string."""
        return self.span.entity


class _Inconsistency(NamedTuple):
    occurrence: _Occurrence
    # An occurrence of the same value that has the majority annotation.
    reference: _Occurrence


def check_entity_annotations(
    examples: Sequence[NluExample], used_entities: Container[str], word_lists: WordLists
) -> Iterator[Finding]:
    """Yield the findings about inconsistent annotations in `examples`.

    `used_entities` fill a slot or occur in a story. Each of them with several inconsistencies gets
    a separate finding. All other entities share one finding of low severity.
    """
    intent_entity_pairs = {
        (example.intent, span.entity) for example in examples for span in example.spans
    }
    inconsistencies_by_entity: defaultdict[str, list[_Inconsistency]] = defaultdict(list)
    for occurrences in _collect_occurrences(examples, word_lists).values():
        entity_counts = Counter(
            occurrence.entity for occurrence in occurrences if occurrence.entity
        )
        if not entity_counts:
            continue
        entity, majority_count = entity_counts.most_common(1)[0]
        minority_count = entity_counts.total() - majority_count
        is_dominant = majority_count >= MIN_MAJORITY_RATIO * minority_count
        outliers = [
            occurrence
            for occurrence in occurrences
            if occurrence.entity != entity
            # In an intent that never has this entity, the same words may have another meaning.
            and (occurrence.example.intent, entity) in intent_entity_pairs
            and (is_dominant or not occurrence.entity)
        ]
        if majority_count >= len(outliers):
            reference = next(
                occurrence for occurrence in occurrences if occurrence.entity == entity
            )
            inconsistencies_by_entity[entity] += [
                _Inconsistency(outlier, reference) for outlier in outliers
            ]

    corrected_lines = _correct_examples(examples, inconsistencies_by_entity)
    minor_inconsistencies = {}
    for entity, inconsistencies in inconsistencies_by_entity.items():
        if entity in used_entities and len(inconsistencies) > 1:
            yield _create_finding({entity: inconsistencies}, corrected_lines, MEDIUM)
        elif inconsistencies:
            minor_inconsistencies[entity] = inconsistencies
    if minor_inconsistencies:
        yield _create_finding(minor_inconsistencies, corrected_lines, LOW)


def _collect_occurrences(
    examples: Sequence[NluExample], word_lists: WordLists
) -> dict[str, list[_Occurrence]]:
    """Return the whole-token occurrences of every value that is annotated at least once."""
    tokenized_texts = [example.tokenize() for example in examples]
    gazetteer = build_gazetteer(tokenized_texts, {}, word_lists)
    occurrences = defaultdict(list)
    for example, tokenized_text in zip(examples, tokenized_texts):
        for span in example.spans:
            value = example.text[span.start : span.end]
            occurrences[get_value_key(value)].append(_Occurrence(example, span))
        tokens = tokenized_text.tokens
        token_ranges = {(match.start, match.stop) for match in gazetteer.find_matches(tokens)}
        for start_index, stop_index in sorted(token_ranges):
            start = tokens[start_index].start
            end = tokens[stop_index - 1].end
            value = example.text[start:end]
            is_annotated = any(span.start < end and start < span.end for span in example.spans)
            if not is_annotated and fold_text(value) not in word_lists.stop_words:
                occurrences[get_value_key(value)].append(_Occurrence(example, Span(start, end, "")))
    return occurrences


def _correct_examples(
    examples: Sequence[NluExample], inconsistencies_by_entity: dict[str, list[_Inconsistency]]
) -> dict[NluExample, str]:
    """Return the line of each inconsistent example, with the corrections for all entities."""
    name_entities = {
        span.entity
        for example in examples
        for span in example.spans
        if is_full_name(example.text[span.start : span.end])
    }
    spans_by_example = defaultdict(list)
    for entity, inconsistencies in inconsistencies_by_entity.items():
        for occurrence, reference in inconsistencies:
            is_synonym = reference.span.value != reference.text
            value = reference.span.value if is_synonym else None
            span = replace(occurrence.span, entity=entity, value=value)
            if entity in name_entities and not (occurrence.entity or is_synonym):
                span = extend_to_full_name(occurrence.example, span)
            spans_by_example[occurrence.example].append(span)
    return {
        example: format_corrected_example(example, spans)
        for example, spans in spans_by_example.items()
    }


def _create_finding(
    inconsistencies_by_entity: dict[str, list[_Inconsistency]],
    corrected_lines: dict[NluExample, str],
    severity: str,
) -> Finding:
    inconsistencies = sorted(
        chain.from_iterable(inconsistencies_by_entity.values()),
        key=lambda inconsistency: inconsistency.occurrence.example.locations,
    )
    references_by_example = {
        occurrence.example: reference for occurrence, reference in inconsistencies
    }
    evidence = [
        Evidence(
            f'"{reference.text}" is annotated as {reference.entity} in '
            f"{reference.example.location or reference.example.intent}.",
            example.location,
            corrected_lines[example],
        )
        for example, reference in references_by_example.items()
    ]
    entity_names = format_list(sorted(inconsistencies_by_entity))
    fix = (
        "Use each corrected line in which the words have this meaning. "
        "Inconsistent annotations teach the entity extractor to miss these values."
    )
    if any(reference.span.role for reference in references_by_example.values()):
        fix += " Add the role that each value has in its example."
    return Finding(
        FindingType.ENTITY,
        severity,
        f"Examples with a missing or different annotation of {entity_names}: {len(evidence)}",
        evidence[0].location,
        evidence,
        fix,
        weight=len(evidence),
    )

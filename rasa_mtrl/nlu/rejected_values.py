"""Detection of the values that a message rejects, as in "not Paris" or "2 instead of 3"."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import EntityLabel
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.dialogue_acts.phrases import load_phrase_labels, load_phrases
from rasa_mtrl.nlu.value_types.grammar import TypedSpan, ValueType
from rasa_mtrl.text.clauses import split_clauses, split_words
from rasa_mtrl.text.matching import get_value_key

# In characters, the context on each side of a value.
CONTEXT_LENGTH = 80
# If more words follow a value in its clause, a negation before it applies to the whole statement.
MAX_TRAILING_WORDS = 2
MAX_GAP_WORDS = 3
# A longer message may give several values, or cues for their roles.
MAX_REPLACEMENT_WORDS = 9

# Stands for a value in its context. Like any symbol, it is a word of its own.
_PLACEHOLDER = "\ufffc"


@dataclass
class RejectionDetector:
    """The markers of one language, in the form of `Clause.key`."""

    preceding_markers: list[str]
    following_markers: list[str]
    # These count only after a date or a time: "Monday doesn't work", unlike "my card doesn't work".
    following_date_markers: list[str]
    # Words that may separate a marker from its value, as in "not on the".
    gap_words: list[str]
    conjunctions: list[str]
    # The yeses that end in a marker, such as "why not".
    idioms: list[str]
    # For each entity, the intents whose examples annotate it next to a marker. The bot's author
    # uses such values, as for an ingredient to leave out.
    exempt_intents_by_entity: dict[str, list[str]]

    def find_rejected_spans(
        self, text: str, spans: Sequence[Span], typed_spans: Sequence[TypedSpan], intent: str
    ) -> list[Span]:
        """Return those of `spans` that `text`, a message with `intent`, rejects."""
        rejected: list[Span] = []
        spans = sorted(spans, key=lambda span: span.start)
        date_offsets = {
            offset
            for item in typed_spans
            if item.value_type in (ValueType.DATE, ValueType.TIME)
            for offset in range(item.start, item.end)
        }
        for span in spans:
            if intent in self.exempt_intents_by_entity.get(span.entity, ()):
                continue
            before, after, is_question = _get_context(text, span)
            is_date = not date_offsets.isdisjoint(range(span.start, span.end))
            markers = [*self.following_markers, *(self.following_date_markers if is_date else ())]
            # In a question a negation suggests the value, as in "why not Monday?".
            is_preceded = self._has_marker(before[::-1], self._reversed_markers, int(is_question))
            is_preceded &= not f" {' '.join(before)}".endswith(
                tuple(f" {item}" for item in self.idioms)
            )
            is_listed = bool(rejected) and self._is_coordinated(text, rejected[-1], span)
            is_followed = self._has_marker(after, [tuple(item.split()) for item in markers], 0)
            is_final = len(after) <= MAX_TRAILING_WORDS or spans[-1].start >= span.end
            if (is_preceded and is_final) or is_listed or is_followed:
                rejected.append(span)
        return rejected

    def _has_marker(
        self, words: tuple[str, ...], markers: Collection[tuple[str, ...]], min_extra_words: int
    ) -> bool:
        """Return whether `words` begin with a marker, after at most `MAX_GAP_WORDS` gap words."""
        for start in range(MAX_GAP_WORDS + 1):
            if any(
                words[start : start + len(marker)] == marker and len(marker) > min_extra_words
                for marker in markers
            ):
                return True
            if start >= len(words) or words[start] not in self.gap_words:
                break
        return False

    def _is_coordinated(self, text: str, previous: Span, span: Span) -> bool:
        """Return whether only a conjunction links two values, as in "not Monday or Tuesday"."""
        words = text[previous.end : span.start].casefold().split()
        return (
            previous.entity == span.entity
            and bool(words)
            and words[0] in self.conjunctions
            and all(word in self.gap_words for word in words[1:])
        )

    @cached_property
    def _reversed_markers(self) -> list[tuple[str, ...]]:
        return [tuple(marker.split()[::-1]) for marker in self.preceding_markers]


def build_rejection_detector(examples: Sequence[TokenizedText], language: str) -> RejectionDetector:
    """Return the detector for `language`, with the exemptions that `examples` show."""
    preceding_markers = load_phrases(language, "rejection_before")
    # A word that precedes values is part of their phrase, as "compte" is in "pas le compte joint".
    context_words = {
        word
        for example in examples
        for span in example.spans or ()
        for word in split_words(example.text[max(span.start - CONTEXT_LENGTH, 0) : span.start])[-1:]
    }
    detector = RejectionDetector(
        preceding_markers=preceding_markers,
        following_markers=load_phrases(language, "rejection_after"),
        following_date_markers=load_phrases(language, "rejection_after_date"),
        gap_words=sorted(context_words.union(load_phrases(language, "rejection_gap"))),
        idioms=[
            phrase
            for phrase, label in load_phrase_labels(language).items()
            if label == DialogueAct.AFFIRM and phrase.split()[-1] in preceding_markers
        ],
        conjunctions=load_phrases(language, "conjunction"),
        exempt_intents_by_entity={},
    )
    exemptions: dict[str, set[str]] = {}
    for example in examples:
        spans = example.spans or ()
        rejected = detector.find_rejected_spans(example.text, spans, (), "")
        for span in rejected:
            # In "not [Monday] but [Tuesday]" the first value is rejected, although it is annotated.
            if not any(
                other not in rejected and (other.entity, other.role) == (span.entity, span.role)
                for other in spans
            ):
                exemptions.setdefault(span.entity, set()).add(example.intent or "")
    detector.exempt_intents_by_entity = {key: sorted(value) for key, value in exemptions.items()}
    return detector


def inherit_label(
    text: str,
    span: Span,
    rejected_spans: Collection[Span],
    labels_by_slot_value: Mapping[str, EntityLabel],
) -> Span:
    """Return `span` with the role of the slot value that it replaces: "Hull instead of York"."""
    if len(rejected_spans) != 1:
        return span
    (rejected,) = rejected_spans
    label = labels_by_slot_value.get(
        get_value_key(rejected.value or text[rejected.start : rejected.end])
    )
    if not label or label[0] != span.entity or len(split_words(text)) > MAX_REPLACEMENT_WORDS:
        return span
    return replace(span, role=label[1], group=label[2])


def _get_context(text: str, span: Span) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
    """Return the words before and after `span` in its clause, and whether that is a question."""
    before = text[max(span.start - CONTEXT_LENGTH, 0) : span.start].replace(_PLACEHOLDER, " ")
    after = text[span.end : span.end + CONTEXT_LENGTH]
    clauses = split_clauses(f"{before} {_PLACEHOLDER} {after}")
    words, is_question, _ = next(clause for clause in clauses if _PLACEHOLDER in clause.words)
    index = words.index(_PLACEHOLDER)
    return words[:index], words[index + 1 :], is_question

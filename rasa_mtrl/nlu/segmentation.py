"""Messages with several acts: the split into segments, and the intents of those segments."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import REPLY_ACTS, DialogueAct
from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    MAX_PHRASE_LENGTH,
    contains_phrase,
    segment_clause,
    starts_with_phrase,
)
from rasa_mtrl.nlu.text_predictor import TextPrediction
from rasa_mtrl.nlu.value_types.grammar import TypedSpan
from rasa_mtrl.text.clauses import ends_clause, has_question_mark, split_clauses, split_words

# A message with more segments or words is a narrative, and is classified only as a whole.
MAX_SEGMENTS = 6
MAX_SEGMENTED_WORDS = 80
# In words. A comma separates two segments only if both have this length, if one is a known
# phrase, or if the first has a value.
MIN_SEGMENT_WORDS = 3

_SOCIAL_LABELS = frozenset({COURTESY, DialogueAct.GREETING, DialogueAct.GOODBYE})


class Segment(NamedTuple):
    """A sentence or a clause, at the offsets `start` to `end` of its message."""

    start: int
    end: int
    text: TokenizedText
    # The labels of its known phrases, with None for any other word.
    labels: frozenset[str | None]
    is_question: bool

    @property
    def is_social(self) -> bool:
        """Whether the segment only greets, thanks or apologizes."""
        return self.labels <= _SOCIAL_LABELS

    @property
    def is_reply(self) -> bool:
        """Whether the segment consists of phrases such as "yes" and "hello"."""
        return self.labels <= {*_SOCIAL_LABELS, *REPLY_ACTS, DialogueAct.REPEAT}


def split_segments(prediction: TextPrediction, lexicon: DialogueActLexicon) -> list[Segment]:
    """Return the segments of the predicted text, or none if it has only one or too many."""
    text = prediction.input_text
    values: list[TypedSpan | Span] = [
        *prediction.typed_spans,
        *(span for span, _ in prediction.entities),
    ]
    words = [token for token in text.tokens if token.is_word]
    if len(words) > MAX_SEGMENTED_WORDS:
        return []
    keys = [" ".join(split_words(word.text)) for word in words]
    # Each boundary has the index of its first word, and whether it always separates segments.
    boundaries = []
    for index, (previous, word) in enumerate(pairwise(words), 1):
        if any(value.start < word.start and previous.end < value.end for value in values):
            continue
        is_clause_end, is_sentence_end = ends_clause(text.text[previous.end : word.start])
        is_conjunction = keys[index] in lexicon.conjunctions
        # In "yes what is the address", a question follows a yes without punctuation.
        follows_yes = keys[index - 1] in lexicon.yes_words and starts_with_phrase(
            keys[index : index + MAX_PHRASE_LENGTH], lexicon.question_openers
        )
        if is_clause_end or is_conjunction or follows_yes:
            boundaries.append((index, is_sentence_end or is_conjunction))
    if not boundaries or len(boundaries) > 2 * MAX_SEGMENTS:
        return []

    def create_segment(start: int, stop: int) -> Segment:
        if start < stop - 1 and keys[start] in lexicon.conjunctions:
            start += 1
        end = words[stop].start if stop < len(words) else len(text.text)
        return _create_segment(text, words[start:stop], end, lexicon)

    segments = []
    start = 0
    for (stop, is_strong), (next_stop, _) in pairwise([*boundaries, (len(words), True)]):
        segment = create_segment(start, stop)
        if (
            is_strong
            or min(stop - start, len(words) - stop) >= MIN_SEGMENT_WORDS
            or segment.is_reply
            or any(segment.start <= value.start < segment.end for value in values)
            or create_segment(stop, next_stop).is_social
        ):
            segments.append(segment)
            start = stop
    segments.append(create_segment(start, len(words)))
    return segments if 1 < len(segments) <= MAX_SEGMENTS else []


def _create_segment(
    text: TokenizedText, words: Sequence[Token], end: int, lexicon: DialogueActLexicon
) -> Segment:
    """Return the segment of `words`. Its text keeps the punctuation up to the offset `end`."""
    start = words[0].start
    segment_text = text.restrict_to_words(words)
    segment_text.text = text.text[start:end].rjust(end).ljust(len(text.text))
    labels = (
        label
        for clause in split_clauses(text.text[start:end])
        for label in segment_clause(clause, lexicon.phrase_labels)
    )
    is_question = has_question_mark(segment_text.text) or contains_phrase(
        split_words(segment_text.text), lexicon.question_openers
    )
    return Segment(start, words[-1].end, segment_text, frozenset(labels), is_question)

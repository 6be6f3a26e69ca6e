"""The typed spans of a tokenized text, and the token features that they give the network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rasa_mtrl.features.tokenizer import Token, TokenizedText, find_token_range
from rasa_mtrl.nlu.value_types.entity_types import EntityTypes
from rasa_mtrl.nlu.value_types.grammar import TypedSpan, find_typed_spans
from rasa_mtrl.nlu.value_types.lexicon import ValueLexicon, WordClass
from rasa_mtrl.text.clauses import ends_clause
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_index import (
    FREQUENCY_FLAGS,
    PLACE_FLAGS,
    WordFlag,
    WordIndex,
)

MAX_PLACE_TOKENS = 4
JOINED_HINT = "joined"
FREQUENT_HINT = "word:frequent"
NAME_HINTS = ("word:rare", "word:uncommon", "word:first_name")
CITY_HINT = "type:city"
CITY_CONTINUATION_HINT = "type:city:next"
CONNECTOR_HINT = "class:connector"
# After a comma, such a place qualifies the preceding one, as in "Paris, France".
PLACE_QUALIFIER_HINTS = ("type:region", "type:country")
# It precedes the second token of a word such as "Bob's".
_ELISION = re.compile(r"\w['’]")
# The network also sees these classes outside typed spans.
_HINTED_CLASSES = frozenset(
    {
        WordClass.ORDINAL,
        WordClass.SHORT_WEEKDAY,
        WordClass.DAY_PERIOD,
        WordClass.DATE_UNIT,
        WordClass.CONNECTOR,
    }
)


@dataclass
class ValueTagger:
    """A model's stored knowledge of value types. Saved models contain the names of its hints."""

    lexicon: ValueLexicon
    word_index: WordIndex
    entity_types: EntityTypes

    def tag_text(self, text: TokenizedText) -> tuple[TokenizedText, list[TypedSpan]]:
        """Return `text` with hints appended to its tokens, and its typed spans."""
        tokens = text.tokens
        phrases = self.lexicon.classify_phrases(text.text)
        typed_spans = find_typed_spans(text.text, phrases)
        hints_by_token: list[list[str]] = [[] for _ in tokens]

        def add_span_hints(indices: range, name: str) -> None:
            for index in indices:
                position = "first" if index == indices.start else "next"
                hints_by_token[index] += [f"type:{name}", f"type:{name}:{position}"]

        for span in typed_spans:
            add_span_hints(find_token_range(tokens, span.start, span.end), span.value_type.value)
        for start, end, word_classes in phrases:
            for word_class in sorted(_HINTED_CLASSES.intersection(word_classes)):
                for index in find_token_range(tokens, start, end):
                    hints_by_token[index].append(f"class:{WordClass(word_class).value}")
        word_flags = self.word_index.get_flags([token.text for token in tokens])
        for token, hints, flags in zip(tokens, hints_by_token, word_flags):
            if token.text.isalpha() and _ELISION.fullmatch(text.text, token.start - 2, token.start):
                hints.append(JOINED_HINT)
            if token.text[:1].isalpha():
                hints += _get_word_hints(flags)
            if fold_text(token.text) in text.word_lists.reply_words:
                hints.append("reply_word")
        for indices, flags in self._iter_places(tokens, word_flags):
            for name in _get_flag_names(flags):
                add_span_hints(indices, name)
        for indices in _iter_capitalized_runs(text, typed_spans):
            add_span_hints(indices, "capitalized")
        tokens = [
            token._replace(hints=(*token.hints, *hints)) if hints else token
            for token, hints in zip(tokens, hints_by_token)
        ]
        return replace(text, tokens=tokens), typed_spans

    @cached_property
    def _has_places(self) -> bool:
        return bool((self.word_index.flags & PLACE_FLAGS).any())

    def _iter_places(
        self, tokens: Sequence[Token], word_flags: Sequence[int]
    ) -> Iterator[tuple[range, int]]:
        """Yield the leftmost longest place names that are not just frequent lower-case words."""
        words = [token.text for token in tokens[:-1]] if self._has_places else []
        ranges = [
            range(start, stop)
            for start in range(len(words))
            for stop in range(min(start + MAX_PLACE_TOKENS, len(words)), start, -1)
            if words[start][:1].isalpha() and words[stop - 1][:1].isalpha()
        ]
        names = [" ".join(words[indices.start : indices.stop]) for indices in ranges]
        next_index = 0
        for indices, name, flags in zip(ranges, names, self.word_index.get_flags(names)):
            if not flags & int(PLACE_FLAGS) or indices.start < next_index:
                continue
            # A capital at the start of a longer text does not make "Nice" or "Best" a name.
            is_capitalized = name.isupper() or (
                name.istitle() and (indices.start or len(words) == 1)
            )
            if (
                len(indices) > 1
                or is_capitalized
                or not word_flags[indices.start] & WordFlag.FREQUENT
            ):
                next_index = indices.stop
                yield indices, flags & PLACE_FLAGS


def _iter_capitalized_runs(
    text: TokenizedText, typed_spans: Sequence[TypedSpan]
) -> Iterator[range]:
    """Yield the runs of capitalized words, except typed spans and a sentence's lone first word."""
    tokens = text.tokens
    typed_indices = {
        index for span in typed_spans for index in find_token_range(tokens, span.start, span.end)
    }
    runs: list[range] = []
    for index, token in enumerate(tokens):
        if len(token.text) > 1 and token.text[0].isupper() and index not in typed_indices:
            is_continued = runs and runs[-1].stop == index and is_same_clause(text, index)
            runs.append(range(runs.pop().start if is_continued else index, index + 1))
    for run in runs:
        start = tokens[run.start].start
        is_initial = not run.start or ends_clause(text.text[max(start - 2, 0) : start])[1]
        if len(run) > 1 or not is_initial:
            yield run


def is_same_clause(text: TokenizedText, index: int) -> bool:
    """Return whether no mark separates the token `index` from the previous one.

    The text is checked, because a mark that no example has is not among the tokens.
    """
    return not ends_clause(text.text[text.tokens[index - 1].end : text.tokens[index].start])[0]


@cache
def _get_flag_names(flags: int) -> list[str]:
    return [str(flag.name).lower() for flag in WordFlag if flag & flags]


@cache
def _get_word_hints(flags: int) -> list[str]:
    names = _get_flag_names(flags & ~PLACE_FLAGS)
    return [f"word:{name}" for name in (names if flags & FREQUENCY_FLAGS else ["rare", *names])]

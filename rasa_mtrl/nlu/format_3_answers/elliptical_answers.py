"""Elliptical answers: messages such as "yusuf" or "um, two please" that are only a slot value."""

from collections.abc import Sequence
from dataclasses import replace

from rasa_mtrl.dialogue import Span
from rasa_mtrl.features.entity_tags import ScoredSpans, get_span_label
from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.nlu.format_3_answers.entity_statistics import (
    NAME_TYPE,
    EntityValueStatistics,
    get_value_type,
    is_question,
)
from rasa_mtrl.nlu.gazetteer import GazetteerMatch
from rasa_mtrl.nlu.slot_requests.slot_request import VALUE_ANSWER_CONFIDENCE, SlotRequest
from rasa_mtrl.nlu.token_hints import is_non_answer_word
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_lists import WordLists

# This limit is raised for an entity that has longer annotated values.
MAX_ANSWER_WORDS = 3


def strip_filler_words(text: TokenizedText, matches: Sequence[GazetteerMatch]) -> list[Token]:
    """Return the words of `text` without leading and trailing fillers that are not in `matches`."""
    matched_tokens = {token for match in matches for token in text.tokens[match.start : match.stop]}
    words = [token for token in text.tokens if token.is_word]

    def is_filler(word: Token, filler_words: frozenset[str]) -> bool:
        return word not in matched_tokens and fold_text(word.text) in filler_words

    word_lists = text.word_lists
    while words and is_filler(words[-1], word_lists.filler_words):
        words.pop()
    while words and is_filler(words[0], word_lists.filler_words | word_lists.answer_prefix_words):
        # The article is part of a name such as "The Hague".
        is_article = words[0].text.lower() in word_lists.name_articles
        if is_article and words[0].text.istitle() and words[-1].text.istitle():
            break
        words.pop(0)
    return words


def is_elliptical_answer(
    words: Sequence[Token],
    text: TokenizedText,
    matches: Sequence[GazetteerMatch],
    request: SlotRequest,
    statistics: EntityValueStatistics,
) -> bool:
    """Return whether `words`, a non-empty result of `strip_filler_words`, are a requested value."""
    start = text.tokens.index(words[0])
    stop = text.tokens.index(words[-1]) + 1
    is_known_value = any(
        (match.start, match.stop, match.entity) == (start, stop, request.entity)
        for match in matches
    )
    if is_known_value or request.has_choice(words):
        return True
    if request.choices is not None:
        return False
    value_type = get_value_type(words, text.word_lists)
    if value_type not in statistics.get_value_types(request):
        return False
    max_value_length = statistics.max_value_length_by_entity.get(request.entity, 0)
    if len(words) > max(max_value_length, MAX_ANSWER_WORDS):
        return False
    if value_type == NAME_TYPE:
        has_other_entity = any(match.entity != request.entity for match in matches)
        if has_other_entity or is_question(text):
            return False
    # Capitalization makes "New York" a city although "new" is a known word. "new card" is not one.
    implausible_words = [
        word for word in words if not statistics.can_be_in_value(word, request, text.word_lists)
    ]
    return len(implausible_words) < len(words) and all(
        statistics.is_value_word(word, request.entity) or _is_proper_noun(word, text.word_lists)
        for word in implausible_words
    )


def resolve_elliptical_answer(
    words: Sequence[Token],
    text: TokenizedText,
    entities: ScoredSpans,
    slot_requests: Sequence[SlotRequest],
    statistics: EntityValueStatistics,
) -> tuple[SlotRequest, ScoredSpans]:
    """Return the request that `words` answer, and the entities that replace the decoded `entities`.

    `slot_requests` are those for which `is_elliptical_answer` is True.
    """
    requested_entities = list(dict.fromkeys(request.entity for request in slot_requests))
    spans = [span for span, _ in entities if span.entity in requested_entities]
    request = _select_request(slot_requests, spans)
    has_one_word_per_entity = len(words) == len(requested_entities) > 1
    decoded_entity_count = len({span.entity for span in spans})
    if (
        has_one_word_per_entity
        and decoded_entity_count < 2
        and get_value_type(words, text.word_lists) == NAME_TYPE
    ):
        # For example, the bot has requested a first name and a last name.
        spans = [
            Span(word.start, word.end, entity) for word, entity in zip(words, requested_entities)
        ]
    elif _should_use_whole_answer(words, text, spans, request.entity, statistics):
        role = spans[0].role if spans else None
        spans = [Span(words[0].start, words[-1].end, request.entity, role=role)]

    # In "from Paris" the preposition determines the role. In "Paris" only the request does.
    has_preposition = any(
        fold_text(token.text) in text.word_lists.prepositions
        for token in text.tokens
        if token.end <= words[0].start
    )
    decoded_confidences = dict(entities)
    resolved_entities = []
    for span in spans:
        confidence = max(decoded_confidences.get(span, 0), VALUE_ANSWER_CONFIDENCE)
        if span.entity == request.entity and not (has_preposition and span.role):
            span = replace(span, role=request.role, group=request.group)
        resolved_entities.append((span, confidence))
    return request, resolved_entities


def _is_proper_noun(word: Token, word_lists: WordLists) -> bool:
    return word.text.istitle() and not is_non_answer_word(word, word_lists)


def _select_request(slot_requests: Sequence[SlotRequest], spans: Sequence[Span]) -> SlotRequest:
    """Return the request that matches a span's label, or else its entity, or else the first."""
    for request in slot_requests:
        if any(get_span_label(span) == request.label for span in spans):
            return request
    for request in slot_requests:
        if any(span.entity == request.entity for span in spans):
            return request
    return slot_requests[0]


def _should_use_whole_answer(
    words: Sequence[Token],
    text: TokenizedText,
    spans: Sequence[Span],
    entity: str,
    statistics: EntityValueStatistics,
) -> bool:
    """Return whether the decoded `spans` are absent, fragmented or incomplete."""
    if not spans:
        return True
    has_repeated_label = len(spans) > len(set(map(get_span_label, spans)))
    if has_repeated_label and "," not in text.text:
        return True
    untagged_words = set(words).difference(*map(text.get_words_in_span, spans))
    missing_words = [
        word for word in untagged_words if not statistics.is_context_word(word, entity)
    ]
    if get_value_type(words, text.word_lists) == NAME_TYPE:
        return bool(missing_words)
    # For a known word the decoder is trusted: only the examples show whether the value in
    # "two people" includes "people".
    return not all(map(statistics.is_known_word, missing_words))

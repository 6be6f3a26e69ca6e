"""Recognition of a yes or a no that goes on with other words, directly after a question."""

from collections.abc import Collection, Sequence

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import ScoredSpans
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import contains_phrase, starts_with_phrase
from rasa_mtrl.nlu.token_hints import get_word_class
from rasa_mtrl.text.clauses import Clause, split_clauses
from rasa_mtrl.text.negation import contains_negation
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_lists import WordLists


def find_echoed_words(clauses: Sequence[Clause], prompt_text: str) -> set[str]:
    """Return the words of `clauses` that are in the prompt's last question."""
    questions = [clause for clause in split_clauses(prompt_text) if clause.is_question]
    return set(_get_words(clauses)).intersection(questions[-1].words) if questions else set()


def is_echoing_yes(
    lexicon: DialogueActLexicon,
    clauses: Sequence[Clause],
    echoed_words: set[str],
    word_lists: WordLists,
) -> bool:
    """Return whether a yes only repeats the question, as "yes, cancel it" does "Cancel it?".

    It must have no number or day, because "yes, Monday" amends "From Monday to Friday?".
    """
    words = _get_words(clauses)
    echoed_words = {word for word in echoed_words if not _occurs_in_yes(lexicon, word)}
    if not echoed_words or any(clause.is_question for clause in clauses):
        return False
    other_words = [word for word in words if word not in echoed_words]
    return (
        starts_with_phrase(words, lexicon.yes_words)
        and lexicon.is_in_vocabulary(other_words, DialogueAct.AFFIRM)
        and not contains_phrase(words, lexicon.restricting_words)
        and not contains_phrase(other_words, lexicon.objection_words)
        and not any(get_word_class(word, word_lists) for word in words)
    )


def is_yes_with_next_value(
    lexicon: DialogueActLexicon,
    text: str,
    entities: ScoredSpans,
    expected_entities: Collection[str],
) -> bool:
    """Return whether `text` is a yes that anticipates the next question: "yes, it's AB123"."""
    if not entities or any(span.entity not in expected_entities for span, _ in entities):
        return False
    for span, _ in entities:
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    clauses = split_clauses(text)
    return (
        bool(clauses)
        and not clauses[0].is_question
        and starts_with_phrase(clauses[0].words, [*lexicon.yes_words, *lexicon.agreement_words])
        and not contains_phrase(_get_words(clauses), lexicon.restricting_words)
    )


def is_acknowledgement(lexicon: DialogueActLexicon, clauses: Sequence[Clause]) -> bool:
    """Return whether a message such as "great, thanks" acknowledges something and has no "yes"."""
    words = _get_words(clauses)
    return contains_phrase(words, lexicon.acknowledgements) and not contains_phrase(
        words, lexicon.yes_words
    )


def is_elaborated_no(
    lexicon: DialogueActLexicon,
    clauses: Sequence[Clause],
    echoed_words: set[str],
    word_lists: WordLists,
) -> bool:
    """Return whether a message starts with a no, or negates a word of the question."""
    if not clauses or clauses[0].is_question:
        return False
    first_clause = clauses[0]
    # "No idea" is a known hedge.
    if label := lexicon.phrase_labels.get(first_clause.key):
        if label == DialogueAct.NEGATE:
            return True
    elif starts_with_phrase(first_clause.words, lexicon.no_words):
        return True
    # "I don't mind" does not negate "Shall I book it?", although both have "I".
    content_words = {
        word
        for word in echoed_words
        if not (_occurs_in_yes(lexicon, word) and fold_text(word) in word_lists.stop_words)
    }
    return any(
        contains_negation(clause.words, word_lists) and not content_words.isdisjoint(clause.words)
        for clause in clauses
        if not clause.is_question
    )


def _occurs_in_yes(lexicon: DialogueActLexicon, word: str) -> bool:
    return lexicon.is_in_vocabulary([word], DialogueAct.AFFIRM)


def _get_words(clauses: Sequence[Clause]) -> list[str]:
    return [word for clause in clauses for word in clause.words]

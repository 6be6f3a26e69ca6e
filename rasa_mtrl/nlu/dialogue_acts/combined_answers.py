"""Texts and intents that combine a yes with a question or with a value."""

from collections.abc import Sequence

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    contains_phrase,
    load_phrase_labels,
    load_phrases,
    segment_clause,
)
from rasa_mtrl.text.clauses import Clause

# In words. A shorter example, such as "ok?" or "sure, why?", agrees to nothing.
MIN_AFFIRMED_QUESTION_LENGTH = 3

_RESERVATION_LABELS = frozenset({DialogueAct.NEGATE, DialogueAct.WAIT, DialogueAct.STOP})


def starts_with_yes(clauses: Sequence[Clause], language: str) -> bool:
    """Return whether the first phrase of `clauses` that is no courtesy is a known yes."""
    labels = _label_phrases(clauses, language)
    return next((label for label in labels if label != COURTESY), None) == DialogueAct.AFFIRM


def is_affirmed_question(clauses: Sequence[Clause], language: str) -> bool:
    """Return whether the example `clauses` are a word such as "yes" and then a question."""
    # Most languages have no list of openers, and their interrogatives are only question words.
    openers = load_phrases(language, "question_opener") or load_phrases(language, "interrogative")
    return (
        sum(len(clause.words) for clause in clauses) >= MIN_AFFIRMED_QUESTION_LENGTH
        and starts_with_yes(clauses, language)
        and contains_phrase(clauses[0].words, load_phrases(language, "yes", "agreement"))
        and not set(_label_phrases(clauses, language)) <= {DialogueAct.AFFIRM, COURTESY}
        and any(clause.is_question or contains_phrase(clause.words, openers) for clause in clauses)
    )


def has_reservation(lexicon: DialogueActLexicon, clauses: Sequence[Clause]) -> bool:
    """Return whether `clauses` have a question, a negation, a condition, a doubt or a delay."""
    words = [*lexicon.restricting_words, *lexicon.question_openers, *lexicon.doubt_phrases]
    for clause in clauses:
        labels = set(segment_clause(clause, lexicon.phrase_labels))
        # A known yes such as "no problem" may have a restricting word.
        if labels <= {DialogueAct.AFFIRM, COURTESY}:
            continue
        if (
            clause.is_question
            or labels & _RESERVATION_LABELS
            or contains_phrase(clause.words, words)
        ):
            return True
    return False


def _label_phrases(clauses: Sequence[Clause], language: str) -> list[str | None]:
    phrase_labels = load_phrase_labels(language)
    return [label for clause in clauses for label in segment_clause(clause, phrase_labels)]

"""Phrases with a known dialogue act, and the segmentation of a clause into such phrases."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate, islice

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.clauses import Clause, split_clauses, split_words

# The label of a clause such as "thanks" or "um", which does not change the act of its message.
# Every other label is the value of a `DialogueAct`.
COURTESY = "courtesy"
# In words. Longer phrases match only a whole clause.
MAX_PHRASE_LENGTH = 8


@cache
def load_phrase_labels(language: str) -> Mapping[str, str]:
    """Return the label of each clause in the examples of `language`, keyed by `Clause.key`."""
    resources = load_language(language)
    examples = [
        (label, split_clauses(text))
        for label, texts in resources.examples.items()
        for text in texts
    ]
    labels = dict.fromkeys(load_phrases(language, "filler"), COURTESY)
    # The acts are listed with `affirm` first, so a phrase that is ambiguous is no affirmation.
    labels |= {clauses[0].key: label for label, clauses in examples if len(clauses) == 1}
    for label, clauses in examples:
        # If another clause expresses the act, this one need not: "like I said, yes", "no, Tuesday".
        if any(labels.get(clause.key) == label for clause in clauses):
            label = COURTESY if label == DialogueAct.AFFIRM else DialogueAct.OTHER.value
        for clause in clauses:
            labels.setdefault(clause.key, label)
    return labels


@cache
def load_phrases(language: str, *list_names: str) -> list[str]:
    """Return the items of the named word and phrase lists, in the form of `Clause.key`."""
    resources = load_language(language)
    lists = {**resources.words, **resources.phrases}
    return sorted(
        {" ".join(split_words(item)) for name in list_names for item in lists.get(name, ())}
    )


def contains_phrase(words: Sequence[str], phrases: Iterable[str]) -> bool:
    """Return whether one of `phrases` occurs in `words`."""
    text = f" {' '.join(words)} "
    return any(f" {phrase} " in text for phrase in phrases)


def has_number_or_day(words: Sequence[str], language: str) -> bool:
    """Return whether `words` have a value that an author may have left unannotated."""
    has_digit = any(map(str.isdigit, "".join(words)))
    return has_digit or contains_phrase(words, load_phrases(language, "number", "day"))


def starts_with_phrase(words: Sequence[str], phrases: Iterable[str]) -> bool:
    """Return whether `words` begin with one of `phrases`."""
    prefixes = accumulate(words, lambda prefix, word: f"{prefix} {word}")
    return not set(islice(prefixes, MAX_PHRASE_LENGTH)).isdisjoint(phrases)


def segment_clause(clause: Clause, phrase_labels: Mapping[str, str]) -> list[str | None]:
    """Return the labels of the leftmost longest phrases, and None for each word outside them."""
    if clause.key in phrase_labels:
        return [phrase_labels[clause.key]]
    words = (*clause.key.split(),)
    labels: list[str | None] = []
    start = 0
    while start < len(words):
        stops = range(min(len(words), start + MAX_PHRASE_LENGTH), start, -1)
        matches = (stop for stop in stops if " ".join(words[start:stop]) in phrase_labels)
        stop = next(matches, start + 1)
        labels.append(phrase_labels.get(" ".join(words[start:stop])))
        start = stop
    return labels

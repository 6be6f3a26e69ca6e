"""The word lists of one language that inference needs, and that a saved model therefore stores."""

from dataclasses import dataclass
from functools import cache

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.normalization import fold_text

# A word that is a whole example of one of these acts is no slot value.
_NON_VALUE_ACTS = (
    DialogueAct.NEGATE,
    DialogueAct.HEDGE,
    DialogueAct.WAIT,
    DialogueAct.STOP,
    DialogueAct.FOLLOW_UP,
    DialogueAct.REPEAT,
    DialogueAct.GREETING,
    DialogueAct.GOODBYE,
)


@dataclass(frozen=True)
class WordLists:
    """Words in the form that `fold_text` returns. By default, every list is empty."""

    negation_words: frozenset[str] = frozenset()
    # At the end of a short text these negate the preceding words, as in "of course not".
    postposed_negation_words: frozenset[str] = frozenset()
    # Matches a prefix that negates the rest of a word, as in "unhappy".
    negative_prefix_pattern: str = ""
    yes_words: frozenset[str] = frozenset()
    number_words: frozenset[str] = frozenset()
    day_words: frozenset[str] = frozenset()
    # A word that is a whole message, such as "hello".
    reply_words: frozenset[str] = frozenset()
    stop_words: frozenset[str] = frozenset()
    # Only the models of formats 2 and 3 have the remaining lists, for their elliptical answers.
    # Fillers surround such an answer, and prefix words precede it: "um, it's Yusuf, thanks".
    filler_words: frozenset[str] = frozenset()
    answer_prefix_words: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    # If capitalized, these are part of a name, as in "The Hague".
    name_articles: frozenset[str] = frozenset()
    non_answer_words: frozenset[str] = frozenset()
    # These make a text a request, although it has no question mark.
    request_phrases: frozenset[str] = frozenset()


@cache
def load_word_lists(language: str) -> WordLists:
    """Return the lists of `language`, which are empty if it has no resources."""
    resources = load_language(language)

    def get_words(*names: str) -> frozenset[str]:
        return frozenset(
            fold_text(word) for name in names for word in resources.words.get(name, ())
        )

    replies = (text for act in _NON_VALUE_ACTS for text in resources.examples.get(act.value, ()))
    return WordLists(
        negation_words=get_words("negation"),
        postposed_negation_words=get_words("postposed_negation"),
        negative_prefix_pattern=resources.negative_prefix_pattern,
        yes_words=get_words("yes"),
        number_words=get_words("number"),
        day_words=get_words("day"),
        reply_words=get_words("yes") | {fold_text(text) for text in replies if text.isalpha()},
        stop_words=get_words("stop") or get_words("frequent"),
    )

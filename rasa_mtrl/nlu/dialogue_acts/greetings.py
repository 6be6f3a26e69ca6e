"""Greetings that contain a word for a day or a time."""

from rasa_mtrl.dialogue import Span
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.text.clauses import split_words

# In characters. It holds the word before a value.
CONTEXT_LENGTH = 30


def ends_greeting(text: str, span: Span, lexicon: DialogueActLexicon) -> bool:
    """Return whether `span` is part of a known greeting, as "Morgen" is of "guten Morgen"."""
    value_words = split_words(text[span.start : span.end])
    previous_words = split_words(text[max(span.start - CONTEXT_LENGTH, 0) : span.start])[-1:]
    # The span may include the greeting's first word.
    phrases = [[*previous_words, *value_words], value_words]
    return any(
        len(words) > 1 and lexicon.phrase_labels.get(" ".join(words)) == DialogueAct.GREETING
        for words in phrases
    )

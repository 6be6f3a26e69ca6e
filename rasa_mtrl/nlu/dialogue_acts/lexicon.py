"""The stored phrases and words with which a model recognizes dialogue acts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.phrases import COURTESY, contains_phrase
from rasa_mtrl.text.normalization import fold_text

# In words. A longer hedge may only supply a value, as "make it four" does.
MAX_DOUBT_PHRASE_LENGTH = 2


@dataclass
class DialogueActLexicon:
    """Data from the language's resources and the bot's examples, in the form of `Clause.key`."""

    # The value of a `DialogueAct`, or `COURTESY`, for each known clause.
    phrase_labels: dict[str, str]
    # "Yes" and "no" are answers in any context. "Ok" may only acknowledge the previous message.
    yes_words: list[str]
    agreement_words: list[str]
    no_words: list[str]
    # Negations and conditions. A yes can have one only within a known phrase, as in "why not".
    restricting_words: list[str]
    # After a yes, a question must have one of the first words and none of the second. Any other
    # question could be a condition or an amendment.
    interrogative_words: list[str]
    objection_words: list[str]
    question_openers: list[str]
    # An objection word in one of these phrases is none, as in "do you know if".
    indirect_question_phrases: list[str]
    # The value of the `DialogueAct` of each intent.
    intent_acts: dict[str, str]
    # The intents of each training example, keyed by `get_message_key`.
    intents_by_example: dict[str, list[str]]
    # The example clauses of each intent that could be a yes, in a language without resources.
    phrases_by_unknown_reply: dict[str, list[str]]
    # Directly after an answer to a digression, these refer to that answer: "thanks", "got it".
    acknowledgements: list[str]
    # These may join two requests.
    conjunctions: list[str]
    # The intents for greetings, goodbyes and thanks.
    social_intents: list[str]
    # The yes intents whose examples add a question: "Yes. What is the address?".
    affirmed_question_intents: list[str]
    # The other intents that accept a proposal, such as one for "yes, two tickets".
    accepting_intents: list[str]

    @property
    def has_answer_intents(self) -> bool:
        """Whether an intent is a yes or a no."""
        return bool(self.get_intents(DialogueAct.AFFIRM) or self.get_intents(DialogueAct.NEGATE))

    def get_intents(self, act: DialogueAct) -> list[str]:
        """Return the intents that have `act`."""
        return [intent for intent, value in self.intent_acts.items() if value == act]

    def get_vocabulary(self, act: DialogueAct) -> frozenset[str]:
        """Return the words that a clear message with `act` may have."""
        return self._vocabularies[act]

    def is_in_vocabulary(self, words: Sequence[str], act: DialogueAct) -> bool:
        """Return whether a clause of `words` has only words that can express `act`.

        For a yes, a negated phrase counts only as a whole: "no doubt" makes "doubt" no yes word.
        """
        if act is not DialogueAct.AFFIRM:
            return self.get_vocabulary(act).issuperset(words)
        idioms, positive_words = self._yes_idioms_and_words
        text = f" {' '.join(words)} "
        if not positive_words.issuperset(words):
            for idiom in idioms:
                text = text.replace(f" {idiom} ", " ")
        return positive_words.issuperset(text.split())

    def correct_word(self, word: str) -> str:
        """Return the known word that `word` misspells, or else `word`.

        Only accents, repeated letters and one transposition are corrected. Any other edit could
        turn a different word into a yes, as "yet" into "yes".
        """
        if word in self._known_words:
            return word
        transpositions = (
            word[:index] + word[index + 1] + word[index] + word[index + 2 :]
            for index in range(1, len(word) - 1)
        )
        candidates = self._words_by_skeleton.get(_get_skeleton(word)) or list(
            self._known_words.intersection(transpositions)
        )
        return candidates[0] if len(candidates) == 1 else word

    @cached_property
    def doubt_phrases(self) -> list[str]:
        """The hedges such as "maybe" and "I guess"."""
        return [
            phrase
            for phrase, label in self.phrase_labels.items()
            if label == DialogueAct.HEDGE and len(phrase.split()) <= MAX_DOUBT_PHRASE_LENGTH
        ]

    @cached_property
    def _vocabularies(self) -> dict[DialogueAct, frozenset[str]]:
        words_by_label: dict[str, set[str]] = {}
        for phrase, label in self.phrase_labels.items():
            words_by_label.setdefault(label, set()).update(phrase.split())
        courtesy_words = frozenset(words_by_label.get(COURTESY, ()))
        return {act: courtesy_words.union(words_by_label.get(act.value, ())) for act in DialogueAct}

    @cached_property
    def _yes_idioms_and_words(self) -> tuple[list[str], frozenset[str]]:
        """The yes phrases with a restricting word, longest first, and the words of the others."""
        phrases = [
            phrase
            for phrase, label in self.phrase_labels.items()
            if label in (DialogueAct.AFFIRM, COURTESY)
        ]
        idioms = {item for item in phrases if contains_phrase(item.split(), self.restricting_words)}
        words = frozenset(" ".join(set(phrases) - idioms).split())
        return sorted(idioms, key=lambda idiom: (-len(idiom), idiom)), words

    @cached_property
    def _known_words(self) -> frozenset[str]:
        return frozenset(" ".join([*self.phrase_labels, *self.intents_by_example]).split())

    @cached_property
    def _words_by_skeleton(self) -> dict[str, list[str]]:
        """For each skeleton, one word for each distinct label that such a word has on its own."""
        words_by_label: dict[str, dict[str | None, str]] = {}
        for word in sorted(set(" ".join(self.phrase_labels).split()), key=lambda w: (len(w), w)):
            words = words_by_label.setdefault(_get_skeleton(word), {})
            words.setdefault(self.phrase_labels.get(word), word)
        return {skeleton: list(words.values()) for skeleton, words in words_by_label.items()}


def _get_skeleton(word: str) -> str:
    """Return `word` without accents and repeated letters."""
    folded_word = fold_text(word)
    return "".join(letter for letter, _ in groupby(folded_word)) if word.isalpha() else folded_word

"""Generation of the training clauses of the dialogue-act head from labeled phrases."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    contains_phrase,
    load_phrases,
    segment_clause,
)
from rasa_mtrl.text.clauses import Clause

# The key of a clause, and its label.
LabeledClause = tuple[str, str]

_AFFIRM = DialogueAct.AFFIRM.value
_NEGATE = DialogueAct.NEGATE.value
_HEDGE = DialogueAct.HEDGE.value
_OTHER = DialogueAct.OTHER.value
# The number of words in a random sequence.
_RANDOM_LENGTHS = (3, 4, 5)


class ClauseGenerator:
    """Samples phrases, and compositions whose label follows from the labels of their parts."""

    def __init__(
        self,
        lexicon: DialogueActLexicon,
        bot_clauses: Iterable[LabeledClause],
        language: str,
        seed: int,
    ) -> None:
        """`bot_clauses` come from the intents that are no yes and no no."""
        self._random = random.Random(seed)
        self._phrase_labels = lexicon.phrase_labels
        self._phrases = sorted(lexicon.phrase_labels.items())
        self._bot_clauses = sorted(set(bot_clauses)) or self._phrases
        self._phrases_by_label = defaultdict(list)
        for phrase, label in self._phrases:
            self._phrases_by_label[label].append(phrase)
        self._condition_words = load_phrases(language, "condition")
        self._negation_words = load_phrases(language, "negation")
        self._answer_words = load_phrases(language, "yes", "agreement")
        self._answer_words = [
            w for w in self._answer_words if self._phrase_labels.get(w) == _AFFIRM
        ]
        yes_phrases = self._phrases_by_label[_AFFIRM]
        self._yes_words = " ".join(yes_phrases).split()
        self._positive_phrases = [
            phrase
            for phrase in yes_phrases
            if not contains_phrase(phrase.split(), lexicon.restricting_words)
        ]
        self._final_words = {phrase.split()[-1] for phrase in self._positive_phrases}
        # For each word, the rest of every positive phrase from that word on.
        self._suffixes_by_word = defaultdict(list)
        for words in map(str.split, self._positive_phrases):
            for index, word in enumerate(words):
                self._suffixes_by_word[word].append(words[index:])
        # A fragment such as "that is" is left out, because it can be part of a yes.
        vocabulary = lexicon.get_vocabulary(DialogueAct.AFFIRM)
        self._non_yes_phrases = [
            (phrase, label)
            for phrase, label in self._phrases
            if label not in (_AFFIRM, COURTESY, DialogueAct.GREETING)
            and not (label == _OTHER and vocabulary.issuperset(phrase.split()))
        ]

    def generate_clauses(self, count: int) -> list[LabeledClause]:
        """Return `count` random clauses. A composition that is a known phrase keeps its label."""
        weights: dict[Callable[[], LabeledClause], int] = {
            lambda: self._random.choice(self._phrases): 24,
            lambda: self._random.choice(self._bot_clauses): 6,
            lambda: (self._sample_phrase(_AFFIRM), _AFFIRM): 10,
            self._compose_yes: 12,
            self._compose_crossover: 12,
            self._compose_with_courtesy: 8,
            self._compose_yes_with_other_act: 14,
            self._compose_condition: 4,
            self._compose_negated_yes: 8,
            self._compose_random_words: 5,
            self._compose_fragment: 8,
        }
        generators = self._random.choices(list(weights), list(weights.values()), k=count)
        clauses = (generate() for generate in generators)
        return [(key, self._phrase_labels.get(key, label)) for key, label in clauses]

    def _sample_phrase(self, label: str) -> str:
        return self._random.choice(self._phrases_by_label[label])

    def _sample_yes(self) -> str:
        """Return a word such as "yes" or "ok", or with the same probability any yes phrase."""
        if self._random.random() < 0.5:
            return self._random.choice(self._answer_words)
        return self._sample_phrase(_AFFIRM)

    def _join_in_any_order(self, first: str, second: str) -> str:
        return f"{first} {second}" if self._random.random() < 0.7 else f"{second} {first}"

    def _compose_yes(self) -> LabeledClause:
        first = self._sample_yes() if self._random.random() < 0.7 else self._sample_phrase(COURTESY)
        return self._join_in_any_order(first, self._sample_phrase(_AFFIRM)), _AFFIRM

    def _compose_crossover(self) -> LabeledClause:
        """Join two yeses at a shared word: "that is fine" + "it is right" = "that is right"."""
        words = self._random.choice(self._positive_phrases).split()
        index = self._random.randrange(len(words))
        suffixes = self._suffixes_by_word[words[index]]
        # Cutting a phrase short could remove the word that makes it a yes.
        suffix = self._random.choice(
            [item for item in suffixes if len(item) > 1] or [words[index:]]
        )
        return " ".join(words[:index] + suffix), _AFFIRM

    def _compose_with_courtesy(self) -> LabeledClause:
        label = self._random.choice((_NEGATE, _NEGATE, DialogueAct.STOP.value, COURTESY))
        phrase = self._sample_phrase(label)
        return self._join_in_any_order(phrase, self._sample_phrase(COURTESY)), label

    def _compose_yes_with_other_act(self) -> LabeledClause:
        phrase, label = self._random.choice(self._non_yes_phrases)
        return self._join_in_any_order(self._sample_yes(), phrase), label

    def _compose_condition(self) -> LabeledClause:
        condition = self._random.choice(self._condition_words)
        phrase, _ = self._random.choice(self._phrases)
        return f"{self._sample_yes()} {condition} {phrase}", _HEDGE

    def _compose_negated_yes(self) -> LabeledClause:
        words = self._random.choice(self._positive_phrases).split()
        words.insert(self._random.randint(0, len(words)), self._random.choice(self._negation_words))
        return " ".join(words), _NEGATE

    def _compose_fragment(self) -> LabeledClause:
        """Return a yes phrase without its last words, such as "that would be"."""
        words = self._random.choice(self._positive_phrases).split()
        fragment = words[: self._random.randint(1, max(len(words) - 1, 1))]
        # A fragment that ends as a yes does, such as "it works", has no certain label.
        labels = segment_clause(Clause(tuple(fragment)), self._phrase_labels)
        if _AFFIRM in labels or fragment[-1] in self._final_words:
            return " ".join(words), _AFFIRM
        return " ".join(fragment), _OTHER

    def _compose_random_words(self) -> LabeledClause:
        """Return words of yes phrases in a meaningless order, so that no word alone is a yes."""
        length = self._random.choice(_RANDOM_LENGTHS)
        return " ".join(self._random.choices(self._yes_words, k=length)), _OTHER

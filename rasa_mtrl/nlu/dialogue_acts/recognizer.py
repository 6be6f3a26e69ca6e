"""Recognition of the dialogue act of a message from the acts of its clauses."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    contains_phrase,
    segment_clause,
    starts_with_phrase,
)
from rasa_mtrl.text.clauses import Clause

# The probability of each label for one clause. A missing label has the probability 0.
LabelProbabilities = dict[str, float]
ClauseClassifier = Callable[[Sequence[Clause]], list[LabelProbabilities]]

# The probability that every clause needs for a yes, a no or a stop to be clear.
MIN_CLEAR_PROBABILITY = 0.7
# In words. A shorter question without punctuation before it, as in "go ahead with what", is part
# of the preceding clause.
MIN_SEPARATE_QUESTION_LENGTH = 3

# For each act that must be clear, the labels that the message's clauses may have.
_COMPATIBLE_LABELS = {
    DialogueAct.AFFIRM: (DialogueAct.AFFIRM, DialogueAct.GREETING, COURTESY),
    DialogueAct.NEGATE: (DialogueAct.NEGATE, COURTESY),
    DialogueAct.STOP: (DialogueAct.STOP, DialogueAct.NEGATE, COURTESY),
    DialogueAct.REPEAT: (DialogueAct.REPEAT, COURTESY),
}
# A question with one of these acts withdraws the yes before it.
_WITHDRAWING_ACTS = (DialogueAct.WAIT, DialogueAct.STOP, DialogueAct.FOLLOW_UP, DialogueAct.REPEAT)


class ScoredAct(NamedTuple):
    """The dialogue act of a message."""

    act: DialogueAct
    confidence: float


class DialogueActRecognizer:
    """Reports a yes, a no, a stop or a repeat only if every word of the message supports it."""

    def __init__(
        self, lexicon: DialogueActLexicon, classify_clauses: ClauseClassifier | None
    ) -> None:
        """Without `classify_clauses`, a clause has a label only if it consists of known phrases."""
        self._lexicon = lexicon
        self._classify_clauses = classify_clauses

    def recognize_act(self, clauses: Sequence[Clause], has_faq: bool = False) -> ScoredAct:
        """Return the act of the message that consists of `clauses`.

        `has_faq` is whether it clearly has an intent of the bot that asks for information.
        """
        if not clauses:
            return ScoredAct(DialogueAct.OTHER, 1.0)
        clauses = self._merge_known_yes(clauses)
        clauses = [part for clause in clauses for part in self._split_off_question(clause)]
        probabilities = self._predict_labels(clauses)
        confidence = self._score_act(DialogueAct.REPEAT, clauses, probabilities)
        if confidence >= MIN_CLEAR_PROBABILITY:
            return ScoredAct(DialogueAct.REPEAT, confidence)
        answer_count = next(
            (index for index, clause in enumerate(clauses) if self._is_question(clause)),
            len(clauses),
        )
        for act in _COMPATIBLE_LABELS:
            confidence = self._score_act(act, clauses[:answer_count], probabilities[:answer_count])
            if confidence < MIN_CLEAR_PROBABILITY:
                continue
            if answer_count == len(clauses):
                return ScoredAct(act, confidence)
            if act is DialogueAct.AFFIRM and self._is_consent_before_question(
                clauses[:answer_count],
                clauses[answer_count:],
                probabilities[answer_count:],
                has_faq and answer_count == len(clauses) - 1,
            ):
                return ScoredAct(act, confidence)
        return _select_unclear_act(probabilities)

    def _merge_known_yes(self, clauses: Sequence[Clause]) -> list[Clause]:
        """Join a leading yes to the next clause if they form a known yes, as "yes, I do" does."""
        labels = self._lexicon.phrase_labels
        if len(clauses) > 1:
            merged = clauses[1]._replace(words=clauses[0].words + clauses[1].words)
            if labels.get(clauses[0].key) == labels.get(merged.key) == DialogueAct.AFFIRM:
                return [merged, *clauses[2:]]
        return list(clauses)

    def _predict_labels(self, clauses: Sequence[Clause]) -> list[LabelProbabilities]:
        """Return the labels from known phrases where those suffice, or else from the head."""
        predictions = list(map(self._classify_by_phrases, clauses))
        indices = [index for index, prediction in enumerate(predictions) if not prediction]
        if indices and self._classify_clauses:
            head_predictions = self._classify_clauses([clauses[index] for index in indices])
            for index, prediction in zip(indices, head_predictions):
                predictions[index] = prediction
        return [prediction or {DialogueAct.OTHER.value: 1.0} for prediction in predictions]

    def _classify_by_phrases(self, clause: Clause) -> LabelProbabilities:
        """Return the label of `clause` if it consists of phrases that agree, or else nothing."""
        labels = set(segment_clause(clause, self._lexicon.phrase_labels)) - {COURTESY}
        label = None if len(labels) > 1 else next(iter(labels), COURTESY)
        return {label: 1.0} if label else {}

    def _score_act(
        self, act: DialogueAct, clauses: Sequence[Clause], predictions: Sequence[LabelProbabilities]
    ) -> float:
        """Return the confidence that one of `clauses` has `act` and the others are compatible."""
        labels = _COMPATIBLE_LABELS[act]
        confidence = max((prediction.get(act, 0.0) for prediction in predictions), default=0.0)
        for clause, prediction in zip(clauses, predictions):
            # The head cannot judge a word that it has not seen with this act: "yes tomorrow".
            is_known = clause.key in self._lexicon.phrase_labels
            if not (is_known or self._lexicon.is_in_vocabulary(clause.words, act)):
                return 0.0
            confidence = min(confidence, sum(prediction.get(label, 0.0) for label in labels))
        return confidence

    def _is_consent_before_question(
        self,
        answer: Sequence[Clause],
        questions: Sequence[Clause],
        predictions: Sequence[LabelProbabilities],
        is_faq: bool,
    ) -> bool:
        """Return whether the affirmative `answer` holds regardless of the `questions` after it."""
        lexicon = self._lexicon
        words = [word for clause in answer for word in clause.words]
        if not contains_phrase(words, lexicon.yes_words):
            # "Ok, how much is it?" acknowledges the previous message and agrees to nothing.
            is_acknowledgement = all(clause.key in lexicon.agreement_words for clause in answer)
            if is_acknowledgement or (len(words) == 1 and not answer[-1].ends_sentence):
                return False
        if self._is_objection(questions[0], predictions[0], is_faq):
            return False
        return all(
            self._is_courtesy(clause, prediction)
            or (self._is_question(clause) and not self._is_objection(clause, prediction))
            for clause, prediction in zip(questions[1:], predictions[1:])
        )

    def _is_courtesy(self, clause: Clause, prediction: LabelProbabilities) -> bool:
        """Return whether `clause` is one such as "thanks", or the "please?" after a question."""
        if self._lexicon.phrase_labels.get(" ".join(clause.words)) == COURTESY:
            return True
        is_known = self._lexicon.is_in_vocabulary(clause.words, DialogueAct.AFFIRM)
        return is_known and prediction.get(COURTESY, 0) >= MIN_CLEAR_PROBABILITY

    def _is_objection(
        self, question: Clause, prediction: LabelProbabilities, is_faq: bool = False
    ) -> bool:
        """Return whether `question` amends, doubts or withdraws the yes before it."""
        lexicon = self._lexicon
        text = f" {' '.join(question.words)} "
        for phrase in lexicon.indirect_question_phrases:
            text = text.replace(f" {phrase} ", " ")
        if any(map(str.isdigit, text)) or contains_phrase(text.split(), lexicon.objection_words):
            return True
        if not (is_faq or contains_phrase(question.words, lexicon.interrogative_words)):
            return True
        # In "yes, is that right?", the question is about the answer.
        if lexicon.get_vocabulary(DialogueAct.AFFIRM).issuperset(question.words):
            answer_words = [*lexicon.yes_words, *lexicon.agreement_words]
            if contains_phrase(question.words, answer_words):
                return True
        return any(
            lexicon.get_vocabulary(act).issuperset(question.words)
            and prediction.get(act, 0) >= MIN_CLEAR_PROBABILITY
            for act in _WITHDRAWING_ACTS
        )

    def _is_question(self, clause: Clause) -> bool:
        if clause.is_question:
            return True
        if (
            self._lexicon.phrase_labels.get(clause.key, DialogueAct.QUESTION)
            != DialogueAct.QUESTION
        ):
            return False
        return self._find_question_start(clause) == 0

    def _find_question_start(self, clause: Clause) -> int | None:
        """Return the index of the first question opener, or of the courtesy words before it."""
        lexicon = self._lexicon
        words = clause.words
        for index in range(len(words)):
            if starts_with_phrase(words[index : index + 6], lexicon.question_openers):
                while index and lexicon.phrase_labels.get(words[index - 1]) == COURTESY:
                    index -= 1
                return index
        return None

    def _split_off_question(self, clause: Clause) -> list[Clause]:
        """Split a clause such as "yes what is the address" before its question."""
        lexicon = self._lexicon
        vocabulary = lexicon.get_vocabulary(DialogueAct.AFFIRM)
        # "That's what I want" has a question opener too, but no word that is foreign to a yes.
        if clause.words[0] not in vocabulary or vocabulary.issuperset(clause.words):
            return [clause]
        start = self._find_question_start(clause)
        if not start or len(clause.words) - start < MIN_SEPARATE_QUESTION_LENGTH:
            return [clause]
        answer = Clause(clause.words[:start], ends_sentence=False)
        if not contains_phrase(answer.words, [*lexicon.yes_words, *lexicon.agreement_words]):
            return [clause]
        return [answer, clause._replace(words=clause.words[start:])]


def _select_unclear_act(predictions: Sequence[LabelProbabilities]) -> ScoredAct:
    """Return the act of a message that is no clear yes, no or stop."""
    confidences: dict[str, float] = {}
    for prediction in predictions:
        label = max(prediction, key=prediction.__getitem__)
        if label != COURTESY:
            confidences[label] = max(prediction[label], confidences.get(label, 0))
    if DialogueAct.AFFIRM in confidences and len(confidences) > 1:
        return ScoredAct(DialogueAct.HEDGE, min(confidences.values()))
    unrestricted = {
        key: value for key, value in confidences.items() if key not in _COMPATIBLE_LABELS
    }
    if not unrestricted:
        return ScoredAct(DialogueAct.OTHER, min(confidences.values(), default=1.0))
    label = max(unrestricted, key=unrestricted.__getitem__)
    return ScoredAct(DialogueAct(label), unrestricted[label])

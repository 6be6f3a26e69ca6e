"""Reconciliation of the predicted intent with the dialogue act of the message."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.entity_tags import ScoredSpans
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.dialogue_acts.combined_answers import has_reservation
from rasa_mtrl.nlu.dialogue_acts.elaborated_answers import (
    find_echoed_words,
    is_acknowledgement,
    is_echoing_yes,
    is_elaborated_no,
    is_yes_with_next_value,
)
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import contains_phrase, segment_clause
from rasa_mtrl.nlu.dialogue_acts.recognizer import (
    ClauseClassifier,
    DialogueActRecognizer,
    ScoredAct,
)
from rasa_mtrl.nlu.token_hints import get_word_class
from rasa_mtrl.text.clauses import Clause, get_message_key, split_clauses, split_words

# The minimum confidence of the intent of a clear yes or no.
ANSWER_CONFIDENCE = 0.9
# Unless the bot awaits a yes or a no, another intent keeps a message from this confidence on.
COMPETING_INTENT_CONFIDENCE = 0.7
# From this confidence on, a question after a yes is one of the bot's own, and so no condition.
MIN_FAQ_CONFIDENCE = 0.9
# From this confidence on, a yes with a question keeps the bot's own intent for both.
MIN_COMBINED_CONFIDENCE = 0.7
# If the most probable intent is rejected, the next one needs this confidence.
MIN_ALTERNATIVE_CONFIDENCE = 0.3

_ANSWER_ACTS = (DialogueAct.AFFIRM, DialogueAct.NEGATE)


class OpenQuestion(NamedTuple):
    """What the bot's last turn shows about a yes or a no."""

    # Whether it asked for a yes or a no, or None if that is unknown.
    awaits_answer: bool | None = None
    text: str = ""
    # The entities that the bot asks for after a yes.
    entities_after_yes: Collection[str] = ()
    # Whether it answered something else, and then asked the question again.
    follows_digression: bool = False


class ResolvedAnswer(NamedTuple):
    """The prediction for a message, after its dialogue act has been taken into account."""

    intent_probabilities: np.ndarray
    entities: ScoredSpans
    dialogue_act: ScoredAct
    # Whether the most probable intent was rejected, and no other one fits.
    is_fallback: bool = False


class AnswerResolver:
    """Gives a yes intent to clear yeses and to nothing else, and a no intent to clear noes."""

    def __init__(
        self,
        lexicon: DialogueActLexicon,
        labels: Sequence[str],
        classify_clauses: ClauseClassifier | None,
    ) -> None:
        """`labels` are the classes of the intent head, of which the first is out of scope."""
        self._lexicon = lexicon
        self._recognizer = DialogueActRecognizer(lexicon, classify_clauses)
        self._label_intents = [label.partition("/")[0] for label in labels]
        self._question_mask = self._create_mask(lexicon.get_intents(DialogueAct.QUESTION))
        self._answer_masks = {
            act: self._create_mask(lexicon.get_intents(act)) for act in _ANSWER_ACTS
        }
        self._affirmed_question_mask = self._create_mask(lexicon.affirmed_question_intents)
        self._question_mask |= self._affirmed_question_mask

    def resolve_answer(
        self,
        text: TokenizedText,
        probabilities: np.ndarray,
        entities: ScoredSpans,
        question: OpenQuestion,
    ) -> ResolvedAnswer:
        """Return the final prediction, given the `probabilities` and `entities` of `text`."""
        awaits_answer = question.awaits_answer
        lexicon = self._lexicon
        clauses = split_clauses(text.text)
        if question.follows_digression and is_acknowledgement(lexicon, clauses):
            answer = ResolvedAnswer(probabilities, entities, ScoredAct(DialogueAct.OTHER, 1.0))
            if self._recognizer.recognize_act(clauses).act is DialogueAct.AFFIRM:
                return _reject_labels(answer, self._answer_masks[DialogueAct.AFFIRM])
        if example_intents := lexicon.intents_by_example.get(get_message_key(clauses)):
            return self._resolve_example(clauses, example_intents, probabilities, entities)

        affirm_mask = self._answer_masks[DialogueAct.AFFIRM]
        if affirm_mask.any() and is_yes_with_next_value(
            lexicon, text.text, entities, question.entities_after_yes
        ):
            scored_act = ScoredAct(DialogueAct.AFFIRM, ANSWER_CONFIDENCE)
            mask = self._select_answer_labels(scored_act.act, clauses, probabilities)
            return ResolvedAnswer(_promote_labels(probabilities, mask), entities, scored_act)

        clauses = [
            clause._replace(words=tuple(map(lexicon.correct_word, clause.words)))
            for clause in clauses
        ]
        has_faq = probabilities[self._question_mask].max(initial=0) >= MIN_FAQ_CONFIDENCE
        scored_act = self._recognizer.recognize_act(clauses, has_faq)
        echoed_words = find_echoed_words(clauses, question.text)
        if is_echoing_yes(lexicon, clauses, echoed_words, text.word_lists):
            scored_act = ScoredAct(DialogueAct.AFFIRM, ANSWER_CONFIDENCE)
        if scored_act.act in _ANSWER_ACTS and self._has_value(text, entities, scored_act):
            is_amendment = scored_act.act is DialogueAct.AFFIRM
            scored_act = scored_act._replace(
                act=DialogueAct.HEDGE if is_amendment else DialogueAct.OTHER
            )
        rejected = self._create_mask(self._find_dissimilar_replies(clauses))
        if scored_act.act is not DialogueAct.AFFIRM:
            rejected |= self._answer_masks[DialogueAct.AFFIRM]
        rejected |= self._create_mask(self.find_contradicted_intents(text.text))
        if awaits_answer and scored_act.act is DialogueAct.HEDGE:
            # "Yes, but later" is no goodbye, although it resembles one more than any other intent.
            rejected |= self._create_mask(lexicon.social_intents)
        should_promote = self._should_promote(scored_act.act, clauses, probabilities, awaits_answer)
        is_unclear = scored_act.act not in (*_ANSWER_ACTS, DialogueAct.STOP)
        if (
            awaits_answer
            and is_unclear
            and is_elaborated_no(lexicon, clauses, echoed_words, text.word_lists)
        ):
            # The rest of the message may be a correction or a request, which keeps its intent.
            scored_act = ScoredAct(DialogueAct.NEGATE, ANSWER_CONFIDENCE)
            should_promote = not entities and self._should_promote(
                scored_act.act, clauses, probabilities, awaits_answer=False
            )
        if should_promote:
            mask = self._select_answer_labels(scored_act.act, clauses, probabilities)
            probabilities = _promote_labels(probabilities, mask)
            entities = []
        return _reject_labels(ResolvedAnswer(probabilities, entities, scored_act), rejected)

    def find_contradicted_intents(self, text: str) -> Sequence[str]:
        """Return the lexicon's accepting intents if `text` has a reservation, or else none."""
        lexicon = self._lexicon
        if not lexicon.accepting_intents:
            return []
        clauses = split_clauses(text)
        if not has_reservation(lexicon, clauses):
            return []
        example_intents = lexicon.intents_by_example.get(get_message_key(clauses), ())
        return [intent for intent in lexicon.accepting_intents if intent not in example_intents]

    def is_explicit_answer(self, text: str) -> bool:
        """Return whether `text` has a word such as "yes", "ok" or "no"."""
        lexicon = self._lexicon
        answer_words = [*lexicon.yes_words, *lexicon.agreement_words, *lexicon.no_words]
        return contains_phrase(split_words(text), answer_words)

    def _resolve_example(
        self,
        clauses: Sequence[Clause],
        intents: Sequence[str],
        probabilities: np.ndarray,
        entities: ScoredSpans,
    ) -> ResolvedAnswer:
        """Return the prediction for a text that is a training example of `intents`."""
        mask = self._create_mask(intents)
        is_answer = np.logical_or(*self._answer_masks.values())
        if is_answer[1 + probabilities[1:].argmax()] or (mask & is_answer).any():
            probabilities = _promote_labels(probabilities, mask)
        intent = self._label_intents[np.where(mask, probabilities, -1).argmax()]
        scored_act = ScoredAct(DialogueAct(self._lexicon.intent_acts[intent]), 1.0)
        if scored_act.act is DialogueAct.UNKNOWN:
            scored_act = self._recognizer.recognize_act(clauses)
        return ResolvedAnswer(probabilities, entities, scored_act)

    def _has_value(self, text: TokenizedText, entities: ScoredSpans, scored_act: ScoredAct) -> bool:
        """Return whether an entity is more than a misread word of the answer itself."""
        vocabulary = self._lexicon.get_vocabulary(scored_act.act)
        words = [
            word for span, _ in entities for word in split_words(text.text[span.start : span.end])
        ]
        if not vocabulary.issuperset(words):
            return True
        # In a known phrase such as "that's the one", a number is no value.
        has_only_known_phrases = scored_act.confidence == 1
        has_number = any(get_word_class(word, text.word_lists) for word in words)
        return has_number and not has_only_known_phrases

    def _find_dissimilar_replies(self, clauses: Sequence[Clause]) -> list[str]:
        """Return the intents of unknown act whose example clauses do not make up the message."""
        return [
            intent
            for intent, phrases in self._lexicon.phrases_by_unknown_reply.items()
            if not clauses
            or any(
                None in segment_clause(clause, dict.fromkeys(phrases, intent)) for clause in clauses
            )
        ]

    def _should_promote(
        self,
        act: DialogueAct,
        clauses: Sequence[Clause],
        probabilities: np.ndarray,
        awaits_answer: bool | None,
    ) -> bool:
        """Return whether the message gets the bot's intent for `act`, if there is one."""
        if act not in _ANSWER_ACTS or not self._answer_masks[act].any():
            return False
        if awaits_answer is None:
            answer_words = [*self._lexicon.yes_words, *self._lexicon.no_words]
            awaits_answer = any(contains_phrase(clause.words, answer_words) for clause in clauses)
        # After "How are you?", "awesome" belongs to an intent for a good mood.
        is_competitor = ~np.logical_or(*self._answer_masks.values())
        competing_confidence = probabilities[1:][is_competitor[1:]].max(initial=0)
        return awaits_answer or competing_confidence < COMPETING_INTENT_CONFIDENCE

    def _select_answer_labels(
        self, act: DialogueAct, clauses: Sequence[Clause], probabilities: np.ndarray
    ) -> np.ndarray:
        """Return the mask of the labels that a clear yes or no may get.

        An intent for a yes with a question answers one particular question. Unless the message
        clearly has that intent, it gets a plain yes, and its question becomes a secondary intent.
        """
        mask = self._answer_masks[act]
        plain_mask = mask & ~self._affirmed_question_mask
        confidence = probabilities[mask & self._affirmed_question_mask].max(initial=0)
        is_combined = confidence >= MIN_COMBINED_CONFIDENCE and has_reservation(
            self._lexicon, clauses
        )
        return mask if is_combined or not plain_mask.any() else plain_mask

    def _create_mask(self, intents: Collection[str]) -> np.ndarray:
        """Return whether each label belongs to one of `intents`."""
        return np.array([intent in intents for intent in self._label_intents])


def _promote_labels(probabilities: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Return `probabilities` with at least `ANSWER_CONFIDENCE` for the best label in `mask`."""
    label_id = np.where(mask, probabilities, -1).argmax()
    if probabilities[label_id] >= ANSWER_CONFIDENCE:
        return probabilities
    promoted = probabilities * (1 - ANSWER_CONFIDENCE) / (1 - probabilities[label_id])
    promoted[label_id] = ANSWER_CONFIDENCE
    return promoted


def _reject_labels(answer: ResolvedAnswer, mask: np.ndarray) -> ResolvedAnswer:
    """Return `answer` with the probability of the labels in `mask` moved to out of scope."""
    original = answer.intent_probabilities
    probabilities = np.where(mask, 0, original)
    probabilities[0] += original[mask].sum()
    is_top_rejected = mask[1 + original[1:].argmax()]
    is_fallback = bool(is_top_rejected and probabilities[1:].max() < MIN_ALTERNATIVE_CONFIDENCE)
    return answer._replace(intent_probabilities=probabilities, is_fallback=is_fallback)

"""Construction of the dialogue-act lexicon and the labeled clauses from a bot's examples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import ceil
from statistics import fmean, median

from rasa_mtrl.dialogue import USER, Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.features.tokenizer import TokenizedText
from rasa_mtrl.nlu.dialogue_acts.combined_answers import (
    has_reservation,
    is_affirmed_question,
    starts_with_yes,
)
from rasa_mtrl.nlu.dialogue_acts.intent_acts import (
    MAX_SAMPLED_EXAMPLES,
    MIN_ACT_FRACTION,
    infer_intent_acts,
)
from rasa_mtrl.nlu.dialogue_acts.lexicon import DialogueActLexicon
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    contains_phrase,
    has_number_or_day,
    load_phrase_labels,
    load_phrases,
    segment_clause,
)
from rasa_mtrl.text.clauses import Clause, get_message_key, split_clauses

# An intent of unknown act could be a yes if its median example has at most this many words.
MAX_UNKNOWN_REPLY_LENGTH = 4

_ANSWER_ACTS = (DialogueAct.AFFIRM, DialogueAct.NEGATE)
_ACCEPTING_ACTS = (DialogueAct.OTHER, DialogueAct.INFORM)


def complete_intent_acts(
    examples: Sequence[TokenizedText], language: str, known_acts: Mapping[str, DialogueAct]
) -> dict[str, DialogueAct]:
    """Return the act of each intent of `examples`: from `known_acts`, or else inferred."""
    turns_by_intent = {
        intent: [Turn(USER, intent, text.text, spans=text.spans or ()) for text in texts]
        for intent, texts in _group_by_intent(examples).items()
    }
    missing = {key: turns for key, turns in turns_by_intent.items() if key not in known_acts}
    acts = {**known_acts, **infer_intent_acts(missing, language)}
    return {intent: acts[intent] for intent in turns_by_intent}


def build_lexicon(
    examples: Sequence[TokenizedText],
    language: str,
    intent_acts: Mapping[str, DialogueAct],
    reply_intents: Collection[str],
    confirming_intents: Collection[str],
) -> DialogueActLexicon | None:
    """Return the lexicon, or None if no example has an intent.

    `reply_intents` are the intents that the stories use only in reply to the bot, and
    `confirming_intents` those that they use only in place of a yes.
    """
    examples_by_intent = _group_by_intent(examples)
    unknown_replies = {
        intent: sorted({clause.key for text in texts for clause in split_clauses(text.text)})
        for intent, texts in examples_by_intent.items()
        if intent_acts[intent] is DialogueAct.UNKNOWN
        and intent in reply_intents
        and _is_short_reply(texts)
    }
    if not examples_by_intent:
        return None
    lexicon = DialogueActLexicon(
        phrase_labels=dict(load_phrase_labels(language)),
        yes_words=load_phrases(language, "yes"),
        agreement_words=load_phrases(language, "agreement"),
        no_words=load_phrases(language, "no"),
        restricting_words=load_phrases(language, "condition", "negation"),
        interrogative_words=load_phrases(language, "interrogative"),
        objection_words=load_phrases(
            language, "condition", "amendment", "counterproposal", "negation", "no", "number", "day"
        ),
        question_openers=load_phrases(language, "question_opener"),
        indirect_question_phrases=load_phrases(language, "indirect_question"),
        intent_acts={intent: act.value for intent, act in intent_acts.items()},
        intents_by_example={},
        phrases_by_unknown_reply=unknown_replies,
        acknowledgements=load_phrases(language, "acknowledgement"),
        conjunctions=load_phrases(language, "conjunction"),
        social_intents=[
            intent
            for intent, texts in examples_by_intent.items()
            if intent_acts[intent] in (DialogueAct.GREETING, DialogueAct.GOODBYE)
            or (intent_acts[intent] is DialogueAct.OTHER and _is_courtesy(texts, language))
        ],
        affirmed_question_intents=[],
        accepting_intents=[],
    )
    clause_lists_by_intent = {
        intent: [split_clauses(text.text) for text in texts]
        for intent, texts in examples_by_intent.items()
    }
    for intent, clause_lists in clause_lists_by_intent.items():
        act = intent_acts[intent]
        if act is DialogueAct.AFFIRM:
            if _is_common(is_affirmed_question(item, language) for item in clause_lists):
                lexicon.affirmed_question_intents.append(intent)
        elif act in _ACCEPTING_ACTS and intent not in lexicon.social_intents:
            is_yes = _is_common(starts_with_yes(item, language) for item in clause_lists)
            is_reserved = _is_common(has_reservation(lexicon, item) for item in clause_lists)
            if (is_yes or intent in confirming_intents) and not is_reserved:
                lexicon.accepting_intents.append(intent)
    for intent, texts in examples_by_intent.items():
        act = intent_acts[intent]
        is_plain_answer = act in _ANSWER_ACTS and intent not in lexicon.affirmed_question_intents
        for text, clauses in zip(texts, clause_lists_by_intent[intent]):
            if clauses:
                lexicon.intents_by_example.setdefault(get_message_key(clauses), []).append(intent)
            if is_plain_answer and not text.spans:
                for clause in _select_answer_clauses(clauses, act, lexicon):
                    if not has_number_or_day(clause.words, language):
                        lexicon.phrase_labels.setdefault(clause.key, act.value)
    return lexicon


def iter_other_clauses(
    examples: Sequence[TokenizedText], lexicon: DialogueActLexicon
) -> Iterator[tuple[str, str]]:
    """Yield the key and label of the longest clause of each example that is no yes and no no."""
    for intent, texts in _group_by_intent(examples).items():
        act = DialogueAct(lexicon.intent_acts[intent])
        if act in _ANSWER_ACTS:
            continue
        if act is DialogueAct.INFORM:
            act = DialogueAct.OTHER
        for text in texts:
            clause = max(split_clauses(text.text), key=lambda item: len(item.words), default=None)
            if clause and clause.key not in lexicon.phrase_labels:
                yield clause.key, (DialogueAct.QUESTION if clause.is_question else act).value


def _select_answer_clauses(
    clauses: Sequence[Clause], act: DialogueAct, lexicon: DialogueActLexicon
) -> list[Clause]:
    """Return the clauses of an example that have the `act` of its intent."""
    if len(clauses) == 1:
        return [clause for clause in clauses if not clause.is_question]
    # After a no, a clause may have any act: "no, send it to my office".
    if act is DialogueAct.NEGATE:
        return [clause for clause in clauses[:1] if not clause.is_question]
    excluded_phrases = [*lexicon.question_openers, *lexicon.restricting_words]
    return [
        clause
        for clause in clauses
        if not (clause.is_question or contains_phrase(clause.words, excluded_phrases))
    ]


def _is_courtesy(examples: Sequence[TokenizedText], language: str) -> bool:
    """Return whether enough of `examples` are thanks or apologies, perhaps with an "ok"."""
    sample = examples[:: ceil(len(examples) / MAX_SAMPLED_EXAMPLES)]
    phrase_labels = load_phrase_labels(language)
    label_sets = [
        {
            label
            for clause in split_clauses(item.text)
            for label in segment_clause(clause, phrase_labels)
        }
        for item in sample
    ]
    return _is_common(labels - {DialogueAct.AFFIRM} == {COURTESY} for labels in label_sets)


def _is_common(matches: Iterable[bool]) -> bool:
    """Return whether enough of an intent's examples match to give that intent a property."""
    return fmean(matches) >= MIN_ACT_FRACTION


def _is_short_reply(examples: Sequence[TokenizedText]) -> bool:
    if any(example.spans for example in examples):
        return False
    return median(len(example.text.split()) for example in examples) <= MAX_UNKNOWN_REPLY_LENGTH


def _group_by_intent(examples: Sequence[TokenizedText]) -> dict[str, list[TokenizedText]]:
    """Return the examples of each intent. Those of a retrieval intent form one group."""
    examples_by_intent = defaultdict(list)
    for example in examples:
        if example.intent:
            examples_by_intent[example.intent.partition("/")[0]].append(example)
    return examples_by_intent

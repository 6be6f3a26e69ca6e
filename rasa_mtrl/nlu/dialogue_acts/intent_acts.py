"""Inference of the dialogue act of each intent, without a trained model."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rasa_mtrl.dialogue import Turn
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.nlu.dialogue_acts.combined_answers import is_affirmed_question
from rasa_mtrl.nlu.dialogue_acts.phrases import (
    COURTESY,
    contains_phrase,
    has_number_or_day,
    load_phrase_labels,
    load_phrases,
    segment_clause,
    starts_with_phrase,
)
from rasa_mtrl.text.clauses import has_question_mark, split_clauses, split_words

MAX_SAMPLED_EXAMPLES = 40
# The number of sampled examples is reduced to keep the total near this limit.
MAX_TOTAL_EXAMPLES = 1500
MIN_SAMPLED_EXAMPLES = 8
# An intent has an act if at least this fraction of its examples do. The others may be unknown.
MIN_ACT_FRACTION = 0.4
# An intent only supplies values if entities cover this fraction of its average example.
MIN_ENTITY_COVERAGE = 0.65
# The lower limit applies if enough of the examples are a value and nothing else.
MIN_ENTITY_COVERAGE_WITH_BARE_VALUES = 0.35
MIN_BARE_VALUE_FRACTION = 0.15
# In words. A longer example is no affirmation merely because it has a word such as "yes".
MAX_AFFIRMATION_LENGTH = 8

_ACT_BY_CONVENTIONAL_NAME = {
    name: act
    for act, names in {
        DialogueAct.AFFIRM: ("affirm", "yes", "confirm", "agree", "accept"),
        DialogueAct.NEGATE: ("deny", "no", "negate", "disagree", "decline", "reject"),
        DialogueAct.INFORM: ("inform",),
        DialogueAct.GREETING: ("greet", "greeting", "hello"),
        DialogueAct.GOODBYE: ("goodbye", "bye"),
        DialogueAct.STOP: ("stop", "cancel"),
        DialogueAct.FOLLOW_UP: ("explain", "why"),
        DialogueAct.REPEAT: ("repeat",),
    }.items()
    for name in names
}
# The word lists of which an intent must have a word to have the act. An intent whose examples are
# only evaluations, such as "great" or "awful", is no answer to a yes/no question.
_REQUIRED_WORD_LISTS = {DialogueAct.AFFIRM: ("yes", "agreement"), DialogueAct.NEGATE: ("no",)}
_SALUTATIONS = (DialogueAct.GREETING, DialogueAct.GOODBYE)


def infer_intent_acts(
    examples_by_intent: Mapping[str, Sequence[Turn]], language: str
) -> dict[str, DialogueAct]:
    """Return the dialogue act of each intent, from its examples in `language`.

    The name of an intent is evidence only if it has no examples.
    """
    classifier = _ExampleClassifier(language)
    sample_size = MAX_TOTAL_EXAMPLES // max(len(examples_by_intent), 1)
    sample_size = min(max(sample_size, MIN_SAMPLED_EXAMPLES), MAX_SAMPLED_EXAMPLES)
    return {
        intent: classifier.classify_intent(_sample_examples(examples, sample_size))
        if examples
        else _ACT_BY_CONVENTIONAL_NAME.get(intent, DialogueAct.OTHER)
        for intent, examples in examples_by_intent.items()
    }


class _ExampleClassifier:
    """Classifies examples by the phrases of one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._phrase_labels = load_phrase_labels(language)
        self._yes_words = load_phrases(language, "yes")
        self._question_openers = load_phrases(language, "question_opener")
        self._required_words = {
            act: load_phrases(language, *names) for act, names in _REQUIRED_WORD_LISTS.items()
        }

    def classify_intent(self, examples: Sequence[Turn]) -> DialogueAct:
        """Return the act of the intent that has the non-empty `examples`."""
        if _is_mostly_entities(examples):
            return DialogueAct.INFORM
        if not self._phrase_labels:
            return DialogueAct.UNKNOWN
        acts = list(map(self._classify_example, examples))
        # An intent for both "why?" and "pardon?" is a follow-up.
        if acts.count(DialogueAct.REPEAT) < MIN_ACT_FRACTION * len(acts):
            acts = [DialogueAct.FOLLOW_UP if act is DialogueAct.REPEAT else act for act in acts]
        counts = Counter(act for act in acts if act is not DialogueAct.OTHER)
        for act, count in counts.most_common(1):
            texts = [example.text for example, other in zip(examples, acts) if other is act]
            if count >= MIN_ACT_FRACTION * len(examples) and self._has_required_word(act, texts):
                return act
        return DialogueAct.OTHER

    def _has_required_word(self, act: DialogueAct, texts: Sequence[str | None]) -> bool:
        if act not in self._required_words:
            return True
        return any(
            contains_phrase(split_words(text or ""), self._required_words[act]) for text in texts
        )

    def _classify_example(self, example: Turn) -> DialogueAct:
        clauses = split_clauses(example.text or "")
        if not clauses:
            return DialogueAct.OTHER
        labels_by_clause = [segment_clause(clause, self._phrase_labels) for clause in clauses]
        labels = [label for labels in labels_by_clause for label in labels]
        content_labels = [label for label in labels if label != COURTESY]
        first_words = clauses[0].words
        starts_with_yes = starts_with_phrase(first_words, self._yes_words)
        first_label = content_labels[0] if content_labels else None
        if first_label and set(content_labels) == {first_label}:
            # "Great, thanks" is typical of an intent for thanks.
            is_thanks = first_label == DialogueAct.AFFIRM and not starts_with_yes
            if is_thanks and COURTESY in labels:
                return DialogueAct.OTHER
            return DialogueAct(first_label)
        for act in _SALUTATIONS:
            if 2 * content_labels.count(act) >= len(content_labels) > 0:
                return act
        # A question with a value, such as "How about Friday?", may be a reply.
        if example.spans:
            return DialogueAct.OTHER
        if is_affirmed_question(clauses, self._language):
            return DialogueAct.AFFIRM
        if has_question_mark(example.text or ""):
            return DialogueAct.QUESTION
        if starts_with_phrase(first_words, self._question_openers):
            return DialogueAct.QUESTION
        no_words = self._required_words[DialogueAct.NEGATE]
        if first_label == DialogueAct.NEGATE and starts_with_phrase(first_words, no_words):
            return DialogueAct.NEGATE
        words = split_words(example.text or "")
        if has_number_or_day(words, self._language):
            return DialogueAct.OTHER
        is_short = starts_with_yes or len(words) <= MAX_AFFIRMATION_LENGTH
        has_objection = not set(content_labels) <= {DialogueAct.AFFIRM, DialogueAct.OTHER, None}
        if is_short and contains_phrase(words, self._yes_words) and not has_objection:
            return DialogueAct.AFFIRM
        return DialogueAct.OTHER


def _sample_examples(examples: Sequence[Turn], count: int) -> list[Turn]:
    """Return at most `count` evenly spaced examples, whatever the order of `examples` is."""
    ordered = sorted(examples, key=lambda example: (example.text or "", len(example.spans)))
    count = min(count, len(ordered))
    return [ordered[index * len(ordered) // count] for index in range(count)]


def _is_mostly_entities(examples: Sequence[Turn]) -> bool:
    coverages = [
        sum(span.end - span.start for span in example.spans)
        / max(len((example.text or "").rstrip(".!")), 1)
        for example in examples
    ]
    has_bare_values = coverages.count(1) >= MIN_BARE_VALUE_FRACTION * len(examples)
    min_coverage = MIN_ENTITY_COVERAGE_WITH_BARE_VALUES if has_bare_values else MIN_ENTITY_COVERAGE
    return sum(coverages) >= min_coverage * len(examples)

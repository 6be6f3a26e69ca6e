"""Statistics of the annotated entity values, for judging whether a text answers a slot request."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rasa_mtrl.features.tokenizer import Token, TokenizedText
from rasa_mtrl.nlu.slot_requests.slot_request import SlotRequest
from rasa_mtrl.nlu.token_hints import (
    DAY_HINT,
    NEGATED_HINT,
    NUMBER_HINT,
    get_word_class,
    is_non_answer_word,
)
from rasa_mtrl.text.clauses import has_question_mark
from rasa_mtrl.text.matching import find_phrase_spans, get_value_key
from rasa_mtrl.text.negation import contains_negation
from rasa_mtrl.text.normalization import fold_text, normalize_phrase
from rasa_mtrl.text.word_lists import WordLists

# The value types. Saved models contain these strings. A name is any value of no other type.
NUMBER_TYPE = NUMBER_HINT
DAY_TYPE = DAY_HINT
EMAIL_TYPE = "email"
NAME_TYPE = "name"
ALL_VALUE_TYPES = (NAME_TYPE, NUMBER_TYPE, DAY_TYPE, EMAIL_TYPE)


@dataclass
class EntityValueStatistics:
    """The words and types with which each entity occurs in the training examples.

    All words are in the form that `fold_text` returns.
    """

    # All words of the examples.
    known_words: list[str]
    # For each affirmation intent, the value keys of its examples with a negation, as in "why not".
    negated_examples_by_affirm_intent: dict[str, list[str]]
    value_words_by_entity: dict[str, list[str]]
    value_types_by_entity: dict[str, list[str]]
    # In words.
    max_value_length_by_entity: dict[str, int]
    # Words that occur next to a value more often than inside one, such as "food" in "thai food".
    context_words_by_entity: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._known_word_set = frozenset(self.known_words)
        self._value_word_sets = {
            entity: frozenset(words) for entity, words in self.value_words_by_entity.items()
        }

    def is_known_word(self, token: Token) -> bool:
        """Return whether `token` occurs in any example."""
        return fold_text(token.text) in self._known_word_set

    def is_value_word(self, token: Token, entity: str) -> bool:
        """Return whether `token` occurs in an annotated value of `entity`."""
        return fold_text(token.text) in self._value_word_sets.get(entity, ())

    def is_context_word(self, token: Token, entity: str) -> bool:
        """Return whether `token` usually occurs next to values of `entity`, not inside them."""
        return fold_text(token.text) in self.context_words_by_entity.get(entity, ())

    def get_value_types(self, request: SlotRequest) -> Sequence[str]:
        """Return the value types that answer `request`: all of them for an unannotated entity."""
        if request.is_numeric:
            return (NUMBER_TYPE,)
        return self.value_types_by_entity.get(request.entity, ALL_VALUE_TYPES)

    def can_be_in_value(self, token: Token, request: SlotRequest, word_lists: WordLists) -> bool:
        """Return whether `token` is a plausible word of the requested value."""
        if NEGATED_HINT in token.hints or not token.is_word:
            return False
        if request.choices is not None:
            return request.has_choice([token])
        value_type = get_value_type([token], word_lists)
        if value_type != NAME_TYPE:
            return value_type in self.get_value_types(request)
        if is_non_answer_word(token, word_lists) or fold_text(token.text) in word_lists.stop_words:
            return False
        is_unseen = token.text[0].isalpha() and not self.is_known_word(token)
        if is_unseen and NAME_TYPE in self.get_value_types(request):
            return True
        return self.is_value_word(token, request.entity)

    def is_digression(self, text: TokenizedText, request: SlotRequest) -> bool:
        """Return whether `text` is a question or a refusal in reply to a request for a name.

        Other value types are recognizable even in such a text, so for them the result is False.
        """
        if NAME_TYPE not in self.get_value_types(request):
            return False
        return is_question(text) or any(
            is_non_answer_word(token, text.word_lists) for token in text.tokens
        )

    def is_non_answer(self, words: Sequence[Token], entity: str, word_lists: WordLists) -> bool:
        """Return whether `words`, such as "stop", must be rejected as a value of `entity`.

        Nothing is rejected for an entity whose annotated values contain such words.
        """
        if not word_lists.non_answer_words.isdisjoint(self._value_word_sets.get(entity, ())):
            return False
        return all(
            is_non_answer_word(word, word_lists) and not self.is_value_word(word, entity)
            for word in words
        )

    def is_negated_affirmation(self, text: TokenizedText, intent: str) -> bool:
        """Return whether `intent` is an affirmation that `text` negates, as "absolutely not" does.

        The result is False if `text` begins with an affirmation ("yes, I don't mind"), or if it
        contains an example of `intent` that has a negation ("why not").
        """
        negated_examples = self.negated_examples_by_affirm_intent.get(intent)
        words = (token.text for token in text.tokens)
        if negated_examples is None or not contains_negation(words, text.word_lists):
            return False
        if any(example_key in get_value_key(text.text) for example_key in negated_examples):
            return False
        return normalize_phrase(text.tokens[0].text) not in text.word_lists.yes_words


def is_question(text: TokenizedText) -> bool:
    """Return whether `text` has a question mark or a phrase such as "please tell"."""
    return has_question_mark(text.text) or any(
        any(find_phrase_spans(phrase, text.text)) for phrase in text.word_lists.request_phrases
    )


def get_value_type(words: Sequence[Token], word_lists: WordLists) -> str:
    """Return the first of the types email, day and number that one of `words` has, or else name."""
    word_types = {
        EMAIL_TYPE if "@" in word.text else get_word_class(word.text, word_lists) for word in words
    }
    for value_type in (EMAIL_TYPE, DAY_TYPE, NUMBER_TYPE):
        if value_type in word_types:
            return value_type
    return NAME_TYPE

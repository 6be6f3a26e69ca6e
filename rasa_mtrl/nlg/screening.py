"""Detect delexicalization errors: a value left in a template, or one removed by coincidence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import and_

from rasa_mtrl.constants import DEFAULT_LANGUAGE
from rasa_mtrl.dialogue import SYSTEM, Dialogue
from rasa_mtrl.nlg.names import find_templates_with_names
from rasa_mtrl.nlg.templates import strip_placeholders
from rasa_mtrl.nlg.variable_phrases import (
    Phrase,
    find_proper_nouns,
    find_templates_with_variables,
    find_templates_with_varying_words,
    split_words,
)
from rasa_mtrl.text.word_lists import load_word_lists

# A word that the bot uses in fewer conversations than this is treated as a value.
MIN_CONVERSATIONS_PER_WORD = 3
# A known value is treated as an ordinary phrase if its unannotated occurrences outnumber its
# annotated ones by this factor. For example, "you" is occasionally annotated as a guest count.
MIN_UNANNOTATED_RATIO = 20
# "Which one?" and "How can I help you today?" contain no value.
_AMBIGUOUS_VALUE_WORDS = {"one", "today"}


def find_templates_with_residual_values(
    dialogues: Sequence[Dialogue],
    values: Iterable[str],
    language: str = DEFAULT_LANGUAGE,
    responses: Collection[str] = (),
) -> set[str]:
    """Return the system templates that contain a number, a day, a name or another value.

    `values` has one item for each annotated occurrence of a value, so it contains repeats.
    `responses` are texts that the bot's author wrote. They are never returned.
    """
    conversations = _group_templates_by_conversation(dialogues)
    words_by_template = {
        template: split_words(strip_placeholders(template))
        for templates in conversations
        for template in templates
    }
    annotated_counts = Counter(map(split_words, values))
    value_lengths = set(map(len, annotated_counts)) - {0}
    values_by_template = {
        template: annotated_counts.keys() & _collect_ngrams(words, value_lengths)
        for template, words in words_by_template.items()
    }

    conversation_counts: Counter[str] = Counter()
    unannotated_counts: Counter[Phrase] = Counter()
    for templates in conversations:
        conversation_counts.update(
            {word for template in templates for word in words_by_template[template]}
        )
        unannotated_counts.update(
            phrase for template in templates for phrase in values_by_template[template]
        )

    word_lists = load_word_lists(language)
    value_words = word_lists.number_words | word_lists.day_words

    def is_value_word(word: str) -> bool:
        is_rare = conversation_counts[word] < MIN_CONVERSATIONS_PER_WORD
        return is_rare or _is_number_or_day(word, value_words)

    def is_value_phrase(phrase: Phrase) -> bool:
        return unannotated_counts[phrase] < MIN_UNANNOTATED_RATIO * annotated_counts[phrase]

    templates_with_values = {
        template
        for template, words in words_by_template.items()
        if any(map(is_value_word, words)) or any(map(is_value_phrase, values_by_template[template]))
    }
    templates_with_values |= _find_templates_with_varying_names(dialogues, responses)
    templates_with_values |= find_templates_with_names(
        words_by_template.keys() - templates_with_values, responses, language
    )
    return templates_with_values.difference(responses)


def find_saved_templates_with_values(
    templates: Collection[str], value_words: Collection[str], *, allows_constant_numbers: bool
) -> set[str]:
    """Return those of one action's `templates` that contain a value, without using the stories.

    Each template counts as one conversation. `value_words` are the number words and the days. If
    `allows_constant_numbers` is true, a number or a day that the templates share is not a value.
    """

    def find_numbers(template: str) -> set[str]:
        words = split_words(strip_placeholders(template))
        return {word for word in words if _is_number_or_day(word, value_words)}

    templates_with_values = find_templates_with_variables(templates)
    templates_with_values |= find_templates_with_varying_words(
        [[template] for template in templates],
        lambda template: find_proper_nouns(template) | find_numbers(template),
    )
    if not allows_constant_numbers:
        templates_with_values.update(filter(find_numbers, templates))
    return templates_with_values


def find_coincidental_templates(
    utterance_template_pairs: Iterable[tuple[str, str]], language: str
) -> set[str]:
    """Return the templates whose removed value may have equalled a slot value by coincidence.

    The 2 in "It takes 2 days" need not be the guest count 2, unless another story has 3 days for
    3 guests. A template is returned if all of its source utterances also occur without being
    delexicalized, or if the same number was removed from all of them.
    """
    utterances_by_template: dict[str, set[str]] = defaultdict(set)
    for utterance, template in utterance_template_pairs:
        utterances_by_template[template].add(utterance)
    verbatim_templates = {
        template
        for template, utterances in utterances_by_template.items()
        if template in utterances
    }
    return {
        template
        for template, utterances in utterances_by_template.items()
        if template not in verbatim_templates
        and (
            utterances <= verbatim_templates or _has_constant_number(template, utterances, language)
        )
    }


def _is_number_or_day(word: str, value_words: Collection[str]) -> bool:
    is_listed = word in value_words and word not in _AMBIGUOUS_VALUE_WORDS
    return is_listed or any(map(str.isdigit, word))


def _find_templates_with_varying_names(
    dialogues: Sequence[Dialogue], responses: Iterable[str]
) -> set[str]:
    """Return the templates with a phrase or a proper noun that varies within their action.

    This finds the names that are too common to be rare words.
    """
    conversations_by_action: dict[str | None, dict[str, set[str]]] = defaultdict(dict)
    for dialogue in dialogues:
        for turn in dialogue.turns:
            if turn.speaker == SYSTEM and turn.text:
                conversations_by_action[turn.label].setdefault(dialogue.name, set()).add(turn.text)
    response_nouns = set().union(*map(find_proper_nouns, responses))
    templates = set()
    for templates_by_name in conversations_by_action.values():
        conversations = templates_by_name.values()
        templates |= find_templates_with_variables(set().union(*conversations))
        templates |= find_templates_with_varying_words(
            conversations, lambda template: find_proper_nouns(template) - response_nouns
        )
    return templates


def _group_templates_by_conversation(dialogues: Sequence[Dialogue]) -> list[set[str]]:
    """Return each conversation's system templates. Variants of a story count as one."""
    templates_by_name: dict[str, set[str]] = defaultdict(set)
    for dialogue in dialogues:
        templates_by_name[dialogue.name].update(
            turn.text for turn in dialogue.turns if turn.speaker == SYSTEM and turn.text
        )
    return list(templates_by_name.values())


def _has_constant_number(template: str, utterances: Iterable[str], language: str) -> bool:
    """Return whether all `utterances` share a number that was removed from `template`."""
    shared_numbers = reduce(and_, (_count_numbers(utterance, language) for utterance in utterances))
    return bool(shared_numbers - _count_numbers(template, language))


def _count_numbers(template: str, language: str) -> Counter[str]:
    words = split_words(strip_placeholders(template))
    number_words = load_word_lists(language).number_words
    return Counter(word for word in words if word.isdigit() or word in number_words)


def _collect_ngrams(words: Phrase, lengths: Iterable[int]) -> set[Phrase]:
    return {
        words[start : start + length]
        for length in lengths
        for start in range(len(words) - length + 1)
    }

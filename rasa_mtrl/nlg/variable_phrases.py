"""Detect values by comparing the templates of one action, without annotations or word lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from rasa_mtrl.nlg.templates import strip_placeholders
from rasa_mtrl.text.normalization import fold_text

# A position in a template is a variable if this many distinct phrases occur there.
MIN_PHRASES_PER_VARIABLE = 3
MAX_VARIABLE_WORD_COUNT = 3
# A word in this fraction of an action's conversations is constant, such as a company's name.
MIN_CONSTANT_FRACTION = 0.9

WORD_PATTERN = re.compile(r"[^\W_]+")
_TOKEN_PATTERN = re.compile(rf"\{{[^{{}}\n]+\}}|{WORD_PATTERN.pattern}")
# A period after a short capitalized word, as in "Mrs. Okonedo", does not end a sentence.
_SENTENCE_END_PATTERN = re.compile(r"[?!\n]|(?<!\b[A-Z])(?<!\b[A-Z]\w)(?<!\b[A-Z]\w\w)\.")

Phrase = tuple[str, ...]


def split_words(text: str) -> Phrase:
    """Return the folded words of `text`."""
    return tuple(WORD_PATTERN.findall(fold_text(text)))


def find_proper_nouns(template: str) -> set[str]:
    """Return the folded form of each capitalized word that does not begin a sentence.

    Single letters, such as the English "I", are left out.
    """
    return {
        fold_text(token)
        for sentence in _SENTENCE_END_PATTERN.split(template)
        for token in _TOKEN_PATTERN.findall(sentence)[1:]
        if len(token) > 1 and token[0].isupper()
    }


def find_templates_with_varying_words(
    conversations: Collection[Collection[str]], find_suspect_words: Callable[[str], Iterable[str]]
) -> set[str]:
    """Return the templates that have a suspect word which is not constant across `conversations`.

    Each conversation is given as the templates that one action has in it.
    """
    templates = set().union(*conversations)
    words_by_template = {
        template: split_words(strip_placeholders(template)) for template in templates
    }
    conversation_counts = Counter(
        word
        for conversation in conversations
        for word in set().union(*(words_by_template[template] for template in conversation))
    )
    min_count = MIN_CONSTANT_FRACTION * len(conversations)
    return {
        template
        for template in templates
        if any(conversation_counts[word] < min_count for word in find_suspect_words(template))
    }


def find_templates_with_variables(templates: Iterable[str]) -> set[str]:
    """Return each group of `templates` that differ only in the short phrase at one position.

    Examples are "thanks anna", "thanks yusuf" and "thanks kim lee". Placeholders are not phrases.
    """
    groups: dict[tuple[Phrase, Phrase], dict[str, Phrase]] = defaultdict(dict)
    for template in templates:
        tokens = tuple(_TOKEN_PATTERN.findall(fold_text(template)))
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + MAX_VARIABLE_WORD_COUNT, len(tokens)) + 1):
                if tokens[end - 1].startswith("{"):
                    break
                if end - start < len(tokens):
                    groups[tokens[:start], tokens[end:]][template] = tokens[start:end]
    return {
        template
        for phrases_by_template in groups.values()
        if len(set(phrases_by_template.values())) >= MIN_PHRASES_PER_VARIABLE
        for template in phrases_by_template
    }

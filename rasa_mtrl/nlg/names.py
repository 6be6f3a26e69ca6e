"""Detect names in templates with a language's word frequencies and personal names."""

from collections.abc import Collection

import regex

from rasa_mtrl.nlg.templates import get_placeholders, strip_placeholders
from rasa_mtrl.nlg.variable_phrases import WORD_PATTERN, find_proper_nouns, split_words
from rasa_mtrl.resources.languages import load_language
from rasa_mtrl.text.clauses import SINGLE_CHARACTER_WORDS
from rasa_mtrl.text.name_lists import load_word_index, load_words
from rasa_mtrl.text.normalization import fold_text
from rasa_mtrl.text.word_index import FREQUENCY_FLAGS, WordFlag
from rasa_mtrl.text.word_lists import load_word_lists

_PERSON_FLAGS = WordFlag.FIRST_NAME | WordFlag.LAST_NAME
_CONTRACTION_PATTERN = regex.compile(r"\b\w+['’]\w+")


def find_templates_with_names(
    templates: Collection[str], responses: Collection[str], language: str
) -> set[str]:
    """Return the `templates` with a word that may be a name and that none of `responses` has.

    The result does not depend on how often a template occurs, because all stories may come from
    one user.
    """
    # The author also wrote the names of the slots, such as "postcode".
    slot_names = {name for template in templates for name in get_placeholders(template)}
    known_words = set().union(*map(split_words, [*responses, *slot_names]))
    titles = load_language(language).words.get("title", ())

    def has_name(template: str) -> bool:
        if any(_has_titled_name(template, title) for title in titles):
            return True
        proper_nouns = find_proper_nouns(template)
        word_index = load_word_index(language, with_places=False)
        text = strip_placeholders(template)
        # The "don" of "don't" is no name, unlike the "John" of "John's".
        contractions = _CONTRACTION_PATTERN.findall(text)
        for contraction, flags in zip(contractions, word_index.get_flags(contractions)):
            if flags & FREQUENCY_FLAGS and not contraction.endswith("s"):
                text = text.replace(contraction, " ")
        words = WORD_PATTERN.findall(text)
        word_flags = word_index.get_flags(words)
        return any(
            _may_be_name(word, flags, fold_text(word) in proper_nouns, language)
            for word, flags in zip(words, word_flags)
            if fold_text(word) not in known_words
        )

    return set(filter(has_name, templates))


def _has_titled_name(template: str, title: str) -> bool:
    """Return whether `template` has a title such as "Mrs" that is not next to a placeholder."""
    title_pattern = regex.escape(fold_text(title))
    if not regex.match(f"[{SINGLE_CHARACTER_WORDS}]", title):
        title_pattern = rf"\b{title_pattern}\b"
    return bool(regex.search(rf"(?<!\}} ?){title_pattern}(?!\.? ?\{{)", fold_text(template)))


def _may_be_name(word: str, flags: int, is_proper_noun: bool, language: str) -> bool:
    """`flags` are the `WordFlag` bits of `word`."""
    is_rare = not flags & FREQUENCY_FLAGS
    if is_proper_noun:
        return is_rare or bool(flags & _PERSON_FLAGS)
    # Ordinary words are names too, as in "Will you pay the bill?"
    if flags & WordFlag.FIRST_NAME and not word.islower():
        return fold_text(word) not in load_word_lists(language).stop_words
    if flags & _PERSON_FLAGS:
        return not flags & WordFlag.FREQUENT
    # In scripts without case, a match of `WORD_PATTERN` may be a whole phrase or part of a word.
    has_case = word.lower() != word.upper()
    return is_rare and has_case and bool(load_words(language, WordFlag.FREQUENT))

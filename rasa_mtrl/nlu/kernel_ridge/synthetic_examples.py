"""Generated texts on which the kernel ridge classifier trains in addition to the bot's examples."""

from collections.abc import Sequence

import numpy as np

from rasa_mtrl.features.tokenizer import TokenizedText, tokenize_text
from rasa_mtrl.resources.languages import load_language

# A pseudoword alternates between these two alphabets. Repeated items are drawn more often.
_ALPHABETS = ("etnrslcdmpgbhf", "aeiouea")
_SUFFIXES = ("", "", "s", "ing", "er", "ed")
_RANDOM_INTEGERS_PER_WORD = 10


def generate_negative_examples(
    count: int, rng: np.random.Generator, language: str
) -> list[TokenizedText]:
    """Return `count` texts without an intent, each of 3 to 8 frequent words and pseudowords.

    Without them, frequent words would indicate an intent in a bot that has few intents.
    """
    frequent_words = load_language(language).words.get("frequent", ())
    examples = []
    for word_count in rng.integers(3, 9, count):
        draws = rng.integers(1 << 30, size=(word_count, _RANDOM_INTEGERS_PER_WORD)).tolist()
        words = (_generate_word(integers, frequent_words) for integers in draws)
        examples.append(tokenize_text(" ".join(words)))
    return examples


def _generate_word(random_integers: list[int], frequent_words: Sequence[str]) -> str:
    """Return a frequent word with probability 0.6, or else 3 to 7 letters and a suffix."""
    type_draw, choice_draw, *part_draws = random_integers
    if frequent_words and type_draw % 5 < 3:
        return frequent_words[choice_draw % len(frequent_words)]
    letter_count = 3 + choice_draw % 5
    parts: list[Sequence[str]] = [_ALPHABETS[index % 2] for index in range(letter_count)]
    parts.append(_SUFFIXES)
    return "".join(choices[draw % len(choices)] for choices, draw in zip(parts, part_draws))

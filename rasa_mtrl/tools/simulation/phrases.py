"""What the simulated user knows of a language: a few phrases, and which intents are a yes or no."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from rasa_mtrl.resources.languages import get_language_code, load_language
from rasa_mtrl.text.normalization import normalize_phrase
from rasa_mtrl.tools.project.examples import NluExample

PHRASES_PATH = Path(__file__).with_name("phrases.yml")
# The lists of stock phrases in a language's resources that an intent is compared with.
_STOCK_CATEGORIES = (
    "affirm",
    "negate",
    "hedge",
    "wait",
    "stop",
    "goodbye",
    "repeat",
    "follow_up",
    "courtesy",
)
# The fraction of an intent's examples that must be stock phrases of one category.
MIN_STOCK_FRACTION = 0.1
# A second yes or no intent needs more, because thanks and praise also have words such as "great".
MIN_ADDITIONAL_FRACTION = 0.4
# Rasa's own two-stage fallback uses these intent names, so they apply in every language.
_CONVENTIONAL_CATEGORIES = {"affirm": "affirm", "deny": "negate"}


class UserPhrases(NamedTuple):
    """The messages that a bot's examples do not provide."""

    # In each template, `{}` stands for the new value.
    corrections: Sequence[str] = ("{}",)
    unclear_yeses: Sequence[str] = ()


class StockIntents(NamedTuple):
    """The intents whose examples are stock phrases, each list in descending order of evidence."""

    yes_intents: Sequence[str]
    no_intents: Sequence[str]
    # Includes both lists above, and stops, goodbyes and other reactions. None is a digression.
    reactions: Sequence[str]


def load_user_phrases(language: str) -> UserPhrases:
    """Return the phrases of `language`. In an unknown language, a correction is a bare value."""
    phrases_by_language = YAML(typ="safe").load(PHRASES_PATH.read_bytes())
    return UserPhrases(**phrases_by_language.get(get_language_code(language), {}))


def find_stock_intents(examples: Iterable[NluExample], language: str) -> StockIntents:
    """Categorize the intents by looking their examples up in the stock phrases of `language`."""
    stock_phrases = load_language(language).examples
    categories_by_phrase = {
        normalize_phrase(phrase): category
        for category in _STOCK_CATEGORIES
        for phrase in stock_phrases.get(category, ())
        if normalize_phrase(phrase)
    }
    counts_by_intent: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for example in examples:
        category = categories_by_phrase.get(normalize_phrase(example.text))
        counts_by_intent[example.intent][category] += 1
    intents_by_category: defaultdict[str, list[str]] = defaultdict(list)
    reactions = []
    for intent, counts in sorted(counts_by_intent.items(), key=_get_evidence_rank):
        category = max(_STOCK_CATEGORIES, key=counts.__getitem__)
        fraction = counts[category] / counts.total()
        if intent in _CONVENTIONAL_CATEGORIES:
            category, fraction = _CONVENTIONAL_CATEGORIES[intent], 1
        if fraction >= MIN_STOCK_FRACTION:
            reactions.append(intent)
            if not intents_by_category[category] or fraction >= MIN_ADDITIONAL_FRACTION:
                intents_by_category[category].append(intent)
    return StockIntents(intents_by_category["affirm"], intents_by_category["negate"], reactions)


def _get_evidence_rank(item: tuple[str, Counter[str | None]]) -> tuple[int, str]:
    """Return a sort key by which the intent with the most stock phrases comes first."""
    intent, counts = item
    return counts[None] - counts.total(), intent

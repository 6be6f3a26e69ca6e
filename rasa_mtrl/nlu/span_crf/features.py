"""The features of a token as the start, a later token and the end of a span.

Saved models contain the names of these features.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rasa_mtrl.features.sparse_features import get_shape_features
from rasa_mtrl.features.tokenizer import Token

# In tokens, the context that counts as a bag of stems.
LEFT_WINDOW = 5
RIGHT_WINDOW = 3
STEM_LENGTH = 5

_BOUNDARY = "|"
_SENTENCE_ENDS = frozenset(".?!。")


class _TokenView(NamedTuple):
    word: str
    stem: str
    # The token's case and its most informative hint.
    category: str
    attributes: tuple[str, ...]
    # Whether the context of a value ends at this token, which is a typed value or ends a sentence.
    ends_context: bool


class TokenFeatures(NamedTuple):
    """The names of a token's features in each position within a span."""

    begin: list[str]
    inside: list[str]
    end: list[str]


def extract_features(tokens: Sequence[Token]) -> list[TokenFeatures]:
    """Return the features of each of `tokens`, which have their hints and no end token."""
    padding = [_TokenView(_BOUNDARY, _BOUNDARY, _BOUNDARY, (), True)] * 3
    views = [*padding, *(_create_view(token.text, token.hints) for token in tokens), *padding]
    result = []
    for index in range(len(padding), len(views) - len(padding)):
        third, second, previous, view, following, next_following = views[index - 3 : index + 3]
        is_initial = previous.word == _BOUNDARY or previous.word in _SENTENCE_ENDS
        left_stems = _get_context_stems(views[max(index - LEFT_WINDOW, 0) : index][::-1])
        right_stems = _get_context_stems(views[index + 1 : index + 1 + RIGHT_WINDOW])
        begin = [
            *(f"b:{name}" for name in view.attributes),
            *(f"b<:{stem}" for stem in left_stems),
            f"b0:{is_initial}:{view.category}",
            f"b1:{previous.word}",
            f"b1c:{previous.category}:{view.category}",
            f"b2:{second.stem}",
            f"b21:{second.stem}:{previous.word}",
            f"b32:{third.stem}:{second.stem}",
        ]
        inside = [
            *(f"i:{name}" for name in view.attributes),
            f"i1:{previous.word}",
            f"i1c:{previous.category}:{view.category}",
            f"i0c:{view.category}:{following.category}",
        ]
        end = [
            *(f"e>:{stem}" for stem in right_stems),
            f"e:{view.word}",
            f"e0c:{view.category}",
            f"e1:{following.word}",
            f"e1c:{following.category}",
            f"e01c:{view.category}:{following.category}",
            f"e12:{following.word}:{next_following.stem}",
            f"e12c:{following.word}:{next_following.category}",
        ]
        result.append(TokenFeatures(begin, inside, end))
    return result


def _get_context_stems(views: Sequence[_TokenView]) -> list[str]:
    """Return the stems of `views` up to the first that ends the context."""
    stems = []
    for view in views:
        if view.ends_context:
            break
        # The ending shows the cue in a compound such as "checkout".
        stems += [view.stem, f"-{view.word[-3:]}"]
    return stems


@lru_cache(maxsize=4096)
def _create_view(text: str, hints: tuple[str, ...]) -> _TokenView:
    word = text.casefold()
    case = "upper" if text.isupper() and len(text) > 1 else "title" if text.istitle() else "lower"
    positions = [hint for hint in hints if hint.endswith((":first", ":next"))]
    word_hints = [hint for hint in hints if hint == "joined" or hint.startswith("word:")]
    category = next(iter([*positions, *(f"{case}:{hint}" for hint in word_hints)]), word)
    attributes = (
        "bias",
        f"w:{word}",
        f"suffix:{word[-3:]}",
        f"prefix:{word[:3]}",
        *get_shape_features(text),
        *hints,
        *(f"{case}:{hint}" for hint in (*word_hints, *positions)),
    )
    ends_context = bool(positions) or word in _SENTENCE_ENDS
    return _TokenView(word, word[:STEM_LENGTH], category, attributes, ends_context)

"""Diagnostics of MTRLPolicy: per-prediction data, and the warning about story conflicts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from rasa.shared.utils.io import raise_warning

from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.policy.model import Prediction, get_top_probabilities
from rasa_mtrl.policy.predictor import AllowedActions

# Limits on the length of the conflict warning. Conflicts are normal in recorded stories.
MAX_STORIES_PER_CONFLICT = 4
MAX_WRITTEN_CONFLICTS = 20
MAX_RECORDED_CONFLICTS = 3


class PredictionDiagnostics(Mapping[str, Any]):
    """The `diagnostic_data` of a prediction. Values are computed on access."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        get_prediction: Callable[[], Prediction],
        allowed_actions: AllowedActions,
    ) -> None:
        self._getters: dict[str, Callable[[], Any]] = {
            "actions": lambda: get_top_probabilities(
                vocabulary.actions, get_prediction().action_probabilities[0]
            ),
            "allowed": lambda: None if allowed_actions is None else sorted(allowed_actions),
            "intents": lambda: get_top_probabilities(
                vocabulary.intents, get_prediction().intent_probabilities[0]
            ),
            "dialogact2vec": lambda: get_prediction().embeddings[0],
        }

    def __getitem__(self, key: str) -> Any:
        return self._getters[key]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._getters)

    def __len__(self) -> int:
        return len(self._getters)


def warn_about_story_conflicts(
    conflicts: Sequence[Mapping[str, str]], *, has_recorded_stories: bool
) -> None:
    """Emit one warning that lists the conflicting stories, if there are any.

    A conflict maps every action that follows the same history to the name of a story with it.
    """
    descriptions = list(dict.fromkeys(map(_format_conflict, conflicts)))
    if not descriptions:
        return
    if has_recorded_stories:
        max_count = MAX_RECORDED_CONFLICTS
        advice = (
            "MTRLPolicy treats them as recorded conversations and generalizes from them. "
            "To follow every story exactly, set `stories: written` for MTRLPolicy."
        )
    else:
        max_count = MAX_WRITTEN_CONFLICTS
        advice = (
            "MTRLPolicy can follow only one story of a conflict. "
            "Change one story, or add a slot or entity that distinguishes them."
        )
    listing = "; ".join(descriptions[:max_count])
    if len(descriptions) > max_count:
        listing += f"; and {len(descriptions) - max_count} more"
    raise_warning(
        f"These stories conflict, taking different actions after the same history: {listing}. "
        f"{advice}"
    )


def _format_conflict(conflict: Mapping[str, str]) -> str:
    story_names = list(conflict.values())[:MAX_STORIES_PER_CONFLICT]
    return " and ".join(f"'{name}'" for name in story_names)

"""The features and labels of a model, which define the rows of its embedding tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rasa_mtrl.constants import UNKNOWN_LABEL
from rasa_mtrl.features.arrays import build_index
from rasa_mtrl.features.bags import BagStore, FeatureBags, Features
from rasa_mtrl.features.entity_tags import get_tag_features
from rasa_mtrl.features.sparse_features import (
    get_atomic_label_features,
    get_label_features,
    get_nameless_label_features,
    get_output_label_features,
    get_utterance_features,
)

# The names of the label tables. Saved weights are named after them.
INTENT_HEAD = "intent_head"
ENTITY_HEAD = "slot_head"
ACTION_HEAD = "act_head"
UTTERANCE_HEAD = "utterance_head"
INTENT_INPUT = "heard_intent"
# Marks a text feature that only the dialogue-act head uses.
CLAUSE_FEATURE_PREFIX = "a:"

LabelFeaturizer = Callable[[str], Features]


class LabelTable(NamedTuple):
    """A set of labels, each embedded as the weighted sum of its features' rows."""

    row_names: list[str]
    bags: FeatureBags  # one bag for each label


@dataclass
class Vocabulary:
    """The names that a model knows. The position of a name in its list is its ID."""

    text_features: list[str] = field(default_factory=list)
    pretrained_words: list[str] = field(default_factory=list)
    intents: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    step_features: list[str] = field(default_factory=list)
    # The feature count of each slot and form.
    slot_sizes: dict[str, int] = field(default_factory=dict)
    actions: list[str] = field(default_factory=list)
    utterances: list[str] = field(default_factory=list)
    # The utterances that the bot may use for each action.
    utterance_ids_by_action: dict[str, list[int]] = field(default_factory=dict)
    story_intents: list[str] = field(default_factory=list)
    # The intents that have `user:` text in the stories.
    intents_with_text: list[str] = field(default_factory=list)
    # Whether each word and output label is one feature, rather than a bag of shared features.
    atomic_features: bool = False
    # Whether the same holds for the intents and actions of the dialogue history.
    atomic_history_labels: bool = False
    # Whether the policy encodes the text of a message whose intent is in no story.
    encodes_unseen_intent_text: bool = False
    # The classes of the dialogue-act head. The network has no such head if the list is empty.
    dialogue_acts: list[str] = field(default_factory=list)
    # Whether the intent head is independent of the words and the alphabetical order of the names.
    ignores_intent_names: bool = False

    @cached_property
    def clause_feature_ids(self) -> dict[str, int]:
        """The IDs of the text features, including those that only the dialogue-act head uses."""
        return build_index(
            [name.removeprefix(CLAUSE_FEATURE_PREFIX) for name in self.text_features]
        )

    @cached_property
    def text_feature_ids(self) -> dict[str, int]:
        return build_index(self.text_features)

    @cached_property
    def pretrained_word_ids(self) -> dict[str, int]:
        return build_index(self.pretrained_words)

    @cached_property
    def intent_ids(self) -> dict[str, int]:
        return build_index(self.intents)

    @cached_property
    def tag_ids(self) -> dict[str, int]:
        return build_index(self.tags)

    @cached_property
    def step_feature_ids(self) -> dict[str, int]:
        return build_index(self.step_features)

    @cached_property
    def action_ids(self) -> dict[str, int]:
        return build_index(self.actions)

    @cached_property
    def utterance_ids(self) -> dict[str, int]:
        return build_index(self.utterances)

    @cached_property
    def slot_offsets(self) -> dict[str, int]:
        """The first column of each slot in the state features."""
        return dict(zip(self.slot_sizes, np.cumsum([0, *self.slot_sizes.values()]).tolist()))

    @property
    def history_label_featurizer(self) -> LabelFeaturizer:
        """The function that featurizes the intents and actions of the dialogue history."""
        return get_atomic_label_features if self.atomic_history_labels else get_label_features

    @cached_property
    def label_tables(self) -> dict[str, LabelTable]:
        """The label table of each head, and that of the intents as inputs of the policy."""
        heads: dict[str, tuple[list[str], LabelFeaturizer]] = {
            INTENT_HEAD: (self.intents, get_output_label_features),
            ENTITY_HEAD: (self.tags, get_tag_features),
            ACTION_HEAD: (self.actions, get_output_label_features),
            UTTERANCE_HEAD: (self.utterances, _get_utterance_label_features),
        }
        tables = {
            name: _build_label_table(
                labels, _get_identity_feature if self.atomic_features else featurizer
            )
            for name, (labels, featurizer) in heads.items()
        }
        if self.ignores_intent_names:
            tables[INTENT_HEAD] = _build_label_table(
                self.intents, get_nameless_label_features, sort_rows=False
            )
        return tables | {INTENT_INPUT: self._build_intent_input_table()}

    @cached_property
    def weight_row_names(self) -> dict[str, list[str]]:
        """The names of the rows of each weight matrix whose rows depend on the vocabulary."""
        state_features = [
            f"{slot}:{index}" for slot, size in self.slot_sizes.items() for index in range(size)
        ]
        return {
            "text.table": self.text_features,
            "step.table": self.step_features,
            "state.kernel": state_features,
            "recency.kernel": self.intents,
            **{f"{name}.table": table.row_names for name, table in self.label_tables.items()},
        }

    def should_encode_text(self, intent: str) -> bool:
        """Return whether the policy encodes the text of a message with `intent`."""
        if intent in self._story_intent_set:
            return intent in self._intent_with_text_set
        return self.encodes_unseen_intent_text

    @cached_property
    def _story_intent_set(self) -> frozenset[str]:
        return frozenset(self.story_intents)

    @cached_property
    def _intent_with_text_set(self) -> frozenset[str]:
        return frozenset(self.intents_with_text)

    def _build_intent_input_table(self) -> LabelTable:
        """Return the table that embeds each intent by the features that story intents have."""
        featurize = self.history_label_featurizer
        trained_names = {name for intent in self.story_intents for name, _ in featurize(intent)}

        def get_trained_features(intent: str) -> Features:
            features = [feature for feature in featurize(intent) if feature[0] in trained_names]
            # An intent that shares only a word, and no `+` part, with the stories is unknown.
            shares_part = any(name.startswith("p:") for name, _ in features)
            return features if shares_part else [(UNKNOWN_LABEL, 1.0)]

        return _build_label_table(self.intents, get_trained_features)


def argmax_known_class(scores: np.ndarray) -> Any:
    """Return the best class in each row of `scores`, other than class 0, the unknown label."""
    return 1 + scores[..., 1:].argmax(axis=-1)


def _get_identity_feature(label: str) -> Features:
    return [(label, 1.0)]


def _get_utterance_label_features(utterance: str) -> Features:
    return ((f"l:{utterance}", 0.5), *get_utterance_features(utterance))


def _build_label_table(
    labels: list[str], featurize: LabelFeaturizer, *, sort_rows: bool = True
) -> LabelTable:
    row_names = list(dict.fromkeys(name for label in labels for name, _ in featurize(label)))
    if sort_rows:
        row_names.sort()
    store = BagStore(build_index(row_names))
    bag_ids = np.array([store.add(featurize, label) for label in labels], np.int64)
    bags, _ = store.select(bag_ids)
    return LabelTable(row_names, bags)

"""Dialogues as arrays. A step is one system action with the user message before it, if any."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rasa_mtrl.constants import END_TO_END_INTENT
from rasa_mtrl.dialogue import USER, Dialogue, SlotState, Turn
from rasa_mtrl.features.arrays import concatenate_ranges
from rasa_mtrl.features.bags import BagStore
from rasa_mtrl.features.sparse_features import get_entity_features, get_utterance_features
from rasa_mtrl.features.text_batches import NO_LABEL
from rasa_mtrl.features.vocabulary import Vocabulary

# The intent ID of a step that does not directly follow a user message.
NO_MESSAGE = -1
# The text ID of a turn whose text is missing or is not encoded.
NO_TEXT = -1
_FLOAT_FIELDS = ("confidences", "text_mask", "loss_weights")


class Steps(NamedTuple):
    """Parallel arrays with one entry for each step, or the scalars of a single step."""

    intent_ids: Any
    entity_bag_ids: Any
    text_ids: Any
    state_ids: Any  # rows of `StepStore.state_features`
    action_ids: Any
    utterance_ids: Any
    action_bag_ids: Any  # the action as an input of the next step
    utterance_bag_ids: Any  # the utterance as an input of the next step
    bot_text_ids: Any
    confidences: Any  # NLU's confidence in the intent
    text_mask: Any  # 1 if the text is an input in addition to the intent, otherwise 0
    loss_weights: Any

    def select(self, indices: np.ndarray) -> "Steps":
        """Return the steps at `indices`."""
        return Steps(*(column[indices] for column in self))


class StepStore:
    """The featurized steps of dialogues, stored end to end."""

    def __init__(
        self,
        dialogues: Sequence[Dialogue],
        vocabulary: Vocabulary,
        get_text_id: Callable[[Turn], int],
    ) -> None:
        """`get_text_id` returns the ID of a turn's text, or `NO_TEXT` if it is not encoded."""
        self.vocabulary = vocabulary
        self.bag_store = BagStore(vocabulary.step_feature_ids)
        self._get_text_id = get_text_id
        self._state_ids: dict[SlotState, int] = {}
        steps_by_dialogue = [list(self._iter_steps(dialogue)) for dialogue in dialogues]
        self.lengths = np.array([len(steps) for steps in steps_by_dialogue])
        self.offsets = self.lengths.cumsum() - self.lengths
        columns = np.array([step for steps in steps_by_dialogue for step in steps]).T
        self.steps = Steps._make(
            column.astype(np.float32 if name in _FLOAT_FIELDS else np.int64)
            for name, column in zip(Steps._fields, columns)
        )
        self.state_features = self._build_state_features()

    def select(self, dialogue_ids: np.ndarray) -> tuple[Steps, np.ndarray]:
        """Return the concatenated steps of the dialogues `dialogue_ids`, and their lengths."""
        lengths = self.lengths[dialogue_ids]
        return self.steps.select(concatenate_ranges(self.offsets[dialogue_ids], lengths)), lengths

    def is_end_to_end(self, steps: Steps) -> np.ndarray:
        """Return for each of `steps` whether it follows a message with text and no intent."""
        end_to_end_id = self.vocabulary.intent_ids.get(END_TO_END_INTENT)
        if end_to_end_id is None:
            return np.zeros(len(steps.intent_ids), bool)
        return steps.intent_ids == end_to_end_id

    def _iter_steps(self, dialogue: Dialogue) -> Iterator[Steps]:
        message = None
        for turn in dialogue.turns:
            if turn.speaker == USER:
                message = turn
            else:
                yield self._featurize_step(message, turn)
                message = None

    def _featurize_step(self, message: Turn | None, action: Turn) -> Steps:
        vocabulary = self.vocabulary
        add_bag = self.bag_store.add
        intent = (message.label or END_TO_END_INTENT) if message else None
        entities = message.entities if message else ()
        return Steps(
            intent_ids=vocabulary.intent_ids.get(intent, 0) if intent else NO_MESSAGE,
            entity_bag_ids=add_bag(get_entity_features, entities) if entities else 0,
            text_ids=self._get_text_id(message) if message and message.text else NO_TEXT,
            state_ids=self._state_ids.setdefault(action.state, len(self._state_ids)),
            action_ids=vocabulary.action_ids.get(action.label or "", NO_LABEL),
            utterance_ids=vocabulary.utterance_ids.get(action.text or "", NO_LABEL),
            action_bag_ids=add_bag(vocabulary.history_label_featurizer, action.label or ""),
            utterance_bag_ids=add_bag(get_utterance_features, action.text) if action.text else 0,
            bot_text_ids=self._get_text_id(action) if action.text else NO_TEXT,
            confidences=message.confidence if message else 1.0,
            text_mask=intent is not None and vocabulary.should_encode_text(intent),
            loss_weights=action.is_predictable,
        )

    def _build_state_features(self) -> np.ndarray:
        """Return a row for each distinct slot state. Slots outside the vocabulary are ignored."""
        slot_offsets = self.vocabulary.slot_offsets
        feature_count = sum(self.vocabulary.slot_sizes.values())
        state_features = np.zeros((len(self._state_ids), feature_count), np.float32)
        for state, state_id in self._state_ids.items():
            for slot, features in state:
                if (offset := slot_offsets.get(slot)) is not None:
                    state_features[state_id, offset : offset + len(features)] = features
        return state_features


def iter_step_feature_names(turns: Sequence[Turn], vocabulary: Vocabulary) -> Iterator[str]:
    """Yield the names of the entity, action and utterance features of `turns`, with repetitions."""
    for turn in turns:
        if turn.is_user:
            features = get_entity_features(turn.entities)
        else:
            features = (
                *vocabulary.history_label_featurizer(turn.label or ""),
                *get_utterance_features(turn.text or ""),
            )
        yield from (name for name, _ in features)

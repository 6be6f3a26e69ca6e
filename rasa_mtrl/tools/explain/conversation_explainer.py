"""Build the JSON data of the page that explains conversations."""

import asyncio
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from rasa.core.policies.policy import PolicyPrediction
from rasa.shared.core.constants import SESSION_START_METADATA_SLOT
from rasa.shared.core.events import BotUttered, Event, UserUttered
from sklearn.decomposition import PCA
from tqdm import tqdm

from rasa_mtrl.components.diagnostics import PredictionDiagnostics
from rasa_mtrl.components.trackers.repair_events import get_repair_record, is_inserted
from rasa_mtrl.constants import (
    ACTION_LISTEN,
    SECONDARY_INTENTS_KEY,
    UNKNOWN_LABEL,
    UTTERANCE_ACTION_SLOT,
    UTTERANCE_SLOT,
)
from rasa_mtrl.dialogue import SYSTEM, USER
from rasa_mtrl.tools.explain.attribution import RANKING_LENGTH, TurnExplanation, iter_attributions
from rasa_mtrl.tools.explain.consent import (
    find_overridden_policies,
    get_intent_acts,
    is_repeated_question,
)
from rasa_mtrl.tools.explain.conversations import Conversation
from rasa_mtrl.tools.explain.influence import MIN_REPORTED_SCORE, choose_substitution_count
from rasa_mtrl.tools.explain.replay import ActionDecision, replay_conversation
from rasa_mtrl.tools.explain.trained_bot import TrainedBot
from rasa_mtrl.tools.project.predictions import PredictionRecorder

MAX_MAP_POINTS = 1200
MAX_SLOT_VALUE_LENGTH = 200
# The session metadata can contain a channel's credentials. The other two repeat the utterance.
_HIDDEN_SLOTS = (SESSION_START_METADATA_SLOT, UTTERANCE_SLOT, UTTERANCE_ACTION_SLOT)


def explain_conversations(bot: TrainedBot, conversations: Sequence[Conversation]) -> dict[str, Any]:
    """Return the explained non-empty `conversations`, and the `map_points` of the training data."""
    event_counts = [len(conversation.events) for conversation in conversations]
    explainer = _ConversationExplainer(bot, choose_substitution_count(event_counts))
    explanations = [
        explainer.explain_conversation(conversation)
        for conversation in tqdm(conversations, "Conversations", disable=None)
    ]
    return {
        "map_points": explainer.sample_map_points(),
        "conversations": [explanation for explanation in explanations if explanation["turns"]],
    }


class _ConversationExplainer:
    def __init__(self, bot: TrainedBot, substitution_count: int) -> None:
        self._bot = bot
        self._substitution_count = substitution_count
        self._recorder = PredictionRecorder(bot.processor)
        self._intent_acts = get_intent_acts(bot)
        self._story_index = bot.model.story_index
        self._embeddings = self._story_index.embeddings.astype(np.float32)
        self._non_listen_indices = [
            index
            for index, action in enumerate(self._story_index.actions)
            if action != ACTION_LISTEN
        ]
        # The projection ignores `action_listen`, unless too few other actions remain to fit it.
        fit_embeddings = self._embeddings
        if len(self._non_listen_indices) > 2:
            fit_embeddings = self._embeddings[self._non_listen_indices]
        self._pca = PCA(2, svd_solver="full").fit(fit_embeddings)

    def sample_map_points(self) -> list[list]:
        """Return [x, y, action] for at most `MAX_MAP_POINTS` steps of the training stories."""
        coordinates = self._project_embeddings(self._embeddings)
        stride = len(self._non_listen_indices) // MAX_MAP_POINTS + 1
        return [
            [*coordinates[index], self._story_index.actions[index]]
            for index in self._non_listen_indices[::stride]
        ]

    def explain_conversation(self, conversation: Conversation) -> dict[str, Any]:
        """Return the name of `conversation` and the explanation of each message and action."""
        replay = asyncio.run(replay_conversation(self._bot.processor, self._recorder, conversation))
        turns: list[TurnExplanation] = []
        page_index_by_event_id: dict[int, int] = {}
        displayed_slots: dict[str, str] = {}
        for event, decision in replay.steps:
            if isinstance(event, BotUttered):
                if turns and turns[-1]["speaker"] == SYSTEM and event.text:
                    turns[-1]["text"] = f"{turns[-1].get('text', '')}\n{event.text}".strip()
                continue
            page_index_by_event_id[id(event)] = len(turns)
            if decision:
                slot_changes = _get_slot_changes(decision.slot_values, displayed_slots)
                displayed_slots |= slot_changes
                turn = self._describe_action(decision, replay.events)
                turns.append(turn | {"slot_changes": slot_changes})
            else:
                turns.append(_describe_message(event, self._intent_acts))

        for index, attribution in iter_attributions(
            self._bot, replay.events, page_index_by_event_id, self._substitution_count
        ):
            turns[index] = attribution | turns[index]
        self._replace_embeddings([turn for turn in turns if "embedding" in turn])
        return {"name": conversation.name, "is_real": conversation.is_real, "turns": turns}

    def _describe_action(self, decision: ActionDecision, events: list[Event]) -> TurnExplanation:
        confidence = decision.final_prediction.max_confidence
        turn: TurnExplanation = {
            "speaker": SYSTEM,
            "label": decision.expected_action,
            "predicted": decision.predicted_action,
            "is_mismatch": decision.expected_action not in (None, decision.predicted_action),
            "policy": decision.final_prediction.policy_name,
            "confidence": round(float(confidence), 3),
            "is_fallback": decision.is_fallback,
            "is_below_threshold": self._recorder.is_fallback(decision.predicted_action, confidence),
            "policy_predictions": list(map(self._describe_prediction, decision.policy_predictions)),
            "active_form": decision.active_form,
            "is_repeated_question": is_repeated_question(self._bot, decision, events),
            "overridden_policies": find_overridden_policies(self._bot, decision),
            "repair": get_repair_record(decision.final_prediction.action_metadata).get("type"),
        }
        for prediction in decision.policy_predictions:
            diagnostics = prediction.diagnostic_data
            if isinstance(diagnostics, PredictionDiagnostics):
                _, turn["mtrl_action"], _ = self._describe_prediction(prediction)
                turn["is_mtrl_winner"] = diagnostics is decision.final_prediction.diagnostic_data
                return turn | _describe_diagnostics(diagnostics)
        return turn

    def _describe_prediction(self, prediction: PolicyPrediction) -> tuple[str, str | None, float]:
        """Return the policy, its action and its confidence.

        The action is None if the policy abstains, with a uniform distribution or with its fallback.
        """
        action = self._bot.domain.action_names_or_texts[prediction.max_confidence_index]
        confidence = prediction.max_confidence
        is_uniform = confidence <= min(prediction.probabilities) + MIN_REPORTED_SCORE
        if is_uniform or self._recorder.is_fallback(action, confidence):
            action = None
        return prediction.policy_name, action, round(float(confidence), 3)

    def _replace_embeddings(self, turns: list[TurnExplanation]) -> None:
        """Replace the `embedding` of each turn with its map coordinates and nearest stories."""
        if not turns:
            return
        story_index = self._story_index
        embeddings = np.array([turn.pop("embedding") for turn in turns])
        for turn, coordinates, neighbors in zip(
            turns,
            self._project_embeddings(embeddings),
            story_index.find_nearest(embeddings, RANKING_LENGTH),
        ):
            turn["coordinates"] = coordinates
            turn["nearest_stories"] = [
                (story_index.story_names[index], story_index.actions[index], round(similarity, 2))
                for index, similarity in neighbors
            ]

    def _project_embeddings(self, embeddings: np.ndarray) -> list[list[float]]:
        return self._pca.transform(embeddings).astype(float).round(2).tolist()


def _get_slot_changes(
    slot_values: dict[str, Any], displayed_slots: dict[str, str]
) -> dict[str, str]:
    """Return the slots that differ from `displayed_slots`, as JSON texts.

    Storing only the changes keeps the page small.
    """
    changes = {}
    for name, value in slot_values.items():
        if name in _HIDDEN_SLOTS:
            continue
        text = json.dumps(value, ensure_ascii=False, default=str)[:MAX_SLOT_VALUE_LENGTH]
        if text != displayed_slots.get(name, "null"):
            changes[name] = text
    return changes


def _describe_diagnostics(diagnostics: PredictionDiagnostics) -> TurnExplanation:
    top_actions = [
        (action, round(probability, 3))
        for action, probability in diagnostics["actions"].items()
        if action != UNKNOWN_LABEL and probability > MIN_REPORTED_SCORE
    ]
    return {
        "allowed_actions": diagnostics["allowed"],
        "top_actions": top_actions[:RANKING_LENGTH],
        "embedding": diagnostics["dialogact2vec"],
    }


def _describe_message(event: UserUttered, intent_acts: dict[str, str]) -> TurnExplanation:
    return {
        "speaker": USER,
        "label": event.intent_name,
        "intent_act": intent_acts.get(event.intent_name),
        "text": event.text,
        "is_inserted": is_inserted(event),
        "secondary_intents": [
            intent["name"] for intent in event.parse_data.get(SECONDARY_INTENTS_KEY) or ()
        ],
        "confidence": event.intent.get("confidence"),
        "entities": [(entity["entity"], str(entity.get("value", ""))) for entity in event.entities],
    }

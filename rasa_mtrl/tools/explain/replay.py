"""Replay a conversation through all policies, with the functions that `rasa test core` uses."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rasa.core.policies.policy import PolicyPrediction
from rasa.core.processor import MessageProcessor
from rasa.core.test import _collect_action_executed_predictions
from rasa.shared.core.constants import ACTION_SESSION_START_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    BotUttered,
    Event,
    Restarted,
    SessionStarted,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.trackers.reader import MAX_EVENTS
from rasa_mtrl.components.trackers.repair_events import is_inserted
from rasa_mtrl.constants import ACTION_LISTEN, NLU_FALLBACK_INTENT
from rasa_mtrl.tools.explain.conversations import Conversation
from rasa_mtrl.tools.project.predictions import PredictionRecorder, is_recorded_fallback

# These remove earlier events from the applied events, which are the input of a policy.
_HISTORY_RESET_EVENTS = (Restarted, SessionStarted, UserUtteranceReverted)


class ActionDecision(NamedTuple):
    """The predictions of the policies for one action."""

    # None for the action that follows the end of a real conversation.
    expected_action: str | None
    predicted_action: str
    final_prediction: PolicyPrediction
    policy_predictions: list[PolicyPrediction]
    # The slots and the active form immediately before the action.
    slot_values: dict[str, Any]
    active_form: str | None
    # Whether NLU or the policies fell back. For a real conversation, this is what was recorded.
    is_fallback: bool
    # The number of events of `Replay.events` that precede the action.
    event_count: int


class ReplayStep(NamedTuple):
    """A user message, a bot utterance, or a predicted action with its decision."""

    # None for the action that follows the end of a real conversation.
    event: Event | None
    decision: ActionDecision | None = None


class Replay(NamedTuple):
    """The result of replaying a conversation."""

    # Includes the form rejections, which are implicit in a story.
    events: list[Event]
    steps: list[ReplayStep]


async def replay_conversation(
    processor: MessageProcessor, recorder: PredictionRecorder, conversation: Conversation
) -> Replay:
    """Predict each action of `conversation`, and the next one if the bot's turn is unfinished."""
    tracker = DialogueStateTracker.from_events(conversation.name, [], processor.domain.slots)
    steps = []
    is_at_start = True
    # The events that a repair logged with the next action. They are no input of its prediction.
    inserted_events: list[Event] = []
    for event in conversation.events:
        is_action = isinstance(event, ActionExecuted)
        if is_inserted(event) or (inserted_events and not is_action):
            inserted_events.append(event)
            continue
        if inserted_events:
            decision = await _replay_action(
                processor, recorder, tracker.copy(), event, conversation
            )
            tracker.update_with_events([*inserted_events, event], None, override_timestamp=False)
            steps += [ReplayStep(item) for item in inserted_events if isinstance(item, UserUttered)]
            steps.append(ReplayStep(event, decision))
            inserted_events = []
        elif is_action and _is_predictable(event, is_at_start, conversation):
            decision = await _replay_action(processor, recorder, tracker, event, conversation)
            steps.append(ReplayStep(tracker.events[-1], decision))
        else:
            tracker.update(event)
            if isinstance(event, UserUttered | BotUttered):
                steps.append(ReplayStep(event))
        if isinstance(event, _HISTORY_RESET_EVENTS):
            is_at_start = conversation.is_real
        elif isinstance(event, ActionExecuted | UserUttered):
            is_at_start = False

    events = list(tracker.events)
    if conversation.is_real and steps and not (_is_listening(events) or tracker.is_paused()):
        steps.append(ReplayStep(None, _predict_next_action(processor, recorder, tracker)))
    return Replay(events, steps)


def iter_tracker_snapshots(events: list[Event], domain: Domain) -> Iterator[DialogueStateTracker]:
    """Yield the tracker before each restart, session start or fallback, and at the end.

    A segment without a user message is skipped. The policy reads at most `MAX_EVENTS` events, so a
    longer conversation has further snapshots, which together cover all of its turns.
    """
    reset_indices = {
        index for index, event in enumerate(events) if isinstance(event, _HISTORY_RESET_EVENTS)
    }
    truncation_indices = range(MAX_EVENTS, len(events), MAX_EVENTS // 2)
    start = 0
    for end in sorted({*reset_indices, *truncation_indices, len(events)}):
        if any(isinstance(event, UserUttered) for event in events[start:end]):
            yield DialogueStateTracker.from_events("history", events[:end], domain.slots)
        if end in reset_indices:
            start = end


async def _replay_action(
    processor: MessageProcessor,
    recorder: PredictionRecorder,
    tracker: DialogueStateTracker,
    action: ActionExecuted,
    conversation: Conversation,
) -> ActionDecision:
    """Predict the next action of `tracker`, and then append `action` to it."""
    slot_values = tracker.current_slot_values()
    active_form = tracker.active_loop_name
    follows_nlu_fallback = (
        tracker.latest_action_name == ACTION_LISTEN
        and tracker.latest_message.intent_name == NLU_FALLBACK_INTENT
    )
    recorder.predictions = []
    evaluation_store, final_prediction, _ = await _collect_action_executed_predictions(
        processor, tracker, action, fail_on_prediction_errors=False
    )
    tracker.events[-1].hide_rule_turn = action.hide_rule_turn
    if conversation.is_real:
        tracker.events[-1].metadata = action.metadata

    expected_action = evaluation_store.action_targets[0]
    predicted_action = evaluation_store.action_predictions[0]
    if conversation.is_real:
        is_fallback = follows_nlu_fallback or is_recorded_fallback(
            action, recorder.fallback_actions
        )
    else:
        is_fallback = recorder.is_final_fallback(predicted_action, final_prediction)
    return ActionDecision(
        expected_action,
        predicted_action,
        final_prediction,
        recorder.predictions,
        slot_values,
        active_form,
        is_fallback,
        event_count=len(tracker.events) - 1,
    )


def _predict_next_action(
    processor: MessageProcessor, recorder: PredictionRecorder, tracker: DialogueStateTracker
) -> ActionDecision:
    slot_values = tracker.current_slot_values()
    active_form = tracker.active_loop_name
    recorder.predictions = []
    prediction = processor._predict_next_with_tracker(tracker)
    return ActionDecision(
        expected_action=None,
        predicted_action=processor.domain.action_names_or_texts[prediction.max_confidence_index],
        final_prediction=prediction,
        policy_predictions=recorder.predictions,
        slot_values=slot_values,
        active_form=active_form,
        is_fallback=False,
        event_count=len(tracker.events),
    )


def _is_predictable(action: ActionExecuted, is_at_start: bool, conversation: Conversation) -> bool:
    """Return False for the actions that open a story or a session, which no policy predicts."""
    if not conversation.is_real:
        return not is_at_start
    if action.action_name == ACTION_SESSION_START_NAME:
        return False
    # After a fallback, a policy chooses between listening and repeating the question.
    return bool(action.policy) or not (is_at_start and action.action_name == ACTION_LISTEN)


def _is_listening(events: list[Event]) -> bool:
    turns = [event for event in events if isinstance(event, ActionExecuted | UserUttered)]
    return not turns or getattr(turns[-1], "action_name", None) == ACTION_LISTEN

"""The dialogue acts in a trained MTRLPolicy, and the predictions in which it protects consent."""

from rasa.shared.core.events import Event
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.diagnostics import PredictionDiagnostics
from rasa_mtrl.components.trackers.repair_events import get_repair_record
from rasa_mtrl.dialogue import decode_intent_label
from rasa_mtrl.dialogue_acts import DialogueAct
from rasa_mtrl.tools.explain.replay import ActionDecision
from rasa_mtrl.tools.explain.trained_bot import TrainedBot


def get_intent_acts(bot: TrainedBot) -> dict[str, str]:
    """Return the act of each intent that the policy distinguishes, keyed by intent name.

    A saved policy stores sets of intents. Where a set stands for two acts, both are named.
    """
    intent_sets = [("affirm or negate", frozenset(bot.predictor.yes_no_prompts))]
    if bot.predictor.action_mask:
        index = bot.predictor.action_mask.dialogue_act_index
        # A later set overrides an earlier superset.
        intent_sets += [
            (DialogueAct.UNKNOWN.value, index.consent_intents),
            (DialogueAct.NEGATE.value, index.yes_no_intents),
            (DialogueAct.AFFIRM.value, index.affirm_intents),
            (DialogueAct.INFORM.value, index.inform_intents),
            (DialogueAct.GREETING.value, index.greeting_intents),
            ("hedge or wait", index.hedge_intents),
            ("stop or goodbye", index.closing_intents),
            (DialogueAct.REPEAT.value, index.repeat_intents),
        ]
    acts = {decode_intent_label(label): act for act, labels in intent_sets for label in labels}
    for node in bot.processor.model_metadata.predict_schema.nodes.values():
        acts |= node.config.get("dialogue_acts", {})
    return acts


def is_repeated_question(bot: TrainedBot, decision: ActionDecision, events: list[Event]) -> bool:
    """Return whether MTRLPolicy asks an open question again. `events` is the whole conversation."""
    if not _is_mtrl_decision(decision):
        return False
    action = decision.predicted_action
    mask = bot.predictor.action_mask
    is_written_question = mask is not None and action in mask.dialogue_act_index.question_prompts
    is_recorded_question = any(action in names for names in bot.predictor.yes_no_prompts.values())
    if not (is_written_question or is_recorded_question):
        return False
    tracker = DialogueStateTracker.from_events("", events[: decision.event_count], bot.domain.slots)
    turns = bot.tracker_reader.read_tracker(tracker).turns
    if not (mask and is_written_question):
        return bool(turns[-1].reverted_turns)
    state = mask.compute_state(turns)
    if state.is_delayed_reply and action == state.answered_prompt:
        return True
    return state.is_resumption(action)


def find_overridden_policies(bot: TrainedBot, decision: ActionDecision) -> list[str]:
    """Return the policies whose action lost only because MTRLPolicy raised its priority."""
    final = decision.final_prediction
    if not _is_mtrl_decision(decision) or final.policy_priority <= bot.policy_priority:
        return []
    return [
        prediction.policy_name
        for prediction in decision.policy_predictions
        if prediction.max_confidence_index != final.max_confidence_index
        and prediction.max_confidence >= final.max_confidence
        and prediction.policy_priority > bot.policy_priority
    ]


def _is_mtrl_decision(decision: ActionDecision) -> bool:
    """Return whether MTRLPolicy chose the action from the stories, and not as a repair."""
    final = decision.final_prediction
    is_mtrl_prediction = isinstance(final.diagnostic_data, PredictionDiagnostics)
    return is_mtrl_prediction and not get_repair_record(final.action_metadata)

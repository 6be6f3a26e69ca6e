"""The dialogue context in which the classifier interprets a message."""

from collections.abc import Sequence

from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.components.messages.slot_requests import (
    collect_shown_labels,
    collect_slot_labels,
    get_last_bot_actions,
    get_slot_requests,
    is_entity_unfilled,
)
from rasa_mtrl.dialogue import encode_intent_label
from rasa_mtrl.nlu.dialogue_acts.answer_resolver import OpenQuestion
from rasa_mtrl.nlu.parse_result import MessageContext
from rasa_mtrl.serialization.artifacts import ClassifierArtifact


def read_message_context(
    tracker: DialogueStateTracker, artifact: ClassifierArtifact, is_only_extractor: bool
) -> MessageContext:
    """Return the context of the message that follows `tracker`.

    `is_only_extractor` is whether the pipeline has no other entity extractor.
    """
    model = artifact.model
    actions = get_last_bot_actions(tracker)
    requests = (
        get_slot_requests(tracker, actions, artifact.story_answers) if model.answer_intents else []
    )
    annotated_entities = model.answer_intents.intents_by_entity if model.answer_intents else {}
    # An unannotated entity may belong to another extractor, as `time` belongs to Duckling.
    external_requests = [
        request
        for request in requests
        if not (request.entity in annotated_entities or is_only_extractor or request.choices)
    ]
    question = _read_open_question(tracker, actions, artifact)
    previous_intent = encode_intent_label(tracker.latest_message.intent_name or "")
    social_intents = model.dialogue_act_lexicon.social_intents if model.dialogue_act_lexicon else ()
    return MessageContext(
        slot_requests=[request for request in requests if request not in external_requests],
        external_requests=external_requests,
        labels_by_slot_value=collect_slot_labels(tracker),
        shown_labels=collect_shown_labels(tracker, question.text) if question.text else (),
        question=question,
        # Outside a conversation, as in `rasa test nlu`, Rasa passes a tracker without events.
        is_opening=bool(tracker.events)
        and not (requests or question.awaits_answer or tracker.active_loop_name)
        and (not previous_intent or previous_intent in social_intents),
    )


def _read_open_question(
    tracker: DialogueStateTracker, actions: Sequence[str], artifact: ClassifierArtifact
) -> OpenQuestion:
    """Return the question among `actions`, the bot's last turn, that takes a yes or a no."""
    prompts = [action for action in actions if action in artifact.yes_no_prompts]
    if not prompts:
        # The stories do not show whether a form asks for a yes or a no.
        return OpenQuestion(None if tracker.active_loop_name or not actions else False)
    next_entities = artifact.entities_after_yes.get(actions[-1], ())
    earlier_actions = get_last_bot_actions(tracker, skipped_turn_count=1)
    return OpenQuestion(
        awaits_answer=True,
        text=tracker.latest_bot_utterance and tracker.latest_bot_utterance.text or "",
        entities_after_yes=[name for name in next_entities if is_entity_unfilled(tracker, name)],
        follows_digression=prompts[-1] in earlier_actions
        and not tracker.latest_message.entities
        and not set(actions) <= set(prompts),
    )

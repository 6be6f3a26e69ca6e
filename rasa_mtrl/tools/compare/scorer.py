"""Load one model and record its predictions on test data.

Usage: `python -m rasa_mtrl.tools.compare.scorer MODEL OUTPUT TEST_PATHS_JSON`.
This module imports no MTRL component, so the baseline runs on an unpatched Rasa.
"""

import asyncio
import json
import logging
import sys
import time
from pathlib import Path

from rasa.core.policies.policy import PolicyPrediction
from rasa.core.test import _create_data_generator, _run_action_prediction
from rasa.shared.core.constants import ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.events import ActionExecuted, Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.importers.rasa import RasaFileImporter
from rasa.utils.log_utils import configure_structlog

from rasa_mtrl.constants import NLU_FALLBACK_INTENT
from rasa_mtrl.tools.compare.conversations import score_conversations
from rasa_mtrl.tools.compare.records import FALLBACK_LABEL, Record
from rasa_mtrl.tools.evaluation.out_of_scope import OUT_OF_SCOPE_MESSAGES
from rasa_mtrl.tools.evaluation.result_cache import read_json, write_json
from rasa_mtrl.tools.evaluation.timing import load_agent_with_timing
from rasa_mtrl.tools.project.predictions import PredictionRecorder

_NETWORK_POLICIES = ("TEDPolicy", "MTRLPolicy")
# Raises Rasa's limit on consecutive actions, which would cut off a long bot turn in a test story.
_MAX_PREDICTIONS_PER_TURN = 1000


class ModelScorer:
    """Runs a trained model on test data, and collects its load time and latencies."""

    def __init__(self, model_path: str) -> None:
        self.agent, self.load_seconds, self.load_seconds_by_component = load_agent_with_timing(
            model_path
        )
        self.predict_latencies_ms: list[float] = []
        self.parse_latencies_ms: list[float] = []
        processor = self.agent.processor
        processor.max_number_of_predictions = _MAX_PREDICTIONS_PER_TURN
        predict_next = processor._predict_next_with_tracker

        def predict_next_with_timing(tracker: DialogueStateTracker) -> PolicyPrediction:
            start_time = time.perf_counter()
            prediction = predict_next(tracker)
            self.predict_latencies_ms.append(1000 * (time.perf_counter() - start_time))
            return prediction

        processor._predict_next_with_tracker = predict_next_with_timing
        self._recorder = PredictionRecorder(processor)

    async def score_stories(self, path: str) -> tuple[list[Record], list[Record]]:
        """Return a record of each action, with annotated intents and with predicted intents.

        The second list is empty unless the model has a classifier and the stories have user texts.
        """
        stories = _create_data_generator(path, self.agent).generate_story_trackers()
        # Rasa's order depends on random identifiers, and all systems need the same order.
        stories.sort(key=lambda story: (story.sender_id, list(map(str, story.events))))
        has_classifier = any("Classifier" in name for name in self.load_seconds_by_component)
        has_user_texts = any(_is_text_message(event) for story in stories for event in story.events)

        steps = []
        predicted_intent_steps = []
        for index, story in enumerate(stories):
            events = list(story.events)
            story_fields = {"story": story.sender_id, "variant": f"{path} {index}"}
            steps += await self._replay_story(story_fields, events)
            if has_classifier and has_user_texts:
                parsed_events = await self._reparse_messages(events)
                predicted_intent_steps += await self._replay_story(story_fields, parsed_events)
        return steps, predicted_intent_steps

    async def score_probes(self, path: str) -> list[Record]:
        """Return a record of the next action for each probe in the JSON file at `path`."""
        records = []
        for probe in read_json(Path(path)):
            tracker = DialogueStateTracker.from_dict(
                "probe", probe["events"], self.agent.domain.slots
            )
            expected = probe["expected_action"] or FALLBACK_LABEL
            predicted, _ = await self._predict_action(tracker, expected)
            if predicted in probe["repeatable_questions"]:
                # Like a fallback, a repeated question does not act on the message.
                predicted = FALLBACK_LABEL
            records.append(
                {
                    "story": probe["story"],
                    "location": probe["category"],
                    "text": " > ".join(probe["intents"]),
                    "expected": expected,
                    "predicted": predicted,
                }
            )
        return records

    async def score_examples(self, path: str) -> list[Record]:
        """Return a record of the intent, response and entities of each NLU example at `path`."""
        examples = RasaFileImporter(training_data_paths=path).get_nlu_data().intent_examples
        return [
            await self.parse_text(example.get("text"))
            | {
                "expected": example.get("intent"),
                "expected_response": example.get("intent_response_key"),
                "expected_entities": _convert_to_spans(example.get("entities", [])),
            }
            for example in examples
        ]

    async def parse_text(self, text: str) -> Record:
        """Return the predicted fields of a record for the message `text`."""
        start_time = time.perf_counter()
        parse_data = await self.agent.parse_message(text)
        self.parse_latencies_ms.append(1000 * (time.perf_counter() - start_time))
        # FallbackClassifier inserts its intent before the classifier's prediction.
        ranking = parse_data.get("intent_ranking") or [parse_data["intent"]]
        top_intent = next(
            (intent for intent in ranking if intent["name"] != NLU_FALLBACK_INTENT), ranking[0]
        )
        return {
            "text": text,
            "predicted": top_intent["name"] or "",
            "confidence": top_intent["confidence"],
            "is_fallback": parse_data["intent"]["name"] == NLU_FALLBACK_INTENT,
            "predicted_response": self._get_response_key(parse_data, top_intent["name"]),
            "predicted_entities": _convert_to_spans(parse_data["entities"]),
        }

    def _get_response_key(self, parse_data: Record, intent: str | None) -> str | None:
        """Return the response that the bot would utter, or `intent` if it is no retrieval intent.

        The bot looks up the response by the predicted intent, so that must be correct too.
        """
        selections = parse_data.get("response_selector", {})
        is_retrieval_intent = intent in self.agent.domain.retrieval_intents or (
            intent in selections.get("all_retrieval_intents", ())
        )
        if not is_retrieval_intent:
            return intent
        selection = selections.get(intent) or selections.get("default") or {}
        return selection.get("response", {}).get("intent_response_key")

    async def _replay_story(self, story_fields: Record, events: list[Event]) -> list[Record]:
        """Predict each action in `events` from the preceding events."""
        tracker = DialogueStateTracker.from_events("story", events[:1], self.agent.domain.slots)
        records: list[Record] = []
        turn_index = 0
        for event in events[1:]:
            if isinstance(event, UserUttered):
                turn_index += 1
            if isinstance(event, ActionExecuted):
                expected = event.action_name or event.action_text
                message = tracker.latest_message
                predicted, network_prediction = await self._predict_action(tracker, expected)
                step_fields = {
                    "turn": turn_index,
                    "location": f"{story_fields['story']}, action {len(records) + 1}",
                    "text": message.text or message.intent_name or "",
                    "expected": expected,
                    "predicted": predicted,
                    "network": network_prediction,
                }
                records.append(story_fields | step_fields)
            tracker.update(event)
        return records

    async def _predict_action(
        self, tracker: DialogueStateTracker, expected: str
    ) -> tuple[str, Record | None]:
        """Return the bot's next action, and the network's prediction unless another policy won."""
        processor = self.agent.processor
        action, final_prediction, _ = await _run_action_prediction(processor, tracker, expected)
        if action == ACTION_UNLIKELY_INTENT_NAME and action != expected:
            # As in `rasa test`, this action is only a warning, and the next prediction is scored.
            tracker.update(ActionExecuted(action))
            action, final_prediction, _ = await _run_action_prediction(processor, tracker, expected)
        network_prediction = self._get_network_prediction(action, final_prediction)
        if action in self._recorder.fallback_actions and action != expected:
            return FALLBACK_LABEL, network_prediction
        return action, network_prediction

    def _get_network_prediction(
        self, final_action: str, final_prediction: PolicyPrediction
    ) -> Record | None:
        """Return the network's action and confidence if it won or lost only to the threshold."""
        for prediction in self._recorder.predictions:
            if prediction.policy_name not in _NETWORK_POLICIES:
                continue
            if self._recorder.is_fallback(final_action, final_prediction.max_confidence):
                action = self.agent.domain.action_names_or_texts[prediction.max_confidence_index]
            elif final_prediction.policy_name == prediction.policy_name:
                action = final_action
            else:
                return None
            return {"predicted": action, "confidence": prediction.max_confidence}
        return None

    async def _reparse_messages(self, events: list[Event]) -> list[Event]:
        """Return `events` with the pipeline's intents, entities and entity-filled slots."""
        get_slot_events = self.agent.domain.slots_for_entities
        parsed_events: list[Event] = []
        annotated_slot_events: list[SlotSet] = []
        for event in events:
            if _is_text_message(event):
                parse_data = await self.agent.parse_message(event.text)
                entities = parse_data["entities"]
                parsed_events.append(
                    UserUttered(event.text, parse_data["intent"], entities, parse_data)
                )
                parsed_events += get_slot_events(entities)
                annotated_slot_events = get_slot_events(event.entities)
            elif annotated_slot_events and event == annotated_slot_events[0]:
                annotated_slot_events.pop(0)
            else:
                parsed_events.append(event)
        return parsed_events


def _is_text_message(event: Event) -> bool:
    return isinstance(event, UserUttered) and bool(event.text)


def _convert_to_spans(entities: list[Record]) -> list[tuple[int, int, str]]:
    """Return the start, end and type of each entity. A role is appended to the type."""
    spans = []
    for entity in entities:
        entity_type = " as ".join(filter(None, (entity["entity"], entity.get("role"))))
        spans.append((entity["start"], entity["end"], entity_type))
    return spans


async def _score_predictions(scorer: ModelScorer, test_paths: dict[str, str | None]) -> Record:
    result: Record = {
        key: [] for key in ("examples", "out_of_scope", "steps", "predicted_intent_steps", "probes")
    }
    if path := test_paths.get("examples"):
        result["examples"] = await scorer.score_examples(path)
    if result["examples"]:
        result["out_of_scope"] = [await scorer.parse_text(text) for text in OUT_OF_SCOPE_MESSAGES]
    if path := test_paths.get("stories"):
        result["steps"], result["predicted_intent_steps"] = await scorer.score_stories(path)
    if path := test_paths.get("probes"):
        result["probes"] = await scorer.score_probes(path)

    # A component can defer work until its first call, so that call counts as load time.
    first_call_ms = sum(scorer.predict_latencies_ms[:1] + scorer.parse_latencies_ms[:1])
    return result | {
        "load_s": scorer.load_seconds + first_call_ms / 1000,
        "component_load_s": scorer.load_seconds_by_component,
        "predict_ms": scorer.predict_latencies_ms,
        "parse_ms": scorer.parse_latencies_ms,
    }


def main(model_path: str, output_path: str, test_paths_json: str) -> None:
    """Score the model on the optional `examples`, `stories`, `probes` and `conversations`."""
    configure_structlog(logging.ERROR)
    test_paths = json.loads(test_paths_json)
    scorer = ModelScorer(model_path)
    result = asyncio.run(_score_predictions(scorer, test_paths))
    result["conversations"] = []
    if plan_path := test_paths.get("conversations"):
        result["conversations"] = score_conversations(scorer.agent.processor, plan_path)
    write_json(Path(output_path), result)


if __name__ == "__main__":
    main(*sys.argv[1:])

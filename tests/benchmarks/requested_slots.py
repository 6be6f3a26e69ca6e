"""Entity F1 on RESTAURANTS-8k (Coope et al. 2020), with the slots that the bot had asked for."""

import asyncio
import json
import tarfile

from rasa.core.channels import UserMessage
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_mtrl.dialogue import Span
from tests.bots import TOKENIZER, train_agent

SLOT_NAMES = ("people", "date", "time", "first_name", "last_name")
# The split with 256 examples.
TRAINING_SPLIT = "train_5"


def read_split(archive_path, split_name):
    """Return the text, the spans and the requested slots of each message that has a text."""
    with tarfile.open(archive_path) as archive:
        records = json.load(archive.extractfile(f"restaurants8k/{split_name}.json"))
    return [
        (
            record["userInput"]["text"],
            [
                Span(
                    label["valueSpan"].get("startIndex", 0),
                    label["valueSpan"]["endIndex"],
                    label["slot"],
                )
                for label in record.get("labels", ())
            ],
            record.get("context", {}).get("requestedSlots", ()),
        )
        for record in records
        if record["userInput"].get("text")
    ]


def annotate_text(text, spans):
    """Return `text` in Rasa's annotation syntax. Of overlapping spans, the last is kept."""
    limit = len(text)
    for span in sorted(spans, key=lambda span: -span.start):
        if span.end <= limit:
            annotation = f"[{text[span.start : span.end]}]({span.entity})"
            text = text[: span.start] + annotation + text[span.end :]
            limit = span.start
    return " ".join(text.split())


def score_requested_slots(archive_path, classifier, directory):
    """Train a bot with the config `classifier` in `directory`, and return its F1 on exact spans."""
    examples = {"inform": [], "other": []}
    for text, spans, _ in read_split(archive_path, TRAINING_SPLIT):
        examples["inform" if spans else "other"].append(annotate_text(text, spans))
    domain = {
        "entities": list(SLOT_NAMES),
        "slots": {
            name: {"type": "text", "mappings": [{"type": "from_entity", "entity": name}]}
            for name in SLOT_NAMES
        },
        "responses": {f"utter_ask_{name}": [{"text": name}] for name in SLOT_NAMES},
    }
    agent = train_agent(
        directory, nlu=examples, pipeline=[TOKENIZER, classifier], policies=[], domain=domain
    )

    async def count_spans():
        correct_count = total_count = 0
        for text, spans, requested_slots in read_split(archive_path, "test"):
            events = [ActionExecuted(f"utter_ask_{name}") for name in requested_slots]
            tracker = DialogueStateTracker.from_events("user", events, agent.domain.slots)
            parse_data = await agent.processor.parse_message(UserMessage(text), tracker)
            predicted = {
                Span(item["start"], item["end"], item["entity"]) for item in parse_data["entities"]
            }
            correct_count += len(predicted.intersection(spans))
            total_count += len(predicted) + len(set(spans))
        return 2 * correct_count / total_count

    return asyncio.run(count_spans())

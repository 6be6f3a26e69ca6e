"""Generate a bot from the flight dialogues in Schema-Guided Dialogue (Rastogi et al. 2020).

No default was tuned on this data. The corpus's splits cover different services, so its train split
is divided again: every fifth dialogue becomes a test dialogue.
"""

import json
import tarfile
from collections import defaultdict

from rasa.shared.utils.io import write_yaml
from ruamel.yaml.scalarstring import LiteralScalarString

TEST_STRIDE = 5


def write_flights_bot(archive_path, output_directory, stride):
    """Write a Rasa project, without config.yml, from every `stride`-th dialogue of the corpus."""
    dialogues = _read_train_split(archive_path)[::stride]
    train_dialogues = [dialogue for index, dialogue in enumerate(dialogues) if index % TEST_STRIDE]
    test_dialogues = dialogues[::TEST_STRIDE]
    all_stories, _ = _convert_dialogues(dialogues)
    contents_by_name = {"domain.yml": _build_domain(all_stories)}
    for prefix, split_dialogues in (("data/", train_dialogues), ("tests/test_", test_dialogues)):
        stories, nlu_blocks = _convert_dialogues(split_dialogues)
        contents_by_name[f"{prefix}stories.yml"] = {"stories": stories}
        contents_by_name[f"{prefix}nlu.yml"] = {"nlu": nlu_blocks}
    for name, content in contents_by_name.items():
        path = output_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_yaml({"version": "3.1", **content}, path, should_preserve_key_order=True)


def _read_train_split(archive_path):
    with tarfile.open(archive_path) as archive:
        names = sorted(name for name in archive.getnames() if "train/dialogues_" in name)
        return [dialogue for name in names for dialogue in json.load(archive.extractfile(name))]


def _convert_dialogues(dialogues):
    """Return the `stories` and `nlu` sections of Rasa's training data format."""
    stories = []
    # Each inner dict serves as an ordered set of YAML lines.
    example_lines_by_intent = defaultdict(dict)
    for dialogue in dialogues:
        steps = []
        for turn in dialogue["turns"]:
            text, frame = turn["utterance"], turn["frames"][0]
            if turn["speaker"] == "SYSTEM":
                steps.append({"action": _get_action_name(frame)})
                continue
            intent = "+".join(_list_acts(frame))
            spans = frame["slots"]
            entities = [
                {span["slot"]: text[span["start"] : span["exclusive_end"]]} for span in spans
            ]
            steps.append({"intent": intent, "entities": entities})
            example_lines_by_intent[intent][f"- {_annotate_entities(text, spans)}\n"] = None
        stories.append({"story": dialogue["dialogue_id"], "steps": steps})
    nlu_blocks = [
        {"intent": intent, "examples": LiteralScalarString("".join(lines))}
        for intent, lines in example_lines_by_intent.items()
    ]
    return stories, nlu_blocks


def _list_acts(frame):
    return sorted({action["act"].lower() for action in frame["actions"]})


def _get_action_name(frame):
    """Return a response name from the acts of a system turn and the first slot that it requests."""
    requested_slots = sorted(
        action["slot"] for action in frame["actions"] if action["act"] == "REQUEST"
    )
    return "utter_" + "_".join(_list_acts(frame) + requested_slots[:1])


def _annotate_entities(text, spans):
    for span in sorted(spans, key=lambda span: -span["start"]):
        start, end = span["start"], span["exclusive_end"]
        text = f"{text[:start]}[{text[start:end]}]({span['slot']}){text[end:]}"
    return text


def _build_domain(stories):
    steps = [step for story in stories for step in story["steps"]]
    entity_names = sorted(
        {name for step in steps for entity in step.get("entities", ()) for name in entity}
    )
    action_names = sorted({step["action"] for step in steps if "action" in step})
    return {
        "intents": sorted({step["intent"] for step in steps if "intent" in step}),
        "entities": entity_names,
        "slots": {
            name: {"type": "text", "mappings": [{"type": "from_entity", "entity": name}]}
            for name in entity_names
        },
        "responses": {name: [{"text": name}] for name in action_names},
    }

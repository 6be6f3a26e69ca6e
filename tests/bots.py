"""Helpers that write small Rasa projects, train them and send messages to them."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import rasa.model_training
from rasa.core.agent import Agent
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.utils.io import write_yaml

from rasa_mtrl.components.base import NetworkComponent
from rasa_mtrl.constants import ACTION_LISTEN

REPOSITORY_ROOT = Path(__file__).parent.parent
EXAMPLE_BOT = REPOSITORY_ROOT / "example_bot"
POLICY = {"name": "rasa_mtrl.MTRLPolicy"}
CLASSIFIER = {"name": "rasa_mtrl.MTRLClassifier"}
TOKENIZER = {"name": "WhitespaceTokenizer"}


def expand_step(shorthand):
    """Return a story step: `/greet` is an intent, another string an action, and a dict a step."""
    if isinstance(shorthand, dict):
        return shorthand
    return {"intent": shorthand[1:]} if shorthand.startswith("/") else {"action": shorthand}


def write_bot(
    directory,
    stories=None,
    *,
    nlu=None,
    pipeline=(),
    policies=(POLICY,),
    domain=(),
    data=(),
    language="en",
):
    """Write a Rasa project with a domain derived from its data, and return its directory.

    `stories` maps names to steps, and `nlu` maps intents (or `lookup:name`) to examples. `domain`
    and `data` add top-level keys to the domain and to the training data.
    """
    directory = Path(directory)
    nlu = nlu or {}
    data = dict(data)
    if stories:
        data["stories"] = [
            {"story": name, "steps": list(map(expand_step, steps))}
            for name, steps in stories.items()
        ]
    if nlu:
        data["nlu"] = [_create_nlu_item(key, examples) for key, examples in nlu.items()]
    stories_and_rules = [*data.get("stories", []), *data.get("rules", [])]
    steps = [step for story in stories_and_rules for step in story["steps"]]
    intents = {step["intent"] for step in steps if "intent" in step}
    intents |= {key.split("/")[0] for key in nlu if ":" not in key}
    actions = {step["action"] for step in steps if step.get("action", "").startswith("utter_")}
    derived_domain = {
        "intents": sorted(intents),
        "responses": {action: [{"text": action}] for action in sorted(actions)},
    }
    config = {
        "recipe": "default.v1",
        "assistant_id": "test",
        "language": language,
        "pipeline": list(pipeline),
        "policies": list(policies),
    }
    (directory / "data").mkdir(parents=True, exist_ok=True)
    write_yaml({"version": "3.1", **derived_domain, **dict(domain)}, directory / "domain.yml")
    write_yaml({"version": "3.1", **data}, directory / "data" / "data.yml")
    write_yaml(config, directory / "config.yml")
    return directory


def _create_nlu_item(key, examples):
    item_type, _, name = key.rpartition(":")
    return {item_type or "intent": name, "examples": "".join(f"- {text}\n" for text in examples)}


def train_bot(directory, name="model", **options):
    """Train the project in this process, and return the path of the model."""
    with mock.patch.dict(os.environ, RASA_CACHE_DIRECTORY=str(directory / ".rasa")):
        paths = (str(directory / part) for part in ("domain.yml", "config.yml", "data", "models"))
        return Path(rasa.model_training.train(*paths, fixed_model_name=name, **options).model)


def train_agent(directory, *arguments, **options):
    """Write a project as `write_bot` does, train it, and return the loaded agent."""
    return Agent.load(train_bot(write_bot(directory, *arguments, **options)))


def get_component(agent, component_class=NetworkComponent):
    """Return the agent's first component that is an instance of `component_class`."""
    nodes = agent.processor.graph_runner._instantiated_nodes.values()
    return next(node._component for node in nodes if isinstance(node._component, component_class))


def create_message(intent, text=None, confidence=1.0, entities=None):
    return UserUttered(text, {"name": intent, "confidence": confidence}, entities)


def create_tracker(agent, *history):
    """Return a tracker: `/greet` is a message, another string an action, and an event itself."""
    events = []
    for item in history:
        if isinstance(item, str):
            item = create_message(item[1:]) if item.startswith("/") else ActionExecuted(item)
        if isinstance(item, UserUttered):
            events.append(ActionExecuted(ACTION_LISTEN))
        events.append(item)
    return DialogueStateTracker.from_events("test", events, agent.domain.slots)


def predict_action(agent, *history):
    """Return the next action and its confidence. `history` is as for `create_tracker`."""
    prediction = agent.processor._predict_next_with_tracker(create_tracker(agent, *history))
    action = agent.domain.action_names_or_texts[prediction.max_confidence_index]
    return action, prediction.max_confidence


def parse_message(agent, text):
    return asyncio.run(agent.parse_message(text))


def send_messages(agent, *messages, sender="test"):
    """Return the texts of the bot's replies to each message."""

    async def send_all():
        return [await agent.handle_text(message, sender_id=sender) for message in messages]

    return [[reply["text"] for reply in replies] for replies in asyncio.run(send_all())]


def run_command(program, *arguments, cwd, stdin_text=None, **environment):
    """Run an installed command, assert that it succeeds, and return its stdout and stderr."""
    process = subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        input=stdin_text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert process.returncode == 0, process.stdout[-3000:]
    return process.stdout

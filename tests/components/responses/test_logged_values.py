"""Values of logged conversations reach neither another user nor the saved model."""

import itertools
import tarfile

import pytest
from rasa.core.agent import Agent

from rasa_mtrl.components.inputs import PolicyInputs
from rasa_mtrl.components.responses.candidates import build_knowledge_base
from rasa_mtrl.features.vocabulary import Vocabulary
from rasa_mtrl.knowledge_base.table import Table
from rasa_mtrl.policy.action_mask.domain_metadata import DomainMetadata
from tests.bots import POLICY, send_messages, train_bot, write_bot
from tests.components.responses.samples import DEFAULT_TEXT, build_bot_steps, build_domain

FIRST_NAMES = ("Bruno", "Ingrid", "Kwame", "Yusuf")
LAST_NAMES = ("Okonedo", "Lindqvist", "Petrov")
OPENING_HOURS = "We open at 9 on Monday."


def build_log(index, first_name, last_name):
    balance = f"Thanks {first_name} {last_name}, account {774400 + index} holds {index} euros"
    return [
        "/balance",
        *build_bot_steps(balance, "utter_balance"),
        "/hours",
        *build_bot_steps(OPENING_HOURS, "utter_hours"),
        "/thank",
        *build_bot_steps("You are welcome.", "utter_thank"),
        "/bye",
        *build_bot_steps(f"Goodbye, {first_name}.", "utter_bye"),
    ]


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    """The path of a model of logs without conflicts, and the warnings of its training."""
    callers = list(itertools.product(FIRST_NAMES, LAST_NAMES)) * 3
    stories = {f"log {index}": build_log(index, *caller) for index, caller in enumerate(callers)}
    domain = build_domain(
        "utter_balance", "utter_hours", "utter_thank", "utter_bye", approved_texts=[OPENING_HOURS]
    )
    policies = [POLICY, {"name": "rasa_mtrl.MTRLIntentPolicy"}]
    directory = write_bot(tmp_path_factory.mktemp("bot"), stories, domain=domain, policies=policies)
    with pytest.warns(UserWarning) as warnings:
        model_path = train_bot(directory)
    return model_path, [str(warning.message) for warning in warnings]


def test_only_utterances_without_values_and_domain_responses_are_sent(training):
    replies = send_messages(Agent.load(training[0]), "/balance", "/hours", "/thank", "/bye")
    assert replies == [[DEFAULT_TEXT], [OPENING_HOURS], ["You are welcome."], [DEFAULT_TEXT]]


def test_saved_model_contains_no_logged_value(training):
    with tarfile.open(training[0]) as archive:
        files = (archive.extractfile(member) for member in archive if member.isfile())
        content = b"".join(file.read() for file in files).lower()
    assert b"you are welcome" in content
    values = (*FIRST_NAMES, *LAST_NAMES, "774417", "euros")
    assert [value for value in values if value.lower().encode() in content] == []


def test_training_names_the_actions_with_withheld_utterances(training):
    (warning,) = (text for text in training[1] if "mtrl_utterance" in text)
    assert "utter_balance (36), utter_bye (4)." in warning


def test_knowledge_base_keeps_only_the_values_of_searchable_slots():
    inputs = PolicyInputs([], DomainMetadata(), 0, [("caller", "Bruno"), ("food", "Greek")], "auto")
    table = Table([{"name": "golden lotus", "food": "thai"}], ["food"])
    assert build_knowledge_base(table, Vocabulary(), inputs).known_values == ["greek"]

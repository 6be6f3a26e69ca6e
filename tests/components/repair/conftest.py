import pytest
from rasa.core.agent import Agent

from tests.bots import train_bot
from tests.components.repair.travel_bot import Client, write_travel_bot


@pytest.fixture(scope="session")
def travel_model(tmp_path_factory):
    return train_bot(write_travel_bot(tmp_path_factory.mktemp("travel")))


@pytest.fixture(scope="session")
def travel_agent(travel_model):
    return Agent.load(travel_model)


@pytest.fixture
def client(travel_agent):
    return Client(travel_agent)

import os
import shutil
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

os.environ.update(
    RASA_TELEMETRY_ENABLED="false", TF_CPP_MIN_LOG_LEVEL="2", SQLALCHEMY_SILENCE_UBER_WARNING="1"
)
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The directory of public corpora and bots, which the project may not distribute."""
    if not os.environ.get("RASA_MTRL_DATA"):
        pytest.skip("set RASA_MTRL_DATA to the directory of public data (docs/development.md)")
    return Path(os.environ["RASA_MTRL_DATA"])


@pytest.fixture(autouse=True)
def _restore_environment():
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def example_bot(tmp_path_factory):
    """A copy of example_bot, trained by `rasa train`, whose output is in train.log."""
    from tests.bots import EXAMPLE_BOT, run_command

    directory = tmp_path_factory.mktemp("example") / "bot"
    shutil.copytree(EXAMPLE_BOT, directory, ignore=shutil.ignore_patterns("models", ".rasa"))
    output = run_command("rasa", "train", "--fixed-model-name", "model", cwd=directory)
    (directory / "train.log").write_text(output)
    return directory

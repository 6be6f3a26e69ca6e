import shutil
from pathlib import Path
from textwrap import dedent

import pytest

from rasa_mtrl.cli import main
from tests.bots import train_bot

BANK_BOT = Path(__file__).with_name("bot")


@pytest.fixture(scope="session")
def bank_model(tmp_path_factory):
    """A model without a network, which has custom actions and a validated form."""
    return train_bot(shutil.copytree(BANK_BOT, tmp_path_factory.mktemp("bank") / "bot"))


@pytest.fixture
def bank_bot(tmp_path):
    """An untrained copy of the bot of `bank_model`."""
    return shutil.copytree(BANK_BOT, tmp_path / "bot")


@pytest.fixture
def run_tests(bank_model, tmp_path, monkeypatch, capsys):
    """Returns a function that runs the text of a test file, and returns (exit status, output)."""
    monkeypatch.chdir(tmp_path)

    def run_command(content, *arguments, model=bank_model):
        Path("e2e_tests").mkdir(exist_ok=True)
        Path("e2e_tests/a.yml").write_text(dedent(content).lstrip(), encoding="utf-8")
        capsys.readouterr()
        exit_status = main(["test", *map(str, arguments), "--model", str(model)])
        return exit_status, "".join(capsys.readouterr())

    return run_command

"""Rasa's training cache must not return a stale model (RasaHQ/rasa#9769)."""

import logging

from rasa_mtrl.components import persistence
from tests.bots import POLICY, train_bot, write_bot


def test_policy_is_retrained_only_if_text_embeddings_or_code_change(tmp_path, caplog, monkeypatch):
    embeddings_path = tmp_path / "vectors.txt"

    def is_retrained(text):
        stories = {"only": [{"intent": "greet", "user": text}, "utter_hello"]}
        policy = POLICY | {"embeddings": str(embeddings_path), "epochs": 1}
        caplog.clear()
        with caplog.at_level(logging.INFO):
            train_bot(write_bot(tmp_path, stories, policies=[policy]))
        return "Starting to train component 'MTRLPolicy'" in caplog.text

    embeddings_path.write_text("hello 1 2\n")
    assert is_retrained("hello")
    assert not is_retrained("hello")
    assert is_retrained("hello there")
    embeddings_path.write_text("hello 2 1\n")
    assert is_retrained("hello there")
    monkeypatch.setattr(persistence, "_compute_code_fingerprint", lambda: b"the next release")
    assert is_retrained("hello there")

"""Downloads from a local server that replaces Hugging Face."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rasa_mtrl.errors import InputError
from rasa_mtrl.features.sentence_encoder.sources import load_encoder
from tests.features.sentence_encoder.tiny_encoder import write_encoder

POOLING_FILE = "1_Pooling/config.json"


@pytest.fixture
def error_statuses(tmp_path, monkeypatch):
    """Serve an encoder with CLS pooling. The result maps a file name to its error status."""
    directory = write_encoder(tmp_path / "encoder", {POOLING_FILE: {"pooling_mode": "cls"}})
    statuses = {}

    class HubHandler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.removeprefix("/owner/model/resolve/main/")
            path = directory / name
            content = path.read_bytes() if path.exists() else b""
            self.send_response(statuses.get(name, 200 if content else 404))
            if not (content or name in statuses):
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", len(content))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url_template = (
            f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        )
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", url_template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
        # The client waits between its retries.
        monkeypatch.setattr("time.sleep", lambda _: None)
        yield statuses
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "status"),
    [(POOLING_FILE, 503), ("modules.json", 429), ("model.safetensors", 503), ("modules.json", 403)],
)
def test_server_error_is_not_taken_for_a_missing_file(error_statuses, name, status):
    error_statuses[name] = status
    with pytest.raises(InputError, match=f"{name} of the encoder .* status {status}"):
        load_encoder("owner/model")


def test_status_404_without_an_error_code_means_a_missing_file(error_statuses):
    error_statuses["sentence_bert_config.json"] = 404
    assert load_encoder("owner/model").settings.pooling_modes == ["cls"]


def test_downloaded_encoder_loads_offline(error_statuses, monkeypatch):
    load_encoder("owner/model")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert load_encoder("owner/model").settings.pooling_modes == ["cls"]

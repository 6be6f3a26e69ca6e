import json

import pytest

from rasa_mtrl.cli import main
from rasa_mtrl.features.sentence_encoder.repository import NAMED_ENCODERS
from rasa_mtrl.tools.evaluation.optional_encoder import (
    DOWNLOAD_SIZES_MB,
    EncoderMode,
    prepare_preset_encoder,
)
from tests.bots import CLASSIFIER, TOKENIZER, write_bot

huggingface_hub = pytest.importorskip("huggingface_hub")


@pytest.fixture
def requested_files(tmp_path, monkeypatch):
    """The files that are requested from Hugging Face, which is unreachable. The cache is empty."""
    file_names = []

    def refuse_download(repository_id, file_name, **options):
        file_names.append(file_name)
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse_download)
    return file_names


def write_spanish_bot(directory):
    nlu = {"saludo": ["hola", "buenas", "buen día"], "precio": ["cuánto es", "precio", "coste"]}
    pipeline = [TOKENIZER, CLASSIFIER]
    return str(write_bot(directory, nlu=nlu, pipeline=pipeline, policies=[], language="es"))


@pytest.mark.parametrize("flags", [[], ["--no-encoder"], ["--encoder"]], ids=str)
def test_audit_downloads_only_with_the_flag_and_announces_it(
    tmp_path, capsys, requested_files, flags
):
    assert main(["audit", write_spanish_bot(tmp_path / "bot"), "--out", str(tmp_path), *flags]) == 0
    output = capsys.readouterr()
    is_download_allowed = flags == ["--encoder"]
    assert bool(requested_files) == is_download_allowed
    description = "the multilingual sentence encoder (480 MB)"
    assert (f"Downloading {description}" in output.err) == is_download_allowed
    assert (f"Pass --encoder to download {description}" in output.out) == (not flags)


@pytest.mark.slow
def test_compare_downloads_nothing_by_default(tmp_path, requested_files):
    bot_directory = write_spanish_bot(tmp_path / "bot")
    assert main(["compare", bot_directory, "--out", str(tmp_path), "--ours-only", "--folds=1"]) == 0
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert not requested_files
    assert "Pass --encoder" in results["left_out"]["The encoder"]


def test_cached_preset_is_used_without_the_flag(tmp_path, requested_files):
    repository_id, commit = NAMED_ENCODERS["english"]
    snapshot = tmp_path / f"cache/models--{repository_id.replace('/', '--')}/snapshots/{commit}"
    snapshot.mkdir(parents=True)
    for file_name in ("config.json", "tokenizer.json", "model.safetensors"):
        (snapshot / file_name).touch()
    assert prepare_preset_encoder("english", EncoderMode.CACHED_ONLY)
    assert not requested_files


def test_every_preset_has_a_download_size():
    assert DOWNLOAD_SIZES_MB.keys() == NAMED_ENCODERS.keys()

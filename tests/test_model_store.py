import selectors
import socket

import huggingface_hub
import pytest

from scoring.errors import InputError
from scoring.model_store import model_folder, stored_folder


@pytest.fixture(autouse=True)
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOUNT_MODELS_DIR", str(tmp_path))


def test_an_endless_timeout_is_cut_to_one_that_a_socket_can_wait_for(monkeypatch):
    def download(name, local_dir, **options):
        ours, theirs = socket.socketpair()
        with ours, theirs, selectors.DefaultSelector() as selector:
            selector.register(ours, selectors.EVENT_WRITE)
            selector.select(huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT)
        local_dir.mkdir()

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert model_folder("school/model").is_dir()


def test_a_broken_download_is_never_taken_for_a_model(monkeypatch):
    def download(name, local_dir, **options):
        local_dir.mkdir()
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    with pytest.raises(InputError, match="Could not download the model school/model"):
        model_folder("school/model")
    assert not stored_folder("school/model").exists()

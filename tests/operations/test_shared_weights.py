import shutil

import pytest

from feedback.actions.shared_weights import synchronise
from feedback.archives.backup import write_backup
from feedback.models import SchoolWeights
from feedback.tasks import loaded
from scoring.keypoints.weights import SHIPPED, Design, Weights, active_weights, base_folder, detector_dir, school_folder
from tests.support.doubles import QuotingDetector
from tests.support.school import all_files, contents_of


class NamedAfterItsWeights(QuotingDetector):
    def __init__(self):
        self.name = active_weights().name


@pytest.fixture
def on_host(transactional_db, own_store, tmp_path, monkeypatch):
    return lambda name: monkeypatch.setenv("RECOUNT_DATA_DIR", str(tmp_path / name))


def train(tensors):
    (detector_dir() / "adapted").mkdir(parents=True, exist_ok=True)
    (detector_dir() / "adapted" / "model.safetensors").write_bytes(b"an adapted base")
    shutil.rmtree(school_folder(), ignore_errors=True)
    school_folder().mkdir()
    weights = Weights(school_folder(), Design("adapted"))
    weights.write_description()
    weights.tensors.write_bytes(tensors)
    synchronise()


def test_weights_trained_on_any_host_reach_the_others_and_so_does_going_back(on_host, monkeypatch):
    monkeypatch.setattr(loaded, "_detectors", {})
    monkeypatch.setattr(loaded, "load_detector", NamedAfterItsWeights)
    on_host("worker")
    assert loaded.detector().name == Weights.read(SHIPPED).name
    for trainer, tensors in (("first", b"one"), ("second", b"two"), ("first", b"three")):
        on_host(trainer)
        train(tensors)
        on_host("worker")
        assert loaded.detector().name == active_weights().name
        assert active_weights().tensors.read_bytes() == tensors
        assert loaded.detector() is loaded.detector()
    assert (base_folder("adapted") / "model.safetensors").read_bytes() == b"an adapted base"
    assert len(all_files()) == SchoolWeights.objects.count() == 1

    shutil.rmtree(school_folder())
    synchronise()
    on_host("second")
    assert (loaded.detector().name, all_files()) == (Weights.read(SHIPPED).name, {})


def test_a_fetch_that_is_cut_short_is_not_taken_for_a_choice(on_host, monkeypatch):
    on_host("worker")
    train(b"old")
    on_host("trainer")
    train(b"new")
    on_host("worker")
    with monkeypatch.context() as crash, pytest.raises(ZeroDivisionError):
        crash.setattr("feedback.actions.shared_weights._fetch", lambda row: (shutil.rmtree(school_folder()), 1 / 0))
        synchronise()
    synchronise()
    assert active_weights().tensors.read_bytes() == b"new"


def test_they_are_in_a_backup(on_host, tmp_path):
    on_host("laptop")
    train(b"ours")
    write_backup(tmp_path / "backup.zip")
    assert list(contents_of(tmp_path / "backup.zip")[1]) == [SchoolWeights.objects.get().archive.name]

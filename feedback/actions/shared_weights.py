"""Carrying a school's own detector to every worker, through the database and the file store.

A host notes which weights it last agreed on. If its own folder has changed since, it publishes that. If the
published weights have changed, it fetches them.
"""

import hashlib
import shutil
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path

from django.core.files import File
from django.db import transaction
from filelock import FileLock

from feedback.actions.files import delete_with_files
from feedback.models import SchoolWeights
from scoring.keypoints.weights import DESCRIPTION, TENSORS, Weights, detector_dir, school_folder

SHIPPED = ""
FETCHING = "fetching"


def synchronise() -> str:
    """Returns a digest that changes whenever this host's active weights do."""
    if not detector_dir().exists() and not SchoolWeights.objects.exists():
        return SHIPPED
    detector_dir().mkdir(parents=True, exist_ok=True)
    note = detector_dir() / "agreed"
    with FileLock(f"{note}.lock"):
        agreed, own = note.read_text() if note.exists() else SHIPPED, _own_digest()
        published = SchoolWeights.objects.order_by("pk").last()
        if own != (published.digest if published else SHIPPED):
            if published is None or agreed not in (own, FETCHING):
                _publish(own)
            else:
                _write(note, agreed := FETCHING)  # So that a fetch cut short is not taken for this host's own choice.
                _fetch(published)
                own = published.digest
        if own != agreed:
            _write(note, own)
    return own


def _write(note: Path, text: str) -> None:
    draft = note.with_suffix(".partial")
    draft.write_text(text)
    draft.rename(note)


def _own_digest() -> str:
    files = [school_folder() / DESCRIPTION, school_folder() / TENSORS]
    if not school_folder().exists():
        return SHIPPED
    Weights.read(school_folder())  # Half a copy is never published.
    return _digest(*((file, file.stat().st_ino, file.stat().st_ctime_ns) for file in files))


@lru_cache(maxsize=1)
def _digest(*stamped_files: tuple[Path, int, int]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file, *_ in stamped_files)).hexdigest()


def _publish(digest: str) -> None:
    published = SchoolWeights(digest=digest)
    if digest != SHIPPED:
        folders = [school_folder()]
        adapted_base = detector_dir() / Weights.read(school_folder()).design.base
        if adapted_base.is_dir() and adapted_base.resolve().is_relative_to(detector_dir().resolve()):
            folders.append(adapted_base)
        with tempfile.TemporaryFile(dir=detector_dir()) as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for file in (file for folder in folders for file in folder.rglob("*") if file.is_file()):
                    archive.write(file, file.relative_to(detector_dir()))
            published.archive.save(f"{digest[:32]}.zip", File(packed), save=False)
    with transaction.atomic():
        published.save()
        delete_with_files(SchoolWeights.objects.filter(pk__lt=published.pk))


def _fetch(published: SchoolWeights) -> None:
    with tempfile.TemporaryDirectory(dir=detector_dir(), prefix="fetching-") as name:
        fetched = Path(name)
        if published.archive:
            with published.archive.open("rb") as packed, zipfile.ZipFile(packed) as archive:
                archive.extractall(fetched)
        for file in [file for file in fetched.rglob("*") if file.is_file()]:
            target = detector_dir() / file.relative_to(fetched)
            if school_folder() not in target.parents:  # The adapted base.
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
        if school_folder().exists():
            previous = detector_dir() / "previous"
            shutil.rmtree(previous, ignore_errors=True)
            school_folder().rename(previous)
        if published.archive:
            (fetched / school_folder().name).rename(school_folder())

"""What is where in an archive, and putting it there."""

import shutil
import time
from collections.abc import Iterable, Sequence
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.db import models
from django.db.migrations.loader import MigrationLoader

from feedback.upgrading import APP

MANIFEST = "backup.json"
FORMAT = 1
FILES = "files/"


def table_member(model: type[models.Model]) -> str:
    return f"tables/{model._meta.model_name}.jsonl"


def models_after(migrations: Sequence[str]) -> list[type[models.Model]]:
    """The school's tables as these migrations leave them. Sessions are not among them."""
    loader = MigrationLoader(None, replace_migrations=False)
    state = loader.project_state([(APP, name) for name in migrations])
    return list(state.apps.get_app_config(APP).get_models(include_auto_created=True))


def add_lines(archive: ZipFile, member: str, lines: Iterable[bytes]) -> None:
    with archive.open(_entry(member, ZIP_DEFLATED), "w", force_zip64=True) as target:
        target.writelines(lines)


def add_stored_file(archive: ZipFile, name: str, member: str) -> bool:
    """False if the store has no such file."""
    try:
        source = default_storage.open(name)
    except FileNotFoundError:
        return False
    with source, archive.open(_entry(member, ZIP_STORED), "w", force_zip64=True) as target:
        shutil.copyfileobj(source, target)
    return True


def _entry(member: str, compression: int) -> ZipInfo:
    entry = ZipInfo(member, time.localtime()[:6])
    entry.compress_type = compression
    return entry

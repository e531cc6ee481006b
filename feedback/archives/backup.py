"""Writing a backup while the server runs."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.utils import timezone
from tqdm import tqdm

from feedback.archives.layout import FILES, FORMAT, MANIFEST, add_lines, add_stored_file, models_after, table_member
from feedback.archives.rows import as_lines
from feedback.ownership import file_names
from feedback.storage import sync_to_disk
from feedback.upgrading import applied_migrations


@dataclass(frozen=True)
class Contents:
    rows: int
    files: int
    missing_files: list[str]  # Rows refer to them, but the store had lost them already.


def write_backup(path: Path) -> Contents:
    """The file appears only once it is whole and on the disk."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".recount-backup-") as name:
        scratch = Path(name)
        partial = scratch / "partial"
        partial.touch(mode=0o600)
        with ZipFile(partial, "w", ZIP_DEFLATED) as archive:
            contents = _fill(archive, scratch)
        sync_to_disk(partial)
        partial.rename(path)
    sync_to_disk(path.parent)
    return contents


def _fill(archive: ZipFile, scratch: Path) -> Contents:
    migrations = applied_migrations()
    tables = {model: scratch / f"{number}" for number, model in enumerate(models_after(migrations))}
    copied: set[str] = set()
    missing: set[str] = set()
    while True:
        with _snapshot():
            made_at, wanted, counts = timezone.now(), set(), {}
            for model, spool in tqdm(tables.items(), "Tables", leave=False, disable=None):
                rows = model._base_manager.all()
                with spool.open("wb") as file:
                    file.writelines(as_lines(rows))
                counts[table_member(model)] = rows.count()
                wanted |= file_names(rows)
        for name in tqdm(sorted(wanted - copied), "Files", leave=False, disable=None):
            if add_stored_file(archive, name, FILES + name):
                copied.add(name)
        # A file can be deleted between the snapshot and its turn. The next snapshot no longer wants it.
        missing_before, missing = missing, wanted - copied
        if missing <= missing_before:
            break
    for model, spool in tables.items():
        with spool.open("rb") as file:
            add_lines(archive, table_member(model), file)
    manifest = {"format": FORMAT, "made_at": made_at.isoformat(), "migrations": migrations, "rows": counts}
    archive.writestr(MANIFEST, json.dumps(manifest | {"missing_files": sorted(missing)}, indent=1))
    return Contents(sum(counts.values()), len(wanted - missing), sorted(missing))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query sees the database as it was at one moment, and no writer has to wait."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield

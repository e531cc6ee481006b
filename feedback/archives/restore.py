"""Loading a backup into an empty installation.

The database is first taken to the tables that the backup was made from, so a backup loads into any later version.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from feedback import upgrading
from feedback.archives.backup import Contents
from feedback.archives.layout import FILES, FORMAT, MANIFEST, models_after, table_member
from feedback.archives.rows import from_line
from feedback.logs import describe
from feedback.models import User
from feedback.ownership import file_names
from scoring.errors import InputError

BATCH = 200
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, ValidationError, IntegrityError)


@dataclass(frozen=True)
class Manifest:
    migrations: list[str]
    rows: dict[str, int]
    missing_files: list[str]


def restore_backup(path: Path) -> Contents:
    """All or nothing. Sign-ins and the secret key are not in a backup."""
    with _opened(path) as archive:
        manifest = _manifest(archive)
        if _has_accounts():
            raise InputError(
                "This installation already has accounts, and restoring would destroy them. "
                "Set RECOUNT_DATA_DIR to a new folder, or RECOUNT_DATABASE_URL to a new database."
            )
        _migrate_to(manifest.migrations)
        try:
            contents = _load(archive, manifest)
        except DAMAGE as error:
            raise InputError(f"{path} is damaged ({describe(error)}). Nothing has been restored.") from error
        except DataError as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"The database refused a value ({reason}). Nothing has been restored.") from error
    _migrate_to(None)
    call_command("migrate", verbosity=0, skip_checks=True)
    return contents


def _opened(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except BadZipFile as error:
        raise InputError(f"{path} is not a Recount backup, or was cut short.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _manifest(archive: ZipFile) -> Manifest:
    try:
        saved = json.loads(archive.read(MANIFEST))
        is_newer = saved["format"] > FORMAT or upgrading.unknown_migrations(saved["migrations"])
        if not is_newer:
            return Manifest(saved["migrations"], saved["rows"], saved["missing_files"])
    except DAMAGE as error:
        raise InputError(f"{archive.filename} is not a Recount backup.") from error
    raise InputError("This backup was made by a newer version of Recount. Upgrade this one first.")


def _has_accounts() -> bool:
    is_set_up = upgrading.has_database() and User._meta.db_table in connection.introspection.table_names()
    return is_set_up and User.objects.exists()


def _migrate_to(migrations: Sequence[str] | None) -> None:
    """Forwards or backwards. None is this version's."""
    upgrading.make_data_dir()
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if migrations is None:
        executor.migrate(graph.leaf_nodes())
        return
    in_order = graph.forwards_plan(graph.leaf_nodes(upgrading.APP)[0])
    executor.migrate([key for key in in_order if key[0] == upgrading.APP and key[1] in migrations][-1:])


def _load(archive: ZipFile, manifest: Manifest) -> Contents:
    tables = models_after(manifest.migrations)
    written: list[str] = []
    try:
        with transaction.atomic(), connection.cursor() as cursor:  # Foreign keys are checked at its end.
            # A first start has put the practice bank here. The backup has its own.
            for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
                cursor.execute(statement)
            for model in tqdm(tables, "Tables", leave=False, disable=None):
                _load_table(archive, model, manifest.rows[table_member(model)])
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
            names = {name for model in tables for name in file_names(model._base_manager.all())}
            for name in names:
                _check_path(name)
            wanted = sorted(names - set(manifest.missing_files))
            for name in tqdm(wanted, "Files", leave=False, disable=None):
                if not _is_in_place(archive, name):
                    written.append(name)
                    with archive.open(FILES + name) as file:
                        default_storage.save(name, File(file))
    except BaseException:
        for name in written:
            default_storage.delete(name)
        raise
    return Contents(sum(manifest.rows.values()), len(wanted), manifest.missing_files)


def _load_table(archive: ZipFile, model: type[models.Model], expected: int) -> None:
    for field in model._meta.fields:
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False  # On a throw-away copy of the model.
    with archive.open(table_member(model)) as lines:
        rows: Iterator[models.Model] = (from_line(model, line) for line in lines)
        while batch := list(islice(rows, BATCH)):
            model._base_manager.bulk_create(batch)
    if model._base_manager.count() != expected:
        raise BadZipFile


def _check_path(name: str) -> None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or "\\" in name or str(path) != name:
        raise InputError("The backup names a file outside its own folders. Nothing has been restored.")


def _is_in_place(archive: ZipFile, name: str) -> bool:
    """As it is when only the database is new."""
    if not default_storage.exists(name):
        return False
    with default_storage.open(name) as stored, archive.open(FILES + name) as saved:
        if _digest(stored) != _digest(File(saved)):
            raise InputError(f"The file store already holds a different {name}. Restore into an empty store.")
    return True


def _digest(file: File[bytes]) -> bytes:
    digest = hashlib.sha256()
    for block in file.chunks():
        digest.update(block)
    return digest.digest()

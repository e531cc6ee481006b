"""Bringing a database up to this version's tables."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from feedback.storage import sync_to_disk
from scoring.errors import InputError

APP = "feedback"
ADVISORY_LOCK = int.from_bytes(b"recount")


def make_data_dir() -> None:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not has_database():
        sqlite_file().touch(mode=0o600)


def applied_migrations() -> list[str]:
    return sorted(name for app, name in MigrationLoader(connection).applied_migrations if app == APP)


def unknown_migrations(names: Iterable[str]) -> list[str]:
    loader = MigrationLoader(None)
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    return [name for name in names if (APP, name) not in loader.disk_migrations and (APP, name) not in squashed]


def is_behind() -> bool:
    if unknown := unknown_migrations(applied_migrations()):
        raise InputError(
            f"This database was made by a newer version of Recount (it has {unknown[-1]}). "
            "Install that version again, or restore a backup made by this one."
        )
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate_if_behind() -> None:
    make_data_dir()
    if is_behind():
        call_command("migrate", verbosity=0, skip_checks=True)


def has_database() -> bool:
    """Connecting to SQLite would make an empty one."""
    return connection.vendor != "sqlite" or sqlite_file().exists()


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


@contextmanager
def sole_migrator() -> Iterator[None]:
    """Servers that start together take turns."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # On a connection of its own, because migrating may close Django's.
    with closing(connection.Database.connect(**connection.get_connection_params())) as holder:  # type: ignore[attr-defined]
        holder.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        holder.commit()
        yield


def copy_sqlite_database() -> Path:
    """Migrations change no stored file, so the database is all that going back needs."""
    copy: Path = settings.DATA_DIR / "backups" / f"before-upgrade-{timezone.localtime():%Y-%m-%d-%H%M%S}.sqlite3"
    partial = copy.with_suffix(".partial")
    try:
        copy.parent.mkdir(mode=0o700, exist_ok=True)
        connection.ensure_connection()
        with closing(sqlite3.connect(partial)) as target:
            connection.connection.backup(target)
        sync_to_disk(partial.rename(copy), copy.parent)
    except (OSError, sqlite3.Error) as error:
        partial.unlink(missing_ok=True)
        raise InputError(f"Could not back up the database ({error}), so it has not been upgraded.") from error
    return copy

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from feedback import upgrading
from feedback.actions import audit, shared_weights
from feedback.archives.backup import write_backup
from scoring.errors import InputError


class Command(BaseCommand):
    help = "Write the school's data and files to one archive. Recount can keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", type=Path, nargs="?", default=Path(), help="a new file, or a folder to put one in (default: here)"
        )

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"recount-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise InputError(f"{path} already exists. Choose another name, or give a folder.")
        if not (upgrading.has_database() and upgrading.applied_migrations()):
            raise InputError("There is nothing here to back up. Check RECOUNT_DATA_DIR and RECOUNT_DATABASE_URL.")
        is_current = not upgrading.is_behind()  # Otherwise this version's models may not fit the tables.
        if is_current:
            shared_weights.synchronise()
        try:
            contents = write_backup(path)
        except OSError as error:
            raise InputError(f"Could not write {path}: {error.strerror}.") from error
        self.stdout.write(f"Saved {contents.rows:,} rows and {contents.files:,} files in {path.absolute()}")
        if is_current:
            audit.record(None, audit.Event.EXPORTED, "A backup of everything")
        if missing := contents.missing_files:
            raise InputError(f"The backup is usable, but the file store has lost {len(missing)}, such as {missing[0]}.")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from feedback.actions import shared_weights
from feedback.archives.restore import restore_backup


class Command(BaseCommand):
    help = "Load a backup into an installation that has no accounts yet, on either database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="an archive that `backup` wrote")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        contents = restore_backup(path)
        shared_weights.synchronise()
        self.stdout.write(f"Restored {contents.rows:,} rows and {contents.files:,} files. Everyone signs in again.")
        if contents.missing_files:
            self.stderr.write(f"Files that were already lost when it was made: {len(contents.missing_files)}.")

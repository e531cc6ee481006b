import sys
from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from feedback import upgrading
from feedback.actions.bank import install_bank


class Command(migrate.Command):
    help = "Create the data directory and the database, or bring them up to date."

    def execute(self, *args: Any, **options: Any) -> None:
        upgrading.make_data_dir()
        only_looking = options["plan"] or options["check_unapplied"]
        with upgrading.sole_migrator():
            is_upgrade = not only_looking and upgrading.is_behind() and upgrading.applied_migrations()
            if is_upgrade and connection.vendor == "sqlite":
                print(f"Upgrading. The database as it was is in {upgrading.copy_sqlite_database()}", file=sys.stderr)
            super().execute(*args, **options)
            if not (only_looking or options["app_label"] or options["run_syncdb"]):
                install_bank()

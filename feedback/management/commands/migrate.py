from typing import Any

from django.conf import settings
from django.core.management.commands import migrate

from feedback.actions.bank import install_bank


class Command(migrate.Command):
    help = "Create the data directory and the database, or bring them up to date."

    def execute(self, *args: Any, **options: Any) -> None:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        super().execute(*args, **options)
        if not any(options[partial] for partial in ("app_label", "plan", "check_unapplied", "run_syncdb")):
            install_bank()

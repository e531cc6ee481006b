from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand

from feedback import catalogues


class Command(BaseCommand):
    help = "For developers: add new text to the translation catalogues, and compile them. Needs GNU gettext."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        with TemporaryDirectory() as folder:
            template = catalogues.extract(Path(folder))
            for catalogue in catalogues.catalogues():
                self.stdout.write(str(catalogue))
                self.stdout.flush()
                catalogues.merge(catalogue, template)
                catalogues.compile_to(catalogue, catalogue.with_suffix(".mo"))

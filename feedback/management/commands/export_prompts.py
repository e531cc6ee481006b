from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback.actions.prompt_imports import author_named, exported
from feedback.models import Prompt
from scoring.errors import InputError
from scoring.prompt_sets.writing import has_media, prompts_table, write_zip
from scoring.tables.writing import Format


class Command(BaseCommand):
    help = "Write prompts to a new .xlsx, .csv or .zip file that import_prompts reads. A zip has their audio too."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--owner", metavar="USER", help="the teacher whose prompts to write (default: the school)")

    def handle(self, *args: Any, file: Path, owner: str | None, **options: Any) -> None:
        suffix = file.suffix.lower().removeprefix(".")
        if suffix not in ("zip", *Format):
            raise InputError("The file’s name must end in .xlsx, .csv or .zip.")
        call_command("migrate", verbosity=0, skip_checks=True)
        author = author_named(owner)
        prompts = exported(Prompt.objects.filter(owner=author), author)
        if suffix != "zip" and has_media(prompts):
            raise InputError("Some of these prompts have audio or a picture. Give a name that ends in .zip.")
        try:
            with file.open("xb") as output:
                if suffix == "zip":
                    write_zip(prompts, output)
                else:
                    output.write(prompts_table(prompts, Format(suffix)))
        except OSError as error:
            raise InputError(f"{file}: The file cannot be written: {error.strerror}.") from error
        self.stdout.write(f"{len(prompts)} written to {file}.")

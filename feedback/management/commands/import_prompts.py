import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback.actions.prompt_imports import author_named, plan_import
from feedback.actions.prompt_storing import store_changes
from scoring.errors import InputError
from scoring.prompt_sets.attachments import folder_opener
from scoring.prompt_sets.content import PromptContent
from scoring.prompt_sets.reading import read_prompt_set


class Command(BaseCommand):
    help = "Add or update prompts from a CSV, xlsx, YAML or JSON file, or a zip of one of these with its audio."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--check", action="store_true", help="store nothing, and print each prompt as JSON")
        parser.add_argument("--owner", metavar="USER", help="the teacher whose prompts these are (default: the school)")

    def handle(self, *args: Any, file: Path, check: bool, owner: str | None, **options: Any) -> None:
        try:
            opened = file.open("rb")
        except OSError as error:
            raise InputError(f"{file}: The file cannot be opened: {error.strerror}.") from error
        with opened:
            found = read_prompt_set(opened, file.name, folder_opener(file.parent))
            if found.ignored:
                self.stderr.write(f"Not read: {', '.join(map(repr, found.ignored))}.")
            if check:
                for entry in found.entries:
                    self.stdout.write(_as_json(entry.content))
                return
            call_command("migrate", verbosity=0, skip_checks=True)
            author = author_named(owner)
            plan = plan_import(found.entries, author)
            store_changes(plan.changes, author)
        self.stdout.write(f"{len(plan.added)} added, {len(plan.changed)} changed, {len(plan.unchanged)} unchanged.")


def _as_json(prompt: PromptContent) -> str:
    texts = {name: getattr(prompt, name) for name in ("id", "kind", "question", "reading", "listening", "sample")}
    return json.dumps(texts | {"key_points": [point.text for point in prompt.key_points]})

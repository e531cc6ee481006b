import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback.actions import fitting
from feedback.models import PromptVersion
from scoring.errors import InputError
from scoring.holistic.analysing import NamedPrompt, analyse_ratings, prompts_of
from scoring.holistic.rating_files import Rating, read_ratings
from scoring.holistic.ratings import RatedAnswer, require_enough
from scoring.model_store import ModelSettings
from scoring.prompt_sets.attachments import folder_opener
from scoring.prompt_sets.reading import read_prompt_set


class Command(BaseCommand):
    help = "Fit the scoring model to teachers' ratings, put it into use, and print the report as JSON."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", nargs="?", type=Path, metavar="FILE", help="a CSV or xlsx of ratings (default: the database's)")
        add("--prompts", type=Path, metavar="FILE", help="the prompts that it names (default: the school's)")
        add("--group", action="append", default=[], metavar="COLUMN", help="break down by this (default: all others)")
        add("--output", type=Path, metavar="FILE", help="write the model here, and leave the school's as it is")
        add("--check", action="store_true", help="fit nothing, and print each row of FILE as it was read")

    def handle(self, *args: Any, file: Path | None, prompts: Path | None, output: Path | None, **options: Any) -> None:
        if file is None and (prompts or options["group"] or options["check"]):
            raise InputError("--prompts, --group and --check go with a file of ratings.")
        ratings = self._read(file, options["group"]) if file else ()
        if options["check"]:
            for rating in ratings:
                self.stdout.write(json.dumps(asdict(rating), default=str))
            return
        if output and (output.is_dir() or not output.parent.is_dir()):
            raise InputError(f"{output}: Give the name of a file in a folder that exists.")
        if not (prompts and output):
            call_command("migrate", verbosity=0, skip_checks=True)
        answers = self._analyse(ratings, prompts) if file else list(fitting.rated_answers())

        from scoring.holistic.fitting import fit

        fitted = fit(answers)
        self.stdout.write(json.dumps(fitted.report))
        if output:
            output.write_text(json.dumps(fitted.model.as_json()))
        else:
            fitting.adopt(fitted, file.name if file else "")
        verdict = "passes the gates" if fitted.report["passed"] else "does not pass the gates, so it gives no scores"
        self.stderr.write(f"The model, fitted to {len(answers)} answers, {verdict}.", str)

    def _read(self, file: Path, group_by: list[str]) -> tuple[Rating, ...]:
        found = read_ratings(file, group_by)
        if found.unscored_rows:
            self.stderr.write(f"Rows without a score are left out: {', '.join(map(str, found.unscored_rows))}.")
        if found.unused_columns and not group_by:
            names = ", ".join(f"“{heading}”" for heading in found.unused_columns)
            self.stderr.write(f"These columns are not used: {names}. Name one with --group to group by it.")
        return found.ratings

    def _analyse(self, ratings: tuple[Rating, ...], prompts: Path | None) -> list[RatedAnswer]:
        named = prompts_of(ratings, _prompts_in(prompts) if prompts else _schools_prompts())
        require_enough([rating.speaker for rating in ratings])
        analysed = analyse_ratings(ratings, named, ModelSettings.from_environment())
        for row, reason in analysed.left_out.items():
            self.stderr.write(f"Row {row} is left out: {reason}.")
        return analysed.answers


def _prompts_in(path: Path) -> list[NamedPrompt]:
    try:
        with path.open("rb") as file:
            contents = [entry.content for entry in read_prompt_set(file, path.name, folder_opener(path.parent)).entries]
    except OSError as error:
        raise InputError(f"{path}: The file cannot be opened: {error.strerror}.") from error
    return [NamedPrompt(content.id, content.title, content.for_scoring()) for content in contents]


def _schools_prompts() -> list[NamedPrompt]:
    versions = PromptVersion.objects.filter(is_current=True).select_related("prompt").prefetch_related("wordings")
    return [NamedPrompt(version.prompt.slug, version.prompt.title, version.for_scoring()) for version in versions]

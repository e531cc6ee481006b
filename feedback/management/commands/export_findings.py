from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from feedback.actions import audit
from feedback.models import Attempt
from feedback.results.agreement import labelled_answers
from scoring.keypoints.formats import write_answers


class Command(BaseCommand):
    help = "Write the findings that the school's teachers have confirmed or corrected, as a FILE for `train`."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        answers = list(labelled_answers(Attempt.objects.all()))
        write_answers(file, answers)
        audit.record(None, audit.Event.EXPORTED, "Reviewed findings")
        self.stdout.write(f"Answers written: {len(answers)}. Findings: {sum(len(a.key_points) for a in answers)}.")

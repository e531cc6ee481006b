from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback.demo.sample_class import make_sample_class
from scoring.keypoints.detector import load_detector


class Command(BaseCommand):
    help = "Create the demo's database, with its sample class."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0, skip_checks=True)
        make_sample_class(load_detector())

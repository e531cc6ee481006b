import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from feedback.health import host
from feedback.health.checkups import Level
from feedback.health.services import SERVICES


class Command(BaseCommand):
    help = "Check the models, disk, database, broker, workers and HTTPS, and say how to fix what is wrong."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--role", choices=["web", "worker"], help="on a host that runs only this")

    def handle(self, *args: Any, role: str | None, **options: Any) -> None:
        checkups = [*([] if role == "web" else [host.MODELS]), *SERVICES]
        if role != "worker":
            checkups += [host.WEB, host.HTTPS, *([host.PROXY] if settings.EXPOSURE.public_url else [])]
        styles = {Level.WELL: self.style.SUCCESS, Level.WARNING: self.style.WARNING, Level.PROBLEM: self.style.ERROR}
        levels = set()
        for checkup in checkups:
            outcome = checkup.outcome()
            levels.add(outcome.level)
            label = styles[outcome.level](f"{outcome.level.label!s:8}")
            self.stdout.write(f"{label} {checkup.title!s:11} {outcome.summary}")
            if outcome.fix:
                self.stdout.write(f"{'':20} {outcome.fix}")
        if Level.PROBLEM in levels:
            sys.exit(1)

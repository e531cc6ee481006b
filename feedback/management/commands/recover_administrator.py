from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from feedback import codes
from feedback.actions.accounts import recover_administrator


class Command(BaseCommand):
    help = "Print a one-time code with which an administrator chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="needed only if there are several administrators")

    def handle(self, *args: Any, username: str | None, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        slip = recover_administrator(username)
        self.stdout.write(f"On the sign-in page, choose “I have a code”. This one is for {slip.user.username}:")
        self.stdout.write(codes.as_shown(slip.code))

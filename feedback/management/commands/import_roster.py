import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.db import transaction

from feedback.access.accounts import active_teachers
from feedback.access.classes import taught_classes
from feedback.actions.classes import add_teacher
from feedback.actions.rosters import Outcome, import_roster
from feedback.forms.classes import ClassForm
from feedback.models import Classroom, Membership, User
from feedback.roster_files import COLUMNS, MAX_ROSTER_ROWS, entries_in, with_usernames
from scoring.errors import InputError
from scoring.tables.reading import read_table_file


class Command(BaseCommand):
    help = "Add the learners in a CSV or xlsx file to a class, which is created if need be."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="columns: name (or first name and last name), username, email")
        parser.add_argument("--class", dest="class_name", metavar="NAME", default="", help="the class's name")
        parser.add_argument("--teacher", metavar="USERNAME", help="whose class it is")
        parser.add_argument("--check", action="store_true", help="store nothing, and print a JSON line a learner")

    def handle(self, *args: Any, file: Path, class_name: str, teacher: str | None, check: bool, **options: Any) -> None:
        entries = entries_in(read_table_file(file, COLUMNS, MAX_ROSTER_ROWS))
        if check:
            for entry in with_usernames(entries):
                self.stdout.write(json.dumps({"name": entry.name, "username": entry.username, "email": entry.email}))
            return
        form = ClassForm({"name": class_name})
        if not form.is_valid():
            raise InputError("Give the class's name, of up to 200 characters, with --class.")
        call_command("migrate", verbosity=0)
        with transaction.atomic():
            classroom = _class_called(form.cleaned_data["name"], _teacher_called(teacher) if teacher else None)
            placements = import_roster(classroom, entries, teacher=None)
        for entry in (placed.entry for placed in placements if placed.outcome == Outcome.TAKEN):
            self.stderr.write(f"Row {entry.row} was left out: the user name “{entry.username}” is someone else's.")
        for outcome, count in Counter(placed.outcome for placed in placements).items():
            self.stdout.write(f"{outcome.label}: {count}")
        if not classroom.memberships.filter(role=Membership.Role.TEACHER).exists():
            self.stdout.write("The class has no teacher. An administrator can give it one on the School page.")
        self.stdout.write("Its teacher prints the sign-in slips from the class's page.")


def _teacher_called(username: str) -> User:
    if teacher := active_teachers().filter(username=User.normalize_username(username)).first():
        return teacher
    raise InputError(f"No teacher has the user name “{username}”.")


def _class_called(name: str, teacher: User | None) -> Classroom:
    classes = (taught_classes(teacher) if teacher else Classroom.objects.all()).filter(archived=False)
    found = [classroom for classroom in classes if classroom.name.casefold() == name.casefold()]
    if len(found) > 1:
        raise InputError(f"More than one class is called “{name}”. Say whose with --teacher, or rename one.")
    classroom = found[0] if found else Classroom.objects.create(name=name)
    if teacher:
        add_teacher(classroom, teacher)
    return classroom

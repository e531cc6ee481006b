"""Everything that is stored about one person or one class, to hand over."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import models
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from feedback.actions.erasure import accounts_only_of
from feedback.archives.layout import FILES, add_lines, add_stored_file, table_member
from feedback.archives.rows import as_lines
from feedback.marking import mark
from feedback.models import Attempt, Classroom, Prompt, User
from feedback.ownership import Rows, file_names, with_dependants
from scoring.tables.writing import Format, Value, write_table

CREDENTIALS = ("password", "digest", "join_code")
HEADINGS = (
    "learner", "date", "assignment", "prompt", "state", "coverage", "rating", "comment", "transcript", "notes", "audio",
)  # fmt: skip


def export_person(person: User, file: IO[bytes]) -> None:
    roots = [User.objects.filter(id=person.id), Prompt.objects.filter(owner=person), person.audit_entries.all()]
    _export(roots, person.attempts.all(), file)


def export_class(classroom: Classroom, file: IO[bytes]) -> None:
    """All that erasing the class would delete."""
    accounts = accounts_only_of(classroom)
    attempts = Attempt.objects.filter(models.Q(assignment__classroom=classroom) | models.Q(learner__in=accounts))
    roots = [Classroom.objects.filter(id=classroom.id), attempts, accounts, classroom.audit_entries.all()]
    _export(roots, attempts, file)


def _export(roots: Sequence[Rows], attempts: QuerySet[Attempt], file: IO[bytes]) -> None:
    paths: dict[type[models.Model], list[models.Q]] = {}
    for rows in (rows for root in roots for rows in with_dependants(root)):
        paths.setdefault(rows.model, []).append(models.Q(pk__in=rows.values("pk")))
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", render_to_string("operations/export_readme.txt"))
        archive.writestr("attempts.csv", write_table(HEADINGS, list(_readable(attempts)), Format.CSV))
        for model, conditions in paths.items():
            rows = model._base_manager.filter(reduce(or_, conditions))
            add_lines(archive, table_member(model), as_lines(rows, without=CREDENTIALS))
            for name in sorted(file_names(rows)):
                add_stored_file(archive, name, FILES + name)


def _readable(attempts: QuerySet[Attempt]) -> Iterator[list[Value]]:
    rows = Attempt.objects.filter(id__in=attempts.values("id")).spoken().with_marks().order_by("created_at")
    for attempt in rows.select_related("learner", "assignment", "version__prompt").iterator(chunk_size=200):
        answer, review = mark(attempt), getattr(attempt, "review", None)
        audio = attempt.playable.name or attempt.recording.name
        yield [
            attempt.learner.name,
            timezone.localtime(attempt.created_at),
            attempt.assignment.title if attempt.assignment else "",
            attempt.version.prompt.title,
            attempt.get_state_display(),
            attempt.coverage,
            review.rating if review else None,
            review.comment if review else "",
            answer.transcript.text if answer else "",
            attempt.notes,
            FILES + audio if audio else "",
        ]

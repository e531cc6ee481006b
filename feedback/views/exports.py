"""Marks as spreadsheets: `?by=learner` or `attempt`, and `&format=xlsx` or `csv`."""

from collections.abc import Callable
from uuid import UUID

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from feedback.access.classes import taught_assignment, taught_class
from feedback.actions import audit
from feedback.models import Attempt, Classroom
from feedback.results.answers import class_attempts
from feedback.results.exports import Sheet, assignment_by_learner, by_attempt, class_by_learner
from feedback.views.requests import Request
from scoring.tables.writing import Format, write_table


def export_assignment(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    sheets = {
        "learner": lambda: assignment_by_learner(assignment),
        "attempt": lambda: by_attempt(class_attempts(assignment)),
    }
    return _download(request, assignment.classroom, f"{assignment.classroom} {assignment}", sheets)


def export_class(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    attempts = Attempt.objects.filter(assignment__classroom=classroom, learner__in=classroom.learners())
    sheets = {"learner": lambda: class_by_learner(classroom), "attempt": lambda: by_attempt(attempts)}
    return _download(request, classroom, classroom.name, sheets)


def _download(
    request: Request, classroom: Classroom, title: str, sheets: dict[str, Callable[[], Sheet]]
) -> HttpResponse:
    by, suffix = request.GET.get("by", "learner"), request.GET.get("format", Format.XLSX)
    if by not in sheets or suffix not in list(Format):
        raise Http404
    sheet, file_format = sheets[by](), Format(suffix)
    content = write_table(sheet.headings, sheet.rows, file_format)
    audit.record(request.user, audit.Event.EXPORTED, f"Marks by {by}, {file_format}", classroom=classroom)
    name = f"{slugify(title, allow_unicode=True)[:60]}-by-{by}.{file_format}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=file_format.content_type, headers=headers)

"""How long audio is kept, exporting and erasing a person or class, and the audit log."""

import tempfile
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import IO, Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.accounts import managed_account
from feedback.access.operations import audit_entries, finished_class, finished_classes
from feedback.actions import audit, erasure, retention
from feedback.archives import export
from feedback.forms.privacy import ErasureForm, RetentionForm
from feedback.views.requests import Request
from scoring.errors import InputError

PAGE_SIZE = 100
BLOCK_BYTES = 256 * 1024


def privacy(request: Request) -> HttpResponse:
    classes = finished_classes(request.user)
    form = RetentionForm(request.POST or None, initial={"days": retention.audio_days()})
    too_old = 0
    if form.is_valid():
        days = form.cleaned_data["days"]
        is_confirmed = request.POST.get("confirmed") == str(days)
        too_old = retention.older_than(days).count() if days and not is_confirmed else 0
        if not too_old:
            retention.keep_audio_for(request.user, days)
            messages.success(request, _("Saved."))
            return redirect("privacy")
    return render(request, "operations/privacy.html", {"form": form, "too_old": too_old, "classes": classes})


def person_data(request: Request, user_id: UUID) -> HttpResponse:
    person = managed_account(request.user, user_id)
    context = {"person": person, "attempts": person.attempts.spoken().count(), "prompts": person.prompts.count()}
    erase = partial(erasure.erase_person, request.user, person)
    return _erasure_page(request, "operations/person.html", context, person.username, erase)


def class_data(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = finished_class(request.user, classroom_id)
    context = {
        "classroom": classroom,
        "attempts": erasure.attempts_in(classroom).count(),
        "accounts": erasure.accounts_only_of(classroom).order_by("name"),
    }
    erase = partial(erasure.erase_class, request.user, classroom)
    return _erasure_page(request, "operations/class.html", context, classroom.name, erase)


@require_POST
def export_person(request: Request, user_id: UUID) -> HttpResponseBase:
    person = managed_account(request.user, user_id)
    audit.record(request.user, audit.Event.EXPORTED, "Everything about a person", person=person)
    return _download(person.username, partial(export.export_person, person))


@require_POST
def export_class(request: Request, classroom_id: UUID) -> HttpResponseBase:
    classroom = finished_class(request.user, classroom_id)
    audit.record(request.user, audit.Event.EXPORTED, "Everything about a class", classroom=classroom)
    return _download(classroom.name, partial(export.export_class, classroom))


def audit_log(request: Request) -> HttpResponse:
    entries = audit_entries(request.user)
    event, search = request.GET.get("event", ""), request.GET.get("q", "").replace("\0", "").strip()
    if event in audit.Event.values:
        entries = entries.filter(event=event)
    if search:
        names = Q(actor__name__icontains=search) | Q(person__name__icontains=search)
        entries = entries.filter(names | Q(classroom__name__icontains=search))
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "event": event, "events": audit.Event.choices, "search": search}
    return render(request, "operations/audit_log.html", context)


def _erasure_page(
    request: Request, template: str, context: dict[str, Any], name: str, erase: Callable[[], None]
) -> HttpResponse:
    form = ErasureForm(request.POST or None, expected=name)
    if form.is_valid():
        try:
            erase()
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Erased. Backups made before now still hold a copy."))
            return redirect("privacy")
    return render(request, template, context | {"form": form})


def _download(title: str, write: Callable[[IO[bytes]], None]) -> HttpResponseBase:
    file = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - it outlives this function.
    write(file)
    name = f"recount-{slugify(title, allow_unicode=True)[:60]}.zip"
    headers = {"Content-Length": str(file.tell()), "Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(_blocks(file), content_type="application/zip", headers=headers)


async def _blocks(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Asynchronous, because under ASGI Django reads any other iterator into memory first."""
    with file:
        file.seek(0)
        while block := file.read(BLOCK_BYTES):
            yield block

"""An attempt has one address, which shows whatever state it is in."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.attempts import audible_attempt, feedback_is_held, own_attempt
from feedback.access.feedback import deletable_attempt, downloadable_attempt
from feedback.actions.deleting import delete_own_attempt
from feedback.actions.downloading import archive_name, archive_of
from feedback.actions.recordings import playable
from feedback.attempt_status import status_of
from feedback.learning.next_step import retry_of
from feedback.models import Attempt
from feedback.views.feedback import feedback_page
from feedback.views.files import file_response
from feedback.views.recording import recorder
from feedback.views.requests import Request


def attempt_page(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = own_attempt(request.user, attempt_id)
    if attempt.state == Attempt.State.RECORDING:
        return recorder(request, attempt)
    if attempt.is_waiting:
        return render(request, "learner/waiting.html", {"attempt": attempt, "status": status_of(attempt)})
    if attempt.state != Attempt.State.DONE:
        context = {"attempt": attempt, "retry": retry_of(attempt), "is_held": feedback_is_held(attempt)}
        return render(request, "learner/unmarked.html", context)
    if feedback_is_held(attempt):
        return render(request, "learner/held.html", {"attempt": attempt})
    return feedback_page(request, attempt_id)


def status(request: Request, attempt_id: UUID) -> HttpResponse:
    return JsonResponse(status_of(own_attempt(request.user, attempt_id)))


def audio(request: Request, attempt_id: UUID) -> HttpResponse:
    return file_response(request, playable(audible_attempt(request.user, attempt_id)))


def download(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = downloadable_attempt(request.user, attempt_id)
    response = HttpResponse(archive_of(attempt), content_type="application/zip")
    response["Content-Disposition"] = content_disposition_header(True, archive_name(attempt)) or ""
    return response


@require_POST
def delete(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = deletable_attempt(request.user, attempt_id)
    delete_own_attempt(attempt)
    messages.success(request, _("The attempt is deleted."))
    return redirect("home" if attempt.state == Attempt.State.RECORDING else "progress")

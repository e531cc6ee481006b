"""An attempt has one address, which shows whatever state it is in."""

from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from feedback.access.attempts import audible_attempt, feedback_is_held, own_attempt
from feedback.actions.recordings import playable
from feedback.attempt_status import status_of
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
        return render(request, "learner/unmarked.html", {"attempt": attempt})
    if feedback_is_held(attempt):
        return render(request, "learner/held.html", {"attempt": attempt})
    return feedback_page(request, attempt)


def status(request: Request, attempt_id: UUID) -> HttpResponse:
    return JsonResponse(status_of(own_attempt(request.user, attempt_id)))


def audio(request: Request, attempt_id: UUID) -> HttpResponse:
    return file_response(request, playable(audible_attempt(request.user, attempt_id)))

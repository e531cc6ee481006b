"""From choosing a prompt to handing in a recording."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.attempts import feedback_is_held, may_listen, may_read_script, own_attempt
from feedback.access.classes import own_assignment
from feedback.access.practice import practice_prompt
from feedback.actions import attempts, recordings
from feedback.actions.throttling import TooManyTries
from feedback.models import Attempt
from feedback.views.files import file_response
from feedback.views.requests import Request
from scoring.errors import InputError
from scoring.speech.decoding import MAX_BYTES

MAX_NOTES = 5000


def for_the_recorder(view: Callable[..., None]) -> Callable[..., HttpResponse]:
    """Answer a script: 204 once the change is stored, or 409 and the reason if sending it again is no use."""

    @require_POST
    @wraps(view)
    def respond(request: Request, attempt_id: UUID, **arguments: Any) -> HttpResponse:
        try:
            view(request, own_attempt(request.user, attempt_id), **arguments)
        except TooManyTries as error:  # The recorder keeps what it has, and sends it later.
            return JsonResponse({"error": str(error)}, status=HTTPStatus.TOO_MANY_REQUESTS)
        except InputError as error:
            reason = _(str(error))  # The decoder's refusals come in English.
            return JsonResponse({"error": reason}, status=HTTPStatus.CONFLICT)
        return HttpResponse(status=HTTPStatus.NO_CONTENT)

    return respond


@require_POST
def start_practice(request: Request, prompt_id: UUID) -> HttpResponse:
    attempt = attempts.start_attempt(request.user, practice_prompt(request.user, prompt_id))
    return redirect("attempt", attempt.id)


@require_POST
def start_assigned(request: Request, assignment_id: UUID, prompt_id: UUID) -> HttpResponse:
    assignment = own_assignment(request.user, assignment_id)
    prompt = get_object_or_404(assignment.assigned, prompt=prompt_id).prompt
    try:
        return redirect("attempt", attempts.start_attempt(request.user, prompt, assignment).id)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")


def recorder(request: Request, attempt: Attempt) -> HttpResponse:
    if feedback_is_held(attempt) and not attempt.is_test:
        return render(request, "learner/held.html", {"attempt": attempt})
    context = {
        "attempt": attempt,
        "version": attempt.version,
        "steps": attempts.steps_of(attempt),
        "elapsed_s": (timezone.now() - attempt.step_started_at).total_seconds() if attempt.step_started_at else 0,
        "max_bytes": MAX_BYTES,
        "max_notes": MAX_NOTES,
    }
    return render(request, "recorder/page.html", context)


def listening(request: Request, attempt_id: UUID) -> HttpResponse:
    """Fetched when its step begins, so that the page of a test does not carry it."""
    attempt = own_attempt(request.user, attempt_id)
    if not may_listen(attempt):
        raise Http404
    context = {
        "attempt": attempt,
        "recorded": attempt.version.recorded_listening(),
        "script": attempt.version.listening if may_read_script(attempt) else "",
        "listening_s": attempts.listening_s(attempt.version),
    }
    return render(request, "recorder/listening.html", context)


def listening_audio(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = own_attempt(request.user, attempt_id)
    # The feedback's stretches are timed in the version that the answer was last marked against.
    version = attempt.analysis.version if attempt.analysis else attempt.version
    recorded = version.recorded_listening()
    if recorded is None or not may_listen(attempt):
        raise Http404
    return file_response(request, recorded.audio)


def picture(request: Request, attempt_id: UUID) -> HttpResponse:
    version = own_attempt(request.user, attempt_id).version
    if not version.picture:
        raise Http404
    return file_response(request, version.picture)


@for_the_recorder
def step(request: Request, attempt: Attempt, name: str) -> None:
    if name not in attempts.steps_of(attempt):
        raise Http404
    attempts.reach_step(attempt, Attempt.Step(name))


@for_the_recorder
def notes(request: Request, attempt: Attempt) -> None:
    attempts.save_notes(attempt, request.POST.get("notes", "")[:MAX_NOTES])


@for_the_recorder
def chunk(request: Request, attempt: Attempt, take: UUID, number: int) -> None:
    recordings.add_chunk(attempt, take, number, request.body)


@for_the_recorder
def stop(request: Request, attempt: Attempt, take: UUID, chunk_count: int) -> None:
    recordings.stop(attempt, take, chunk_count)


@for_the_recorder
def hand_in(request: Request, attempt: Attempt) -> None:
    recordings.hand_in_as_it_is(attempt)


@for_the_recorder
def upload(request: Request, attempt: Attempt) -> None:
    file = request.FILES.get("recording")
    if file is None:
        raise InputError(_("Choose a file first."))
    recordings.upload(attempt, file)


@require_POST
def discard(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = own_attempt(request.user, attempt_id)
    try:
        attempt = attempts.discard_take(attempt)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("attempt", attempt.id)

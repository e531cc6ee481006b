from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import render

from feedback.access.feedback import marked_attempt
from feedback.actions import sightings
from feedback.actions.prompt_checks import marked_sample
from feedback.learning.marked_copy import MarkedCopy
from feedback.learning.next_step import retry_of
from feedback.views.requests import Request


def sample(request: Request, attempt_id: UUID) -> HttpResponse:
    """A page of its own, so that a learner meets the sample answer only by choosing to."""
    attempt = marked_attempt(request.user, attempt_id)
    copy = MarkedCopy.of(attempt)
    if not copy.version.sample:
        raise Http404
    sightings.saw_sample(request.user, copy.version)
    context = {"attempt": attempt, "copy": copy, "answer": marked_sample(copy.version), "retry": retry_of(attempt)}
    return render(request, "learner/sample.html", context)

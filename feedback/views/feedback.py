"""The marked copy, and what a learner can ask of it."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from feedback.access.classes import own_assignments
from feedback.access.feedback import disputable_attempt, marked_attempt, marked_attempts
from feedback.actions import disputing, sightings
from feedback.counting import counting
from feedback.learning.comparison import Comparison
from feedback.learning.marked_copy import MarkedCopy
from feedback.learning.next_step import point_to_fix, retry_of
from feedback.learning.points import ShownPoint
from feedback.models import Attempt, Sighting
from feedback.models.attempts import AttemptQuerySet
from feedback.views.requests import Request
from scoring.errors import InputError
from scoring.features.overlap import SourceShares, source_shares

OTHER_ATTEMPTS_OFFERED = 20
CLEAR_LEAD = 0.1  # One source's share of the answer's words over the other's.


def feedback_page(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = marked_attempt(request.user, attempt_id)
    copy, previous = MarkedCopy.of(attempt), _previous(attempt).with_marks().first()
    shares = source_shares(copy.answer.transcript.text, copy.version.for_scoring())
    context = {
        "attempt": attempt,
        "copy": copy,
        "version": copy.version,
        "answer": copy.answer,
        "to_fix": point_to_fix(copy.points),
        "comparison": Comparison(MarkedCopy.of(previous), copy) if previous else None,
        "retry": retry_of(attempt),
        "shares": shares,
        "leaning": _leaning(shares),
        "has_listening_audio": copy.version.recorded_listening() is not None,
        "has_teacher": own_assignments(request.user).filter(attempts=attempt).exists(),
        "counts": _counts(attempt),
        "is_fresh": attempt.feedback_read_at is None,
    }
    sightings.saw_feedback(attempt, copy.points)
    return render(request, "learner/feedback.html", context)


def compare(request: Request, attempt_id: UUID, other_id: UUID) -> HttpResponse:
    attempt = marked_attempt(request.user, attempt_id)
    other = get_object_or_404(_others(attempt).with_marks(), id=other_id)
    comparison = Comparison(*map(MarkedCopy.of, sorted([attempt, other], key=lambda each: each.created_at)))
    sightings.saw_points(request.user, comparison.later.points)
    context = {
        "attempt": attempt,
        "other": other,
        "comparison": comparison,
        "others": _others(attempt)[:OTHER_ATTEMPTS_OFFERED],
        "retry": retry_of(comparison.later.attempt),
    }
    return render(request, "learner/compare.html", context)


@require_POST
def reveal(request: Request, attempt_id: UUID, number: int, kind: Sighting.Kind) -> HttpResponse:
    attempt = marked_attempt(request.user, attempt_id)
    sightings.ask_for(request.user, kind, _point(MarkedCopy.of(attempt), number).marked.wording)
    return _back_to(attempt, f"point-{number}")


@require_POST
def hints_first(request: Request) -> HttpResponse:
    sightings.choose_hints_first(request.user, request.POST.get("hints_first") == "on")
    came_from = request.POST.get("next", "")
    is_ours = came_from.startswith("/") and url_has_allowed_host_and_scheme(came_from, allowed_hosts=None)
    return HttpResponseRedirect(f"{came_from if is_ours else reverse('home')}#hints-first")


def dispute(request: Request, attempt_id: UUID, number: int) -> HttpResponse:
    attempt = disputable_attempt(request.user, attempt_id)
    copy = MarkedCopy.of(attempt)
    point = _point(copy, number)
    if not point.can_be_disputed:
        return _back_to(attempt, f"point-{number}")
    if request.method == "POST":
        chosen = set(request.POST.getlist("word"))
        try:
            indices = [word.index for word in copy.answer.words if str(word.index) in chosen]
            disputing.dispute(attempt, copy.answer, point.marked, indices)
            return _back_to(attempt, f"point-{number}")
        except InputError as error:
            messages.error(request, str(error))
    sightings.saw_points(request.user, [point])
    return render(request, "learner/dispute.html", {"attempt": attempt, "answer": copy.answer, "point": point})


def _point(copy: MarkedCopy, number: int) -> ShownPoint:
    for point in copy.points:
        if point.number == number:
            return point
    raise Http404


def _others(attempt: Attempt) -> AttemptQuerySet:
    same_prompt = marked_attempts(attempt.learner).filter(version__prompt=attempt.version.prompt_id)
    return same_prompt.exclude(id=attempt.id).order_by("-created_at")


def _previous(attempt: Attempt) -> AttemptQuerySet:
    return _others(attempt).filter(created_at__lt=attempt.created_at)


def _leaning(shares: SourceShares) -> str | None:
    lead = shares.listening_only - shares.reading_only
    if abs(lead) < CLEAR_LEAD:
        return None
    return "listening" if lead > 0 else "reading"


def _counts(attempt: Attempt) -> bool:
    if attempt.assignment is None:
        return False
    rivals = attempt.assignment.attempts.filter(learner=attempt.learner, version__prompt=attempt.version.prompt_id)
    return counting(rivals).filter(id=attempt.id).exists()


def _back_to(attempt: Attempt, place: str) -> HttpResponse:
    return redirect(reverse("attempt", args=[attempt.id], fragment=place))

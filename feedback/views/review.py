"""The two review screens. Their scripts send one change at a time, and get back the parts of the page to replace."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from feedback.access.accounts import require_teacher
from feedback.access.attempts import taught_attempts
from feedback.access.classes import taught_assignment
from feedback.access.results import own_phrase, reviewable_attempt
from feedback.actions import phrases, reviews
from feedback.forms.reviews import ChangeForm, PhraseForm, check
from feedback.learning.coaching import coaching_before
from feedback.marking import MarkedAnswer, MarkedPoint, mark, marked_point, span_of
from feedback.models import Attempt, Prompt
from feedback.models.analyses import VERDICT_LABELS
from feedback.models.reviews import MAX_COMMENT_CHARACTERS, MAX_WORD_CHARACTERS, RUBRIC
from feedback.results.queue import across_class, queue_of
from feedback.views.requests import Request
from scoring.errors import InputError

ANSWERS_A_PAGE = 40
VERDICT_KEYS = dict(zip(VERDICT_LABELS.items(), "CPWM", strict=True))


@dataclass(frozen=True)
class Decision:
    """One key point of one answer, for the teacher to decide."""

    attempt: Attempt
    answer: MarkedAnswer
    point: MarkedPoint

    @property
    def stamp(self) -> str:
        return reviews.stamp_of(self.attempt)

    @property
    def claim(self) -> MarkedPoint | None:
        """What the learner says that they said, while their dispute is open."""
        words, wording = self.answer.transcript.words, self.point.wording
        for dispute in self.attempt.disputes.all():
            if dispute.key_point_id == wording.key_point_id and dispute.answered_at is None:
                span = span_of(words, (dispute.start_s, dispute.end_s))
                return marked_point(wording, self.point.verdict, [span] if span else [], words)
        return None


@require_safe
def review_queue(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    queue = queue_of(assignment)
    if place := next((place for place in queue if not place.is_done), None):
        return redirect("review", place.attempt_id)
    return render(request, "review/nothing_waiting.html", {"assignment": assignment, "queue": queue})


@require_safe
def review(request: Request, attempt_id: UUID) -> HttpResponse:
    attempt = reviewable_attempt(request.user, attempt_id)
    assert attempt.assignment is not None
    queue = [
        {"id": place.attempt_id, "page": reverse("review", args=[place.attempt_id]), "isDone": place.is_done}
        for place in queue_of(attempt.assignment, also=attempt)
    ]
    context = {
        "assignment": attempt.assignment,
        "start": {"queue": queue, "id": attempt.id, "state": _whole_answer(request, attempt)},
        "rubric": RUBRIC,
        "max_comment": MAX_COMMENT_CHARACTERS,
        "max_word": MAX_WORD_CHARACTERS,
    }
    return render(request, "review/screen.html", context)


@require_safe
def review_point(request: Request, assignment_id: UUID, key_point_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    prompt = get_object_or_404(Prompt, assigned__assignment=assignment, key_points=key_point_id)
    points, answers = across_class(assignment, prompt, key_point_id)
    point = next((point for point in points if point.id == key_point_id), None)
    if point is None:
        raise Http404
    page = Paginator(answers, ANSWERS_A_PAGE).get_page(request.GET.get("page"))
    attempts = taught_attempts(request.user).with_marks().prefetch_related("disputes").in_bulk([a.id for a in page])
    decisions = [_decision(attempts[answer.id], key_point_id) for answer in page if answer.id in attempts]
    context = {"assignment": assignment, "prompt": prompt, "points": points, "point": point, "page": page}
    context |= {"decisions": list(filter(None, decisions)), "verdicts": VERDICT_KEYS}
    return render(request, "review/across.html", context)


def state(request: Request, attempt_id: UUID, key_point_id: UUID | None = None) -> HttpResponse:
    """An answer, or one key point of it, as it stands: after the change, if one is posted."""
    attempt = reviewable_attempt(request.user, attempt_id)
    outcome, status = {}, HTTPStatus.OK
    if request.method == "POST":
        try:
            check(form := ChangeForm(request.POST))
            with reviews.editing(attempt, request.user, form.cleaned_data["stamp"]) as editor:
                form.apply(editor)
            outcome = {"undoToken": editor.undo_token}
        except InputError as error:
            outcome = {"problem": str(error)}
            status = HTTPStatus.CONFLICT if isinstance(error, reviews.Conflict) else HTTPStatus.BAD_REQUEST
        attempt = reviewable_attempt(request.user, attempt_id)
    shown = _one_point(request, attempt, key_point_id) if key_point_id else _whole_answer(request, attempt)
    return JsonResponse(shown | outcome, status=status)


@require_POST
def save_phrase(request: Request) -> HttpResponse:
    require_teacher(request.user)
    try:
        check(form := PhraseForm(request.POST))
        phrases.save_phrase(request.user, form.cleaned_data["text"])
    except InputError as error:
        return JsonResponse({"problem": str(error)}, status=HTTPStatus.BAD_REQUEST)
    return _phrases(request)


@require_POST
def remove_phrase(request: Request, phrase_id: UUID) -> HttpResponse:
    phrases.remove_phrase(own_phrase(request.user, phrase_id))
    return _phrases(request)


def _phrases(request: Request) -> HttpResponse:
    return JsonResponse({"parts": {"phrases": render_to_string("review/phrases.html", request=request)}})


def _decision(attempt: Attempt, key_point_id: UUID) -> Decision | None:
    answer = mark(attempt)
    point = answer.point(key_point_id) if answer else None
    return Decision(attempt, answer, point) if answer and point else None


def _one_point(request: Request, attempt: Attempt, key_point_id: UUID) -> dict[str, Any]:
    if (decision := _decision(attempt, key_point_id)) is None:
        raise Http404
    row = render_to_string("review/row.html", {"decision": decision, "verdicts": VERDICT_KEYS}, request)
    return {"stamp": decision.stamp, "parts": {"row": row}}


def _whole_answer(request: Request, attempt: Attempt) -> dict[str, Any]:
    answer = mark(attempt)
    assert answer is not None
    decisions = [Decision(attempt, answer, point) for point in answer.points]
    review = answer.review
    is_done = bool(review and review.is_finished) and not any(decision.claim for decision in decisions)
    context = {"attempt": attempt, "answer": answer, "decisions": decisions, "verdicts": VERDICT_KEYS}
    context |= {"is_done": is_done, "coaching": coaching_before(attempt)}
    return {
        "stamp": reviews.stamp_of(attempt),
        "isDone": is_done,
        "rating": review.rating if review else None,
        "comment": review.comment if review else "",
        "audio": reverse("attempt_audio", args=[attempt.id]) if attempt.has_audio else None,
        "parts": {
            part: render_to_string(f"review/{part}.html", context, request) for part in ("heading", "words", "points")
        },
    }

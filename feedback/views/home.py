from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from feedback.access.classes import attended_classes, own_assignments
from feedback.access.feedback import marked_attempts, unheld_attempts
from feedback.access.practice import practice_prompts
from feedback.learning.homework import Agenda
from feedback.models import Attempt, PromptVersion, User
from feedback.models.attempts import AttemptQuerySet
from feedback.views.requests import Request

TO_DO_SHOWN = 8
OTHERS_SHOWN = 3
SUGGESTED = 6
ASSIGNMENTS_A_PAGE = 12


def home(request: Request) -> HttpResponse:
    user, agenda = request.user, Agenda(request.user)
    homework = agenda.homework()
    to_do = [each for each in homework if each.is_to_do][:TO_DO_SHOWN]
    finished = [each for each in homework if not each.is_to_do][:OTHERS_SHOWN]
    listed = agenda.with_tasks(to_do + finished)
    unfinished = unheld_attempts(user).filter(state=Attempt.State.RECORDING, assignment=None)
    context = {
        "to_do": listed[: len(to_do)],
        "finished": listed[len(to_do) :],
        "assignment_count": len(homework),
        "has_more_assignments": len(homework) > len(listed),
        "news": _unread_feedback(user)[:OTHERS_SHOWN],
        "unfinished": unfinished.order_by("-created_at")[:OTHERS_SHOWN],
        "versions": _suggestions(user)[: OTHERS_SHOWN if homework else SUGGESTED],
        "is_in_a_class": attended_classes(user).exists(),
    }
    return render(request, "learner/home.html", context)


def assignments(request: Request) -> HttpResponse:
    agenda = Agenda(request.user)
    page = Paginator(agenda.homework(), ASSIGNMENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "learner/assignments.html", {"page": page, "listed": agenda.with_tasks(list(page))})


def _unread_feedback(user: User) -> AttemptQuerySet:
    read_at = F("feedback_read_at")
    unread = Q(feedback_read_at=None) | Q(review__changed_at__gt=read_at) | Q(disputes__answered_at__gt=read_at)
    ids = Attempt.objects.filter(unread, learner=user, assignment__in=own_assignments(user)).values("id")
    return marked_attempts(user).filter(id__in=ids).select_related("review").order_by("-created_at")


def _suggestions(user: User) -> QuerySet[PromptVersion]:
    """Prompts that the learner has not begun, easiest first. Assigned ones are left for their assignment."""
    fresh = practice_prompts(user).exclude(id__in=user.attempts.values("version__prompt"))
    fresh = fresh.exclude(assigned__assignment__classroom__in=attended_classes(user))
    versions = PromptVersion.objects.filter(is_current=True, prompt__in=fresh).select_related("prompt")
    return versions.order_by("prompt__level", "prompt__title")

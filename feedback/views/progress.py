from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpResponse
from django.shortcuts import render

from feedback.access.attempts import own_attempts
from feedback.access.feedback import held
from feedback.learning.coaching import was_coached
from feedback.learning.progress import progress_of
from feedback.views.requests import Request

ATTEMPTS_A_PAGE = 15


def progress(request: Request) -> HttpResponse:
    attempts = own_attempts(request.user).order_by("-created_at")
    page = Paginator(attempts.values_list("id", flat=True), ATTEMPTS_A_PAGE).get_page(request.GET.get("page"))
    listed = attempts.filter(id__in=list(page)).select_related("review")
    is_held = Case(When(held(request.user), then=True), default=False)
    context = {
        "page": page,
        "attempts": listed.annotate(is_held=is_held, coached=was_coached(), flags=F("analysis__flags")),
        "progress": progress_of(request.user) if page.number == 1 else None,
    }
    return render(request, "learner/progress.html", context)

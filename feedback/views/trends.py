from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from feedback.access.classes import taught_class
from feedback.charts import Chart, line_chart
from feedback.counting import MARK, counting
from feedback.learning.coaching import was_coached
from feedback.models import Attempt
from feedback.results.trends import RECENT, Trends, trends_of
from feedback.views.requests import Request


def class_trends(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    trends = trends_of(classroom)
    means = trends.means
    context = {
        "classroom": classroom,
        "trends": trends,
        "has_marks": any(mean is not None for mean in means),
        "chart": _chart(_("Mean mark of the class"), trends, {_("Class"): means}),
        "recent": RECENT,
    }
    return render(request, "results/class_trends.html", context)


def learner_trend(request: Request, classroom_id: UUID, user_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    trends = trends_of(classroom)
    trend = next((trend for trend in trends.learners if trend.learner.id == user_id), None)
    if trend is None:
        raise Http404
    attempts = Attempt.objects.filter(assignment__classroom=classroom, learner=trend.learner)
    by_assignment = defaultdict(list)
    for attempt in (
        attempts.exclude(state=Attempt.State.RECORDING)
        .select_related("version__prompt", "review", "analysis")
        .annotate(mark=MARK, is_coached=was_coached())
        .order_by("created_at")
    ):
        by_assignment[attempt.assignment_id].append(attempt)
    context = {
        "classroom": classroom,
        "trend": trend,
        "chart": _chart(_("Mark for each assignment"), trends, {_("Learner"): trend.marks, _("Class"): trends.means}),
        "history": [(assignment, by_assignment[assignment.id]) for assignment in reversed(trends.assignments)],
        "counting": set(counting(attempts).values_list("id", flat=True)),
    }
    return render(request, "results/learner_trend.html", context)


def _chart(title: str, trends: Trends, series: dict[str, Sequence[float | None]]) -> Chart:
    return line_chart(title, _("Assignment"), [assignment.title for assignment in trends.assignments], series)

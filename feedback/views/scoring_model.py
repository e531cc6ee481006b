"""The report on the school's scoring model. It has figures about many answers, and nothing about any one."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from feedback import holistic, scoring_report
from feedback.access.accounts import require_administrator
from feedback.access.prompts import require_author
from feedback.actions import audit, fitting
from feedback.models import Fit
from feedback.views.requests import Request
from scoring.holistic.gates import FEWEST_ANSWERS, SIZEABLE_GROUP
from scoring.holistic.ratings import FEWEST_FOR_A_REPORT, MAX_SCORE


def scoring_model(request: Request) -> HttpResponse:
    require_author(request.user)
    fits = Fit.objects.defer("content_models", "regressions")
    fit, rated = holistic.fits_in_use().defer("content_models").first(), holistic.rated_attempts().count()
    report = fit.report if fit else None
    context = {
        "fit": fit,
        "newest": fits.order_by("pk").last(),
        "report": report,
        "gates": scoring_report.labelled_gates(report) if report else (),
        "dots": scoring_report.dots(report) if report else (),
        "ticks": [(score, 100 * score / MAX_SCORE, 100 - 100 * score / MAX_SCORE) for score in range(MAX_SCORE + 1)],
        "still_needed": scoring_report.still_needed(),
        "rated": rated,
        "can_fit": request.user.is_administrator and rated >= FEWEST_FOR_A_REPORT,
        "fewest_answers": FEWEST_ANSWERS,
        "fewest_for_a_report": FEWEST_FOR_A_REPORT,
        "sizeable_group": SIZEABLE_GROUP,
    }
    return render(request, "scoring/model.html", context)


def scoring_report_json(request: Request) -> HttpResponse:
    require_author(request.user)
    report = holistic.fits_in_use().values_list("report", flat=True).first()
    if report is None:
        raise Http404
    audit.record(request.user, audit.Event.EXPORTED, "Scoring model report, JSON")
    disposition = {"Content-Disposition": 'attachment; filename="scoring-model.json"'}
    return JsonResponse(report, headers=disposition, json_dumps_params={"indent": 1})


@require_POST
def fit_scoring_model(request: Request) -> HttpResponse:
    require_administrator(request.user)
    fitting.ask_for_fit(request.user)
    return redirect("scoring_model")

from django.http import HttpResponse
from django.shortcuts import render

from feedback.access.accounts import require_teacher
from feedback.access.attempts import taught_attempts
from feedback.access.results import attempts_to_compare
from feedback.actions import audit
from feedback.models.analyses import VERDICT_LABELS
from feedback.results.agreement import agreement_by_prompt, labelled_answers, overall
from feedback.views.requests import Request
from scoring.keypoints.formats import answers_as_lines


def agreement(request: Request) -> HttpResponse:
    prompts = agreement_by_prompt(attempts_to_compare(request.user))
    total = overall(prompts)
    table = [
        (label, [total.pairs[found, given] for given in VERDICT_LABELS]) for found, label in VERDICT_LABELS.items()
    ]
    return render(request, "review/agreement.html", {"prompts": prompts, "total": total, "table": table})


def export_findings(request: Request) -> HttpResponse:
    require_teacher(request.user)
    lines = "".join(answers_as_lines(labelled_answers(taught_attempts(request.user))))
    audit.record(request.user, audit.Event.EXPORTED, "Reviewed findings")
    headers = {"Content-Disposition": 'attachment; filename="findings.jsonl"'}
    return HttpResponse(lines, content_type="application/jsonl; charset=utf-8", headers=headers)

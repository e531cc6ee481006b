from django.http import HttpResponse
from django.shortcuts import render

from feedback.marking import mark
from feedback.models import Attempt
from feedback.views.requests import Request
from scoring.features.overlap import source_shares
from scoring.keypoints.findings import Verdict


def feedback_page(request: Request, attempt: Attempt) -> HttpResponse:
    answer = mark(attempt)
    assert answer is not None and attempt.analysis is not None
    version = attempt.analysis.version
    context = {
        "attempt": attempt,
        "version": version,
        "answer": answer,
        "covered": answer.count(Verdict.FULL),
        "partly": answer.count(Verdict.PARTIAL),
        "shares": source_shares(answer.transcript.text, version.for_scoring()),
    }
    return render(request, "learner/feedback.html", context)

from django.http import HttpResponse
from django.shortcuts import render

from feedback.access.practice import practice_prompts
from feedback.models import PromptVersion
from feedback.views.requests import Request


def library(request: Request) -> HttpResponse:
    versions = PromptVersion.objects.filter(is_current=True, prompt__in=practice_prompts(request.user))
    return render(
        request, "learner/home.html", {"versions": versions.select_related("prompt").order_by("prompt__title")}
    )

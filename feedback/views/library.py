from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from feedback.access.practice import practice_prompts
from feedback.models import PromptVersion
from feedback.prompt_search import search
from feedback.views.requests import Request

CARDS_ON_A_PAGE = 24


def library(request: Request) -> HttpResponse:
    versions = PromptVersion.objects.filter(is_current=True, prompt__in=practice_prompts(request.user))
    schools_own_first = versions.alias(is_built_in=~Q(prompt__bank_edition="")).order_by(
        "is_built_in", "prompt__level", "prompt__title", "id"
    )
    found = search(schools_own_first, request.GET.dict(), CARDS_ON_A_PAGE)
    return render(request, "prompts/library.html", {"found": found})

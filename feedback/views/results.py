from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from feedback.access.classes import taught_assignment
from feedback.models.analyses import VERDICT_LABELS
from feedback.results.grid import fingerprint, grid_of
from feedback.results.queue import queue_of
from feedback.results.reteaching import lessons_of
from feedback.views.requests import Request


def results(request: Request, assignment_id: UUID) -> HttpResponse:
    context = _chosen_prompt(request, assignment_id)
    assignment = context["assignment"]
    context["fingerprint"] = fingerprint(assignment)  # Taken first, so that no change can fall after the grid unseen.
    order = request.GET.get("sort", "name")
    if context["prompt"]:
        grid = grid_of(assignment, context["prompt"])
        context |= {"grid": grid, "rows": grid.sorted_rows(order), "order": order, "verdicts": VERDICT_LABELS}
    context["to_review"] = sum(not place.is_done for place in queue_of(assignment))
    return render(request, "results/grid.html", context)


def status(request: Request, assignment_id: UUID) -> HttpResponse:
    return JsonResponse({"fingerprint": fingerprint(taught_assignment(request.user, assignment_id))})


def reteach(request: Request, assignment_id: UUID) -> HttpResponse:
    return render(request, "results/reteach.html", _lessons(request, assignment_id))


def projector(request: Request, assignment_id: UUID) -> HttpResponse:
    return render(request, "results/projector.html", _lessons(request, assignment_id))


def _lessons(request: Request, assignment_id: UUID) -> dict[str, Any]:
    context = _chosen_prompt(request, assignment_id)
    return context | {"lessons": lessons_of(context["assignment"], context["prompt"]) if context["prompt"] else []}


def _chosen_prompt(request: Request, assignment_id: UUID) -> dict[str, Any]:
    assignment = taught_assignment(request.user, assignment_id)
    prompts = {str(each.prompt_id): each.prompt for each in assignment.assigned.select_related("prompt")}
    prompt = prompts.get(request.GET.get("prompt", "")) or next(iter(prompts.values()), None)
    return {"assignment": assignment, "prompts": list(prompts.values()), "prompt": prompt}

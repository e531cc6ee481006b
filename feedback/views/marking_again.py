from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from feedback.access.classes import taught_assignment
from feedback.actions.marking_again import ask_to_mark_again
from feedback.views.requests import Request


def mark_again(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    if request.method == "POST":
        ask_to_mark_again(assignment, request.user)
        return redirect("mark_again", assignment.id)
    return render(request, "prompts/mark_again.html", {"assignment": assignment})

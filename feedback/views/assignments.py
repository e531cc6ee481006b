"""Setting an assignment, and changing it."""

from collections.abc import Mapping
from contextlib import suppress
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.accounts import require_teacher
from feedback.access.classes import current_class, taught_assignment
from feedback.access.prompts import assignable_prompts
from feedback.actions import assignments
from feedback.forms.assignments import AssignmentForm, ExtensionForm
from feedback.models import Assignment, Prompt, PromptVersion
from feedback.prompt_search import search
from feedback.views.requests import Request
from scoring.errors import InputError

CHOICES_PER_PAGE = 20


def new_assignment(request: Request, classroom_id: UUID) -> HttpResponse:
    assignment = Assignment(classroom=current_class(request.user, classroom_id))
    return _edit(request, assignment, request.GET.getlist("prompt"), {})


def edit_assignment(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    context = {
        "saved": taught_assignment(request.user, assignment_id),  # The form changes its own copy as it validates.
        "extensions": assignment.extensions.select_related("learner").order_by("learner__name"),
        "extension_form": ExtensionForm(assignment),
    }
    return _edit(request, assignment, [str(each.prompt_id) for each in assignment.assigned.all()], context)


def _edit(
    request: Request, assignment: Assignment, prompt_ids: list[str], context: Mapping[str, object]
) -> HttpResponse:
    form = AssignmentForm(request.user, request.POST or None, instance=assignment)
    answered = {prompt.id for prompt in assignments.answered_prompts(assignment)}
    form.fields["mode"].disabled = bool(answered)
    if form.is_valid():
        try:
            assignments.save_assignment(assignment, form.cleaned_data["prompts"])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("“%s” is saved.") % assignment.title)
            return redirect("class", assignment.classroom_id)
    assignable = assignable_prompts(request.user)
    page = {
        "classroom": assignment.classroom,
        "form": form,
        "chosen": _in_order(form.choosable, request.POST.getlist("prompts") if form.is_bound else prompt_ids),
        "answered": answered,
        "kinds": assignable.exclude(kind="").order_by("kind").values_list("kind", flat=True).distinct(),
        "levels": assignable.exclude(level="").order_by("level").values_list("level", flat=True).distinct(),
        "time_zone": settings.TIME_ZONE,
    }
    return render(request, "classes/assignment.html", {**page, **context})


def _in_order(prompts: QuerySet[Prompt], wanted: list[str]) -> list[PromptVersion]:
    ids = []
    for text in dict.fromkeys(wanted):
        with suppress(ValueError):
            ids.append(UUID(text))
    return sorted(_versions(prompts.filter(id__in=ids)), key=lambda version: ids.index(version.prompt_id))


def _versions(prompts: QuerySet[Prompt]) -> QuerySet[PromptVersion]:
    return PromptVersion.objects.filter(is_current=True, prompt__in=prompts).select_related("prompt")


def prompt_choices(request: Request) -> HttpResponse:
    """One page of the picker's search. The school's prompts come before the bank's."""
    require_teacher(request.user)
    from_bank = ExpressionWrapper(Q(prompt__owner=None), BooleanField())
    versions = _versions(assignable_prompts(request.user)).order_by(from_bank, "prompt__title", "id")
    found = search(versions, request.GET.dict(), CHOICES_PER_PAGE)
    return render(request, "classes/prompt_choices.html", {"page": found.page, "versions": found.versions})


@require_POST
def delete_assignment(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    try:
        assignments.delete_assignment(assignment, request.user)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("“%s” is deleted.") % assignment.title)
    return redirect("class", assignment.classroom_id)


@require_POST
def release_feedback(request: Request, assignment_id: UUID) -> HttpResponse:
    assignments.release_feedback(taught_assignment(request.user, assignment_id))
    messages.success(request, _("The learners can now see their feedback."))
    return redirect("results", assignment_id)


@require_POST
def grant_extension(request: Request, assignment_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    form = ExtensionForm(assignment, request.POST)
    try:
        if not form.is_valid():
            raise InputError(" ".join(str(error) for errors in form.errors.values() for error in errors))
        assignments.set_extension(assignment, **form.cleaned_data)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("%(learner)s has an extension.") % form.cleaned_data)
    return redirect("edit_assignment", assignment.id)


@require_POST
def withdraw_extension(request: Request, assignment_id: UUID, learner_id: UUID) -> HttpResponse:
    assignment = taught_assignment(request.user, assignment_id)
    assignments.set_extension(assignment, get_object_or_404(assignment.classroom.learners(), id=learner_id), None)
    return redirect("edit_assignment", assignment.id)

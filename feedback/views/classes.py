"""A teacher's classes, the page of one class, and its settings."""

from collections import Counter
from uuid import UUID

from anyascii import anyascii
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.accounts import require_teacher
from feedback.access.classes import current_class, fellow_teacher, own_invitations, taught_class, taught_classes
from feedback.actions import classes, slips
from feedback.forms.classes import ClassForm, CoTeacherForm
from feedback.models import Attempt, Classroom, Membership
from feedback.views.requests import Request
from scoring.errors import InputError


def class_list(request: Request) -> HttpResponse:
    require_teacher(request.user)
    form = ClassForm(request.POST or None)
    if form.is_valid():
        return redirect("class", classes.create_class(form.cleaned_data["name"], request.user).id)
    taught = Classroom.objects.filter(id__in=taught_classes(request.user)).order_by("name")
    counted = taught.annotate(learner_count=Count("memberships", filter=Q(memberships__role=Membership.Role.LEARNER)))
    context = {
        "current": counted.filter(archived=False),
        "archived": counted.filter(archived=True),
        "invitations": own_invitations(request.user),
        "form": form,
    }
    return render(request, "classes/classes.html", context)


def class_page(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    learners = classroom.memberships.filter(role=Membership.Role.LEARNER).select_related("user")
    assignments = classroom.assignments.annotate(prompt_count=Count("assigned")).order_by("-opens_at", "-created_at")
    answers = _answer_counts(classroom)
    context = {
        "classroom": classroom,
        "learners": sorted(learners, key=lambda member: (anyascii(member.user.name).lower(), member.user.username)),
        "assignments": [(each, answers[each.id], each.prompt_count * len(learners)) for each in assignments],
        "newcomer_count": slips.newcomers(classroom).count(),
        "now": timezone.now(),
    }
    return render(request, "classes/class.html", context)


def _answer_counts(classroom: Classroom) -> Counter[UUID]:
    """For each assignment, one for every prompt that a present learner has answered."""
    attempts = Attempt.objects.filter(assignment__classroom=classroom, learner__in=classroom.learners()).used()
    counts: Counter[UUID] = Counter()
    for row in attempts.values("assignment", "version__prompt").annotate(learners=Count("learner", distinct=True)):
        counts[row["assignment"]] += row["learners"]
    return counts


def class_settings(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    form = ClassForm(request.POST or None, initial={"name": classroom.name})
    if form.is_valid():
        classes.rename_class(classroom, form.cleaned_data["name"])
        messages.success(request, _("Saved."))
        return redirect("class_settings", classroom.id)
    teachers = classroom.memberships.exclude(role=Membership.Role.LEARNER).select_related("user").order_by("created_at")
    context = {"classroom": classroom, "form": form, "teachers": teachers, "invitation": CoTeacherForm(classroom)}
    return render(request, "classes/settings.html", context)


@require_POST
def archive_class(request: Request, classroom_id: UUID, archived: bool) -> HttpResponse:
    classes.set_archived(taught_class(request.user, classroom_id), archived)
    return redirect("class", classroom_id)


def join_code(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = current_class(request.user, classroom_id)
    if request.method != "POST":
        return render(request, "classes/join_code.html", {"classroom": classroom})
    (classes.close_joining if "close" in request.POST else classes.change_join_code)(classroom)
    return redirect("join_code", classroom.id)


@require_POST
def invite_co_teacher(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = taught_class(request.user, classroom_id)
    form = CoTeacherForm(classroom, request.POST)
    if form.is_valid():
        classes.invite_teacher(classroom, form.cleaned_data["teacher"])
        messages.success(request, _("%(teacher)s will find the invitation on their Classes page.") % form.cleaned_data)
    else:
        messages.error(request, _("Choose a teacher who is not in this class yet."))
    return redirect("class_settings", classroom.id)


@require_POST
def answer_invitation(request: Request, membership_id: UUID) -> HttpResponse:
    invitation = get_object_or_404(own_invitations(request.user), id=membership_id)
    if "decline" in request.POST:
        classes.remove_teacher(invitation)
        return redirect("classes")
    classes.add_teacher(invitation.classroom, request.user)
    return redirect("class", invitation.classroom_id)


@require_POST
def remove_teacher(request: Request, membership_id: UUID) -> HttpResponse:
    membership = fellow_teacher(request.user, membership_id)
    try:
        classes.remove_teacher(membership)
    except InputError as error:
        messages.error(request, str(error))
    else:
        if membership.user == request.user:
            return redirect("classes")
    return redirect("class_settings", membership.classroom_id)

"""Adding learners to a class, and looking after one of them."""

from dataclasses import astuple
from uuid import UUID

from django.contrib import messages
from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from feedback.access.classes import current_class, resettable_accounts, taught_learner
from feedback.actions import classes, rosters, slips
from feedback.actions.rosters import Outcome, Placement
from feedback.forms.classes import AccommodationsForm, RosterForm
from feedback.roster_files import COLUMNS, MAX_ROSTER_ROWS, Entry, entries_in, entries_typed
from feedback.views.joining import slips_page
from feedback.views.requests import Request
from scoring.errors import InputError
from scoring.tables.cells import MAX_TABLE_BYTES
from scoring.tables.reading import read_table


def preview_roster(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = current_class(request.user, classroom_id)
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if form.is_valid():
        try:
            entries = _entries_of(form)
        except InputError as error:
            form.add_error(None, str(error).splitlines())
        else:
            placements = rosters.plan(classroom, entries, request.user)
            context = {
                "classroom": classroom,
                "placements": placements,
                "added_count": _count_added(placements),
                "some_taken": any(placed.outcome == Outcome.TAKEN for placed in placements),
                # The page carries the roster, so that nothing is stored until the teacher agrees.
                "roster": signing.dumps([astuple(entry) for entry in entries], salt=__name__, compress=True),
            }
            return render(request, "classes/roster_preview.html", context)
    return render(request, "classes/roster.html", {"classroom": classroom, "form": form})


def _entries_of(form: RosterForm) -> list[Entry]:
    if file := form.cleaned_data["file"]:
        return entries_in(read_table(file.read(MAX_TABLE_BYTES + 1), COLUMNS, MAX_ROSTER_ROWS))
    return entries_typed(form.cleaned_data["names"])


def _count_added(placements: list[Placement]) -> int:
    return sum(placed.outcome in (Outcome.NEW, Outcome.ENROLLED) for placed in placements)


@require_POST
def import_roster(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = current_class(request.user, classroom_id)
    try:
        entries = [Entry(*fields) for fields in signing.loads(request.POST.get("roster", ""), salt=__name__)]
        added = _count_added(rosters.import_roster(classroom, entries, request.user))
    except signing.BadSignature:
        messages.error(request, _("The roster did not arrive whole. Please choose it again."))
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, ngettext("%d learner was added.", "%d learners were added.", added) % added)
        return redirect("class", classroom.id)
    return redirect("roster", classroom.id)


@require_POST
def print_slips(request: Request, classroom_id: UUID) -> HttpResponse:
    classroom = current_class(request.user, classroom_id)
    return slips_page(request, slips.issue_to_newcomers(classroom), reverse("class", args=[classroom.id]))


def learner(request: Request, membership_id: UUID) -> HttpResponse:
    membership = taught_learner(request.user, membership_id)
    form = AccommodationsForm(request.POST or None, instance=membership)
    if form.is_valid():
        classes.save_accommodations(membership)
        messages.success(request, _("Saved."))
        return redirect("class", membership.classroom_id)
    context = {
        "membership": membership,
        "form": form,
        "may_reset": resettable_accounts(membership.classroom).filter(id=membership.user_id).exists(),
    }
    return render(request, "classes/learner.html", context)


@require_POST
def reset_learner(request: Request, membership_id: UUID) -> HttpResponse:
    membership = taught_learner(request.user, membership_id)
    try:
        slip = slips.reset_learner(membership)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("class_learner", membership.id)
    return slips_page(request, [slip], reverse("class", args=[membership.classroom_id]))


@require_POST
def remove_learner(request: Request, membership_id: UUID) -> HttpResponse:
    membership = taught_learner(request.user, membership_id)
    classes.remove_learner(membership)
    messages.success(request, _("%s is no longer in the class.") % membership.user.name)
    return redirect("class", membership.classroom_id)

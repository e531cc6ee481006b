"""The administrator's pages about people."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.accounts import managed_account, managed_accounts, orphaned_classes, require_administrator
from feedback.actions import accounts, classes
from feedback.forms.accounts import AccountForm, InvitationForm
from feedback.forms.classes import OrphanForm
from feedback.views.joining import slips_page
from feedback.views.requests import Request
from scoring.errors import InputError

ACCOUNTS_PER_PAGE = 50
GROUPS = {
    "learners": Q(is_teacher=False, is_administrator=False),
    "teachers": Q(is_teacher=True),
    "administrators": Q(is_administrator=True),
    "inactive": Q(is_active=False),
}


def account_list(request: Request) -> HttpResponse:
    search, group = request.GET.get("q", "").replace("\0", "")[:200], request.GET.get("group", "")
    found = managed_accounts(request.user).filter(GROUPS.get(group, Q()))
    for word in search.split():
        # SQLite ignores case only in ASCII, so "ángel" alone would miss "Ángel".
        in_name = Q(name__icontains=word) | Q(name__icontains=word.title())
        found = found.filter(in_name | Q(username__contains=word.lower()) | Q(email__icontains=word))
    orphans = orphaned_classes(request.user)
    context = {
        "page": Paginator(found.order_by("name", "username"), ACCOUNTS_PER_PAGE).get_page(request.GET.get("page")),
        "search": search,
        "group": group,
        "orphan_form": OrphanForm(orphans) if orphans.exists() else None,
    }
    return render(request, "accounts/accounts.html", context)


def invite_teacher(request: Request) -> HttpResponse:
    require_administrator(request.user)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        return slips_page(request, [accounts.invite_teacher(form.save(commit=False))], reverse("accounts"))
    return render(request, "accounts/invite_teacher.html", {"form": form})


def account(request: Request, account_id: UUID) -> HttpResponse:
    person = managed_account(request.user, account_id)
    form = AccountForm(request.POST or None, instance=managed_account(request.user, account_id))
    if form.is_valid():
        try:
            slip = accounts.change_account(form.instance)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            if slip:
                messages.warning(request, _("A class made this account, so its new role needs a new password."))
                return slips_page(request, [slip], reverse("accounts"))
            return redirect("home" if person == request.user and not form.instance.is_administrator else "accounts")
    memberships = person.memberships.select_related("classroom").order_by("classroom__name")
    return render(request, "accounts/account.html", {"person": person, "form": form, "memberships": memberships})


@require_POST
def reset_account(request: Request, account_id: UUID) -> HttpResponse:
    try:
        slip = accounts.reset_account(request.user, managed_account(request.user, account_id))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("account", account_id)
    return slips_page(request, [slip], reverse("accounts"))


@require_POST
def adopt_class(request: Request) -> HttpResponse:
    form = OrphanForm(orphaned_classes(request.user), request.POST)
    if form.is_valid():
        classes.add_teacher(**form.cleaned_data)
        messages.success(request, _("%(teacher)s now teaches %(classroom)s.") % form.cleaned_data)
    else:
        messages.error(request, _("Choose a teacher, and a class that has none."))
    return redirect("accounts")

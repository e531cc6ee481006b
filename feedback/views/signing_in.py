from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from feedback.actions import first_administrator
from feedback.forms.accounts import NewAccountForm


@login_not_required
def create_first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not first_administrator.accepts(token):
        return render(request, "accounts/link_used.html", status=404)
    form = NewAccountForm(request.POST or None)
    if form.is_valid() and first_administrator.create(user := form.save(commit=False), token):
        login(request, user)
        return redirect("home")
    return render(request, "accounts/first_administrator.html", {"form": form})

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from feedback.actions import first_administrator, slips
from feedback.actions.guessing import Visitor, guess_password
from feedback.actions.throttling import TooManyTries
from feedback.forms.accounts import NewAccountForm, SignInForm, plain_password_labels
from feedback.views.requests import Request


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(request.META.get("REMOTE_ADDR", ""), request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""))


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def post(self, request: HttpRequest, *args: str, **kwargs: object) -> HttpResponse:
        form = self.get_form()
        try:
            is_right = guess_password(visitor_of(request), request.POST.get("username", ""), form.is_valid)
        except TooManyTries as error:
            context = self.get_context_data(form=SignInForm(request), refusal=error)
            return self.render_to_response(context, status=HTTPStatus.TOO_MANY_REQUESTS)
        return self.form_valid(form) if is_right else self.form_invalid(form)


@login_not_required
def create_first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not first_administrator.accepts(token):
        return render(request, "accounts/link_used.html", status=404)
    form = NewAccountForm(request.POST or None)
    if form.is_valid() and first_administrator.create(user := form.save(commit=False), token):
        login(request, user)
        return redirect("home")
    return render(request, "accounts/first_administrator.html", {"form": form})


def own_account(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    form.fields["old_password"].widget.attrs["autofocus"] = False
    plain_password_labels(form.fields["new_password1"], form.fields["new_password2"])
    if form.is_bound:
        try:
            guess_password(visitor_of(request), request.user.username, lambda: not form.has_error("old_password"))
        except TooManyTries as error:
            messages.error(request, str(error))
            return redirect("own_account")
    if form.is_valid():
        slips.keep_password(form.save(commit=False))
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password has been changed."))
        return redirect("own_account")
    return render(request, "accounts/own_account.html", {"form": form})

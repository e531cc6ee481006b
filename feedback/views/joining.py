"""Getting in with a class's code or a slip's. Only a POST changes anything, because chat apps open links."""

from collections.abc import Callable, Sequence
from functools import wraps
from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from feedback import codes
from feedback.actions import classes, slips
from feedback.actions.guessing import guess_code
from feedback.actions.throttling import TooManyTries
from feedback.forms.accounts import CodeForm, NewAccountForm, plain_password_labels
from feedback.models import Classroom, User
from feedback.views.signing_in import visitor_of
from scoring.errors import InputError

View = Callable[[HttpRequest, str], HttpResponse]


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/enter_code.html", {"form": form})
    code = codes.as_stored(form.cleaned_data["code"])
    page = {codes.JOIN_CODE_LENGTH: "join_class", codes.SIGN_IN_CODE_LENGTH: "use_slip"}.get(len(code))
    return redirect(page, codes.as_shown(code)) if page else _wrong_code(request, code)


def opened_by[Found](
    find: Callable[[str], Found | None],
) -> Callable[[Callable[[HttpRequest, str, Found], HttpResponse]], View]:
    def decorate(view: Callable[[HttpRequest, str, Found], HttpResponse]) -> View:
        @login_not_required
        @wraps(view)
        def respond(request: HttpRequest, code: str) -> HttpResponse:
            code = codes.as_stored(code)
            try:
                found = guess_code(visitor_of(request), code, find)
            except TooManyTries as error:
                return _refusal(request, code, str(error), HTTPStatus.TOO_MANY_REQUESTS)
            return view(request, code, found) if found else _wrong_code(request, code)

        return respond

    return decorate


@opened_by(classes.class_with_code)
def join_class(request: HttpRequest, code: str, classroom: Classroom) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    try:
        if request.method == "POST" and isinstance(request.user, User):
            classes.join(classroom, request.user)
        elif form.is_valid():
            classes.sign_up(classroom, user := form.save(commit=False))
            login(request, user)
        else:
            return render(request, "accounts/join_class.html", {"classroom": classroom, "form": form})
    except InputError as error:
        messages.error(request, str(error))
        return redirect("join_class", codes.as_shown(code))
    messages.success(request, _("You are in %(name)s.") % {"name": classroom.name})
    return redirect("home")


@opened_by(slips.holder_of)
def use_slip(request: HttpRequest, code: str, holder: User) -> HttpResponse:
    form = SetPasswordForm(holder, request.POST or None)
    plain_password_labels(form.fields["new_password1"], form.fields["new_password2"])
    if not form.is_valid():
        return render(request, "accounts/use_slip.html", {"holder": holder, "form": form})
    if not slips.redeem(code, form.save(commit=False)):
        return _wrong_code(request, code)
    login(request, holder)
    messages.success(request, _("Next time, sign in as %(username)s.") % {"username": holder.username})
    return redirect("home")


def slips_page(request: HttpRequest, issued: Sequence[slips.Slip], back: str) -> HttpResponse:
    """The reply to the POST that made the slips, because their codes are not kept."""
    with translation.override(translation.get_language_from_request(request)):  # Learners read them.
        return render(request, "accounts/slips.html", {"slips": issued, "back": back})


def _wrong_code(request: HttpRequest, code: str) -> HttpResponse:
    problem = _("That code does not work. Check it. If it is old or was used before, ask your teacher for a new one.")
    return _refusal(request, code, problem, HTTPStatus.NOT_FOUND)


def _refusal(request: HttpRequest, code: str, problem: str, status: HTTPStatus) -> HttpResponse:
    form = CodeForm(initial={"code": codes.as_shown(code[: codes.SIGN_IN_CODE_LENGTH * 2])})
    return render(request, "accounts/enter_code.html", {"form": form, "refusal": problem}, status=status)

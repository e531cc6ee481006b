from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from feedback.demo.sample_class import ADMINISTRATOR, FIRST_LEARNER, TEACHER
from feedback.models import User

ROLES = {
    "learner": (FIRST_LEARNER, "home"),
    "teacher": (TEACHER, "classes"),
    "administrator": (ADMINISTRATOR, "accounts"),
}


@login_not_required
def entrance(request: HttpRequest) -> HttpResponse:
    if (role := request.POST.get("role")) not in ROLES:
        return render(request, "demo/entrance.html")
    account_id, first_page = ROLES[role]
    login(request, get_object_or_404(User, id=account_id))
    return redirect(first_page)

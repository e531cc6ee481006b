"""How the server is doing, for administrators and for monitoring programs."""

from http import HTTPStatus
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from feedback.access.operations import failed_attempts
from feedback.actions.retrying import retry
from feedback.health import host
from feedback.health.checkups import Level
from feedback.health.queue import queue_figures
from feedback.health.services import SERVICES, recent_levels
from feedback.views.requests import Request

PAGE_SIZE = 50


def overview(request: Request) -> HttpResponse:
    failed = failed_attempts(request.user).select_related("learner", "assignment", "version__prompt")
    context = {
        "page": Paginator(failed.order_by("-stopped_at"), PAGE_SIZE).get_page(request.GET.get("page")),
        "has_local_authority": settings.EXPOSURE.has_local_authority,
        "queue": queue_figures(),
        "checkups": [(checkup.title, checkup.outcome()) for checkup in (*SERVICES, host.HTTPS)],
    }
    return render(request, "operations/overview.html", context)


@require_POST
def retry_failed(request: Request, attempt_id: UUID | None = None) -> HttpResponse:
    attempts = failed_attempts(request.user)
    if attempt_id:
        attempts = attempts.filter(id=get_object_or_404(attempts, id=attempt_id).id)
    count = retry(attempts)
    message = ngettext("%(count)d attempt is back in the queue.", "%(count)d attempts are back in the queue.", count)
    messages.success(request, message % {"count": count})
    return redirect("operations")


@login_not_required
@require_safe
def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"ok": True})


@login_not_required
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    """Anyone may ask, so it says which part is down and nothing about why."""
    parts = {key: level != Level.PROBLEM for key, level in recent_levels().items()}
    is_ready = all(parts.values())
    return JsonResponse({"ok": is_ready, **parts}, status=HTTPStatus.OK if is_ready else HTTPStatus.SERVICE_UNAVAILABLE)

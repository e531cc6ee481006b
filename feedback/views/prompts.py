"""An author's list of prompts, and the page of one."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from feedback.access.practice import practice_prompts
from feedback.access.prompts import editable_prompt, editable_prompts, readable_prompt, readable_prompts, require_author
from feedback.actions import prompt_checks, prompt_jobs, prompts
from feedback.actions.listenings import prepare_listening
from feedback.forms.prompts import TrialForm
from feedback.models import Prompt, PromptJob, PromptVersion
from feedback.prompt_search import Found, search
from feedback.views.files import file_response
from feedback.views.requests import Request
from scoring.errors import InputError
from scoring.speech import synthesis

ROWS_ON_A_PAGE = 50
Kind = PromptJob.Kind


def listed_prompts(request: Request) -> Found:
    """Those of the tab and the search in the address."""
    require_author(request.user)
    is_archived, is_own = Q(status=Prompt.Status.ARCHIVED), Q(owner=request.user)
    tabs = {"school": ~is_own & ~is_archived, "archived": is_archived}
    chosen = readable_prompts(request.user).filter(tabs.get(request.GET.get("tab", ""), is_own & ~is_archived))
    versions = PromptVersion.objects.filter(is_current=True, prompt__in=chosen)
    order = "prompt__title" if request.GET.get("tab") in tabs else "-created_at"
    return search(versions.order_by(order, "id"), request.GET.dict(), ROWS_ON_A_PAGE)


def prompt_list(request: Request) -> HttpResponse:
    return render(request, "prompts/list.html", {"found": listed_prompts(request), "tab": request.GET.get("tab", "")})


def prompt_page(request: Request, prompt_id: UUID) -> HttpResponse:
    prompt = readable_prompt(request.user, prompt_id)
    version = prompt.current_version()
    form = TrialForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        prompt_checks.ask_for_trial(version, request.user, form.cleaned_data["answer"])
        return _back_to(prompt, "trial")
    prepare_listening(version)
    # Read before the version, so that a job that ends in between still shows as pending and is looked at again.
    jobs = {job.kind: job for job in version.jobs.filter(Q(author=None) | Q(author=request.user))}
    version = prompt.current_version()
    audio_jobs = [jobs[kind] for kind in (Kind.NARRATE, Kind.CONVERT, Kind.TRANSCRIBE) if kind in jobs]
    check, trial = jobs.get(Kind.CHECK), jobs.get(Kind.TRIAL)
    form.initial = {"answer": trial.answer if trial else ""}
    can_edit = _has(editable_prompts(request.user), prompt)
    context = {
        "prompt": prompt,
        "version": version,
        "wordings": version.wordings.select_related("source"),
        "recorded": version.recorded_listening(),
        "can_speak": synthesis.is_available(),
        "audio_job": next((job for job in audio_jobs if job.is_pending), None),
        "audio_has_failed": any(job.has_failed for job in audio_jobs),
        "check": check,
        "trial": trial,
        "answer": prompt_checks.marked_answer(trial) if trial and trial.state == trial.State.DONE else None,
        "form": form,
        "can_edit": can_edit,
        "can_delete": can_edit and prompts.can_be_deleted(prompt),
        "can_try": _has(practice_prompts(request.user), prompt),
    }
    return render(request, "prompts/prompt.html", context)


def audio(request: Request, prompt_id: UUID) -> HttpResponse:
    recorded = readable_prompt(request.user, prompt_id).current_version().recorded_listening()
    if recorded is None:
        raise Http404
    return file_response(request, recorded.audio)


def picture(request: Request, prompt_id: UUID) -> HttpResponse:
    version = readable_prompt(request.user, prompt_id).current_version()
    if not version.picture:
        raise Http404
    return file_response(request, version.picture)


@require_POST
def check(request: Request, prompt_id: UUID) -> HttpResponse:
    prompt = readable_prompt(request.user, prompt_id)
    prompt_jobs.ask(Kind.CHECK, prompt.current_version(), insist=True)
    return _back_to(prompt, "check")


@require_POST
def retry_audio(request: Request, prompt_id: UUID) -> HttpResponse:
    prompt = readable_prompt(request.user, prompt_id)
    prepare_listening(prompt.current_version(), insist=True)
    return _back_to(prompt, "listening")


@require_POST
def duplicate(request: Request, prompt_id: UUID) -> HttpResponse:
    copy = prompts.duplicate(readable_prompt(request.user, prompt_id), request.user)
    messages.success(request, _("This is your own copy. It is a draft until you publish it."))
    return redirect("edit_prompt", copy.id)


@require_POST
def set_status(request: Request, prompt_id: UUID) -> HttpResponse:
    prompt = editable_prompt(request.user, prompt_id)
    try:
        if request.POST.get("status") in Prompt.Status.values:
            prompts.set_status(prompt, Prompt.Status(request.POST["status"]))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("prompt", prompt.id)


@require_POST
def delete(request: Request, prompt_id: UUID) -> HttpResponse:
    try:
        prompts.delete_prompt(editable_prompt(request.user, prompt_id))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("prompt", prompt_id)
    messages.success(request, _("The prompt is deleted."))
    return redirect("prompts")


def _has(chosen: QuerySet[Prompt], prompt: Prompt) -> bool:
    return chosen.filter(id=prompt.id).exists()


def _back_to(prompt: Prompt, section: str) -> HttpResponse:
    return redirect(reverse("prompt", args=[prompt.id], fragment=section))

"""Writing a prompt. A save that fails comes back as the same form, with everything that was typed."""

from dataclasses import replace
from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from feedback.access.prompts import editable_prompt, readable_prompts, require_author
from feedback.actions import prompts
from feedback.actions.listenings import prepare_listening
from feedback.actions.prompt_changes import content_of
from feedback.actions.prompt_storing import ChangedMeanwhile
from feedback.forms.prompts import BLANK, PRESETS, PromptForm
from feedback.models import Prompt, PromptVersion
from feedback.views.kept_forms import go_to
from feedback.views.requests import Request
from scoring.prompt import MAX_KEY_POINTS
from scoring.prompt_sets.content import PromptContent

LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")


def new_prompt(request: Request) -> HttpResponse:
    require_author(request.user)
    form = PromptForm(BLANK, 0, *_posted(request))
    if not form.is_valid():
        return _editor(request, form)
    return _saved(request, prompts.add_prompt(request.user, _content(request, form)))


def edit_prompt(request: Request, prompt_id: UUID) -> HttpResponse:
    prompt = editable_prompt(request.user, prompt_id)
    version = prompt.current_version()
    form = PromptForm(content_of(version), prompt.revision, *_posted(request))
    if prompt.owner_id is None:  # The school's prompts are always shared.
        del form.fields["shared"]
    if not form.is_bound:
        prepare_listening(version)
        for row, wording in zip(form.points, version.wordings.select_related("source"), strict=True):
            row.found_source = wording.source.passage if hasattr(wording, "source") else ""
    if not form.is_valid():
        return _editor(request, form, version)
    try:
        if form.cleaned_data["revision"] != prompt.revision:
            raise ChangedMeanwhile
        prompts.save_prompt(version, _content(request, form))
    except ChangedMeanwhile:
        # The author has now been told, so saving once more is a choice.
        prompt.refresh_from_db()
        form.data = {**request.POST.dict(), "revision": prompt.revision}
        return _editor(request, form, version, has_conflict=True)
    return _saved(request, prompt)


def _posted(request: Request) -> tuple[object, ...]:
    return (request.POST, request.FILES) if request.method == "POST" else ()


def _content(request: Request, form: PromptForm) -> PromptContent:
    return replace(form.content(), status=Prompt.Status.PUBLISHED) if "publish" in request.POST else form.content()


def _saved(request: Request, prompt: Prompt) -> HttpResponse:
    messages.success(request, _("The prompt is saved."))
    return go_to(request, reverse("prompt", args=[prompt.id]))


def _editor(
    request: Request, form: PromptForm, version: PromptVersion | None = None, *, has_conflict: bool = False
) -> HttpResponse:
    context = {
        "form": form,
        "version": version,
        "has_conflict": has_conflict,
        "is_answered": version and version.attempts.exclude(learner=request.user).exists(),
        "presets": PRESETS,
        "levels": LEVELS,
        "kinds": readable_prompts(request.user)
        .exclude(kind="")
        .order_by("kind")
        .values_list("kind", flat=True)
        .distinct(),
        "most_points": MAX_KEY_POINTS,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.is_bound else HTTPStatus.OK
    return render(request, "prompts/editor.html", context, status=HTTPStatus.CONFLICT if has_conflict else status)

"""Uploading and downloading many prompts."""

import io
import tempfile
from http import HTTPStatus

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from feedback.access.prompts import readable_prompts, require_author
from feedback.actions.prompt_imports import exported, plan_import
from feedback.actions.prompt_storing import store_changes
from feedback.forms.prompts import ImportForm, PromptForm
from feedback.views.kept_forms import go_to
from feedback.views.prompts import listed_prompts
from feedback.views.requests import Request
from scoring.errors import InputError
from scoring.prompt_sets.reading import MAX_ZIP_BYTES, read_prompt_set
from scoring.prompt_sets.writing import EXAMPLE, has_media, prompts_table, write_zip
from scoring.tables.writing import Format

POINTS_IN_TEMPLATE = 8
ROWS_IN_PREVIEW = 300
LABELS = {name: field.label for name, field in PromptForm.base_fields.items()} | {
    "key_points": gettext_lazy("Key points"),
    "status": gettext_lazy("Status"),
}


def import_prompts(request: Request) -> HttpResponse:
    """The file is sent twice, to preview and to confirm, so nothing is kept of one that is never confirmed."""
    require_author(request.user)
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if not request.user.is_administrator:
        del form.fields["for_school"]
    context: dict[str, object] = {"form": form, "max_bytes": MAX_ZIP_BYTES}
    if form.is_valid():
        file, owner = form.cleaned_data["file"], None if form.cleaned_data.get("for_school") else request.user
        try:
            found = read_prompt_set(file, file.name)
            plan = plan_import(found.entries, owner)
            if request.POST.get("confirm") == plan.fingerprint:
                store_changes(plan.changes, owner)
                counts = {"added": len(plan.added), "changed": len(plan.changed)}
                messages.success(request, _("Imported: %(added)s added, %(changed)s changed.") % counts)
                return go_to(request, reverse("prompts", query=None if owner else {"tab": "school"}))
            rows = [
                (c, [LABELS[name] for name in c.differences] if c.before else [])
                for c in plan.changes[:ROWS_IN_PREVIEW]
            ]
            context |= {"plan": plan, "rows": rows, "ignored": found.ignored, "is_stale": "confirm" in request.POST}
        except InputError as error:
            context["problems"] = str(error).splitlines()
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors or "problems" in context else HTTPStatus.OK
    return render(request, "prompts/import.html", context, status=status)


def template(request: Request) -> FileResponse:
    require_author(request.user)
    file_format = Format.CSV if request.GET.get("format") == Format.CSV else Format.XLSX
    return _table_download(prompts_table([EXAMPLE], file_format, POINTS_IN_TEMPLATE), "prompts-template", file_format)


def export_prompts(request: Request) -> FileResponse:
    contents = exported(readable_prompts(request.user).filter(id__in=listed_prompts(request).ids), request.user)
    if not has_media(contents):
        return _table_download(prompts_table(contents, Format.XLSX), "prompts", Format.XLSX)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_zip(contents, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="prompts.zip")


def _table_download(data: bytes, name: str, file_format: Format) -> FileResponse:
    filename = f"{name}.{file_format}"
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=filename, content_type=file_format.content_type)

"""Sending stored files. Audio cannot seek without Range replies, which Django's FileResponse lacks."""

import mimetypes
import re
from http import HTTPStatus

from django.db.models.fields.files import FieldFile
from django.http import HttpRequest, HttpResponse

ONE_RANGE = re.compile(r"bytes=(?:(?P<first>\d{1,18})-(?P<last>\d{0,18})|-(?P<suffix>\d{1,18}))")


def file_response(request: HttpRequest, file: FieldFile) -> HttpResponse:
    size = file.size
    response = HttpResponse(content_type=mimetypes.guess_type(file.name or "")[0], headers={"Accept-Ranges": "bytes"})
    start, end = 0, size
    if asked := ONE_RANGE.fullmatch(request.headers.get("Range", "")):  # Any other form may be ignored.
        start = max(0, size - int(asked["suffix"])) if asked["suffix"] else int(asked["first"])
        end = min(size, int(asked["last"]) + 1) if asked["last"] else size
        if start >= end:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    with file.open("rb"):
        file.seek(start)
        response.content = file.read(end - start)
    return response

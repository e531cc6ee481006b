"""The server's half of static/js/prompts/kept_form.js."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """A script is only told where to go: by following a redirect it would use up the next page's messages."""
    return HttpResponse(headers={"Go-To": address}) if "Sent-By-Script" in request.headers else redirect(address)

"""Getting a device to trust the classroom's own authority. These are the only pages served over plain HTTP."""

import segno
from cryptography.hazmat.primitives.serialization import Encoding
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from feedback.local_authority import LocalAuthority


def _authority() -> LocalAuthority:
    if not settings.EXPOSURE.has_local_authority:
        raise Http404
    return LocalAuthority(settings.AUTHORITY_DIR)


@login_not_required
def steps(request: HttpRequest) -> HttpResponse:
    authority = _authority()
    page = settings.EXPOSURE.trust_address + reverse("trust")
    context = {
        "name": authority.root.subject.rfc4514_string().removeprefix("CN="),
        "fingerprint": authority.fingerprint,
        "address": settings.EXPOSURE.address,
        "page": page,
        "qr_code": segno.make_qr(page).svg_data_uri(scale=6, light="#fff"),
    }
    return render(request, "operations/trust.html", context)


@login_not_required
def certificate(request: HttpRequest) -> HttpResponse:
    # No Content-Disposition: Safari offers to install a certificate only when it is not an attachment.
    return HttpResponse(_authority().root.public_bytes(Encoding.PEM), content_type="application/x-x509-ca-cert")

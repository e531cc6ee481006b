from urllib.parse import urlsplit

import segno
from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from feedback.codes import as_shown

register = template.Library()
register.filter("in_groups", as_shown)


@register.filter
def qr_code(link: str) -> SafeString:
    """Black on white in any colour scheme, for cameras. Choosing the best mask would take most of the time."""
    return mark_safe(segno.make_qr(link, mask=2).svg_inline(omitsize=True, light="#fff", border=4))


@register.filter
def site_address(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").removesuffix("/")


@register.filter
def is_local(request: HttpRequest) -> bool:
    return urlsplit(site_address(request)).hostname in ("localhost", "127.0.0.1", "::1")

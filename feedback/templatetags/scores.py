from typing import Any

from django import template

from feedback import flags
from feedback.models import Attempt

register = template.Library()

register.filter("explained", flags.explain)


@register.inclusion_tag("scoring/holistic_score.html")
def holistic_score(attempt: Attempt) -> dict[str, Any]:
    return {}


@register.inclusion_tag("scoring/still_needed.html")
def holistic_notice() -> dict[str, Any]:
    return {}

from typing import Any

from django import template
from django.utils.formats import number_format

from feedback import flags, holistic, scoring_report
from feedback.models import Attempt

register = template.Library()

register.filter("explained", flags.explain)


@register.filter
def statistic(value: float | None, places: int = 2) -> str:
    if value is None:
        return "–"
    return number_format(f"{value:z.{places}f}")


@register.inclusion_tag("scoring/holistic_score.html")
def holistic_score(attempt: Attempt) -> dict[str, Any]:
    outcome = holistic.outcome_of(attempt)
    return {
        "outcome": outcome,
        "contributions": scoring_report.contributions(outcome.score) if outcome and outcome.score else (),
    }


@register.inclusion_tag("scoring/still_needed.html")
def holistic_notice() -> dict[str, Any]:
    return {"still_needed": scoring_report.still_needed()}

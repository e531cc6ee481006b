import json

from django import template

register = template.Library()


@register.filter
def percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{fraction:.0%}"


@register.filter
def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


@register.filter
def plain(number: float) -> str:
    """A number for a script or an attribute, which must not get the reader's decimal comma."""
    return f"{number:.3f}".rstrip("0").rstrip(".")


@register.filter
def as_stretches(stretches: tuple[tuple[float, float], ...]) -> str:
    """Starts and ends in seconds, as a script's `Player.play` takes them."""
    return json.dumps(stretches)

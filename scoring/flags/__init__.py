"""Reasons not to trust an answer's mark until a teacher has heard it. The rules are in docs/features.md."""

from enum import StrEnum


class Flag(StrEnum):
    COPIED = "copied"
    OFF_TOPIC = "off_topic"
    NOT_ENGLISH = "not_english"
    POOR_AUDIO = "poor_audio"


def combined(*groups: list[str] | tuple[str, ...]) -> list[str]:
    """Each flag once, in a fixed order."""
    return [flag.value for flag in Flag if any(flag in group for group in groups)]

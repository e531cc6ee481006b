"""What teachers and learners are told about an answer's flags."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from scoring.flags import Flag


@dataclass(frozen=True)
class FlagText:
    label: StrOrPromise
    for_teacher: StrOrPromise
    for_learner: StrOrPromise


FLAG_TEXTS = {
    Flag.COPIED: FlagText(
        _("Copied"),
        _("Much of the answer repeats a text word for word."),
        _("Much of your answer repeats a text word for word. Try to say it in your own words."),
    ),
    Flag.OFF_TOPIC: FlagText(
        _("Off topic"),
        _("No key point was found, and few of the prompt’s words."),
        _("Your answer seems to be about something else. Read the question again."),
    ),
    Flag.NOT_ENGLISH: FlagText(
        _("Not English"),
        _("Much of the answer seems to be in another language. The transcript may be a translation."),
        _("Much of your answer seems to be in another language. Try to say it all in English."),
    ),
    Flag.POOR_AUDIO: FlagText(
        _("Poor audio"),
        _("The recording is noisy or distorted, or a quieter voice is in it. Some words may not be the learner’s."),
        _("We heard noise or another voice. Next time, stay close to the microphone in a quiet place."),
    ),
}


def explain(flags: Iterable[str] | None) -> list[FlagText]:
    return [FLAG_TEXTS[Flag(flag)] for flag in flags or ()]

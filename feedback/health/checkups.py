from collections.abc import Callable
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from feedback.logs import describe


class Level(models.TextChoices):
    """The values are the stylesheet's names for them."""

    WELL = "success", _("OK")
    WARNING = "warning", _("Warning")
    PROBLEM = "error", _("Problem")


@dataclass(frozen=True)
class Outcome:
    level: Level
    summary: str
    fix: StrOrPromise = ""


@dataclass(frozen=True)
class Checkup:
    key: str
    title: StrOrPromise
    examine: Callable[[], Outcome]
    fix_for_error: StrOrPromise

    def outcome(self) -> Outcome:
        try:
            return self.examine()
        except Exception as error:
            return Outcome(Level.PROBLEM, describe(error), self.fix_for_error)

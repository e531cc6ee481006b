"""Rate limits. Never key one on an address alone: a whole school can be behind it."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from feedback.models import Tally
from scoring.errors import InputError


class TooManyTries(InputError):
    def __init__(self, wait: timedelta) -> None:
        minutes = max(1, math.ceil(wait / timedelta(minutes=1)))
        message = ngettext(
            "Too many tries. Please wait %(minutes)d minute, then try again.",
            "Too many tries. Please wait %(minutes)d minutes, then try again.",
            minutes,
        )
        super().__init__(message % {"minutes": minutes})


@dataclass(frozen=True)
class Limit:
    """So many tries for each key, in a period that starts with the first of them."""

    name: str
    tries: int
    period: timedelta

    @transaction.atomic
    def spend(self, *key: object, tries: int = 1) -> None:
        """Call this before the work, so that requests sent together cannot all slip under the limit."""
        now = timezone.now()
        Tally.objects.filter(ends_at__lte=now).delete()
        tallies = Tally.objects.select_for_update()
        tally, _created = tallies.get_or_create(key=self._digest(key), defaults={"ends_at": now + self.period})
        if tally.count + tries > self.tries:
            raise TooManyTries(tally.ends_at - now)
        tally.count += tries
        tally.save(update_fields=["count"])

    def refund(self, *key: object) -> None:
        """Give back a try that turned out to be right."""
        Tally.objects.filter(key=self._digest(key), count__gt=0).update(count=F("count") - 1)

    def _digest(self, key: tuple[object, ...]) -> str:
        return salted_hmac(self.name, repr([str(part) for part in key]), algorithm="sha256").hexdigest()

"""Doing the work that a row stands for, under a lease and a bounded number of times."""

import logging
from collections.abc import Callable

from django.db.models import QuerySet
from django.utils import timezone

from feedback.actions import leases
from feedback.models.scoring import Work

logger = logging.getLogger(__name__)


def waiting[Row: Work](model: type[Row]) -> QuerySet[Row]:
    return _unfinished(model).filter(lease_ends_at__lte=timezone.now(), tries__lt=leases.MAX_TRIES)


def under_way[Row: Work](model: type[Row]) -> QuerySet[Row]:
    return _unfinished(model).filter(lease_ends_at__gt=timezone.now())


def carry_out[Row: Work](row: Row, work: Callable[[Row], None]) -> None:
    """Unless another worker is quicker. `work` calls `finish`; if it fails, the row rests until its lease ends."""
    unclaimed = waiting(type(row)).filter(pk=row.pk, tries=row.tries)
    row.tries += 1
    if unclaimed.update(tries=row.tries, lease_ends_at=timezone.now() + leases.LEASE):
        try:
            with leases.renewing([_held(row)]):
                work(row)
        except Exception:
            logger.exception("Could not finish “%s”.", row)


def finish(row: Work, **results: object) -> bool:
    """False if the row has passed to another worker, or been deleted."""
    return bool(_held(row).update(done_at=timezone.now(), **results))


def abandon_hopeless(model: type[Work]) -> None:
    now = timezone.now()
    _unfinished(model).filter(lease_ends_at__lte=now, tries__gte=leases.MAX_TRIES).update(done_at=now)


def _unfinished[Row: Work](model: type[Row]) -> QuerySet[Row]:
    return model._default_manager.filter(done_at=None)


def _held[Row: Work](row: Row) -> QuerySet[Row]:
    return _unfinished(type(row)).filter(pk=row.pk, tries=row.tries)

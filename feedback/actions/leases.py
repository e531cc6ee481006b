"""A worker's claim on an attempt. Every move is conditional on the lease, so a stale worker changes nothing."""

import logging
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from feedback.models import Attempt
from feedback.nudges import nudge

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
MAX_TRIES = 3


def claim(most: int) -> list[Attempt]:
    """The attempts that have waited longest. One that has been tried before goes alone, as it may be what crashed."""
    queued = Attempt.objects.filter(state=Attempt.State.QUEUED)
    waiting = list(queued.order_by("stopped_at").values_list("id", "tries")[:most])
    if not waiting:
        return []
    first_id, first_tries = waiting[0]
    ids = [first_id] if first_tries else [attempt_id for attempt_id, tries in waiting if not tries]
    lease = uuid.uuid4()
    queued.filter(id__in=ids).update(
        state=Attempt.State.ANALYSING, lease=lease, lease_ends_at=timezone.now() + LEASE, tries=F("tries") + 1
    )
    claimed = Attempt.objects.filter(id__in=ids, lease=lease).select_related("version", "assignment")
    return list(claimed.order_by("stopped_at"))


def still_held(attempt: Attempt) -> QuerySet[Attempt]:
    return Attempt.objects.filter(id=attempt.id, lease=attempt.lease, state=Attempt.State.ANALYSING)


@contextmanager
def renewing(held: Sequence[QuerySet[Any]]) -> Iterator[None]:
    """Keep the leases alive, so that they can be short although a long recording takes minutes."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                for rows in held:
                    rows.update(lease_ends_at=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew a lease.")
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@transaction.atomic
def give_up(held: QuerySet[Attempt]) -> None:
    """Put attempts back in the queue, or fail those that have had their tries."""
    for attempt_id in held.values_list("id", flat=True):
        nudge(attempt_id)
    held.filter(tries__gte=MAX_TRIES).update(state=Attempt.State.FAILED, lease=None)
    held.update(state=Attempt.State.QUEUED, lease=None)


def expired() -> QuerySet[Attempt]:
    return Attempt.objects.filter(state=Attempt.State.ANALYSING, lease_ends_at__lt=timezone.now())

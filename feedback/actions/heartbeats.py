"""Workers say that they are alive through the database, which both brokers have in common."""

import socket
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from feedback.models import Heartbeat

BEAT_EVERY = timedelta(seconds=15)
PRESUMED_DEAD_AFTER = 3 * BEAT_EVERY


def beat(queues: Collection[str]) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(host=socket.gethostname(), queue=queue, seen_at=timezone.now()) for queue in queues],
        update_conflicts=True,
        unique_fields=["host", "queue"],
        update_fields=["seen_at"],
    )


def keep_beating(queues: Collection[str]) -> NoReturn:
    while True:
        with suppress(Error):  # The database's own check-up reports that.
            beat(queues)
        connection.close()
        time.sleep(BEAT_EVERY.total_seconds())


def living_workers() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=timezone.now() - PRESUMED_DEAD_AFTER)

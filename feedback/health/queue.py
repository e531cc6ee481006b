"""How answers are flowing."""

import statistics
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min
from django.utils import timezone

from feedback.models import Attempt, Transcript

RECENT = timedelta(days=1)
MOST_TIMED = 1000


@dataclass(frozen=True)
class QueueFigures:
    waiting: int
    being_marked: int
    longest_wait_s: float | None  # Of those still waiting.
    timed: int  # The newest answers of the last day, from Stop to feedback.
    median_wait_s: float | None
    slow_wait_s: float | None  # The 95th percentile.


def queue_figures() -> QueueFigures:
    now = timezone.now()
    queued = Attempt.objects.filter(state=Attempt.State.QUEUED).aggregate(count=Count("id"), oldest=Min("stopped_at"))
    recent = Transcript.objects.filter(
        attempt__state__in=[Attempt.State.DONE, Attempt.State.UNSCORABLE], attempt__stopped_at__gt=now - RECENT
    )
    times = recent.order_by("-pk").values_list("created_at", "attempt__stopped_at")[:MOST_TIMED]
    waits = sorted((marked - stopped).total_seconds() for marked, stopped in times if stopped and marked >= stopped)
    return QueueFigures(
        waiting=queued["count"],
        being_marked=Attempt.objects.filter(state=Attempt.State.ANALYSING).count(),
        longest_wait_s=(now - queued["oldest"]).total_seconds() if queued["oldest"] else None,
        timed=len(waits),
        median_wait_s=statistics.median(waits) if waits else None,
        slow_wait_s=waits[int(0.95 * len(waits))] if waits else None,
    )

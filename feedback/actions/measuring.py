"""The second stage in the app: measuring the audio of marked answers when no learner is waiting."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from feedback.actions import slow_work
from feedback.actions.analyses import announce
from feedback.models import Attempt, Measures
from feedback.queues import Queue, enqueue
from scoring.flags import combined
from scoring.speech.decoding import SAMPLE_RATE, decode

if TYPE_CHECKING:
    from scoring.delivery.meter import Meter

ROUND_S = 120  # Then other background work has its turn.
# A busy school always has somebody speaking, and flags must not wait for the evening.
LONGEST_GIVING_WAY = timedelta(minutes=10)


def sweep() -> None:
    slow_work.abandon_hopeless(Measures)
    if _due().exists() and not slow_work.under_way(Measures).exists():
        enqueue("measure_delivery", queue=Queue.BACKGROUND)


def measure_waiting(meter: Callable[[], Meter]) -> None:
    """The meter is passed as a function, so that it is loaded only if there is work."""
    started = time.monotonic()
    while time.monotonic() - started < ROUND_S and (measures := _due().order_by("tries", "pk").first()):
        slow_work.carry_out(measures, lambda row: _measure(row, meter))


def _due() -> QuerySet[Measures]:
    now, waiting = timezone.now(), slow_work.waiting(Measures)
    being_marked = Attempt.objects.filter(state__in=[Attempt.State.QUEUED, Attempt.State.ANALYSING])
    if (being_marked | Attempt.objects.speaking()).exists():
        return waiting.filter(transcript__created_at__lt=now - LONGEST_GIVING_WAY)
    return waiting


def _measure(measures: Measures, meter: Callable[[], Meter]) -> None:
    attempt, transcript = measures.transcript.attempt, measures.transcript.load()
    if attempt.audio_deleted:
        slow_work.finish(measures)
        return
    # A test's overrun, or chunks that came later, are not part of this transcript.
    samples = decode(attempt.recorded_bytes())[: round(transcript.heard_until_s * SAMPLE_RATE)]
    delivery = meter().measure(samples, transcript)
    with transaction.atomic():
        if slow_work.finish(measures, features=delivery.features, flags=list(delivery.flags)) and delivery.flags:
            for analysis in measures.transcript.analyses.all():
                analysis.flags = combined(analysis.flags, delivery.flags)
                analysis.save(update_fields=["flags"])
            announce(attempt)

"""The list of slow work on prompts: adding to it, and taking from it under a lease."""

import logging
import uuid
from collections.abc import Callable, Collection
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from feedback.actions import leases
from feedback.models import Assignment, PromptJob, PromptVersion
from feedback.queues import Queue, enqueue

logger = logging.getLogger(__name__)

Kind = PromptJob.Kind
State = PromptJob.State

# Someone waits for the first three, and they are short, so they borrow the detector that is already loaded.
KINDS = {
    Queue.ANSWERS: (Kind.TRIAL, Kind.SAMPLE, Kind.CHECK),
    Queue.BACKGROUND: (Kind.NARRATE, Kind.CONVERT, Kind.TRANSCRIBE, Kind.MARK_AGAIN),
}
TASKS = {Queue.ANSWERS: "check_prompts", Queue.BACKGROUND: "work_on_prompts"}
REST_AFTER_FAILURE = timedelta(minutes=10)


def wake(queue: Queue) -> None:
    enqueue(TASKS[queue], queue=queue)


def ask(kind: Kind, version: PromptVersion, assignment: Assignment | None = None, *, insist: bool = False) -> None:
    """See that this job is on the list. One that has just failed is left alone unless a person insists."""
    job = version.jobs.filter(kind=kind, assignment=assignment).first()
    if job is None:
        version.jobs.create(kind=kind, assignment=assignment)
    elif job.is_pending:
        if not job.is_awaited:
            version.jobs.filter(id=job.id).update(is_awaited=True)
        return
    elif job.has_failed and not insist and job.asked_at > timezone.now() - REST_AFTER_FAILURE:
        return
    else:
        version.jobs.filter(id=job.id, state=job.state).update(
            state=State.WAITING, tries=0, result=[], is_awaited=True, asked_at=timezone.now()
        )
    wake(next(queue for queue, kinds in KINDS.items() if kind in kinds))


def waiting(kinds: Collection[Kind]) -> QuerySet[PromptJob]:
    """In the order in which they are to be done."""
    return PromptJob.objects.filter(state=State.WAITING, kind__in=kinds).order_by("-is_awaited", "kind", "asked_at")


def carry_out(job: PromptJob, work: Callable[[PromptJob], bool]) -> None:
    """Do a waiting job, unless another worker is quicker. `work` sets any result, and says whether it has finished."""
    lease = uuid.uuid4()
    PromptJob.objects.filter(id=job.id, state=State.WAITING).update(
        state=State.WORKING, lease=lease, lease_ends_at=timezone.now() + leases.LEASE, tries=F("tries") + 1
    )
    held = PromptJob.objects.filter(id=job.id, state=State.WORKING, lease=lease)
    if not held.exists():
        return
    try:
        with leases.renewing([held]):
            finished = work(job)
    except Exception:
        if held.exists():  # Otherwise its version has been replaced, and the work is no longer wanted.
            logger.exception("Could not finish the job “%s”.", job)
            _give_up(held)
    else:
        held.update(state=State.DONE if finished else State.WAITING, result=job.result, tries=0, lease=None)


def sweep() -> None:
    _give_up(PromptJob.objects.filter(state=State.WORKING, lease_ends_at__lt=timezone.now()))
    for queue, kinds in KINDS.items():
        if waiting(kinds).exists() and not PromptJob.objects.filter(state=State.WORKING, kind__in=kinds).exists():
            wake(queue)


def _give_up(held: QuerySet[PromptJob]) -> None:
    held.filter(tries__gte=leases.MAX_TRIES).update(state=State.FAILED, lease=None)
    held.update(state=State.WAITING, lease=None)

"""The log of changed marks, exports and erasures."""

from feedback.models import Attempt, AuditEntry, Classroom, User

Event = AuditEntry.Event


def record(
    actor: User | None,
    event: Event,
    detail: str,
    *,
    attempt: Attempt | None = None,
    person: User | None = None,
    classroom: Classroom | None = None,
) -> None:
    """Call this in the transaction that makes the change. The actor is None for a command or a timer.

    The entry outlives an erasure, so `detail` must hold no name and nothing that a person said or wrote.
    """
    if attempt:
        person = attempt.learner
        classroom = attempt.assignment.classroom if attempt.assignment else None
    AuditEntry.objects.create(
        actor=actor,
        by_server=actor is None,
        event=event,
        detail=detail,
        attempt=attempt,
        person=person,
        classroom=classroom,
    )

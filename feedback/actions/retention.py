"""Deleting learners' audio once it is older than the school keeps it. Transcripts and marks stay."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from feedback.actions import audit
from feedback.actions.files import BATCH, delete_when_unused, named_after
from feedback.models import Attempt, Chunk, Retention, User
from feedback.ownership import file_names

ENDED = (Attempt.State.DONE, Attempt.State.UNSCORABLE, Attempt.State.FAILED)


def audio_days() -> int | None:
    return Retention.objects.values_list("audio_days", flat=True).first()


@transaction.atomic
def keep_audio_for(administrator: User, days: int | None) -> None:
    if days == audio_days():
        return
    if days is None:
        Retention.objects.all().delete()
    else:
        Retention.objects.update_or_create(pk=1, defaults={"audio_days": days})
    audit.record(administrator, audit.Event.SETTING_CHANGED, f"Days that audio is kept: {days or 'no limit'}")


def older_than(days: int) -> QuerySet[Attempt]:
    made_before = timezone.now() - timedelta(days=days)
    return Attempt.objects.filter(state__in=ENDED, audio_deleted=False, stopped_at__lt=made_before)


def delete_old_audio() -> None:
    if (days := audio_days()) is None:
        return
    leftovers, count = named_after(older_than(days)), 0
    while deleted := _delete_some(older_than(days)):
        count += deleted
    if count:
        delete_when_unused(leftovers)
        audit.record(None, audit.Event.ERASED, f"Recordings more than {days} days old: {count}")


@transaction.atomic
def _delete_some(attempts: QuerySet[Attempt]) -> int:
    """A few at a time, so that learners never wait for the database."""
    some = Attempt.objects.filter(id__in=list(attempts.select_for_update().values_list("id", flat=True)[:BATCH]))
    delete_when_unused(file_names(some))
    Chunk.objects.filter(attempt__in=some).delete()
    # Whole, so that a chunk from a browser that has only now come back cannot reopen it.
    return some.update(audio_deleted=True, is_whole=True, recording="", playable="")

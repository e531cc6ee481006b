"""Taking in a recording, whether as chunks or as one file. Chunks may come late, twice or in any order."""

import math
from datetime import timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Sum
from django.db.models.fields.files import FieldFile
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from feedback.actions.attempts import is_late
from feedback.actions.throttling import Limit
from feedback.models import Attempt
from feedback.nudges import nudge
from feedback.queues import Queue, enqueue
from scoring.errors import InputError
from scoring.speech import decoding
from scoring.speech.encoding import PLAYABLE_SUFFIX, playable_copy

MAX_CHUNKS = 2000
ABANDONED_AFTER = timedelta(minutes=2)
MEGABYTE = 1024**2
MEGABYTES_SENT = Limit("recordings", 600, timedelta(hours=1))  # By one person. Each recording counts as one at least.


def ask_for_work() -> None:
    enqueue("work_on_answers", queue=Queue.ANSWERS)


@transaction.atomic
def add_chunk(attempt: Attempt, take: UUID, number: int, data: bytes) -> None:
    attempt = _locked_for(attempt, take)
    if attempt.is_whole or attempt.chunks.filter(number=number).exists():
        return
    stored_bytes = attempt.chunks.aggregate(total=Sum(Length("data"), default=0))["total"]
    if number >= (attempt.chunk_count or MAX_CHUNKS) or stored_bytes + len(data) > decoding.MAX_BYTES:
        raise InputError(_("The recording is too long."))
    _count_against_limit(attempt, stored_bytes, stored_bytes + len(data))
    attempt.chunks.create(number=number, data=data)
    # While a worker has yet to look at the chunk before, the message about that one will do for both.
    is_news = attempt.last_chunk_at is None or (attempt.drafted_at and attempt.drafted_at >= attempt.last_chunk_at)
    # If the sweep had given up on this browser, this reopens the attempt, and whoever is marking it loses the lease.
    attempt.state, attempt.lease, attempt.last_chunk_at = Attempt.State.RECORDING, None, timezone.now()
    attempt.save(update_fields=["take", "state", "lease", "last_chunk_at"])
    if not _seal_if_whole(attempt) and is_news:
        ask_for_work()


@transaction.atomic
def stop(attempt: Attempt, take: UUID, chunk_count: int) -> None:
    """The learner has stopped. The attempt is queued as soon as all its chunks are here."""
    attempt = _locked_for(attempt, take)
    if attempt.is_whole:
        return
    if not 0 < chunk_count <= MAX_CHUNKS:
        raise InputError(_("Nothing was recorded. Please try again."))
    attempt.chunk_count = chunk_count
    attempt.save(update_fields=["take", "chunk_count"])
    _seal_if_whole(attempt)


@transaction.atomic
def hand_in_as_it_is(attempt: Attempt) -> None:
    """Mark what has arrived of an interrupted recording. Its chunks are kept, in case more follow."""
    attempt = Attempt.objects.select_for_update().get(id=attempt.id)
    if attempt.state == Attempt.State.RECORDING and attempt.last_chunk_at:
        _queue(attempt)


def hand_in_abandoned() -> None:
    silent_since = timezone.now() - ABANDONED_AFTER
    for attempt in Attempt.objects.filter(state=Attempt.State.RECORDING, last_chunk_at__lt=silent_since):
        hand_in_as_it_is(attempt)


def upload(attempt: Attempt, file: UploadedFile[bytes]) -> None:
    if attempt.is_test:
        raise InputError(_("In a test, you must record your answer on this page."))
    data = file.read(decoding.MAX_BYTES + 1)
    _count_against_limit(attempt, 0, min(len(data), decoding.MAX_BYTES))
    decoding.check(data)
    with transaction.atomic():
        attempt = Attempt.objects.select_for_update().get(id=attempt.id)
        if attempt.state != Attempt.State.RECORDING or attempt.take:
            raise InputError(_("This attempt already has a recording."))
        _store(attempt, data)


def playable(attempt: Attempt) -> FieldFile:
    """A copy that any browser can seek in, made when it is first asked for, so that it never delays feedback."""
    if not attempt.playable:
        samples = decoding.decode(attempt.recorded_bytes())[: round((attempt.duration_s or 0) * decoding.SAMPLE_RATE)]
        attempt.playable.save(f"{attempt.id}{PLAYABLE_SUFFIX}", ContentFile(playable_copy(samples)), save=False)
        unchanged = Attempt.objects.filter(id=attempt.id, playable="", duration_s=attempt.duration_s)
        if not unchanged.update(playable=attempt.playable.name):
            attempt.playable.delete(save=False)
            attempt.refresh_from_db()
            return playable(attempt)
    return attempt.playable


def _count_against_limit(attempt: Attempt, bytes_before: int, bytes_after: int) -> None:
    if begun := math.ceil(bytes_after / MEGABYTE) - math.ceil(bytes_before / MEGABYTE):
        MEGABYTES_SENT.spend(attempt.learner_id, tries=begun)


def _locked_for(attempt: Attempt, take: UUID) -> Attempt:
    attempt = Attempt.objects.select_for_update().get(id=attempt.id)
    if attempt.take is None and not attempt.is_whole:
        attempt.take = take
    if attempt.take != take:
        raise InputError(_("This attempt already has a recording."))
    return attempt


def _seal_if_whole(attempt: Attempt) -> bool:
    if (
        attempt.chunk_count is None
        or attempt.chunks.filter(number__lt=attempt.chunk_count).count() < attempt.chunk_count
    ):
        return False
    _store(attempt, attempt.recorded_bytes())
    attempt.chunks.all().delete()
    return True


def _store(attempt: Attempt, data: bytes) -> None:
    # No suffix: browsers and people get it wrong, and the decoder goes by the bytes.
    name = str(attempt.id)
    # A try that was cut off by a crash or a full disk may have left a file.
    attempt.recording.storage.delete(attempt.recording.field.generate_filename(attempt, name))
    attempt.recording.save(name, ContentFile(data), save=False)
    attempt.is_whole = True
    _queue(attempt)


def _queue(attempt: Attempt) -> None:
    attempt.state, attempt.reason, attempt.lease, attempt.tries = Attempt.State.QUEUED, "", None, 0
    attempt.stopped_at = attempt.last_chunk_at or timezone.now()
    attempt.late = is_late(attempt, attempt.stopped_at)
    attempt.save()
    ask_for_work()
    nudge(attempt.id)

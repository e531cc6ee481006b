from django.db import transaction
from django.db.models import QuerySet

from feedback.actions.analyses import announce
from feedback.actions.recordings import ask_for_work
from feedback.models import Attempt


@transaction.atomic
def retry(attempts: QuerySet[Attempt]) -> int:
    """Queue failed attempts again, and say how many. Counting one try sends each alone, as it may crash a worker."""
    failed = Attempt.objects.filter(id__in=attempts.values("id"), state=Attempt.State.FAILED, audio_deleted=False)
    for attempt in failed:
        announce(attempt)
        ask_for_work()
    return failed.update(state=Attempt.State.QUEUED, tries=1, draft_transcript=None)
